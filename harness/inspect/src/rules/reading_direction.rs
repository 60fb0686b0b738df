//! A formula that reads a cell to its right or below it.
//!
//! A range counts if all of it lies there. Names and other sheets pass.

use serde::{Deserialize, Serialize};
use sheetlab_model::Severity;
use sheetlab_workbook::{
    CellRef,
    formula::{Coordinate, Expr, ExprKind, Reference},
};

use super::{Complaint, Guide, Inspected, Rule, listed};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ReadingDirection {
    /// Report references to the right.
    left_to_right: bool,
    /// Report references to lower rows.
    top_to_bottom: bool,
    /// References like `$H$9`, and those to an earlier row, pass.
    skip_side_tables: bool,
    /// Report each copy of a filled formula.
    report_copies: bool,
}

impl ReadingDirection {
    pub const SIF: Self =
        Self { left_to_right: true, top_to_bottom: true, skip_side_tables: false, report_copies: true };

    fn offence(&self, inspected: &Inspected, node: &Expr, at: CellRef) -> Option<String> {
        let ExprKind::Reference(Reference::Cells(cells)) = &node.kind else { return None };
        let target = inspected.target(node, at).filter(|target| target.sheet == at.sheet)?;
        let (first, own) = (target.area.first, at.position);
        let mut coordinates = cells.rows.iter().chain(&cells.columns).flatten();
        if self.skip_side_tables
            && (first.row < own.row || coordinates.all(|it| matches!(it, Coordinate::Absolute(_))))
        {
            return None;
        }
        let side = match (
            self.left_to_right && first.column > own.column,
            self.top_to_bottom && first.row > own.row,
        ) {
            (true, true) => "below right",
            (true, false) => "to the right",
            (false, true) => "below",
            (false, false) => return None,
        };
        Some(format!("{} ({side})", target.area))
    }
}

impl Rule for ReadingDirection {
    const SEVERITY: Severity = Severity::Note;
    const GUIDE: Guide = Guide {
        title: "Against the reading direction",
        explanation: "A sheet is easiest to follow when each formula uses only cells above it and to its left.",
        advice: "Check that the formula reads the right cells. If it does, consider moving them before it.",
    };

    fn recommended() -> Self {
        Self { skip_side_tables: true, report_copies: false, ..Self::SIF }
    }

    fn check(&self, inspected: &Inspected) -> Vec<Complaint> {
        let complaint = |(at, tree): (CellRef, &Expr)| {
            let targets = listed(tree.nodes().filter_map(|node| self.offence(inspected, node, at)))?;
            Some(Complaint::new(at, format!("The formula reads {targets}.")))
        };
        inspected.formulas(self.report_copies).filter_map(complaint).collect()
    }
}
