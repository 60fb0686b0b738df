//! What a `[[scenario]]` expects of one cell.

use serde::Serialize;
use sheetlab_model::{Tolerance, Value};
use sheetlab_workbook::Workbook;

use super::scenarios::{Refusal, cell_value};

const HELP: &str = "write a value, `{ value = 8, tolerance = 0.5 }` or `{ min = 7, max = 9 }`";

/// An expectation as the researcher wrote it.
#[derive(Debug, Clone, Serialize)]
#[serde(untagged)]
pub enum Expectation {
    /// A value, within the cell's usual tolerance.
    Value(Value),
    /// Without a value, the reference gives it. Without a tolerance, the cell's usual one counts.
    Near {
        value: Option<Value>,
        tolerance: Option<Tolerance>,
    },
    Range {
        min: Option<f64>,
        max: Option<f64>,
    },
}

pub(super) fn read(written: &toml::Value, book: &Workbook) -> Result<Expectation, Refusal> {
    let Some(table) = written.as_table() else { return cell_value(written, book).map(Expectation::Value) };
    if table.contains_key("min") || table.contains_key("max") {
        let [min, max] = numbers(table, ["min", "max"], book)?;
        if min.zip(max).is_some_and(|(min, max)| min > max) {
            return Err(("`min` is above `max`, so nothing can pass".to_owned(), "swap them"));
        }
        return Ok(Expectation::Range { min, max });
    }
    require_only(table, ["value", "tolerance"])?;
    Ok(Expectation::Near {
        value: table.get("value").map(|value| cell_value(value, book)).transpose()?,
        tolerance: table.get("tolerance").map(|written| tolerance(written, book)).transpose()?,
    })
}

fn tolerance(written: &toml::Value, book: &Workbook) -> Result<Tolerance, Refusal> {
    let [absolute, relative] = match written.as_table() {
        Some(table) => numbers(table, ["absolute", "relative"], book)?.map(Option::unwrap_or_default),
        None => [number(written, book)?, 0.0],
    };
    if absolute < 0.0 || !(0.0..1.0).contains(&relative) {
        let message = "a tolerance must be from 0 up, and a relative one below 1";
        return Err((message.to_owned(), "0.005 allows half a cent, and `{ relative = 0.01 }` allows 1%"));
    }
    Ok(Tolerance { absolute, relative })
}

fn require_only(table: &toml::Table, keys: [&str; 2]) -> Result<(), Refusal> {
    let stray = table.keys().find(|key| !keys.contains(&key.as_str()));
    stray.map_or(Ok(()), |key| Err((format!("the key `{key}` does not belong here"), HELP)))
}

fn numbers(table: &toml::Table, keys: [&str; 2], book: &Workbook) -> Result<[Option<f64>; 2], Refusal> {
    require_only(table, keys)?;
    let [first, second] = keys.map(|key| table.get(key).map(|value| number(value, book)).transpose());
    Ok([first?, second?])
}

fn number(written: &toml::Value, book: &Workbook) -> Result<f64, Refusal> {
    match cell_value(written, book)? {
        Value::Number(number) => Ok(number),
        _ => Err((format!("`{written}` is not a number"), "write it without quotes")),
    }
}
