//! Which cell of an edited workbook stands for which of a fault-free one.

use std::collections::BTreeSet;

use sheetlab_grade::{Aligner, Alignment, Task};
use sheetlab_model::{Location, Value};
use sheetlab_workbook::{CellRef, Workbook};

use super::formulas::{LONG_RANGE, cells_of};

/// This many cells of the solution are looked for at most, nearest to the outputs first.
const MOST_SOUGHT: usize = 600;

pub(crate) struct Pairer {
    aligner: Aligner,
    sought: Vec<CellRef>,
    /// Where the workbook has each of the study's cells.
    listed: Vec<Option<CellRef>>,
}

impl Pairer {
    /// For the study's cells in the solution, and what they read.
    pub fn new(task: &Task) -> Self {
        let listed = Vec::from_iter(task.cells.iter().map(|cell| task.solution.find(&cell.address)));
        let roots = listed.iter().flatten().copied().collect();
        Self::from_roots(&task.solution, task, listed, roots, MOST_SOUGHT)
    }

    /// For some cells of `book` and what they read, nearest first, until there are `most`.
    pub fn from_roots(
        book: &Workbook,
        task: &Task,
        listed: Vec<Option<CellRef>>,
        mut sought: Vec<CellRef>,
        most: usize,
    ) -> Self {
        let (mut seen, mut next) = (BTreeSet::new(), 0);
        sought.retain(|&cell| seen.insert(cell));
        while next < sought.len() && sought.len() < most {
            sought.extend(values_read_by(book, sought[next]).into_iter().filter(|&cell| seen.insert(cell)));
            next += 1;
        }
        Self { aligner: Aligner::new(book, sought.iter().copied(), task.handout.as_ref()), sought, listed }
    }

    /// The cells that are looked for.
    pub fn sought(&self) -> &[CellRef] {
        &self.sought
    }

    /// The study's own cells are where `graded` has them, if it is given.
    pub fn pair(&self, book: &Workbook, graded: Option<&[Location]>) -> Alignment {
        let graded = self.listed.iter().zip(graded.unwrap_or_default());
        let graded = Vec::from_iter(graded.filter_map(|(&cell, location)| Some((cell?, location))));
        let found =
            graded.iter().filter_map(|(cell, location)| Some((*cell, book.find(location.address()?)?)));
        let (settled, aligned) =
            (BTreeSet::from_iter(graded.iter().map(|(cell, _)| cell)), self.aligner.align(book));
        let others = self.sought.iter().filter(|cell| !settled.contains(cell));
        found.chain(others.filter_map(|&cell| Some((cell, aligned.image(cell)?)))).collect()
    }
}

/// The filled cells that a formula names, alone or in a short range.
pub(crate) fn values_read_by(book: &Workbook, formula: CellRef) -> Vec<CellRef> {
    let mut values = Vec::new();
    for cells in book.precedents(formula).into_iter().map(|region| cells_of(book, region)) {
        // The texts of a range are the labels of its table.
        let is_value = |&cell: &CellRef| {
            cell.sheet.index() < book.sheets().len()
                && book
                    .cell(cell)
                    .is_some_and(|cell| cells.len() == 1 || !matches!(cell.value, Value::Text(_)))
        };
        values.extend(cells.iter().copied().filter(|cell| cells.len() <= LONG_RANGE && is_value(cell)));
    }
    values
}
