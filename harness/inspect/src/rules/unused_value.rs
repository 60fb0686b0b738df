//! A number that no formula reads.
//!
//! Names and table references count as reading, unlike in SIF. `OFFSET`, `INDIRECT` and charts do not.
//! Formulas that give a truth value pass. SIF reports two in its test workbooks, probably because the .xls original saved numbers.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use sheetlab_model::{Position, Severity, Value};
use sheetlab_workbook::{CellRef, Region};

use super::{Complaint, Guide, Inspected, Rule, inspected::beside};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct UnusedValue {
    /// Formulas pass, since one that nothing reads is an output.
    skip_formulas: bool,
    /// Three or more unused numbers in a line pass, such as years or ids.
    skip_lists: bool,
}

impl UnusedValue {
    pub const SIF: Self = Self { skip_formulas: false, skip_lists: false };
}

impl Rule for UnusedValue {
    const SEVERITY: Severity = Severity::Warning;
    const GUIDE: Guide = Guide {
        title: "Unused value",
        explanation: "No formula reads this number. Unless it is a final result, a formula may have left it out.",
        advice: "Check whether a formula should include it, such as a sum whose range ends too early.",
    };

    fn recommended() -> Self {
        Self { skip_formulas: true, skip_lists: true }
    }

    fn check(&self, inspected: &Inspected) -> Vec<Complaint> {
        let book = inspected.book;
        let read = book.formulas().filter(|(at, formula)| formula.anchor(at.position) == at.position);
        let mut coverage = Coverage::new(read.flat_map(|(at, _)| book.precedents(at)).collect());
        let numbers = inspected.values().filter(|(_, value)| matches!(value, Value::Number(_)));
        let unused: FxHashSet<_> = numbers
            .map(|(at, _)| at)
            .filter(|&at| !(coverage.covers(at) || self.skip_formulas && inspected.has_formula(at)))
            .collect();
        let run = |at, (rows, columns): (i32, i32)| {
            let cells = (1..=2).map_while(|far| beside(at, (rows * far, columns * far)));
            cells.take_while(|cell| unused.contains(cell)).count()
        };
        let in_list = |at| run(at, (-1, 0)) + run(at, (1, 0)) >= 2 || run(at, (0, -1)) + run(at, (0, 1)) >= 2;
        let reported = unused.iter().filter(|&&at| !(self.skip_lists && in_list(at)));
        reported.map(|&at| Complaint::new(at, "No formula reads this number.".into())).collect()
    }
}

/// Tells, for cells in reading order, whether any region holds them.
/// Visiting each region's cells would take quadratic time on running totals.
struct Coverage {
    /// The corners where the count of regions changes, the last row first.
    corners: Vec<(CellRef, i32)>,
    /// A Fenwick tree over the columns, of the corners that were passed.
    sums: Vec<i32>,
}

impl Coverage {
    fn new(regions: FxHashSet<Region>) -> Self {
        let mut corners = Vec::new();
        for Region { sheet, area } in regions {
            for (row, down) in [(area.first.row, 1), (area.last.row + 1, -1)] {
                for (column, across) in [(area.first.column, 1), (area.last.column + 1, -1)] {
                    corners.push((CellRef { sheet, position: Position::new(row, column) }, down * across));
                }
            }
        }
        corners.sort_unstable_by_key(|&(corner, _)| Reverse(corner));
        Self { corners, sums: vec![0; Position::LAST.column as usize + 1] }
    }

    fn covers(&mut self, at: CellRef) -> bool {
        while let Some(&(corner, change)) = self.corners.last().filter(|(corner, _)| *corner <= at) {
            self.corners.pop();
            let mut index = corner.position.column as usize;
            while let Some(sum) = self.sums.get_mut(index) {
                *sum += change;
                index |= index + 1;
            }
        }
        let (mut count, mut end) = (0, self.sums.len().min(at.position.column as usize + 1));
        while end > 0 {
            count += self.sums[end - 1];
            end &= end - 1;
        }
        count > 0
    }
}
