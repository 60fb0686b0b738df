//! Finds the study's inputs and outputs in a workbook that someone has rearranged.
//!
//! Each sheet is reduced to an [`outline`] of labels and values. A [`pairing`] with the solution's sheet then grows
//! from the strongest evidence to the weakest ([`search`]), and what is left over tells an absent cell from an
//! uncertain one ([`place`]). No step sees the result of an output's formula, or the value of an input or output.

mod annex;
mod backup;
mod candidates;
mod captions;
mod context;
mod doubts;
mod flow;
mod glossary;
mod headings;
mod labels;
mod likeness;
mod outline;
mod pairing;
mod place;
mod planted;
mod position;
mod resemblance;
mod rewording;
mod search;
mod settled;
mod shape;
mod sheets;
mod solution;
mod survey;
mod wording;

use sheetlab_model::{CellId, Location, Role, StudyCell};
use sheetlab_workbook::{CellRef, Workbook};

pub use self::captions::{Captioned, captions};
use self::{
    flow::Reads,
    resemblance::Resemblances,
    search::Search,
    solution::Solution,
    survey::{Survey, with_slots},
};
use crate::SetupError;

/// Finds the cells of one study in any number of workbooks.
pub struct Locator {
    solution: Solution,
    cells: Vec<(CellId, Role, CellRef)>,
}

impl Locator {
    /// Prepares the search for `cells`, whose addresses are those in `solution`.
    ///
    /// `handout` is the workbook that participants started from, with its seeded faults. It tells which cells the
    /// tasks add, and which of two copies of a sheet was left untouched.
    pub fn new(
        handout: Option<Workbook>,
        solution: Workbook,
        cells: &[StudyCell],
    ) -> Result<Self, SetupError> {
        let calculation = |book: Workbook| book.without_scenario_sheets().into_owned();
        let (handout, solution) = (handout.map(calculation), calculation(solution));
        let find = |cell| Ok((crate::task::find(&solution, "solution", cell)?, cell));
        let found = cells.iter().map(find).collect::<Result<Vec<_>, SetupError>>()?;
        let cells = found.iter().map(|&(at, cell)| (cell.id.clone(), cell.role, at)).collect();
        Ok(Self { solution: Solution::new(handout, solution, &found), cells })
    }

    /// Where each cell is, in the order in which the cells were given.
    pub fn locate(&self, book: &Workbook) -> Vec<Location> {
        self.locate_settled(book, &[])
    }

    /// Locates the other cells in the light of those that a person has placed.
    pub(crate) fn locate_settled(&self, book: &Workbook, settled: &[Location]) -> Vec<Location> {
        let book = &*book.without_scenario_sheets();
        let pin = |own: &Location| {
            let (_, _, at) = self.cells.iter().find(|(id, ..)| *id == own.cell)?;
            Some((*at, own.address().and_then(|address| book.find(address))))
        };
        let mut locations = self.search(book, &Vec::from_iter(settled.iter().filter_map(pin)));
        settled::impose(&mut locations, settled);
        locations
    }

    fn search(&self, book: &Workbook, pins: &[settled::Pin]) -> Vec<Location> {
        let keys = &self.solution.keys;
        let outlines = Survey { book, values: &Default::default(), keys }.outlines();
        let resemblances = Resemblances::new(&self.solution, &outlines);
        let mut search = Search::new(&self.solution, book, &outlines, &resemblances, None, pins);
        if search.pair_by_exact_labels() {
            return self.locations(&search);
        }
        let reads = Reads::new(book);
        let outlines = with_slots(outlines, reads.slots(book));
        let mut search = Search::new(&self.solution, book, &outlines, &resemblances, Some(&reads), pins);
        search.pair_study_cells();
        self.locations(&search)
    }

    fn locations(&self, search: &Search) -> Vec<Location> {
        let flow = search.flow();
        let location = |(id, role, at): &(CellId, Role, CellRef)| {
            let (place, evidence) = search.place(*at, flow.as_ref());
            Location::new(id.clone(), *role, place, evidence)
        };
        self.cells.iter().map(location).collect()
    }
}
