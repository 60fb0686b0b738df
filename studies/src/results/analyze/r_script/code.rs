//! Values and rules as R code. Users' text only ever stands in a string, and never in a comment or a name.

use sheetlab_analysis::{Criterion, Exclusion, cell};

/// A string in plain ASCII, which R reads alike in every locale.
pub fn text(text: &str) -> String {
    let escaped = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        ' '..='~' => c.to_string(),
        // R has no null character, and `outcomes.csv` has this one in its place.
        '\0' => r"\U{fffd}".to_owned(),
        _ => format!("\\U{{{:x}}}", u32::from(c)),
    };
    format!("\"{}\"", String::from_iter(text.chars().map(escaped)))
}

/// A string to print on one line.
pub fn name(name: &str) -> String {
    const LONGEST: usize = 300;
    text(&String::from_iter(name.chars().take(LONGEST).map(|c| if c.is_control() { ' ' } else { c })))
}

pub fn texts(all: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    format!("c({})", Vec::from_iter(all.into_iter().map(|one| text(one.as_ref()))).join(", "))
}

pub fn number(value: f64) -> String {
    format!("{value:?}").replace("inf", "Inf")
}

/// For each row, whether its cell is one of these words or numbers.
pub fn is_among(column: &str, listed: &[String]) -> String {
    let numbers = Vec::from_iter(listed.iter().filter_map(|one| cell::value(one)).map(number));
    format!("is_among({}, {}, c({}))", text(column), texts(listed), numbers.join(", "))
}

/// For each row, whether any of the rules leaves it out.
pub fn excluded(rules: &[Exclusion]) -> String {
    let applies = |rule: &Exclusion| {
        let column = text(&rule.column);
        match &rule.criterion {
            Criterion::Participants(ids) => format!("is_among({column}, {}, c())", texts(ids)),
            Criterion::Is(listed) => is_among(&rule.column, listed),
            Criterion::IsNot(listed) => {
                format!("(!is_empty({column}) & !{})", is_among(&rule.column, listed))
            }
            Criterion::Below(limit) => format!("(numbers({column}) < {}) %in% TRUE", number(*limit)),
            Criterion::Above(limit) => format!("(numbers({column}) > {}) %in% TRUE", number(*limit)),
            Criterion::Empty => format!("is_empty({column})"),
            _ => r#"stop("this rule of exclusion has no form in R")"#.to_owned(),
        }
    };
    if rules.is_empty() { "FALSE".to_owned() } else { Vec::from_iter(rules.iter().map(applies)).join(" | ") }
}
