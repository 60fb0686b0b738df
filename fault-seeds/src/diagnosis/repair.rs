//! Looks for one small edit that mends what depends on a candidate.

use std::collections::{BTreeMap, BTreeSet};

use sheetlab_model::Value;
use sheetlab_workbook::{
    CellRef,
    formula::{Coordinate, Formula},
};

use super::{
    Repair,
    candidates::{Candidate, Candidates},
    flow::{Flow, formula_beside, formula_in},
    search::Found,
    trial::Trial,
};
use crate::{Content, Operator, mutants, operators::Site};

const STEPS: [(i32, i32); 4] = [(-1, 0), (1, 0), (0, -1), (0, 1)];
/// The work of parsing one character of a formula.
const PARSING: usize = 4;

pub struct Edit {
    pub repair: Repair,
    /// Whether no wrong value remains elsewhere.
    pub mends_all: bool,
}

/// By the candidate's place in the list.
pub fn find(
    flow: &Flow,
    candidates: &Candidates,
    found: &[Found],
    trials: &mut [Trial],
) -> BTreeMap<usize, Edit> {
    // Where one copy explains the values, the edit may still be needed in all.
    let alone: BTreeSet<_> =
        found.iter().filter(|found| found.cells.len() == 1).map(|found| found.cells[0]).collect();
    let all = candidates.all.iter().enumerate();
    let groups = all.filter(|(_, group)| group.cells.iter().any(|cell| alone.contains(cell)));
    let mut order: Vec<_> = groups.map(|(index, _)| (1, index)).collect();
    order.extend(
        found.iter().flat_map(|found| found.candidates.iter().map(|&index| (found.candidates.len(), index))),
    );
    let odds = |index: usize| candidates.all[index].odds;
    order.sort_by(|a, b| a.0.cmp(&b.0).then(odds(b.1).total_cmp(&odds(a.1))).then(a.1.cmp(&b.1)));

    let (mut edits, mut seen) = (BTreeMap::new(), BTreeSet::new());
    for (_, index) in order.into_iter().take_while(|_| !flow.work.is_spent()) {
        if seen.insert(index) {
            edits
                .extend(Workshop::new(flow, &candidates.all[index], trials).mend().map(|edit| (index, edit)));
        }
    }
    edits
}

struct Workshop<'r, 'a> {
    flow: &'r Flow<'r>,
    candidate: &'r Candidate,
    trials: &'r mut [Trial<'a>],
    /// The candidate's cells with their unchecked copies.
    cells: Vec<CellRef>,
    /// Each test's checked cells in reach, failing tests first.
    checks: Vec<(usize, Vec<CellRef>)>,
    cost: usize,
}

