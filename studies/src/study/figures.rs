//! The `[[figure]]` tables, in which a researcher says what the columns of the outcomes are.

use std::collections::HashSet;

use indexmap::IndexMap;
use serde::Deserialize;
use sheetlab_reports::FigureKind;
use toml::{Spanned, Value};

use super::{
    Participants, Problems, Span, did_you_mean,
    file::{StudyFile, Text},
    same_name,
};

/// A sheet's name has room for no more.
const MAX_NAME: usize = 31;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FigureTable {
    kind: FigureKind,
    columns: Spanned<Value>,
    title: Option<String>,
    axis: Option<String>,
    by_stratum: Option<bool>,
    scale: Option<Spanned<Value>>,
    bands: Option<Spanned<Vec<f64>>>,
    range: Option<Spanned<Vec<f64>>>,
    thresholds: Option<Spanned<IndexMap<Text, f64>>>,
}

/// A figure that the study asks for.
#[derive(Default)]
pub struct Figure {
    pub name: String,
    pub kind: FigureKind,
    pub title: String,
    pub axis: Option<String>,
    pub by_stratum: bool,
    /// Each column's name and label.
    pub columns: Vec<(String, String)>,
    /// Empty if the answers are whatever the columns hold.
    pub scale: Vec<Answer>,
    /// The ascending numbers at which a new category starts.
    pub bands: Vec<f64>,
    pub range: Option<[f64; 2]>,
    pub thresholds: Vec<(String, f64)>,
}

/// A point of a scale.
#[derive(Clone)]
pub struct Answer {
    /// As the table holds it.
    pub value: String,
    pub label: String,
}

impl Figure {
    /// More colours than this cannot be told apart in one bar.
    pub const MAX_CATEGORIES: usize = 11;
}

pub(super) fn read(
    file: &StudyFile,
    participants: Option<&Participants>,
    graded: &[String],
    problems: &mut Problems,
) -> Vec<Figure> {
    let given = participants.iter().flat_map(|participants| participants.table.columns());
    let known: Vec<_> = given.chain(graded.iter().map(String::as_str)).collect();
    // A participants' file that cannot be read has its own error.
    let columns_are_known = participants.is_some() || file.participants.is_none();
    let mut names = HashSet::new();
    let mut figures = Vec::new();
    for table in &file.figure {
        let columns = labelled(&table.columns, "columns", problems);
        for (column, _) in columns.iter().filter(|_| columns_are_known) {
            if !known.iter().any(|known| same_name(known, column)) {
                let help = did_you_mean(column, known.iter().copied());
                problems.error(table.columns.span(), format!("unknown column `{column}`"), help);
            }
        }
        check_keys(table, problems);
        if table.kind == FigureKind::Pairs && columns.len() == 1 {
            problems.error(
                table.columns.span(),
                "pairs need two columns or more",
                "write `[\"before\", \"after\"]`",
            );
        }
        let Some((first, label)) = columns.first() else { continue };
        let labels: Vec<_> = columns.iter().map(|(_, label)| label.as_str()).collect();
        figures.push(Figure {
            name: unused_name(table.kind, first, &mut names),
            kind: table.kind,
            title: table.title.clone().unwrap_or_else(|| labels.join(", ")),
            axis: table
                .axis
                .clone()
                .or_else(|| (table.kind == FigureKind::Boxes && columns.len() == 1).then(|| label.clone())),
            by_stratum: table.by_stratum.unwrap_or(true),
            scale: scale(table, problems),
            bands: table.bands.as_ref().map(|bands| bands.get_ref().clone()).unwrap_or_default(),
            range: table.range.as_ref().and_then(|range| range.get_ref()[..].try_into().ok()),
            thresholds: table
                .thresholds
                .iter()
                .flat_map(Spanned::get_ref)
                .map(|(k, v)| (k.to_string(), *v))
                .collect(),
            columns,
        });
    }
    figures
}

