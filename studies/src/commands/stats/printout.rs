//! A result in both forms at once, so that the text and the JSON hold the same figures.

use serde::Serialize;
use serde_json::{Value, json};
use sheetlab_analysis::{Effect, Group, TTest, holm, shapiro_wilk};

use crate::terminal::Summary;

/// Blocks of aligned columns, the JSON keys that go with them, and sentences on what is left out.
#[derive(Default)]
pub struct Printout {
    blocks: Vec<Vec<Vec<String>>>,
    json: serde_json::Map<String, Value>,
    notes: Vec<String>,
    untested: bool,
}

impl Printout {
    /// Starts a block with this header.
    pub fn block(&mut self, header: &[&str]) {
        self.blocks.push(vec![header.iter().map(|cell| (*cell).to_owned()).collect()]);
    }

    pub fn row(&mut self, label: &str, cells: impl IntoIterator<Item = String>) {
        if let Some(block) = self.blocks.last_mut() {
            block.push([label.to_owned()].into_iter().chain(cells).collect());
        }
    }

    pub fn sentence(&mut self, text: &str) {
        self.blocks.push(vec![vec![text.to_owned()], Vec::new()]);
    }

    pub fn set(&mut self, key: &str, value: impl Serialize) {
        self.json.insert(key.to_owned(), json!(value));
    }

    pub fn note(&mut self, note: impl Into<String>) {
        self.notes.push(note.into());
    }

    /// Describes groups of numbers.
    pub fn groups(&mut self, groups: &[Group]) {
        self.block(&["Group", "n", "No value", "Mean", "SD", "Median", "Quartiles", "Shapiro-Wilk"]);
        let mut described = Vec::new();
        for group in groups {
            let shapiro = shapiro_wilk(&group.values);
            let mut cells = vec![group.n.to_string(), group.missing.to_string()];
            if let Some(summary) = group.summary {
                let [lower, upper] = summary.quartiles.map(number);
                let sd = summary.sd.map(number).unwrap_or_default();
                cells.extend([
                    number(summary.mean),
                    sd,
                    number(summary.median),
                    format!("{lower} to {upper}"),
                ]);
            }
            cells.extend(shapiro.map(|test| format!("W = {}, p {}", number(test.w), p_relation(test.p))));
            self.row(&group.name, cells);
            let name = &group.name;
            match group.values[..] {
                [] => self.note(format!("\"{name}\" has no values.")),
                [_] => self.note(format!("\"{name}\" has a single value, which says nothing of its spread.")),
                [low, .., high] if low == high => {
                    self.note(format!("All values of \"{name}\" are {}.", number(low)))
                }
                _ if shapiro.is_none() => {
                    self.note(format!(
                        "Shapiro-Wilk needs 3 to 5,000 values, and \"{name}\" has {}.",
                        group.n
                    ));
                }
                _ => {}
            }
            let mut value = json!(group);
            value["shapiro"] = json!(shapiro);
            described.push(value);
        }
        self.set("groups", described);
    }

    pub fn t_test(&mut self, key: &str, label: &str, test: Option<TTest>) {
        self.set(key, test);
        if let Some(test) = test {
            self.row(label, [format!("t = {}, df = {}", number(test.t), number(test.df)), p_value(test.p)]);
        }
    }

    /// The exact p-value, if there is one, stands above the approximation.
    pub fn exact_and_approximate(
        &mut self,
        label: &str,
        statistic: &str,
        exact: Option<f64>,
        approximate: f64,
    ) {
        match exact {
            Some(p) => self.row(&format!("{label}, exact"), [statistic.to_owned(), p_value(p)]),
            None => self.note(format!("{label}: there are too many observations for the exact test.")),
        }
        self.row(&format!("{label}, approximate"), [statistic.to_owned(), p_value(approximate)]);
    }

    pub fn effect(&mut self, key: &str, label: &str, effect: Option<Effect>) {
        self.set(key, effect);
        self.effect_row(label, effect);
    }

    pub fn effect_row(&mut self, label: &str, effect: Option<Effect>) {
        if let Some(effect) = effect {
            self.row(label, estimate_and_interval(effect));
        }
    }

    /// Pairs of groups, each with an effect and a p-value, which Holm's method corrects.
    pub fn pairs(
        &mut self,
        (key, label): (&str, &str),
        joint: &str,
        test: &str,
        pairs: Vec<([String; 2], Option<Effect>, f64)>,
    ) {
        self.block(&["Pair", label, "95% interval", test, "Holm's p"]);
        let corrected = holm(&Vec::from_iter(pairs.iter().map(|(.., p)| *p)));
        let mut described = Vec::new();
        for (([first, second], effect, p), p_holm) in pairs.into_iter().zip(corrected) {
            let cells = effect.map(estimate_and_interval).unwrap_or_default();
            self.row(&format!("{first} {joint} {second}"), cells.into_iter().chain([p, p_holm].map(p_value)));
            described
                .push(json!({ "first": first, "second": second, key: effect, "p": p, "p_holm": p_holm }));
        }
        self.set("pairs", described);
    }

    /// Ends without a test, and says why.
    pub fn untested(mut self, cause: &str) -> Summary {
        self.note(format!("There is no test, because {cause}."));
        self.untested = true;
        self.finish()
    }

    pub fn finish(mut self) -> Summary {
        let filled = self.blocks.iter().filter(|block| block.len() > 1);
        let mut paragraphs: Vec<_> = filled.map(|block| aligned(block)).collect();
        paragraphs.extend((!self.notes.is_empty()).then(|| self.notes.join("\n")));
        self.json.insert("notes".to_owned(), json!(self.notes));
        Summary { text: paragraphs.join("\n\n"), json: self.json.into(), needs_attention: self.untested }
    }
}

fn aligned(rows: &[Vec<String>]) -> String {
    let width =
        |at: usize| rows.iter().filter_map(|row| Some(row.get(at)?.chars().count())).max().unwrap_or(0);
    let widths: Vec<_> = (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(width).collect();
    let line = |row: &Vec<String>| {
        let cells: Vec<_> = row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}")).collect();
        cells.join("  ").trim_end().to_owned()
    };
    rows.iter().filter(|row| !row.is_empty()).map(line).collect::<Vec<_>>().join("\n")
}

pub fn estimate_and_interval(effect: Effect) -> [String; 2] {
    let interval = if effect.low == f64::NEG_INFINITY {
        "unbounded: too few values for 95%".to_owned()
    } else {
        format!("{} to {}", number(effect.low), number(effect.high))
    };
    [number(effect.estimate), interval]
}

/// Four significant digits, and all that stand before the point.
pub fn number(value: f64) -> String {
    match value.abs() {
        0.0 => "0".to_owned(),
        f64::INFINITY => value.to_string().replace("inf", "infinite"),
        1e-4..1e15 => {
            let decimals = (3.0 - value.abs().log10().floor()).max(0.0) as usize;
            let text = format!("{value:.decimals$}");
            if decimals == 0 { text } else { text.trim_end_matches('0').trim_end_matches('.').to_owned() }
        }
        _ => format!("{value:.3e}"),
    }
}

/// Never 0, and never rounded down to 0.05.
pub fn p_value(p: f64) -> String {
    match number(p) {
        _ if p < 1e-290 => "< 1e-290".to_owned(),
        text if text == "0.05" && p > 0.05 + 1e-12 => format!("{p:.12}"),
        text => text,
    }
}

fn p_relation(p: f64) -> String {
    let text = p_value(p);
    if text.starts_with('<') { text } else { format!("= {text}") }
}
