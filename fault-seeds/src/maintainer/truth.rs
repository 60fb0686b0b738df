//! The true grade of a changed solution. It shares no code with the grader, which it is there to test.

use std::collections::BTreeSet;

use sheetlab_grade::Task;
use sheetlab_model::{ErrorValue, Role, ScenarioKind, Tolerance, Value};
use sheetlab_workbook::{Calculator, CellRef, Unsupported, Workbook};

use super::{Changes, Content, SimulationError, calculator};

/// Counts of distinct outputs that are wrong.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct TrueGrade {
    /// In any scenario, against the variant that gives the fewest.
    pub wrong_outputs: usize,
    /// In any scenario, against the solution alone.
    pub strict_wrong_outputs: usize,
    /// In a regression scenario.
    pub regression_failures: usize,
    /// In a scenario of the kind `new`.
    pub new_failures: usize,
}

impl TrueGrade {
    /// Whether no output is wrong.
    pub fn is_correct(&self) -> bool {
        self.wrong_outputs == 0
    }
}

/// For each check of each scenario, the value; `None` if the output is absent.
type Outputs = Vec<Option<Value>>;

/// Cells are given by their place in the task's list.
struct Scenario {
    kind: ScenarioKind,
    inputs: Vec<(usize, Value)>,
    checked: Vec<usize>,
}

pub(super) struct Key {
    /// The task's cells in the solution.
    pub cells: Vec<CellRef>,
    scenarios: Vec<Scenario>,
    /// The solution's, then each accepted variant's.
    expected: Vec<Outputs>,
}

impl Key {
    pub fn new(task: &Task) -> Result<Self, SimulationError> {
        let find = |book: &Workbook| {
            let found: Option<Vec<_>> = task.cells.iter().map(|cell| book.find(&cell.address)).collect();
            found.ok_or_else(|| SimulationError::of("a workbook lacks the sheet of an input or output"))
        };
        let cells = find(&task.solution)?;
        let with = |role| task.cells.iter().enumerate().filter(move |(_, cell)| cell.role == role);
        let saved = |index: usize| task.solution.cell(cells[index]).map(|cell| &cell.value);
        let scenarios = task.hidden.iter().map(|hidden| Scenario {
            kind: hidden.kind,
            inputs: with(Role::Input)
                .map(|(at, cell)| {
                    (at, hidden.inputs.get(&cell.id).or(saved(at)).cloned().unwrap_or_default())
                })
                .collect(),
            checked: with(Role::Output)
                .filter(|(_, cell)| hidden.check.contains(&cell.id))
                .map(|(at, _)| at)
                .collect(),
        });
        let mut key = Self { scenarios: scenarios.collect(), cells, expected: Vec::new() };
        for book in [&task.solution].into_iter().chain(task.accepted.iter().map(|(_, book)| book)) {
            let cells: Vec<_> = find(book)?.into_iter().map(Some).collect();
            let outputs = key.outputs(Calculator::new(book), &cells).map_err(SimulationError::of)?;
            key.expected.push(outputs);
        }
        Ok(key)
    }

    /// The task's cells, but for outputs that were cleared.
    pub fn present(&self, task: &Task, changes: &Changes) -> Vec<Option<CellRef>> {
        let is_cleared = |at| matches!(changes.get(at), Some(Content::Constant(Value::Empty)));
        let cells = self.cells.iter().zip(&task.cells);
        cells.map(|(at, cell)| (cell.role == Role::Input || !is_cleared(at)).then_some(*at)).collect()
    }

    pub fn outputs(&self, mut book: Calculator, cells: &[Option<CellRef>]) -> Result<Outputs, Unsupported> {
        let mut outputs = Vec::new();
        for scenario in &self.scenarios {
            for (input, value) in &scenario.inputs {
                cells[*input].into_iter().for_each(|cell| book.set_value(cell, value.clone()));
            }
            for &output in &scenario.checked {
                outputs.push(cells[output].map(|cell| book.value(cell)).transpose()?);
            }
        }
        Ok(outputs)
    }

    /// `None` if it cannot be calculated, or is circular: a spreadsheet program would have warned its author.
    pub fn grade(&self, task: &Task, changes: &Changes) -> Option<TrueGrade> {
        let actual = self.outputs(calculator(&task.solution, changes), &self.present(task, changes)).ok()?;
        if actual.contains(&Some(ErrorValue::Circular.into())) {
            return None;
        }
        let wrong = |expected: &Outputs, only: Option<ScenarioKind>| {
            let checks = self.scenarios.iter().flat_map(|run| run.checked.iter().map(|&at| (run.kind, at)));
            let failed = checks.zip(expected.iter().zip(&actual)).filter(|((kind, at), (right, own))| {
                let values = right.as_ref().zip(own.as_ref());
                only.is_none_or(|only| only == *kind)
                    && !values.is_some_and(|(right, own)| task.cells[*at].tolerance.accepts(right, own))
            });
            failed.map(|((_, at), _)| at).collect::<BTreeSet<_>>().len()
        };
        let best = self.expected.iter().min_by_key(|expected| wrong(expected, None))?;
        Some(TrueGrade {
            wrong_outputs: wrong(best, None),
            strict_wrong_outputs: wrong(&self.expected[0], None),
            regression_failures: wrong(best, Some(ScenarioKind::Regression)),
            new_failures: wrong(best, Some(ScenarioKind::New)),
        })
    }
}

pub(super) fn are_same(before: &Outputs, after: &Outputs) -> bool {
    let is_close = |(a, b): (&Value, &Value)| Tolerance::default().accepts(a, b);
    before.iter().zip(after).all(|(a, b)| a == b || a.as_ref().zip(b.as_ref()).is_some_and(is_close))
}
