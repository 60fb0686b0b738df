//! Asks the diagnoser about the steps that have no counterpart in the solution.

use sheetlab_grade::Goal;
use sheetlab_inspect::Expected;
use sheetlab_workbook::CellRef;

use super::search::Search;
use crate::diagnosis::{Problem, Test, diagnose};

const MAX_WORK: u64 = 200_000;
/// What one diagnosis takes from the workbook's allowance of edits.
const COST_IN_EDITS: usize = 100;

impl Search<'_> {
    /// The likeliest diagnosis. `before` is what the goal reads, up to the paired cells, which are right by now.
    pub(super) fn diagnosed(&mut self, goal: &Goal, before: &[CellRef]) -> Option<Vec<CellRef>> {
        self.edits_left = self.edits_left.checked_sub(COST_IN_EDITS)?;
        let case = self.case;
        let paired = before.iter().filter(|&&cell| cell != goal.cell && case.pairs.source(cell).is_some());
        let mut problem = Problem { max_faults: 1, max_work: MAX_WORK, ..Problem::default() };
        for (nth, run) in self.own.runs.iter_mut().enumerate().filter(|(nth, _)| goal.checked[*nth]) {
            let inputs = paired.clone().filter_map(|&cell| Some((cell, run.value(cell).ok()?))).collect();
            let expected = Expected::Value { value: goal.expected[nth].clone(), tolerance: goal.tolerance };
            problem.tests.push(Test { inputs, expected: [(goal.cell, expected)].into(), ..Test::default() });
        }
        diagnose(case.book, &problem).diagnoses.into_iter().next().map(|diagnosis| diagnosis.cells)
    }
}
