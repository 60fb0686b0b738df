//! Suggested scenarios, written as tables of a study file.

mod cases;

use chrono::{NaiveDate, TimeDelta};
use sheetlab_fault_seeds::{Domain, InputType, suggest::Suggestion};
use sheetlab_model::Value;
use sheetlab_workbook::Workbook;

pub use self::cases::Cases;
use crate::study::Task;

/// One `[[hidden]]` table for each scenario.
pub fn tables(task: &Task, domains: &[Domain], found: &Suggestion) -> String {
    let book = &task.workbooks.solution.book;
    String::from_iter(names(task).zip(&found.scenarios).map(|(name, (case, _))| {
        let pairs = domains.iter().zip(&case.values).map(|(input, value)| {
            let id = input.id.as_str();
            let is_bare = id.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
            let key = if is_bare { id.to_owned() } else { literal(&id.into()) };
            format!("{key} = {}", date(book, input, value).unwrap_or_else(|| literal(value)))
        });
        let (purpose, pairs) =
            (case.purpose.replace(char::is_control, " "), Vec::from_iter(pairs).join(", "));
        format!("\n# {purpose}\n[[hidden]]\nname = \"{name}\"\ninputs = {{ {pairs} }}\n")
    }))
}

/// Names that no hidden scenario has yet.
fn names(task: &Task) -> impl Iterator<Item = String> {
    let is_free =
        |name: &String| !task.hidden.iter().any(|own| own.get_ref().name.eq_ignore_ascii_case(name));
    (1..).map(|number| format!("suggested {number}")).filter(is_free)
}

/// A value as a study file spells it.
pub fn literal(value: &Value) -> String {
    match value {
        Value::Number(number) if number.abs() < 1e15 => number.to_string(),
        Value::Number(number) => format!("{number:e}"),
        Value::Bool(flag) => flag.to_string(),
        Value::Empty => "\"\"".to_owned(),
        other => toml::Value::from(other.to_string()).to_string(),
    }
}

/// The value of a date input as its day.
fn date(book: &Workbook, input: &Domain, value: &Value) -> Option<String> {
    day(book, value).filter(|_| input.kind == InputType::Date)
}

/// A number as `2026-03-01`, if that reads back as the same number.
pub fn day(book: &Workbook, value: &Value) -> Option<String> {
    let &Value::Number(serial @ 1.0..2_900_000.0) = value else { return None };
    let known = NaiveDate::from_ymd_opt(2000, 1, 1)?;
    let days = TimeDelta::try_days((serial - book.serial_date(&known.to_string())?) as i64)?;
    let text = known.checked_add_signed(days)?.to_string();
    (book.serial_date(&text) == Some(serial)).then_some(text)
}
