//! One workbook under several scenarios at once, for trying what would mend it.

use sheetlab_model::{HiddenScenario, Tolerance, Value};
use sheetlab_workbook::{Calculator, CellRef, Workbook};

use crate::Placed;

/// A cell's value in each scenario.
pub type Trace = Vec<Value>;

/// The values that a cell should have.
#[derive(Debug, Clone)]
pub struct Goal {
    /// The cell.
    pub cell: CellRef,
    /// Its right values.
    pub expected: Trace,
    /// How far they may be off.
    pub tolerance: Tolerance,
    /// Whether each scenario counts.
    pub checked: Vec<bool>,
}

/// A workbook with the inputs of several scenarios.
#[derive(Debug)]
pub struct Bench<'a> {
    /// The workbook.
    pub book: &'a Workbook,
    /// A calculator for each scenario.
    pub runs: Vec<Calculator<'a>>,
}

impl<'a> Bench<'a> {
    /// Enters each scenario. An input that `other` lacks is emptied, so that the rest of the two can be compared.
    pub fn new(placed: &Placed<'a>, other: &Placed, scenarios: &[&HiddenScenario]) -> Self {
        let run = |scenario: &&HiddenScenario| {
            let mut run = Calculator::new(placed.book);
            for (id, at, value) in placed.inputs(&scenario.inputs) {
                run.set_value(at, other.place(id).map_or(Value::Empty, |_| value));
            }
            run
        };
        Self { book: placed.book, runs: scenarios.iter().map(run).collect() }
    }

    /// `None` if the cell cannot be calculated.
    pub fn trace(&mut self, cell: CellRef) -> Option<Trace> {
        self.runs.iter_mut().map(|run| run.value(cell).ok()).collect()
    }

    /// Gives a cell these values, whatever it held.
    pub fn set(&mut self, cell: CellRef, trace: &Trace) {
        self.runs.iter_mut().zip(trace).for_each(|(run, value)| run.set_value(cell, value.clone()));
    }

    /// Gives a cell back what the workbook has in it.
    pub fn restore(&mut self, cell: CellRef) {
        self.runs.iter_mut().for_each(|run| run.restore(cell));
    }

    /// Stops at the first scenario that fails.
    pub fn meets(&mut self, goal: &Goal) -> bool {
        self.meets_with(goal, &[])
    }

    /// Whether the goal is met with other values in some cells, none of which has been set before.
    pub fn meets_with(&mut self, goal: &Goal, changes: &[(CellRef, Trace)]) -> bool {
        self.runs.iter_mut().enumerate().filter(|(nth, _)| goal.checked[*nth]).all(|(nth, run)| {
            changes.iter().for_each(|(cell, trace)| run.set_value(*cell, trace[nth].clone()));
            let is_met =
                run.value(goal.cell).is_ok_and(|value| goal.tolerance.agrees(&goal.expected[nth], &value));
            changes.iter().for_each(|(cell, _)| run.restore(*cell));
            is_met
        })
    }
}
