//! Runs scenarios on one of the researcher's own workbooks.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use sheetlab_grade::Locator;
use sheetlab_model::{CellId, Location, Role, Value};
use sheetlab_workbook::{Calculator, CellRef, Workbook};

use crate::study::{Task, without_spans};

/// A workbook, and where it has the study's cells.
pub struct Trial<'a> {
    pub book: &'a Workbook,
    pub cells: HashMap<CellId, CellRef>,
    /// Each input, with the value that it takes in a scenario that does not name it.
    pub defaults: Vec<(CellId, Value)>,
}

impl<'a> Trial<'a> {
    fn new(task: &Task, book: &'a Workbook, cells: HashMap<CellId, CellRef>) -> Self {
        let solution = &task.workbooks.solution.book;
        let defaults = task.cells_with(Role::Input).map(|input| {
            let content = solution.find(&input.get_ref().address).and_then(|cell| solution.cell(cell));
            (input.get_ref().id.clone(), content.map(|cell| cell.value.clone()).unwrap_or_default())
        });
        Self { book, cells, defaults: defaults.collect() }
    }

    /// For a workbook with the solution's layout.
    pub fn at_addresses(task: &Task, book: &'a Workbook) -> Self {
        let cells = task
            .cells
            .iter()
            .filter_map(|cell| Some((cell.get_ref().id.clone(), book.find(&cell.get_ref().address)?)));
        Self::new(task, book, cells.collect())
    }

    /// The study gives addresses in the solution, so in the reference its cells must be looked for.
    pub fn of_reference(task: &'a Task) -> Option<Self> {
        let book = &task.workbooks.reference.as_ref()?.book;
        let cells = task.in_reference.get_or_init(|| locate(task, book)).clone()?;
        Some(Self::new(task, book, cells))
    }

    /// Sets every input that the workbook has.
    pub fn set_inputs(&self, calculator: &mut Calculator, inputs: &BTreeMap<CellId, Value>) {
        for (id, default) in &self.defaults {
            if let Some(&cell) = self.cells.get(id) {
                calculator.set_value(cell, inputs.get(id).unwrap_or(default).clone());
            }
        }
    }
}

fn locate(task: &Task, reference: &Workbook) -> Option<HashMap<CellId, CellRef>> {
    let locator =
        Locator::new(Some(reference), &task.workbooks.solution.book, &without_spans(&task.cells)).ok()?;
    // Hidden names from an earlier study say where cells were in another handout.
    let unnamed = reference.planted_names().next().and_then(|_| reference.plant(&BTreeSet::new(), &[]).ok());
    let unnamed = unnamed.and_then(|bytes| Workbook::from_bytes(bytes).ok());
    let locations = locator.locate(unnamed.as_ref().unwrap_or(reference));
    let found = |location: &Location| Some((location.cell.clone(), reference.find(location.address()?)?));
    Some(locations.iter().filter_map(found).collect())
}
