//! Finds the cells that a participant marked in a fault-free workbook.

use std::collections::{BTreeMap, BTreeSet};

use sheetlab_grade::Aligner;
use sheetlab_inspect::authored::{Authored, Purpose};
use sheetlab_model::{CellId, Location, Place, Role, Value};
use sheetlab_workbook::{CellRef, Sheet, Workbook};

use super::standard::Standard;
use crate::study::Task;

/// One participant's workbook, and where grading found the study's cells in it.
pub struct Submission<'a> {
    task: &'a Task,
    pub book: &'a Workbook,
    pub authored: &'a Authored,
    locations: &'a [Location],
    found: BTreeMap<&'a CellId, CellRef>,
}

/// A submission seen beside one standard.
pub struct View<'a> {
    pub submission: &'a Submission<'a>,
    pub standard: &'a Standard<'a>,
    /// For each marked cell that has one with certainty, its counterpart in the standard.
    pub counterparts: BTreeMap<CellRef, CellRef>,
    /// Why the study's cells cannot be told from other cells, if so.
    pub doubt: Option<String>,
}

impl<'a> Submission<'a> {
    pub fn new(
        task: &'a Task,
        book: &'a Workbook,
        authored: &'a Authored,
        locations: &'a [Location],
    ) -> Self {
        let found =
            locations.iter().filter_map(|location| Some((&location.cell, book.find(location.address()?)?)));
        Self { task, book, authored, locations, found: found.collect() }
    }

    /// Where the workbook has one of the study's cells.
    pub fn cell(&self, id: &CellId) -> Option<CellRef> {
        self.found.get(id).copied()
    }

    /// Whether the workbook has one of the study's cells that the standard lacks.
    pub fn goes_beyond(&self, standard: &Standard) -> bool {
        self.found.keys().any(|&id| standard.cells.values().all(|cell| cell.id != *id))
    }

    pub fn view(&'a self, standard: &'a Standard<'a>) -> View<'a> {
        let known = standard.cells.iter().filter_map(|(&at, cell)| Some((self.cell(&cell.id)?, at)));
        let mut counterparts: BTreeMap<_, _> = known.collect();
        let marked = self.authored.marks.iter().map(|mark| mark.cell);
        let others = marked.filter(|cell| self.found.values().all(|found| found != cell)).collect();
        // A cell that is none of the study's here cannot be one of them there.
        counterparts
            .extend(self.find_others(others, standard).filter(|(_, at)| !standard.cells.contains_key(at)));
        let doubt = self.uncertain_cell(standard).or_else(|| self.outdated_address(standard));
        View { submission: self, standard, counterparts, doubt }
    }

    /// Cells such as intermediate results, which the study does not name.
    fn find_others(
        &self,
        cells: BTreeSet<CellRef>,
        standard: &Standard,
    ) -> impl Iterator<Item = (CellRef, CellRef)> {
        let (mut pairs, mut moved) = (Vec::new(), Vec::new());
        for cell in cells {
            let at = standard.book.find(&self.book.address(cell));
            match at.filter(|at| has_same_labels(self.book.sheet(cell.sheet), standard.book.sheet(at.sheet)))
            {
                Some(at) => pairs.push((cell, at)),
                None => moved.push(cell),
            }
        }
        if !moved.is_empty() {
            let alignment = Aligner::new(self.book, moved.iter().copied(), None).align(standard.book);
            pairs.extend(moved.into_iter().filter_map(|cell| Some((cell, alignment.image(cell)?))));
        }
        pairs.into_iter()
    }

    fn uncertain_cell(&self, standard: &Standard) -> Option<String> {
        let uncertain =
            self.locations.iter().filter(|location| matches!(location.place, Place::Uncertain(_)));
        let mut ids = uncertain.map(|location| &location.cell);
        let id = ids.find(|&id| standard.cells.values().any(|cell| cell.id == *id))?;
        Some(format!("`{id}` was not found with certainty"))
    }

    /// A typed address may be from before its cell moved. It is trusted if it names a cell of the right role now.
    fn outdated_address(&self, standard: &Standard) -> Option<String> {
        self.authored.marks.iter().filter(|mark| mark.is_typed).find_map(|mark| {
            let address = self.book.address(mark.cell);
            let was = standard.cells.get(&standard.book.find(&address)?).filter(|_| standard.is_first)?;
            let now = self.cell(&was.id).filter(|&now| now != mark.cell)?;
            let role = if mark.purpose == Purpose::Input { Role::Input } else { Role::Output };
            let fits =
                self.task.cells_with(role).any(|cell| self.cell(&cell.get_ref().id) == Some(mark.cell));
            (!fits).then(|| {
                format!(
                    "the typed address {address} may mean `{}`, which has moved to {}",
                    was.id,
                    self.book.address(now)
                )
            })
        })
    }
}

impl View<'_> {
    /// What the participant's workbook holds in one of the standard's inputs.
    pub fn present_value(&self, input: CellRef) -> Option<Value> {
        let cell = self.submission.cell(&self.standard.cells.get(&input)?.id)?;
        Some(self.submission.book.cell(cell).map(|content| content.value.clone()).unwrap_or_default())
    }
}

/// Whether two sheets have the same texts and formulas in the same places, so that nothing has moved.
fn has_same_labels(a: &Sheet, b: &Sheet) -> bool {
    let frame = |sheet: &Sheet| {
        let cells = sheet.cells().iter().filter_map(|cell| match (&cell.formula, &cell.value) {
            (Some(_), _) => Some((cell.position, None)),
            (None, Value::Text(text)) => Some((cell.position, Some(text.clone()))),
            _ => None,
        });
        cells.collect::<Vec<_>>()
    };
    frame(a) == frame(b)
}
