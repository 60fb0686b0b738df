//! What one inspection has found, as plain data that needs the workbook no more.

use serde::{Deserialize, Serialize};
use sheetlab_inspect::{Anchors, Configuration, FailedScenario, Report, Setting};
use sheetlab_model::{Finding, Value};
use sheetlab_workbook::{Formats, Workbook};

use super::tracking::Trace;

#[derive(Default, Serialize, Deserialize)]
pub struct Listing {
    pub findings: Vec<Finding>,
    /// One for each finding.
    pub traces: Vec<Trace>,
    pub failed: Vec<FailedScenario>,
    /// For each failed scenario, its inputs as a person reads them.
    pub shown_inputs: Vec<Vec<String>>,
}

impl Listing {
    /// Inspects a workbook, and tells where it has found the scenarios' cells.
    pub fn of(book: &Workbook, formats: &Formats, configuration: &Configuration) -> (Self, Anchors) {
        let anchors = configuration.anchors_in(book);
        let Report { findings, failed, .. } = sheetlab_inspect::report(book, configuration, &anchors);
        let inputs = |scenario: &FailedScenario| {
            scenario.inputs.iter().map(|input| shown(input, book, formats)).collect()
        };
        let (traces, shown_inputs) =
            (Trace::of_all(book, &findings, &failed), failed.iter().map(inputs).collect());
        (Self { findings, traces, failed, shown_inputs }, anchors)
    }
}

fn shown(Setting { cell, value, .. }: &Setting, book: &Workbook, formats: &Formats) -> String {
    let formatted = book.find(cell).map(|at| formats.text(at, value));
    let formatted = formatted.as_deref().unwrap_or_default().trim();
    match value {
        Value::Empty => "(empty)".to_owned(),
        // Nobody knows a date by its number. The format alone would not do, since it may round.
        Value::Number(_) if !formatted.is_empty() && formatted.parse::<f64>().is_err() => {
            format!("{value} ({formatted})")
        }
        _ => value.to_string(),
    }
}
