//! Excel's equality and order of values.

use std::cmp::Ordering;

use sheetlab_model::Value;

use super::operand::{Outcome, refuse};

/// Characters in the order in which Excel sorts them. Apostrophes and hyphens only break ties.
const COLLATION: &str = " !\"#$%&()*,./:;?@[\\]^_`{|}~+<=>0123456789abcdefghijklmnopqrstuvwxyz";

/// The number rounded to 15 significant digits.
pub(super) fn significant(number: f64) -> f64 {
    if number.fract() == 0.0 && number.abs() < 1e15 {
        return number;
    }
    format!("{number:.14e}").parse().unwrap_or(number)
}

/// The order of two numbers at 15 significant digits.
pub(super) fn order_numbers(a: f64, b: f64) -> Ordering {
    let close = a != b && (a - b).abs() <= a.abs() * 2e-14;
    if close { order_exactly(significant(a), significant(b)) } else { order_exactly(a, b) }
}

pub(super) fn order_exactly(a: f64, b: f64) -> Ordering {
    a.partial_cmp(&b).unwrap_or(Ordering::Equal)
}

pub(super) fn lowercase(text: &str) -> impl Iterator<Item = char> + Clone {
    text.chars().map(lower)
}

pub(super) fn lower(letter: char) -> char {
    letter.to_lowercase().next().unwrap_or(letter)
}

pub(super) fn same_text(a: &str, b: &str) -> bool {
    a.eq_ignore_ascii_case(b) || (!(a.is_ascii() && b.is_ascii()) && lowercase(a).eq(lowercase(b)))
}

pub(super) fn order_texts(a: &str, b: &str) -> Outcome<Ordering> {
    let counts = |letter: &char| !matches!(letter, '-' | '\'');
    let (mut left, mut right) = (lowercase(a).filter(counts), lowercase(b).filter(counts));
    loop {
        let ranks = match (left.next(), right.next()) {
            (None, None) if same_text(a, b) => return Ok(Ordering::Equal),
            (None, None) if a.len() != b.len() => return Ok(a.len().cmp(&b.len())),
            (None, None) => None,
            (None, Some(_)) => return Ok(Ordering::Less),
            (Some(_), None) => return Ok(Ordering::Greater),
            (Some(x), Some(y)) if x == y => continue,
            (Some(x), Some(y)) => COLLATION.find(x).zip(COLLATION.find(y)),
        };
        return match ranks {
            Some((x, y)) => Ok(x.cmp(&y)),
            None => refuse(format!("the order of \"{a}\" and \"{b}\" depends on the regional settings")),
        };
    }
}

/// The operator `=`.
pub(super) fn equal(a: &Value, b: &Value) -> Outcome<bool> {
    match (a, b) {
        (Value::Text(a), Value::Text(b)) => Ok(same_text(a, b)),
        _ => Ok(order(a, b)?.is_eq()),
    }
}

/// The order that `<` uses: numbers, then text, then truth values. An empty cell is the zero of the other's type.
pub(super) fn order(a: &Value, b: &Value) -> Outcome<Ordering> {
    Ok(match (a, b) {
        (Value::Error(error), _) | (_, Value::Error(error)) => return Err((*error).into()),
        (Value::Number(a), Value::Number(b)) => order_numbers(*a, *b),
        (Value::Text(a), Value::Text(b)) => order_texts(a, b)?,
        (Value::Bool(a), Value::Bool(b)) => a.cmp(b),
        (Value::Empty, Value::Empty) => Ordering::Equal,
        (Value::Number(a), Value::Empty) => order_exactly(*a, 0.0),
        (Value::Text(a), Value::Empty) => a.len().cmp(&0),
        (Value::Bool(a), Value::Empty) => a.cmp(&false),
        (Value::Empty, _) => order(b, a)?.reverse(),
        (Value::Number(_), _) | (_, Value::Bool(_)) => Ordering::Less,
        _ => Ordering::Greater,
    })
}

/// The order that lookups and criteria use: only values of one type have one, and every bit of a number counts.
pub(super) fn order_alike(a: &Value, b: &Value) -> Outcome<Option<Ordering>> {
    Ok(match (a, b) {
        (Value::Number(a), Value::Number(b)) => Some(order_exactly(*a, *b)),
        (Value::Text(a), Value::Text(b)) => Some(order_texts(a, b)?),
        (Value::Bool(a), Value::Bool(b)) => Some(a.cmp(b)),
        _ => None,
    })
}

/// Equality without any conversion, apart from letter case.
pub(super) fn identical(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Text(a), Value::Text(b)) => same_text(a, b),
        _ => a == b,
    }
}
