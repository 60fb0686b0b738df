//! A formula, or a typed number, that departs from the formulas of its row or column block.

mod copy;
mod fingerprint;
mod grid;
mod line;
mod odd_formula;
mod typed_number;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use sheetlab_model::Severity;

use self::{grid::Grid, line::Line, typed_number::Trials};
use super::{Complaint, Guide, Inspected, Rule};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct BrokenPattern {
    /// Whether typed numbers are reported.
    typed_numbers: bool,
    /// Whether formulas are reported.
    formulas: bool,
}

impl Rule for BrokenPattern {
    const SEVERITY: Severity = Severity::Warning;
    const GUIDE: Guide = Guide {
        title: "Breaks a pattern",
        explanation: "The cells of a row or column usually share one formula. A cell that differs was often typed over, or missed when the others were changed.",
        advice: "Compare the cell with its neighbours, and copy their formula unless the difference is meant.",
    };

    fn recommended() -> Self {
        Self { typed_numbers: true, formulas: true }
    }

    fn check(&self, inspected: &Inspected) -> Vec<Complaint> {
        let grid = Grid::new(inspected);
        let lines = Line::all(&grid);
        let mut found = Vec::new();
        if self.typed_numbers {
            found.extend(typed_number::check(&grid, &lines, &mut Trials::new(inspected)));
        }
        if self.formulas {
            found.extend(lines.iter().flat_map(|line| odd_formula::check(&grid, line)));
        }
        // A cell may break both its row and its column. The first complaint stays.
        let by_cell: BTreeMap<_, _> = found.into_iter().rev().map(|it| (it.cell, it)).collect();
        by_cell.into_values().collect()
    }
}
