//! Which cell of an edited workbook stands for which of the solution.

use std::collections::{BTreeMap, BTreeSet};

use sheetlab_grade::{Locator, SetupError, Task};
use sheetlab_model::{Location, Role, StudyCell, Value};
use sheetlab_workbook::{CellRef, Workbook};

use super::formulas::{LONG_RANGE, cells_of, is_formula, tokens};

/// The locator looks for this many cells at most, nearest to the outputs first.
const MOST_SOUGHT: usize = 600;

#[derive(Default)]
pub(super) struct Pairs {
    in_solution: BTreeMap<CellRef, CellRef>,
    own: BTreeMap<CellRef, CellRef>,
}

impl Pairs {
    pub fn in_solution(&self, own: CellRef) -> Option<CellRef> {
        self.in_solution.get(&own).copied()
    }

    pub fn own(&self, in_solution: CellRef) -> Option<CellRef> {
        self.own.get(&in_solution).copied()
    }

    fn add(&mut self, in_solution: CellRef, own: CellRef) -> bool {
        let is_free = !self.own.contains_key(&in_solution) && !self.in_solution.contains_key(&own);
        if is_free {
            self.own.insert(in_solution, own);
            self.in_solution.insert(own, in_solution);
        }
        is_free
    }
}

pub(super) struct Pairer {
    locator: Locator,
    /// The study's cells, and then the intermediate ones.
    sought: Vec<CellRef>,
    listed: usize,
}

impl Pairer {
    pub fn new(task: &Task) -> Result<Self, SetupError> {
        let book = &task.solution;
        let mut cells = task.cells.clone();
        let mut sought = Vec::from_iter(cells.iter().filter_map(|cell| book.find(&cell.address)));
        let (listed, mut seen) = (sought.len(), BTreeSet::from_iter(sought.iter().copied()));
        let mut next = 0;
        while next < sought.len() && sought.len() < MOST_SOUGHT {
            let regions = book.precedents(sought[next]).into_iter().map(|region| cells_of(book, region));
            // Text stays a label, by which the locator finds the rest.
            let is_value =
                |&cell: &CellRef| book.cell(cell).is_some_and(|cell| !matches!(cell.value, Value::Text(_)));
            let read = regions.filter(|cells| cells.len() <= LONG_RANGE).flatten();
            sought.extend(read.filter(|cell| is_value(cell) && seen.insert(*cell)));
            next += 1;
        }
        cells.extend(sought[listed..].iter().map(|&cell| {
            StudyCell::unlisted(
                book.address(cell),
                if is_formula(book, cell) { Role::Output } else { Role::Input },
            )
        }));
        Ok(Self { locator: Locator::new(task.handout.clone(), book.clone(), &cells)?, sought, listed })
    }

    /// The study's own cells are where `graded` has them, if it is given.
    pub fn pair(&self, solution: &Workbook, book: &Workbook, graded: Option<&[Location]>) -> Pairs {
        let located = self.locator.locate(book);
        let locations = graded.unwrap_or(&located[..self.listed]).iter().chain(&located[self.listed..]);
        let mut pairs = Pairs::default();
        for (&cell, location) in self.sought.iter().zip(locations) {
            if let Some(own) = location.address().and_then(|address| book.find(address)) {
                pairs.add(cell, own);
            }
        }
        self.follow_references(&mut pairs, solution, book);
        pairs
    }

    /// Where two paired formulas are alike, so are the unpaired cells that they read in the same place.
    fn follow_references(&self, pairs: &mut Pairs, solution: &Workbook, book: &Workbook) {
        let mut waiting = Vec::from_iter(pairs.own.iter().map(|(&model, &own)| (model, own)));
        while let Some((model, own)) = waiting.pop() {
            let regions = (solution.precedents(model), book.precedents(own));
            if regions.0.len() != regions.1.len() || tokens(solution, model) != tokens(book, own) {
                continue;
            }
            for (model, own) in regions.0.into_iter().zip(regions.1) {
                if let (Some(model), Some(own)) = (model.single_cell(), own.single_cell())
                    && !self.sought[..self.listed].contains(&model)
                    && pairs.add(model, own)
                {
                    waiting.push((model, own));
                }
            }
        }
    }
}