impl<'r, 'a> Workshop<'r, 'a> {
    fn new(flow: &'r Flow, candidate: &'r Candidate, trials: &'r mut [Trial<'a>]) -> Self {
        let reach = flow.downstream(&candidate.cells);
        let in_reach = |trial: &Trial| {
            reach.order.iter().copied().filter(|cell| trial.checks.contains_key(cell)).collect()
        };
        let mut checks: Vec<(usize, Vec<_>)> = trials.iter().map(in_reach).enumerate().collect();
        checks.sort_by_key(|(test, cells)| cells.iter().all(|cell| trials[*test].checks[cell].passes));
        let mut cells = [&candidate.cells[..], &candidate.unchecked_copies].concat();
        cells.sort();
        Self { flow, candidate, trials, cells, checks, cost: reach.cost }
    }

    /// The failures in reach, each with its test.
    fn failures(&self) -> Vec<(usize, CellRef)> {
        let all = self.checks.iter().flat_map(|(test, cells)| cells.iter().map(|&cell| (*test, cell)));
        all.filter(|(test, cell)| !self.trials[*test].checks[cell].passes).collect()
    }

    fn mend(mut self) -> Option<Edit> {
        let (book, first) = (self.flow.book, self.cells[0]);
        let array = formula_in(book, first).and_then(Formula::area);
        let failures = self.failures();
        if failures.is_empty() || array.is_some_and(|area| area.positions().count() != self.cells.len()) {
            return None;
        }
        let own = formula_in(book, first).and_then(|formula| formula.tree().ok());
        let beside = STEPS.into_iter().filter_map(|step| formula_beside(book, first, step));
        let beside = beside.filter(|formula| formula.tree().ok() != own);
        let mut beside = beside.map(|formula| Content::Formula(formula.text_at(first.position)));
        let copied = beside.find(|content| self.works(content));
        let restores_pattern = copied.is_some();
        let mut slips = self.slips();
        let (operator, content) = match copied {
            Some(content) => {
                (slips.into_iter().find(|slip| slip.1 == content).and_then(|slip| slip.0), content)
            }
            None => {
                slips.retain(|(_, content)| self.candidate.is_data || matches!(content, Content::Formula(_)));
                let slip = slips.into_iter().find(|(_, content)| self.works(content));
                slip.or_else(|| Some((Some(Operator::Crp), self.other_number(&failures)?)))?
            }
        };
        let mends_all =
            failures.len() == self.trials.iter().map(|trial| trial.failing().count()).sum::<usize>();
        Some(Edit { repair: Repair { cells: self.cells, content, operator, restores_pattern }, mends_all })
    }

    /// The first cell's mutants, and edits that undo what no operator undoes.
    fn slips(&self) -> Vec<(Option<Operator>, Content)> {
        let (book, first) = (self.flow.book, self.cells[0]);
        let mutants = mutants(book, first).into_iter();
        let mut slips: Vec<_> = mutants.map(|mutant| (Some(mutant.operator), mutant.content)).collect();
        self.flow.work.spend(slips.iter().map(|(_, content)| PARSING * content.formula_text().len()).sum());
        // Typing a value in place of a formula or a reference passes tests, but repairs nothing.
        slips
            .retain(|(operator, _)| !matches!(operator, Some(Operator::Fdl | Operator::Frc | Operator::Rcr)));
        if let Some(site) = Site::new(book, first) {
            slips.extend(moved_everywhere(&site).into_iter().map(|content| (Some(Operator::Rfr), content)));
            if self.cells.len() > 1 {
                slips
                    .extend(anchored(&site).into_iter().map(|content| (Some(Operator::LostDollar), content)));
            }
        }
        // Edits that add something to the formula pass by chance more often.
        slips.sort_by_key(|(operator, _)| {
            matches!(operator, Some(Operator::Abs | Operator::Uoi | Operator::TermTwice | Operator::Crr))
        });
        slips
    }

    fn parse(&self, content: &Content) -> Option<Formula> {
        let (Content::Formula(text), first) = (content, self.cells[0]) else { return None };
        self.flow.work.spend(PARSING * text.len());
        Some(match formula_in(self.flow.book, first) {
            Some(formula) => formula.retyped(text, first.position),
            None => Formula::new(text, first.position),
        })
    }

    /// Looks at one test with the edit in place.
    fn with<T>(
        &mut self,
        test: usize,
        edit: (&Content, &Option<Formula>),
        look: impl FnOnce(&mut Trial) -> T,
    ) -> T {
        self.flow.work.spend(self.cost + self.cells.len());
        let trial = &mut self.trials[test];
        for &cell in &self.cells {
            match edit {
                _ if trial.is_input(cell) => {}
                (_, Some(formula)) => trial.calculator.set_formula(cell, formula.clone()),
                (Content::Constant(value), _) => trial.set(cell, value.clone()),
                _ => trial.set(cell, Value::Empty),
            }
        }
        let seen = look(trial);
        trial.restore(&self.cells);
        seen
    }

    fn works(&mut self, content: &Content) -> bool {
        let formula = self.parse(content);
        (0..self.checks.len()).all(|index| {
            let (test, cells) = self.checks[index].clone();
            let passes = |trial: &mut Trial| cells.iter().all(|&cell| trial.holds(cell) == Some(true));
            !self.flow.work.is_spent() && self.with(test, (content, &formula), passes)
        })
    }

    /// Solves for each typed number. Some number mends almost any one value, so two tests must differ in theirs.
    fn other_number(&mut self, failures: &[(usize, CellRef)]) -> Option<Content> {
        let expected = |&(test, cell): &(usize, CellRef)| self.trials[test].checks[&cell].expected.clone();
        let is_backed = |one: &&(usize, CellRef)| {
            failures.iter().any(|other| other.1 == one.1 && expected(other) != expected(one))
        };
        let &(test, cell) = failures.iter().find(is_backed)?;
        let site = Site::new(self.flow.book, self.cells[0])?;
        let mut numbers: Vec<_> =
            site.parts().iter().filter_map(|part| Some((Some(part.expr.token()), part.number()?))).collect();
        if let (true, Value::Number(number)) = (self.candidate.is_data, site.value(site.cell)) {
            numbers.push((None, number));
        }
        numbers.into_iter().find_map(|(token, old)| {
            let typed = |number: f64| match &token {
                Some(token) => site.replace(token.clone(), &number.to_string()),
                None => Content::Constant(number.into()),
            };
            let mut miss = |number: f64| {
                let content = typed(number);
                let formula = self.parse(&content);
                self.with(test, (&content, &formula), |trial| match trial.value(cell) {
                    Value::Number(actual) => trial.checks[&cell].miss(actual),
                    _ => None,
                })
            };
            let (mut before, mut at) = ((old, miss(old)?), old * 1.1 + 0.01);
            for _ in 0..6 {
                let now = miss(at)?;
                let next = at - now * (at - before.0) / (now - before.1);
                if !next.is_finite() {
                    break;
                }
                (before, at) = ((at, now), next);
            }
            let rounded =
                (0..=6).map(|decimals| 10_f64.powi(decimals)).map(|scale| (at * scale).round() / scale);
            rounded.map(|number| typed(number + 0.0)).find(|content| self.works(content))
        })
    }
}

