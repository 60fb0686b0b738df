//! Decides whether some values in a set of cells make a test pass.

use std::collections::{BTreeMap, BTreeSet};

use sheetlab_model::{ErrorValue, Value};
use sheetlab_workbook::CellRef;

use super::{
    Problem,
    bounds::{Bounds, Outcome, Parts, Possible},
    flow::{Flow, Reach},
    line::{Line, Span},
    trial::Trial,
};

/// A text that no formula looks for.
pub const UNUSED_TEXT: &str = "some other text";
const ALL_NUMBERS: Span = Span { low: -1e30, high: 1e30 };
/// The most spans of numbers, and the most texts, that are examined for one cell and test.
const MAX_CASES: usize = 120;
/// One set of cells gets at most this part of the work, so that a hard one leaves some for the others.
const SHARE: u64 = 25;

pub enum Answer<T> {
    Found(T),
    /// No values pass these checks together.
    Impossible(BTreeSet<CellRef>),
    Undecided,
}

pub struct Solver<'a> {
    pub flow: &'a Flow<'a>,
    problem: &'a Problem,
    parts: Parts<'a>,
}

/// The search in one test.
pub struct Attempt<'r, 'a> {
    pub flow: &'a Flow<'a>,
    pub trial: &'r mut Trial<'a>,
    pub reach: &'r Reach,
    pub integers_only: bool,
    /// The checked cells in reach.
    pub checked: Vec<CellRef>,
    parts: &'r mut Parts<'a>,
    /// The work at which to give up.
    limit: u64,
    given: BTreeMap<CellRef, Possible>,
    /// The checks that have ruled out something.
    grounds: BTreeSet<CellRef>,
    /// Whether all that was passed over has been ruled out.
    is_sure: bool,
}

impl<'a> Solver<'a> {
    pub fn new(flow: &'a Flow<'a>, problem: &'a Problem) -> Self {
        Self { flow, problem, parts: Parts::default() }
    }

    /// Values for the cells in each test, where some are found; or the checks of one test that rule them out.
    pub fn solve(
        &mut self,
        cells: &[CellRef],
        trials: &mut [Trial<'a>],
    ) -> Result<Vec<Option<Vec<Value>>>, BTreeSet<CellRef>> {
        let flow = self.flow;
        if flow.work.is_spent() {
            return Ok(vec![None; trials.len()]);
        }
        let (reach, limit) = (flow.downstream(cells), flow.work.spent() + self.problem.max_work / SHARE);
        let mut values = Vec::new();
        for trial in trials {
            if !trial.fails() {
                values.push(Some(cells.iter().map(|&cell| trial.value(cell)).collect()));
                continue;
            }
            let checked: Vec<_> =
                reach.order.iter().copied().filter(|cell| trial.checks.contains_key(cell)).collect();
            if let Some(cell) = trial.failing().find(|cell| !checked.contains(cell)) {
                return Err([cell].into());
            }
            let mut attempt = Attempt {
                flow,
                trial,
                reach: &reach,
                integers_only: self.problem.integers_only,
                checked,
                parts: &mut self.parts,
                limit,
                given: BTreeMap::new(),
                grounds: BTreeSet::new(),
                is_sure: true,
            };
            let answer = attempt.all(cells);
            trial.restore(cells);
            values.push(match answer {
                Answer::Found(found) => Some(found),
                Answer::Impossible(checks) => return Err(checks),
                Answer::Undecided => None,
            });
        }
        Ok(values)
    }
}

impl Attempt<'_, '_> {
    pub fn is_spent(&self) -> bool {
        self.flow.work.is_spent() || self.flow.work.spent() > self.limit
    }

    /// Whether the test passes as the calculator stands; if not, the check that fails for certain.
    pub fn passes(&mut self) -> Result<(), Option<CellRef>> {
        self.flow.work.spend(self.reach.cost);
        let mut result = Ok(());
        for &cell in &self.checked {
            match self.trial.holds(cell) {
                Some(true) => {}
                Some(false) => return Err(Some(cell)),
                None => result = Err(None),
            }
        }
        result
    }

    /// Settles one cell after another, while those still to come can be anything.
    fn all(&mut self, cells: &[CellRef]) -> Answer<Vec<Value>> {
        let free: Vec<_> =
            self.reach.order.iter().copied().filter(|cell| cells.binary_search(cell).is_ok()).collect();
        let free: Vec<_> = free.into_iter().filter(|&cell| !self.trial.is_input(cell)).collect();
        if free.is_empty() {
            return Answer::Impossible(self.trial.failing().take(1).collect());
        }
        let found = |trial: &mut Trial| Answer::Found(cells.iter().map(|&cell| trial.value(cell)).collect());
        'orders: for first in 0..free.len().min(3) {
            self.trial.restore(&free);
            self.given = free.iter().map(|&cell| (cell, Possible::Anything)).collect();
            for (place, &cell) in free[first..].iter().chain(&free[..first]).enumerate() {
                match self.one(cell) {
                    Answer::Found(()) => {}
                    Answer::Impossible(checks) if place == 0 => return Answer::Impossible(checks),
                    _ => continue 'orders,
                }
            }
            return found(self.trial);
        }
        self.trial.restore(&free);
        if self.guess(&free) { found(self.trial) } else { Answer::Undecided }
    }

