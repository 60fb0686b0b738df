//! Validation rules: what each row of a list must satisfy, across its columns.

mod criterion;
mod list;
mod requirement;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use sheetlab_model::{Finding, Position, RuleId, Severity, Value};
use sheetlab_workbook::{Calculator, CellRef, Formats, Workbook};

pub use criterion::{Criterion, Operand, PatternError};
pub use list::Heading;
use list::List;
pub use requirement::Requirement;
use requirement::Row;

/// A rule for every row below some headers.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Validation {
    /// What findings call it.
    pub name: String,
    /// The header cells of the columns that it reads. Requirements refer to them by their place here.
    pub columns: Vec<Heading>,
    /// A cell in the first row after the list, such as the label of its total. Without one, the list has no end.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub until: Option<Heading>,
    /// The rows that it applies to; without it, all that are not empty.
    #[serde(default, rename = "if", skip_serializing_if = "Option::is_none")]
    pub premise: Option<Requirement>,
    /// What those rows must satisfy.
    #[serde(rename = "then")]
    pub requirement: Requirement,
    /// Whether letter case and spaces round a text count.
    #[serde(default)]
    pub exact: bool,
    /// What a finding says in place of the spelt-out requirement.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
}

impl Validation {
    /// A rule for every row of a list without an end, which ignores letter case.
    pub fn new(name: String, columns: Vec<Heading>, requirement: Requirement) -> Self {
        Self { name, columns, until: None, premise: None, requirement, exact: false, message: None }
    }

    /// The cells that need a planted name, in the handout that the rule was made for.
    pub fn cells(&self, handout: &Workbook) -> Vec<CellRef> {
        self.columns.iter().chain(&self.until).filter_map(|heading| heading.origin(handout)).collect()
    }

    /// A finding for each cell that breaks the rule.
    ///
    /// A rule that no longer fits, as after one of its columns was deleted, gives one finding of the kind
    /// [`RuleId::OutdatedScenario`] instead.
    pub fn check(&self, book: &Workbook) -> Vec<Finding> {
        let checked = List::find(self, book).and_then(|list| self.breaches(&list, book));
        checked.unwrap_or_else(|cause| {
            let message = format!("The rule \"{}\" was not checked: {cause}.", self.name);
            let finding = list::remnant(self, book).map(|cell| {
                self.named(Finding::new(
                    RuleId::OutdatedScenario,
                    book.address(cell),
                    Severity::Note,
                    message,
                ))
            });
            finding.into_iter().collect()
        })
    }

    fn breaches(&self, list: &List, book: &Workbook) -> Result<Vec<Finding>, String> {
        let mut patterns = BTreeMap::new();
        for requirement in self.premise.iter().chain([&self.requirement]) {
            requirement.prepare(self, &mut patterns)?;
        }
        let mut calculator = Calculator::new(book);
        // The saved value is what the author sees. Some programs save none.
        let mut value = |at: CellRef| match book.cell(at) {
            None => Some(Value::Empty),
            Some(cell) if cell.value == Value::Empty => calculator.value(at).ok(),
            Some(cell) => Some(cell.value.clone()),
        };
        let headers: Vec<String> = list.headers(book);
        let formats = book.formats().map_err(|error| error.to_string())?;
        let mut findings = Vec::new();
        for number in list.rows(book, &mut value) {
            let cell = |&column| CellRef { sheet: list.sheet, position: Position::new(number, column) };
            let cells: Vec<CellRef> = list.columns.iter().map(cell).collect();
            let Some(values) = cells.iter().map(|&at| value(at)).collect::<Option<Vec<_>>>() else {
                continue;
            };
            let shown: Vec<Value> =
                cells.iter().zip(&values).map(|(&at, value)| padded(&formats, at, value)).collect();
            let row = Row {
                values: &values,
                shown: &shown,
                headers: &headers,
                patterns: &patterns,
                exact: self.exact,
            };
            if self.premise.as_ref().is_some_and(|premise| !premise.holds(&row, true)) {
                continue;
            }
            for (column, wanted) in self.requirement.unmet(&row) {
                let message = self.explain(&row, column, &wanted);
                let address = book.address(cells[column]);
                findings.push(self.named(Finding::new(
                    RuleId::Validation,
                    address,
                    Severity::Error,
                    message,
                )));
            }
        }
        Ok(findings)
    }

    fn explain(&self, row: &Row, column: usize, wanted: &str) -> String {
        let found = match &row.values[column] {
            value if criterion::is_blank(value) => "is empty".to_owned(),
            value @ Value::Text(_) => format!("holds the text {}", criterion::quoted(value)),
            value @ Value::Number(_) => format!("holds the number {value}"),
            value => format!("holds {value}"),
        };
        let rule = match (&self.message, &self.premise) {
            (Some(message), _) => message.trim_end_matches('.').to_owned(),
            (None, Some(premise)) => format!("if {}, then {wanted}", premise.describe(row, true)),
            (None, None) => wanted.to_owned(),
        };
        format!("The cell {found}, which breaks the rule \"{}\": {rule}.", self.name)
    }

    fn named(&self, mut finding: Finding) -> Finding {
        finding.subject.clone_from(&self.name);
        finding
    }
}

/// A format such as `00000` is how people keep the leading zeros of a code. Other formats depend on the locale, or round.
fn padded(formats: &Formats, at: CellRef, value: &Value) -> Value {
    let code = &formats.of(at).number_format;
    let pads = code.len() > 1 && code.bytes().all(|letter| letter == b'0');
    match value {
        Value::Number(number) if pads && number.fract() == 0.0 => formats.text(at, value).as_str().into(),
        _ => value.clone(),
    }
}
