//! Finds the minimal sets of candidates that hit every conflict, after Reiter.
//!
//! A conflict is a set of cells of which one must be faulty. Each set that values rule out gives a new one.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;
use sheetlab_model::Value;
use sheetlab_workbook::CellRef;

use super::{
    candidates::Candidates,
    flow::{Cells, Flow},
    solve::Solver,
    trial::Trial,
};

/// The failures for which it is traced what was really calculated, which takes a calculation each.
const MAX_TRACES: usize = 24;
/// More diagnoses of several faults than anyone reads.
const MAX_MULTIPLE: usize = 300;

/// A diagnosis before it is weighed.
pub struct Found {
    /// Places in the list of candidates.
    pub candidates: Vec<usize>,
    pub cells: Vec<CellRef>,
    pub values: Vec<Option<Vec<Value>>>,
}

pub struct Search<'r, 'a> {
    solver: Solver<'a>,
    candidates: &'r Candidates,
    trials: &'r mut [Trial<'a>],
    /// Each lists the candidates that hit it, in rising order.
    conflicts: Vec<Vec<usize>>,
    found: Vec<Found>,
    by_first_cell: BTreeMap<CellRef, Vec<usize>>,
    seen: FxHashSet<Vec<usize>>,
    multiple: usize,
}

impl<'r, 'a> Search<'r, 'a> {
    pub fn new(solver: Solver<'a>, candidates: &'r Candidates, trials: &'r mut [Trial<'a>]) -> Self {
        let flow = solver.flow;
        let mut search = Self {
            solver,
            candidates,
            trials,
            conflicts: Vec::new(),
            found: Vec::new(),
            by_first_cell: BTreeMap::new(),
            seen: FxHashSet::default(),
            multiple: 0,
        };
        let failures = search.trials.iter().enumerate();
        let failures = failures.flat_map(|(test, trial)| trial.failing().map(move |cell| (test, cell)));
        let failures: Vec<_> = failures.collect();
        for &(test, cell) in failures.iter().step_by(failures.len().div_ceil(MAX_TRACES).max(1)) {
            if search.conflicts.is_empty() || !flow.work.is_spent() {
                search.learn(&trace(flow, &search.trials[test], cell));
            }
        }
        search
    }

    fn learn(&mut self, conflict: &Cells) {
        let all = &self.candidates.all;
        self.solver.flow.work.spend(all.len());
        let hits = |&index: &usize| all[index].cells.iter().any(|cell| conflict.contains(cell));
        let conflict: Vec<_> = (0..all.len()).filter(hits).collect();
        if !self.conflicts.contains(&conflict) {
            self.conflicts.push(conflict);
        }
    }

    /// Adds the diagnoses of this many faults. Those of fewer must have been found.
    pub fn find(&mut self, faults: usize) {
        self.seen.clear();
        if faults <= self.candidates.all.len() {
            self.extend(&[], faults);
        }
    }

    fn extend(&mut self, chosen: &[usize], faults: usize) {
        let (flow, all) = (self.solver.flow, &self.candidates.all);
        let cells: BTreeSet<_> = chosen.iter().flat_map(|&index| &all[index].cells).copied().collect();
        flow.work.spend(8 + cells.len() + self.conflicts.len() / 4);
        if self.within(&cells).next().is_some() {
            return;
        }
        if self.missed(chosen).next().is_none() {
            let cells: Vec<_> = cells.into_iter().collect();
            match self.solver.solve(&cells, self.trials) {
                Ok(values) => {
                    self.multiple += usize::from(chosen.len() > 1);
                    self.by_first_cell.entry(cells[0]).or_default().push(self.found.len());
                    return self.found.push(Found { candidates: chosen.to_vec(), cells, values });
                }
                // What reaches these checks only through the same cells cannot help either.
                Err(checks) => self.learn(&flow.upstream(checks, |cell| cells.binary_search(&cell).is_ok())),
            }
        }
        if chosen.len() >= faults {
            return;
        }
        let mut next = self.missed(chosen).min_by_key(|conflict| conflict.len()).cloned().unwrap_or_default();
        if chosen.len() + 1 == faults {
            flow.work.spend(next.len());
            next.retain(|index| self.missed(chosen).all(|conflict| conflict.binary_search(index).is_ok()));
        }
        for index in next {
            // Single cells are kept even when no work is left to examine them.
            if faults > 1 && (flow.work.is_spent() || self.multiple >= MAX_MULTIPLE) {
                return;
            }
            let mut more = [chosen, &[index]].concat();
            more.sort_unstable();
            if self.seen.insert(more.clone()) {
                self.extend(&more, faults);
            }
        }
    }

    fn missed(&self, chosen: &[usize]) -> impl Iterator<Item = &Vec<usize>> {
        self.conflicts
            .iter()
            .filter(|conflict| chosen.iter().all(|index| conflict.binary_search(index).is_err()))
    }

    /// The diagnoses that need no other cells than these.
    fn within(&self, cells: &BTreeSet<CellRef>) -> impl Iterator<Item = &Found> {
        let starting = cells.iter().filter_map(|cell| self.by_first_cell.get(cell)).flatten();
        starting
            .map(|&index| &self.found[index])
            .filter(|found| found.cells.iter().all(|cell| cells.contains(cell)))
    }

    /// The diagnoses, and whether their number stayed within its bound.
    pub fn finish(self) -> (Vec<Found>, bool) {
        // A conflict that was learnt later can still rule out what had been left undecided.
        let stands = |found: &Found| {
            let cells = found.cells.iter().copied().collect();
            let is_smaller = |other: &Found| {
                other.cells.len() < found.cells.len() && other.candidates.len() <= found.candidates.len()
            };
            let is_confirmed = found.values.iter().all(Option::is_some);
            !self.within(&cells).any(is_smaller)
                && (is_confirmed || self.missed(&found.candidates).next().is_none())
        };
        let stands: Vec<_> = self.found.iter().map(stands).collect();
        let found = self.found.into_iter().zip(stands).filter_map(|(found, stands)| stands.then_some(found));
        (found.collect(), self.multiple < MAX_MULTIPLE)
    }
}

/// The cells that may have been read for a wrong value. No change elsewhere, as in a branch not taken, alters it.
fn trace(flow: &Flow, trial: &Trial, wrong: CellRef) -> Cells {
    let mut calculator = trial.calculator.clone();
    calculator.record_coverage();
    calculator.value(wrong).ok();
    let was_skipped = |cell| flow.reads(cell).is_some() && !calculator.has_calculated(cell);
    let cells = flow.upstream([wrong], |cell| trial.is_input(cell) || was_skipped(cell));
    flow.work.spend(cells.iter().filter_map(|&cell| flow.reads(cell)).map(|reads| reads.cost).sum());
    cells
}
