//! What can be asked of one cell.

use std::cmp::Ordering;

use regex::{Regex, RegexBuilder};
use serde::{Deserialize, Serialize};
use sheetlab_model::Value;

use super::Row;

/// What a cell is compared with.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Operand {
    /// A constant.
    Value(Value),
    /// The same row's cell in another of the rule's columns.
    Column(usize),
}

/// A demand on one cell. Those on text read a number as its plain digits, with the leading zeros that it shows.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Criterion {
    /// It holds nothing, or only spaces.
    Empty,
    /// It equals this.
    Equals(Operand),
    /// It equals one of these.
    OneOf(Vec<Value>),
    /// It starts with this text.
    StartsWith(String),
    /// It ends with this text.
    EndsWith(String),
    /// It contains this text.
    Contains(String),
    /// This regular expression matches all of it.
    Matches(String),
    /// It is this number or a larger one.
    AtLeast(Operand),
    /// It is this number or a smaller one.
    AtMost(Operand),
    /// It is a larger number.
    Above(Operand),
    /// It is a smaller number.
    Below(Operand),
}

/// Why a text is no regular expression.
#[derive(Debug, thiserror::Error)]
#[error("`{pattern}` is not a regular expression ({cause})")]
pub struct PatternError {
    pattern: String,
    cause: String,
}

pub(super) fn compile(pattern: &str, exact: bool) -> Result<Regex, PatternError> {
    // Alone first, since the brackets added here could balance stray ones.
    let whole = Regex::new(pattern)
        .and_then(|_| RegexBuilder::new(&format!(r"\A(?:{pattern})\z")).case_insensitive(!exact).build());
    whole.map_err(|error| {
        let cause = error.to_string().lines().last().unwrap_or_default().trim_start_matches("error: ").into();
        PatternError { pattern: pattern.to_owned(), cause }
    })
}

impl Criterion {
    /// [`Self::Matches`], if the pattern is a regular expression.
    pub fn matching(pattern: &str) -> Result<Self, PatternError> {
        compile(pattern, false).map(|_| Self::Matches(pattern.to_owned()))
    }

    pub(super) fn operand(&self) -> Option<&Operand> {
        match self {
            Self::Equals(other)
            | Self::AtLeast(other)
            | Self::AtMost(other)
            | Self::Above(other)
            | Self::Below(other) => Some(other),
            _ => None,
        }
    }

    /// `None` where neither it nor its opposite holds: for an error value, or the size of something else than a number.
    pub(super) fn holds(&self, column: usize, row: &Row) -> Option<bool> {
        let (value, shown) = (&row.values[column], &row.shown[column]);
        if matches!(value, Value::Error(_)) {
            return (*self == Self::Empty).then_some(false);
        }
        let fold = |text: &str| if row.exact { text.to_owned() } else { text.to_lowercase() };
        let text = || fold(&spelt(shown, row));
        let is = |other: &Value| Some(equal(value, other, row)? || equal(shown, other, row)?);
        let size = |other: &Operand| order(value, other.value(row));
        Some(match self {
            Self::Empty => is_blank(value),
            Self::Equals(other) => is(other.value(row))?,
            Self::OneOf(choices) => choices.iter().any(|choice| is(choice) == Some(true)),
            Self::StartsWith(part) => text().starts_with(&fold(part)),
            Self::EndsWith(part) => text().ends_with(&fold(part)),
            Self::Contains(part) => text().contains(&fold(part)),
            Self::Matches(pattern) => row.patterns.get(pattern)?.is_match(&spelt(shown, row)),
            Self::AtLeast(other) => size(other)?.is_ge(),
            Self::AtMost(other) => size(other)?.is_le(),
            Self::Above(other) => size(other)?.is_gt(),
            Self::Below(other) => size(other)?.is_lt(),
        })
    }

    /// The rest of a sentence that starts with the column's name.
    pub(super) fn describe(&self, row: &Row, wanted: bool) -> String {
        let (is, number) = (if wanted { "is" } else { "is not" }, "a number");
        let text = |does: &str, does_not: &str, part: &str| {
            if wanted { format!("{does} \"{part}\"") } else { format!("does not {does_not} \"{part}\"") }
        };
        match self {
            Self::Empty => format!("{is} empty"),
            Self::Equals(other) => format!("{is} {}", other.describe(row)),
            Self::OneOf(choices) => {
                format!("{is} one of {}", choices.iter().map(quoted).collect::<Vec<_>>().join(", "))
            }
            Self::StartsWith(part) => text("starts with", "start with", part),
            Self::EndsWith(part) => text("ends with", "end with", part),
            Self::Contains(part) => text("contains", "contain", part),
            Self::Matches(pattern) => text("matches", "match", pattern),
            Self::AtLeast(other) => format!("{is} {number} of at least {}", other.describe(row)),
            Self::AtMost(other) => format!("{is} {number} of at most {}", other.describe(row)),
            Self::Above(other) => format!("{is} {number} above {}", other.describe(row)),
            Self::Below(other) => format!("{is} {number} below {}", other.describe(row)),
        }
    }
}

impl Operand {
    fn value<'a>(&'a self, row: &Row<'a>) -> &'a Value {
        match self {
            Self::Value(value) => value,
            Self::Column(column) => &row.values[*column],
        }
    }

    fn describe(&self, row: &Row) -> String {
        match self {
            Self::Value(value) => quoted(value),
            Self::Column(column) => format!("{} ({})", row.headers[*column], quoted(self.value(row))),
        }
    }
}

pub(super) fn is_blank(value: &Value) -> bool {
    match value {
        Value::Text(text) => text.trim().is_empty(),
        other => *other == Value::Empty,
    }
}

pub(super) fn quoted(value: &Value) -> String {
    match value {
        Value::Empty => "empty".to_owned(),
        Value::Text(text) => format!("\"{text}\""),
        other => other.to_string(),
    }
}

fn spelt(value: &Value, row: &Row) -> String {
    let text = value.to_string();
    if row.exact { text } else { text.trim().to_owned() }
}

/// Values are equal if they read the same: the code 4711 may have been typed as a number or as text.
fn equal(a: &Value, b: &Value, row: &Row) -> Option<bool> {
    if matches!(b, Value::Error(_)) {
        return None;
    }
    let (a, b) = (spelt(a, row), spelt(b, row));
    Some(a == b || (!row.exact && a.to_lowercase() == b.to_lowercase()))
}

/// Compares the 15 digits that a spreadsheet keeps, so that 0.1 + 0.2 is not above 0.3.
fn order(a: &Value, b: &Value) -> Option<Ordering> {
    let (Value::Number(x), Value::Number(y)) = (a, b) else { return None };
    if a.to_string() == b.to_string() { Some(Ordering::Equal) } else { x.partial_cmp(y) }
}
