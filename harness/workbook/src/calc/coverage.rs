//! Which formulas were calculated, and which way their decisions went.

use rustc_hash::FxHashSet;

use super::{Calculator, evaluate::Scope};
use crate::{
    CellRef,
    formula::{Expr, ExprKind},
};

/// A decision is known by where its first argument is in memory, which holds as long as the workbook.
#[derive(Debug, Clone, Default)]
pub(super) struct Coverage {
    formulas: FxHashSet<CellRef>,
    branches: FxHashSet<(CellRef, usize, usize)>,
}

fn identity(first_argument: &Expr) -> usize {
    std::ptr::from_ref(first_argument).addr()
}

/// The number of ways that a call can go. An IFS or SWITCH that matches nothing fails, which is not one of them.
fn ways(function: &str, arguments: usize) -> usize {
    match function {
        "IF" | "IFERROR" | "IFNA" => 2,
        "CHOOSE" => arguments.saturating_sub(1),
        "IFS" | "SWITCH" => arguments / 2,
        _ => 0,
    }
}

impl Calculator<'_> {
    /// Notes from now on what is calculated, for [`Self::has_calculated`] and [`Self::branches_taken`].
    pub fn record_coverage(&mut self) {
        self.forget_all();
        self.coverage = Some(Coverage::default());
    }

    /// Whether the cell's formula was calculated while coverage was recorded.
    pub fn has_calculated(&self, cell: CellRef) -> bool {
        self.coverage.as_ref().is_some_and(|coverage| coverage.formulas.contains(&self.formula_home(cell)))
    }

    /// For each branch of each IF, IFS, IFERROR, IFNA, CHOOSE and SWITCH in the cell, whether it was taken.
    pub fn branches_taken(&self, cell: CellRef) -> Vec<bool> {
        let (home, mut taken) = (self.formula_home(cell), Vec::new());
        let tree = self.formula(cell).and_then(|formula| formula.tree().ok());
        for node in tree.into_iter().flat_map(Expr::nodes) {
            if let ExprKind::Call(function, arguments) = &node.kind
                && let Some(first) = arguments.first()
            {
                taken.extend((0..ways(function, arguments.len())).map(|way| {
                    let branch = (home, identity(first), way);
                    self.coverage.as_ref().is_some_and(|coverage| coverage.branches.contains(&branch))
                }));
            }
        }
        taken
    }

    /// An array formula is calculated in its first cell.
    fn formula_home(&self, cell: CellRef) -> CellRef {
        let area = self.formula(cell).and_then(|formula| formula.area());
        area.map_or(cell, |area| CellRef { position: area.first, ..cell })
    }

    pub(super) fn cover_formula(&mut self, cell: CellRef) {
        if let Some(coverage) = &mut self.coverage {
            coverage.formulas.insert(cell);
        }
    }

    /// `way` counts from zero, in the order in which the branches are written.
    pub(super) fn cover_branch(&mut self, arguments: &[Expr], way: usize, scope: &Scope) {
        if let Some(coverage) = &mut self.coverage {
            coverage.branches.insert((scope.at, identity(&arguments[0]), way));
        }
    }
}
