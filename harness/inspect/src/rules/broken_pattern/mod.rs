//! A formula, or a typed number, that departs from the formulas of its row or column block.
//!
//! A block is a stretch of a row or column without a label, and without three empty cells in succession.
//! The rule copies the nearest formulas into the cell, unless a copy would read a label or only empty cells. It reports:
//!
//! - **A typed result** that equals the copy's, to the decimals typed. A short number counts only if the formula fills
//!   several cells of the block, or a neighbour agrees too. Subtotals are tried up to 25 cells away.
//! - **A number among formulas**, if the block has at least two copies, and no more typed numbers than copies. Typed results count as copies.
//! - **An odd formula**, if two thirds of the block's formulas are copies, or copies enclose it. It must read some of
//!   the same cells, or be enclosed and differ only in its references.
//! - **A short range**, which leaves out a typed number that a neighbour's range would take in, even if most totals do.
//!
//! These pass: a total of the block; the first cell of a running series; a whole row or column of another kind, unless
//! it holds the formulas' results; another spelling of a sum or product, such as `=B4+C4` for `=SUM(B4:C4)`; array formulas; pivot tables.
//!
//! A fault that was copied into the whole block breaks no pattern, and where most copies are wrong the right one may be
//! reported. The result of a copy that reads more than 100 cells is not tried.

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
    /// Report numbers, and arithmetic on numbers alone such as `=45+31`.
    typed_numbers: bool,
    /// Report formulas.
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
