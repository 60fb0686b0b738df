//! Runs scenarios on one of the researcher's own workbooks.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use sheetlab_grade::Locator;
use sheetlab_model::{CellId, Role, Value};
use sheetlab_workbook::{Calculator, CellRef, Workbook};

use crate::study::{Study, without_spans};

/// A workbook, and where it has the study's cells.
pub struct Trial<'a> {
    pub book: &'a Workbook,
    pub cells: HashMap<CellId, CellRef>,
    /// Each input, with the value that it takes in a scenario that does not name it.
    pub defaults: Vec<(CellId, Value)>,
}

impl<'a> Trial<'a> {
    fn new(study: &Study, book: &'a Workbook, cells: HashMap<CellId, CellRef>) -> Self {
        let solution = &study.workbooks.solution.book;
        let defaults = study.cells_with(Role::Input).map(|input| {
            let content = solution.find(&input.get_ref().address).and_then(|cell| solution.cell(cell));
            (input.get_ref().id.clone(), content.map(|cell| cell.value.clone()).unwrap_or_default())
        });
        Self { book, cells, defaults: defaults.collect() }
    }

    /// For a workbook with the solution's layout.
    pub fn at_addresses(study: &Study, book: &'a Workbook) -> Self {
        let cells = study
            .cells
            .iter()
            .filter_map(|cell| Some((cell.get_ref().id.clone(), book.find(&cell.get_ref().address)?)));
        Self::new(study, book, cells.collect())
    }

    /// The study gives addresses in the solution, so in the reference its cells must be looked for.
    pub fn of_reference(study: &'a Study) -> Option<Self> {
        let (book, solution) = (&study.workbooks.reference.as_ref()?.book, &study.workbooks.solution.book);
        let locator = Locator::new(Some(book), solution, &without_spans(&study.cells)).ok()?;
        // Hidden names from an earlier study say where cells were in another handout.
        let unnamed = book.planted_names().next().and_then(|_| book.plant(&BTreeSet::new(), &[]).ok());
        let unnamed = unnamed.and_then(|bytes| Workbook::from_bytes(bytes).ok());
        let locations = locator.locate(unnamed.as_ref().unwrap_or(book));
        let cells = locations
            .iter()
            .filter_map(|location| Some((location.cell.clone(), book.find(location.address()?)?)));
        Some(Self::new(study, book, cells.collect()))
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
