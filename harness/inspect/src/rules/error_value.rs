//! A cell that holds an error value.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use sheetlab_model::{Severity, Value};
use sheetlab_workbook::{CellRef, Region};

use super::{Complaint, Guide, Inspected, Rule};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ErrorValue {
    /// A cell that reads another error passes. A circle of errors is reported once.
    sources_only: bool,
    /// Report each copy of a filled formula.
    report_copies: bool,
}

impl ErrorValue {
    pub const SIF: Self = Self { sources_only: false, report_copies: true };
}

/// Follows each error back to a cell that reads none, or to the cell that closes a circle.
fn sources(inspected: &Inspected, errors: &[CellRef]) -> Vec<CellRef> {
    let first_error = |Region { sheet, area }| {
        let cells = inspected.book.sheet(sheet).cells_in(area);
        cells
            .map(|cell| CellRef { sheet, position: cell.position })
            .find(|at| errors.binary_search(at).is_ok())
    };
    let (mut in_region, mut reached_from, mut sources) =
        (FxHashMap::default(), FxHashMap::default(), Vec::new());
    for &start in errors {
        let mut at = start;
        while !reached_from.contains_key(&at) {
            reached_from.insert(at, start);
            let mut read = inspected.book.precedents(at).into_iter();
            match read.find_map(|region| *in_region.entry(region).or_insert_with(|| first_error(region))) {
                Some(cause) if reached_from.get(&cause) != Some(&start) => at = cause,
                _ => sources.push(at),
            }
        }
    }
    sources
}

impl Rule for ErrorValue {
    const SEVERITY: Severity = Severity::Error;
    const GUIDE: Guide = Guide {
        title: "Error value",
        explanation: "The cell has no usable result, and passes its error on to the formulas that read it.",
        advice: "Look for a division by zero, a deleted cell, a misspelt name or a lookup that finds nothing.",
    };

    fn recommended() -> Self {
        Self { sources_only: true, report_copies: false }
    }

    fn check(&self, inspected: &Inspected) -> Vec<Complaint> {
        let errors = inspected.values().filter(|(_, value)| matches!(value, Value::Error(_)));
        let mut errors: Vec<_> = errors.map(|(at, _)| at).collect();
        if self.sources_only {
            errors = sources(inspected, &errors);
        }
        if !self.report_copies {
            let all: FxHashSet<_> = errors.iter().copied().collect();
            errors.retain(|&at| !inspected.originals(at).any(|other| all.contains(&other)));
        }
        let complaint =
            |at| Some(Complaint::new(at, format!("The cell's value is {}.", inspected.value(at)?)));
        errors.into_iter().filter_map(complaint).collect()
    }
}