/// Points every mention of one cell at a neighbour, whatever that holds.
fn moved_everywhere(site: &Site) -> Vec<Content> {
    let pointers = site.cell_pointers();
    let cells: BTreeSet<_> = pointers.iter().map(|(_, cell)| *cell).collect();
    let moved = |cell: CellRef, step: (i32, i32)| {
        site.book.cell(CellRef { position: cell.position.offset(step.0, step.1)?, ..cell })?;
        let mut text = site.text.clone();
        for (pointer, _) in pointers.iter().rev().filter(|(_, read)| *read == cell) {
            text.replace_range(pointer.token(), &pointer.moved(step, step)?);
        }
        Some(Content::Formula(text))
    };
    cells.into_iter().flat_map(|cell| STEPS.map(|step| moved(cell, step))).flatten().collect()
}

/// Puts `$` into one reference, so that it no longer drifts in the copies.
fn anchored(site: &Site) -> Vec<Content> {
    let mut found = Vec::new();
    for pointer in site.pointers() {
        let area = pointer.region.area;
        let rows = pointer.cells.rows.map(|_| [area.first.row, area.last.row].map(Coordinate::Absolute));
        let columns =
            pointer.cells.columns.map(|_| [area.first.column, area.last.column].map(Coordinate::Absolute));
        for ends in [(rows, columns), (rows, pointer.cells.columns), (pointer.cells.rows, columns)] {
            let mut cells = pointer.cells.clone();
            (cells.rows, cells.columns) = ends;
            found.extend(
                (cells != pointer.cells).then(|| site.replace(pointer.token(), &pointer.spell(&cells))),
            );
        }
    }
    found
}
