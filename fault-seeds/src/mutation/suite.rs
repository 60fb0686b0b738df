//! Runs mutants against scenarios.

use std::collections::BTreeMap;

use rayon::prelude::*;
use sheetlab_inspect::Expected;
use sheetlab_workbook::{Calculator, CellRef, Unsupported, Workbook, formula::ExprKind};

use super::{Alteration, Case};

/// So many mutants or cases share a calculator. The number of threads has no say in it, nor so in any result.
const BATCH: usize = 64;

/// These see more of a cell than its value.
const READ_FORMULAS: [&str; 4] = ["SUBTOTAL", "AGGREGATE", "ISFORMULA", "FORMULATEXT"];

/// How long a mutant is tried.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Until {
    /// Until a case kills it.
    FirstKill,
    /// On every case.
    LastCase,
}

/// What the cases made of one mutant.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Outcome {
    /// The places of the cases that it fails, in order. There is at least one.
    Killed(Vec<usize>),
    /// It passes every case.
    Survived,
    /// A case that it was tried on cannot be calculated, so it counts as neither.
    Uncalculated(Unsupported),
}

impl Outcome {
    /// The places of the cases that kill it.
    pub fn kills(&self) -> &[usize] {
        if let Self::Killed(cases) = self { cases } else { &[] }
    }
}

/// Cases, with what the original workbook gives for them.
pub struct Suite<'a> {
    pub(super) book: &'a Workbook,
    pub(super) cases: Vec<Case>,
    /// For each case, the checks that the original passes.
    pub(super) expected: Vec<Vec<(CellRef, Expected)>>,
    /// Whether a mutant that leaves its own cells' values as they are leaves all others too.
    only_values_matter: bool,
}

impl<'a> Suite<'a> {
    /// Calculates the original. A check that it fails, as one on an error value, or cannot calculate is dropped.
    pub fn new(book: &'a Workbook, cases: Vec<Case>) -> Self {
        let settle = |cases: &[Case]| {
            let (mut calculator, mut previous) = (Calculator::new(book), None);
            Vec::from_iter(cases.iter().map(|case| {
                case.enter(&mut calculator, previous.replace(case));
                Vec::from_iter(case.checks.iter().filter_map(|check| check.settle(&mut calculator)))
            }))
        };
        let expected = cases.par_chunks(BATCH).flat_map_iter(settle).collect();
        let formulas =
            book.formulas().map(|(_, formula)| formula).chain(book.names().iter().map(|name| &name.formula));
        let only_values_matter = !formulas.flat_map(|formula| formula.tree()).flat_map(|tree| tree.nodes()).any(
            |node| matches!(&node.kind, ExprKind::Call(name, _) if READ_FORMULAS.contains(&name.as_str())),
        );
        Self { book, cases, expected, only_values_matter }
    }

    /// The cases, in the order that an [`Outcome`] counts in.
    pub fn cases(&self) -> &[Case] {
        &self.cases
    }

    /// How many checks of the case at this place were dropped.
    pub fn dropped_checks(&self, case: usize) -> usize {
        self.cases[case].checks.len() - self.expected[case].len()
    }

    /// One outcome for each mutant. It is quickest when mutants of the same cell follow each other.
    pub fn run(&self, mutants: &[Alteration], until: Until) -> Vec<Outcome> {
        self.run_with_progress(mutants, until, |_| {})
    }

    /// Like [`Self::run`]. It tells `done` how many further mutants have an outcome.
    pub fn run_with_progress(
        &self,
        mutants: &[Alteration],
        until: Until,
        done: impl Fn(u64) + Sync,
    ) -> Vec<Outcome> {
        let run = |batch: &[Alteration]| {
            let outcomes = self.run_batch(batch, until);
            done(batch.len() as u64);
            outcomes
        };
        mutants.par_chunks(BATCH).flat_map_iter(run).collect()
    }

    /// Whether the case at this place fails on a patched copy of the original, calculated from nothing.
    pub fn replay(&self, case: usize, copy: &Workbook) -> Result<bool, Unsupported> {
        let mut calculator = Calculator::new(copy);
        self.cases[case].enter(&mut calculator, None);
        fails(&mut calculator, &self.expected[case])
    }

    /// The case stays while the mutants change, so that only what follows a mutated cell is calculated again.
    fn run_batch(&self, mutants: &[Alteration], until: Until) -> Vec<Outcome> {
        let mut outcomes = vec![Outcome::Survived; mutants.len()];
        let mut open = Vec::from_iter(0..mutants.len());
        let (mut calculator, mut previous) = (Calculator::new(self.book), None);
        for (place, (case, expected)) in self.cases.iter().zip(&self.expected).enumerate() {
            if open.is_empty() {
                break;
            }
            case.enter(&mut calculator, previous.replace(case));
            // A scenario's input overwrites whatever a mutant put there.
            let is_free = |cell| !case.inputs.contains_key(&cell);
            let mut original = BTreeMap::new();
            for cell in open.iter().flat_map(|&index| mutants[index].cells()) {
                original.entry(cell).or_insert_with(|| calculator.value(cell));
            }
            open.retain(|&index| {
                let (mutant, outcome) = (&mutants[index], &mut outcomes[index]);
                mutant.apply(&mut calculator, is_free);
                let is_dormant = self.only_values_matter
                    && mutant.cells().all(|cell| {
                        let before = &original[&cell];
                        before.is_ok() && *before == calculator.value(cell)
                    });
                let failed = if is_dormant { Ok(false) } else { fails(&mut calculator, expected) };
                mutant.cells().filter(|&cell| is_free(cell)).for_each(|cell| calculator.restore(cell));
                match (failed, &mut *outcome) {
                    (Ok(false), _) => {}
                    (Ok(true), Outcome::Killed(cases)) => cases.push(place),
                    (Ok(true), _) => *outcome = Outcome::Killed(vec![place]),
                    (Err(cause), _) => *outcome = Outcome::Uncalculated(cause),
                }
                match outcome {
                    Outcome::Survived => true,
                    Outcome::Killed(_) => until == Until::LastCase,
                    Outcome::Uncalculated(_) => false,
                }
            });
        }
        outcomes
    }
}

/// One wrong value decides, even if another cannot be calculated.
fn fails(calculator: &mut Calculator, checks: &[(CellRef, Expected)]) -> Result<bool, Unsupported> {
    let mut verdict = Ok(false);
    for (cell, expected) in checks {
        match calculator.value(*cell) {
            Ok(value) if expected.accepts(&value) => {}
            Ok(_) => return Ok(true),
            Err(cause) => verdict = verdict.and(Err(cause)),
        }
    }
    verdict
}
