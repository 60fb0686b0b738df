//! A workbook under test.

use sheetlab_model::{Role, StudyCell, Value};
use sheetlab_workbook::{Calculator, CellRef, Unsupported, Workbook};

/// A calculation, and where it has the study's cells.
#[derive(Debug, Clone)]
pub struct Subject<'a> {
    pub(super) calculator: Calculator<'a>,
    pub(super) places: Vec<Option<CellRef>>,
}

impl<'a> Subject<'a> {
    /// `places` follows the order of the study's cells. A cell without a place is neither set nor checked.
    pub fn new(calculator: Calculator<'a>, places: Vec<Option<CellRef>>) -> Self {
        Self { calculator, places }
    }

    /// A workbook with the solution's layout.
    pub fn at_addresses(book: &'a Workbook, cells: &[StudyCell]) -> Self {
        Self::new(Calculator::new(book), cells.iter().map(|cell| book.find(&cell.address)).collect())
    }

    /// Sets each input to its entry in `state`, and gives the value of every cell that has a place.
    pub(super) fn read(&mut self, cells: &[StudyCell], state: &[Value]) -> Vec<Reading> {
        for ((cell, place), value) in cells.iter().zip(&self.places).zip(state) {
            if let (Role::Input, Some(place)) = (cell.role, place) {
                self.calculator.set_value(*place, value.clone());
            }
        }
        self.places.iter().map(|place| place.map(|place| self.calculator.value(place))).collect()
    }
}

/// `None` for a cell that the workbook lacks.
pub(super) type Reading = Option<Result<Value, Unsupported>>;

/// The saved value of each of the study's cells, which every sequence starts from.
pub(super) fn start(solution: &Workbook, cells: &[StudyCell]) -> Vec<Value> {
    let saved = |cell: &StudyCell| Some(solution.cell(solution.find(&cell.address)?)?.value.clone());
    cells.iter().map(|cell| saved(cell).unwrap_or_default()).collect()
}
