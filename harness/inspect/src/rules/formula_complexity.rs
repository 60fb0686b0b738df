//! A formula that is nested deeply or has many operations.
//!
//! Each operator and function is an operation, and the depth is their longest chain: `=A1+A2+A3` has 2.

use serde::{Deserialize, Serialize};
use sheetlab_model::Severity;
use sheetlab_workbook::formula::{BinaryOp, Expr, ExprKind};

use super::{Complaint, Guide, Inspected, Rule, inspected::children};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct FormulaComplexity {
    /// The greatest depth that passes.
    pub max_depth: usize,
    /// The most operations that pass.
    pub max_operations: usize,
    /// A run of `+` and `-`, of `*` and `/`, or of `&` is one operation.
    pub merge_chains: bool,
    /// Report each copy of a filled formula.
    pub report_copies: bool,
}

impl FormulaComplexity {
    pub const SIF: Self = Self { max_depth: 2, max_operations: 5, merge_chains: false, report_copies: true };

    /// The depth and the number of operations.
    fn measure(&self, node: &Expr, parent: Option<&Expr>) -> (usize, usize) {
        let is_operation =
            matches!(node.kind, ExprKind::Unary(..) | ExprKind::Binary(..) | ExprKind::Call(..));
        let continues = self.merge_chains && chain(node).is_some() && chain(node) == parent.and_then(chain);
        let own = usize::from(is_operation && !continues);
        let below = children(node).map(|child| self.measure(child, Some(node)));
        let (depth, operations) = below.fold((0, 0), |sum, child| (sum.0.max(child.0), sum.1 + child.1));
        (depth + own, operations + own)
    }
}

/// The kind of chain that an operator can be part of.
fn chain(node: &Expr) -> Option<BinaryOp> {
    match node.kind {
        ExprKind::Binary(BinaryOp::Add | BinaryOp::Subtract, ..) => Some(BinaryOp::Add),
        ExprKind::Binary(BinaryOp::Multiply | BinaryOp::Divide, ..) => Some(BinaryOp::Multiply),
        ExprKind::Binary(BinaryOp::Concat, ..) => Some(BinaryOp::Concat),
        _ => None,
    }
}

impl Rule for FormulaComplexity {
    const SEVERITY: Severity = Severity::Note;
    const GUIDE: Guide = Guide {
        title: "Complex formula",
        explanation: "A long or deeply nested formula is hard to read, so a mistake in it is easy to miss.",
        advice: "Split it into steps, each in a cell with a label.",
    };

    fn recommended() -> Self {
        Self { max_depth: 5, max_operations: 10, merge_chains: true, report_copies: false }
    }

    fn check(&self, inspected: &Inspected) -> Vec<Complaint> {
        let complaint = |(at, tree)| {
            let (depth, operations) = self.measure(tree, None);
            let message = if operations > self.max_operations {
                format!("The formula has {operations} operations; the limit is {}.", self.max_operations)
            } else if depth > self.max_depth {
                format!("The formula is nested {depth} levels deep; the limit is {}.", self.max_depth)
            } else {
                return None;
            };
            Some(Complaint::new(at, message))
        };
        inspected.formulas(self.report_copies).filter_map(complaint).collect()
    }
}
