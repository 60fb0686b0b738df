//! A cell whose content cannot be seen.
//!
//! Its font has the colour of its background, or its number format shows nothing, as `;;;` does.
//! Colours are not judged in a table or under a conditional format. Hidden rows, columns and sheets pass, as does a format that hides only zeros.

use serde::{Deserialize, Serialize};
use sheetlab_model::{Severity, Value};
use sheetlab_workbook::{CellRef, Colour, Formats};

use super::{Complaint, Guide, Inspected, Rule, inspected::is_blank_text, quoted};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct HiddenContent {
    /// The least contrast ratio (WCAG) that passes, from 1 for equal colours to 21 for black on white.
    min_contrast: f64,
}

impl HiddenContent {
    fn cause(&self, formats: &Formats, at: CellRef, value: &Value) -> Option<&'static str> {
        // Formats that leave zeros blank are a common way to keep a table readable.
        let sample = if *value == 0.0.into() || *value == Value::Empty { &Value::Number(1.0) } else { value };
        let format = formats.of(at);
        if format.number_format.contains(';') && formats.text(at, sample).trim().is_empty() {
            return Some("its number format shows nothing");
        }
        let colour = formats.text_colour(at, sample);
        let contrast = contrast(colour.unwrap_or(Colour::BLACK), format.fill.unwrap_or(Colour::WHITE));
        (contrast < self.min_contrast && !formats.may_be_recoloured(at))
            .then_some("it has the colour of its background")
    }
}

/// Colours of one brightness can still differ plainly, like red and green, so those count as far apart.
fn contrast(a: Colour, b: Colour) -> f64 {
    let shifts = [0, 1, 2].map(|channel| i32::from(a.0[channel]) - i32::from(b.0[channel]));
    if shifts.iter().any(|one| shifts.iter().any(|other| one - other > 96)) {
        return f64::INFINITY;
    }
    let [a, b] = [a, b].map(|colour| {
        let [red, green, blue] = colour.0.map(|channel| match f64::from(channel) / 255.0 {
            dark @ ..=0.04045 => dark / 12.92,
            light => ((light + 0.055) / 1.055).powf(2.4),
        });
        0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05
    });
    a.max(b) / a.min(b)
}

impl Rule for HiddenContent {
    const SEVERITY: Severity = Severity::Warning;
    const GUIDE: Guide = Guide {
        title: "Hidden content",
        explanation: "The cell looks empty, but is not. It is easily overwritten, or forgotten when the sheet changes.",
        advice: "Check that it is still right. Make it visible, and give it a label.",
    };

    fn recommended() -> Self {
        Self { min_contrast: 1.2 }
    }

    fn check(&self, inspected: &Inspected) -> Vec<Complaint> {
        // Styles that cannot be read hide nothing that could be told, and must not stop the other rules.
        let formats = inspected.book.formats().unwrap_or_default();
        let complaint = |(at, value): (CellRef, &Value)| {
            let cause = self.cause(&formats, at, value)?;
            let content =
                if inspected.has_formula(at) { "a formula".into() } else { quoted(&value.to_string()) };
            Some(Complaint::new(at, format!("The cell holds {content}, but {cause}.")))
        };
        inspected.values().filter(|(_, value)| !is_blank_text(value)).filter_map(complaint).collect()
    }
}
