//! Turns scenarios, which name cells by id, into values for the cells of one workbook.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use sheetlab_model::{CellId, Grade, HiddenScenario, Role, StudyCell, Value};
use sheetlab_workbook::{Calculator, CellRef, Workbook};

use crate::Task;

/// A workbook, and where it has a task's inputs and outputs. A cell that it lacks is neither set nor checked.
#[derive(Debug, Clone)]
pub struct Placed<'a> {
    /// The solution, or any other workbook.
    pub book: &'a Workbook,
    cells: Vec<(&'a StudyCell, CellRef)>,
    places: FxHashMap<&'a CellId, CellRef>,
    /// Each input, with its value in the solution.
    inputs: Vec<(&'a CellId, CellRef, &'a Value)>,
}

impl<'a> Placed<'a> {
    /// Takes each of the task's cells with its place in `book`.
    pub fn new(
        solution: &'a Workbook,
        book: &'a Workbook,
        cells: impl IntoIterator<Item = (&'a StudyCell, Option<CellRef>)>,
    ) -> Self {
        let cells = Vec::from_iter(cells.into_iter().filter_map(|(cell, at)| Some((cell, at?))));
        let inputs = cells.iter().filter(|(cell, _)| cell.role == Role::Input).map(|&(cell, at)| {
            let saved = solution.find(&cell.address).and_then(|at| solution.cell(at));
            (&cell.id, at, saved.map_or(&Value::Empty, |saved| &saved.value))
        });
        Self {
            book,
            inputs: inputs.collect(),
            places: cells.iter().map(|&(cell, at)| (&cell.id, at)).collect(),
            cells,
        }
    }

    /// For a workbook with the solution's layout.
    pub fn at_addresses(
        solution: &'a Workbook,
        book: &'a Workbook,
        cells: impl IntoIterator<Item = &'a StudyCell>,
    ) -> Self {
        Self::new(solution, book, cells.into_iter().map(|cell| (cell, book.find(&cell.address))))
    }

    /// For a submission, with its cells where its grade has them.
    pub fn as_graded(task: &'a Task, book: &'a Workbook, grade: &Grade) -> Self {
        let found = FxHashMap::from_iter(grade.locations.iter().map(|it| (&it.cell, it.address())));
        let place = |cell: &StudyCell| book.find((*found.get(&cell.id)?)?);
        Self::new(&task.solution, book, task.cells.iter().map(|cell| (cell, place(cell))))
    }

    /// Where it has a cell.
    pub fn place(&self, id: &CellId) -> Option<CellRef> {
        self.places.get(id).copied()
    }

    /// The cells that it has, in the task's order.
    pub fn cells(&self) -> impl Iterator<Item = (&'a StudyCell, CellRef)> {
        self.cells.iter().copied()
    }

    /// Its inputs or its outputs.
    pub fn cells_with(&self, role: Role) -> impl Iterator<Item = (&'a StudyCell, CellRef)> {
        self.cells().filter(move |(cell, _)| cell.role == role)
    }

    /// The outputs that a scenario checks.
    pub fn checked(&self, scenario: &HiddenScenario) -> Vec<(&'a StudyCell, CellRef)> {
        let checked = FxHashSet::from_iter(&scenario.check);
        self.cells_with(Role::Output).filter(|(cell, _)| checked.contains(&cell.id)).collect()
    }

    /// The value of every input: the one that is `named`, or else the solution's. So neither a participant's own
    /// values nor an earlier scenario shows through.
    pub fn inputs(
        &self,
        named: &BTreeMap<CellId, Value>,
    ) -> impl Iterator<Item = (&'a CellId, CellRef, Value)> {
        self.inputs.iter().map(|&(id, at, usual)| (id, at, named.get(id).unwrap_or(usual).clone()))
    }

    /// Sets [`Self::inputs`] in a calculator of the workbook.
    pub fn enter(&self, calculator: &mut Calculator, named: &BTreeMap<CellId, Value>) {
        self.inputs(named).for_each(|(_, at, value)| calculator.set_value(at, value));
    }
}
