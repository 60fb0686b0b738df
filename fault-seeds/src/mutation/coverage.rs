//! How much of a workbook the checks of a suite depend on.

use sheetlab_workbook::{Calculator, CellRef};

use super::Suite;

/// So many of so many.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Share {
    /// Those that were reached.
    pub covered: usize,
    /// All that there are.
    pub total: usize,
}

/// What was calculated on the way to the checked cells, in any case.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Coverage {
    /// Formulas.
    pub formulas: Share,
    /// The ways that each IF, IFS, IFERROR, IFNA, CHOOSE and SWITCH can go.
    pub branches: Share,
}

impl Share {
    fn count(&mut self, is_covered: bool) {
        self.covered += usize::from(is_covered);
        self.total += 1;
    }
}

impl Suite<'_> {
    /// The coverage of the formulas in these cells.
    pub fn coverage(&self, formulas: impl IntoIterator<Item = CellRef>) -> Coverage {
        let (mut calculator, mut previous) = (Calculator::new(self.book), None);
        calculator.record_coverage();
        for (case, expected) in self.cases.iter().zip(&self.expected) {
            case.enter(&mut calculator, previous.replace(case));
            expected.iter().for_each(|(cell, _)| drop(calculator.value(*cell)));
        }
        let mut coverage = Coverage::default();
        for cell in formulas {
            coverage.formulas.count(calculator.has_calculated(cell));
            calculator
                .branches_taken(cell)
                .into_iter()
                .for_each(|is_taken| coverage.branches.count(is_taken));
        }
        coverage
    }
}