/// One value, a list of values, or a table from value to label.
fn labelled(written: &Spanned<Value>, key: &str, problems: &mut Problems) -> Vec<(String, String)> {
    let text = |value: &Value| match value {
        Value::String(text) => Some(text.trim().to_owned()).filter(|text| !text.is_empty()),
        Value::Array(_) | Value::Table(_) => None,
        other => Some(other.to_string()),
    };
    let plain = |value| text(value).map(|text| (text.clone(), text));
    let pairs: Option<Vec<_>> = match written.get_ref() {
        Value::Array(values) => values.iter().map(plain).collect(),
        Value::Table(table) => {
            table.iter().map(|(value, label)| Some((value.clone(), text(label)?))).collect()
        }
        value => plain(value).map(|pair| vec![pair]),
    };
    let pairs = pairs.unwrap_or_default();
    if pairs.is_empty() {
        let help = "write `[\"a\", \"b\"]`, or `{ a = \"Label\" }`; put a key with a point in quotes";
        problems.error(written.span(), format!("`{key}` needs a list, or a table of labels"), help);
    }
    for (at, (value, _)) in pairs.iter().enumerate() {
        if pairs[..at].iter().any(|(earlier, _)| same_name(earlier, value)) {
            problems.error(written.span(), format!("`{value}` is in `{key}` twice"), "keep one");
        }
    }
    pairs
}

fn scale(table: &FigureTable, problems: &mut Problems) -> Vec<Answer> {
    let Some(written) = &table.scale else { return Vec::new() };
    let pairs = labelled(written, "scale", problems);
    if table.kind != FigureKind::Words
        && !pairs.is_empty()
        && !(2..=Figure::MAX_CATEGORIES).contains(&pairs.len())
    {
        let message = format!("a scale needs 2 to {} answers", Figure::MAX_CATEGORIES);
        problems.error(
            written.span(),
            message,
            "list every answer, or use `kind = \"boxes\"` for a longer scale",
        );
    }
    pairs.into_iter().map(|(value, label)| Answer { value, label }).collect()
}

fn check_keys(table: &FigureTable, problems: &mut Problems) {
    fn span<T>(key: &Option<Spanned<T>>) -> Option<Span> {
        key.as_ref().map(Spanned::span)
    }
    let kind = table.kind;
    for (key, span, fits, help) in [
        ("scale", span(&table.scale), !kind.is_numeric(), "give boxes a `range`"),
        ("bands", span(&table.bands), kind == FigureKind::Shares, "use `kind = \"shares\"`"),
        ("range", span(&table.range), kind.is_numeric(), "use `kind = \"boxes\"`"),
        ("thresholds", span(&table.thresholds), kind == FigureKind::Boxes, "use `kind = \"boxes\"`"),
    ] {
        if let Some(span) = span.filter(|_| !fits) {
            problems.error(span, format!("`{key}` does not go with this kind of figure"), help);
        }
    }
    if kind == FigureKind::Likert && table.scale.is_none() {
        let help = "list every answer in order, as in `scale = [1, 2, 3, 4, 5]`";
        problems.error(table.columns.span(), "a Likert figure needs its `scale`", help);
    }
    let ascending =
        |numbers: &[f64]| numbers.iter().all(|n| n.is_finite()) && numbers.is_sorted_by(|a, b| a < b);
    if let Some(bands) = &table.bands {
        if table.scale.is_some() {
            problems.error(bands.span(), "`bands` and `scale` both give the categories", "keep one");
        } else if !ascending(bands.get_ref()) || !(1..Figure::MAX_CATEGORIES).contains(&bands.get_ref().len())
        {
            let message = format!("`bands` needs 1 to {} ascending numbers", Figure::MAX_CATEGORIES - 1);
            problems.error(bands.span(), message, "each starts a category, as in `[20, 30, 40]`");
        }
    }
    if let Some(range) = table.range.as_ref().filter(|r| r.get_ref().len() != 2 || !ascending(r.get_ref())) {
        problems.error(range.span(), "`range` needs the lowest and the highest value", "write `[0, 100]`");
    }
    for (label, _) in
        table.thresholds.iter().flat_map(Spanned::get_ref).filter(|(_, value)| !value.is_finite())
    {
        problems.error(label.span(), "a threshold must be a finite number", "");
    }
}

/// `likert-difficulty`: safe as the name of a file, a sheet and a LaTeX label.
fn unused_name(kind: FigureKind, column: &str, used: &mut HashSet<String>) -> String {
    let words = deunicode::deunicode(&format!("{kind:?} {column}")).to_lowercase();
    let words: Vec<_> =
        words.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let stem = words.join("-");
    let numbered = |number| {
        let suffix = if number == 1 { String::new() } else { format!("-{number}") };
        format!("{}{suffix}", stem[..stem.len().min(MAX_NAME - suffix.len())].trim_end_matches('-'))
    };
    (1..).map(numbered).find(|name| used.insert(name.clone())).unwrap_or_default()
}
