//! A formula that reads a single cell which is empty.
//!
//! Spaces count as empty. Ranges pass. Unlike in SIF, a name for an empty cell is reported, and a reference to an error passes.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use sheetlab_model::Severity;
use sheetlab_workbook::{
    CellRef,
    formula::{BinaryOp, Expr, ExprKind},
};

use super::{
    Complaint, Guide, Inspected, Rule,
    inspected::{children, is_blank_text},
    listed,
};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct EmptyReference {
    /// A cell passes if the formula tests it, as in `IF(B2="",0,B2)`, or uses only its position, or if its own formula gives `""`.
    skip_expected: bool,
    /// Report each copy of a filled formula.
    report_copies: bool,
}

impl EmptyReference {
    pub const SIF: Self = Self { skip_expected: false, report_copies: true };

    fn empty_cells(&self, inspected: &Inspected, tree: &Expr, at: CellRef) -> Vec<CellRef> {
        let single = |node| inspected.target(node, at)?.single_cell();
        let mut empty: Vec<_> = tree
            .nodes()
            .filter_map(single)
            .filter(|&cell| inspected.value(cell).is_none_or(is_blank_text))
            .collect();
        if self.skip_expected && !empty.is_empty() {
            let expected: Vec<_> = tree.nodes().flat_map(may_be_empty).filter_map(single).collect();
            empty.retain(|cell| !expected.contains(cell) && !inspected.has_formula(*cell));
        }
        empty
    }
}

/// The operands of which a node shows that the author has thought of their being empty.
fn may_be_empty(node: &Expr) -> impl Iterator<Item = &Expr> {
    let count = match &node.kind {
        ExprKind::Binary(BinaryOp::Range, ..) => 2,
        ExprKind::Binary(BinaryOp::Equal | BinaryOp::NotEqual | BinaryOp::Greater, ..)
            if children(node).any(|side| match &side.kind {
                ExprKind::Constant(value) => is_blank_text(value) || *value == 0.0.into(),
                _ => false,
            }) =>
        {
            2
        }
        ExprKind::Call(name, _) => match name.as_str() {
            "IF" | "ISBLANK" | "ISNUMBER" | "ISTEXT" | "LEN" | "N" | "ROW" | "COLUMN" | "OFFSET" => 1,
            "COUNT" | "COUNTA" | "COUNTBLANK" | "CELL" => usize::MAX,
            _ => 0,
        },
        _ => 0,
    };
    children(node).take(count)
}

impl Rule for EmptyReference {
    const SEVERITY: Severity = Severity::Warning;
    const GUIDE: Guide = Guide {
        title: "Reference to an empty cell",
        explanation: "An empty cell counts as zero without warning. The reference may have slipped, or a value is missing.",
        advice: "Point the formula at the right cell, or fill in the value.",
    };

    fn recommended() -> Self {
        Self { skip_expected: true, report_copies: false }
    }

    fn check(&self, inspected: &Inspected) -> Vec<Complaint> {
        // Copies read different cells, so one is left out only if the copy before it offends too.
        let mut offending = FxHashSet::default();
        let complaint = |(at, tree)| {
            let empty = self.empty_cells(inspected, tree, at);
            let names = listed(empty.iter().map(|&cell| inspected.name(cell.into(), at)))?;
            offending.insert(at);
            (self.report_copies || !inspected.originals(at).any(|other| offending.contains(&other)))
                .then(|| Complaint::new(at, format!("The formula reads {names}, where there is nothing.")))
        };
        inspected.formulas(true).filter_map(complaint).collect()
    }
}