    /// Leaves the value that it finds in the cell.
    fn one(&mut self, cell: CellRef) -> Answer<()> {
        let start = self.trial.value(cell);
        // Text that spells a number counts in `+` but not in `SUM`, so neither argument covers it.
        self.is_sure = !matches!(&start, Value::Text(text) if text.trim().parse::<f64>().is_ok());
        self.grounds.clear();
        let expected = self.trial.checks.get(&cell).and_then(|check| check.value().cloned());
        let is_found = expected.is_some_and(|value| self.try_value(cell, value))
            || self.try_value(cell, start.clone())
            || match start {
                Value::Number(near) => self.numbers(cell, near) || self.others(cell),
                Value::Text(_) | Value::Bool(_) => self.others(cell) || self.numbers(cell, 0.0),
                _ => self.numbers(cell, 0.0) || self.others(cell),
            };
        match (is_found, self.is_sure) {
            (true, _) => Answer::Found(()),
            (false, true) => Answer::Impossible(std::mem::take(&mut self.grounds)),
            (false, false) => Answer::Undecided,
        }
    }

    fn bounds(&mut self, cell: CellRef, possible: Possible, member: Value, unknown: Span) -> Outcome {
        self.trial.set(cell, member);
        self.given.insert(cell, possible);
        let outcome = Bounds::new(self.flow, self.trial, self.parts, unknown).run(self.reach, &self.given);
        self.grounds.extend(&outcome.checks);
        outcome
    }

    fn gives_up(&mut self, cases: usize) -> bool {
        let gives_up = cases >= MAX_CASES || self.is_spent();
        self.is_sure &= !gives_up;
        gives_up
    }

    /// Whether the value passes or, while other cells are open, may pass.
    fn try_value(&mut self, cell: CellRef, value: Value) -> bool {
        if self.gives_up(0)
            || matches!(value, Value::Number(number) if self.integers_only && number.fract() != 0.0)
        {
            return false;
        }
        self.given.insert(cell, Possible::Fixed);
        if self.given.values().any(|possible| *possible == Possible::Anything) {
            return self.bounds(cell, Possible::Fixed, value, ALL_NUMBERS).left.is_some();
        }
        self.trial.set(cell, value);
        match self.passes() {
            Ok(()) => return true,
            Err(Some(check)) => _ = self.grounds.insert(check),
            Err(None) => self.is_sure = false,
        }
        false
    }

    /// Narrows spans of numbers by the checks, and splits them where conditions turn.
    fn numbers(&mut self, cell: CellRef, near: f64) -> bool {
        let (mut waiting, mut cases) = (vec![ALL_NUMBERS], 0);
        while let Some(span) = waiting.pop() {
            let Some(span) = self.allowed(span) else { continue };
            cases += 1;
            if self.gives_up(cases) {
                return false;
            }
            if span.width() == 0.0 {
                if self.try_value(cell, span.low.into()) {
                    return true;
                }
                continue;
            }
            let member = span.roundest(span.middle()).into();
            let outcome = self.bounds(cell, Possible::Number(Line::UNKNOWN), member, span);
            let Some(left) = outcome.left.and_then(|left| self.allowed(left)) else { continue };
            let turn = outcome.turns.into_iter().find(|&turn| left.contains(turn));
            let is_narrow = left.width() <= 1e-9 * left.low.abs().max(1.0);
            let aim = if is_narrow || (left != span && turn.is_none()) { left.middle() } else { near };
            // The ends of a narrowed span only just pass, if at all.
            let margin = if left.width() < 1.0 && !self.integers_only { left.width() / 4.0 } else { 0.0 };
            let inner = Span::between(left.low + margin, left.high - margin);
            if self.try_value(cell, inner.roundest(if left.width() < 1e15 { aim } else { near }).into()) {
                return true;
            }
            let (cut, gap) = match turn {
                Some(turn) => {
                    let noise = 2e-15 * turn.abs();
                    (Span::between(turn - noise, turn + noise).roundest(turn), 1e-11 * turn.abs().max(1e-3))
                }
                None if left.width() < span.width() / 2.0 => {
                    waiting.push(left);
                    continue;
                }
                // Rounding noise may be all that fails here.
                None if is_narrow => {
                    self.is_sure = false;
                    continue;
                }
                None => (left.middle(), 0.0),
            };
            let mut sides = [Span { high: cut - gap, ..left }, Span { low: cut + gap, ..left }];
            if near < cut {
                sides.reverse();
            }
            waiting.extend(sides);
            waiting.extend(turn.map(|_| Span::between(cut, cut)));
        }
        false
    }

    fn allowed(&self, span: Span) -> Option<Span> {
        span.meet(if self.integers_only {
            Span { low: span.low.ceil(), high: span.high.floor() }
        } else {
            span
        })
    }

    /// Truth values, the texts that formulas look for, every other text, and errors.
    fn others(&mut self, cell: CellRef) -> bool {
        if self.gives_up(0) {
            return false;
        }
        let outcome = self.bounds(cell, Possible::OtherText, UNUSED_TEXT.into(), ALL_NUMBERS);
        self.is_sure &= outcome.left.is_none();
        let mut values = vec![true.into(), false.into()];
        values.extend(outcome.texts);
        values.extend(self.flow.reads(cell).is_none().then_some(Value::Empty));
        values.extend(["".into(), UNUSED_TEXT.into(), ErrorValue::NotAvailable.into()]);
        let expected = self.checked.iter().filter_map(|cell| self.trial.checks[cell].value());
        values.extend(expected.filter(|value| matches!(value, Value::Error(_))).cloned());
        let mut tried = Vec::new();
        for value in values {
            if tried.contains(&value) {
                continue;
            }
            if self.gives_up(tried.len()) {
                return false;
            }
            if self.try_value(cell, value.clone()) {
                return true;
            }
            tried.push(value);
        }
        false
    }
}
