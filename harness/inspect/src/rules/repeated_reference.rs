//! A formula that reads the same cells twice in one place.
//!
//! Each function's arguments are a place of their own. `=B2+B3+B2` is reported, although SIF finds only adjacent repeats.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use sheetlab_model::Severity;
use sheetlab_workbook::{
    CellRef,
    formula::{BinaryOp, Expr, ExprKind},
};

use super::{Complaint, Guide, Inspected, Rule, inspected::children, listed};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct RepeatedReference {
    /// Compare only the terms of one sum, or the arguments of a function like `SUM` or `AND`.
    sums_only: bool,
    /// Report each copy of a filled formula.
    report_copies: bool,
}

impl RepeatedReference {
    pub const SIF: Self = Self { sums_only: false, report_copies: true };

    /// Whether the references below a node share their place with those beside it.
    fn is_transparent(&self, node: &Expr) -> bool {
        match node.kind {
            ExprKind::Binary(BinaryOp::Add | BinaryOp::Subtract, ..) | ExprKind::Unary(..) => true,
            ExprKind::Binary(..) => !self.sums_only,
            _ => false,
        }
    }

    /// The second and later occurrences of each reference in its place.
    fn repeats<'a>(&self, tree: &'a Expr) -> Vec<&'a Expr> {
        let (mut places, mut repeats) = (vec![vec![tree]], Vec::new());
        while let Some(mut waiting) = places.pop() {
            let mut seen = FxHashSet::default();
            while let Some(node) = waiting.pop() {
                match &node.kind {
                    ExprKind::Reference(reference) => {
                        repeats.extend((!seen.insert(reference)).then_some(node))
                    }
                    _ if self.is_transparent(node) => waiting.extend(children(node)),
                    ExprKind::Call(name, _) if !self.sums_only || takes_a_list(name) => {
                        places.push(children(node).collect());
                    }
                    _ => places.extend(children(node).map(|child| vec![child])),
                }
            }
        }
        repeats
    }
}

fn takes_a_list(function: &str) -> bool {
    matches!(function, "SUM" | "AVERAGE" | "MEDIAN" | "COUNT" | "COUNTA" | "PRODUCT" | "AND" | "OR")
}

impl Rule for RepeatedReference {
    const SEVERITY: Severity = Severity::Warning;
    const GUIDE: Guide = Guide {
        title: "Same reference twice",
        explanation: "When a formula names the same cell twice, one of the two was often meant to be another cell.",
        advice: "Check that each reference is meant, and that nothing is counted twice or left out.",
    };

    fn recommended() -> Self {
        Self { sums_only: true, report_copies: false }
    }

    fn check(&self, inspected: &Inspected) -> Vec<Complaint> {
        let complaint = |(at, tree): (CellRef, &Expr)| {
            let mut targets: Vec<_> =
                self.repeats(tree).into_iter().filter_map(|node| inspected.target(node, at)).collect();
            targets.sort();
            let targets = listed(targets.into_iter().map(|target| inspected.name(target, at)))?;
            Some(Complaint::new(at, format!("The formula reads {targets} more than once.")))
        };
        inspected.formulas(self.report_copies).filter_map(complaint).collect()
    }
}
