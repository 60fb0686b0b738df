//! Changes cells by editing the XML inside the file, so that everything else stays as it was.

mod cell;
mod element;
mod file_type;
mod findings_sheet;
mod form;
mod leave_out;
mod marked;
mod parts;
mod plant;
mod prefixes;
mod reword;
mod sheet;
#[cfg(test)]
mod tests;
mod unread;
mod white;

use std::collections::BTreeMap;

pub use form::{Form, Look};
use sheetlab_model::{Address, Position, Value};
pub use unread::Hidden;

pub(crate) use self::{
    cell::{escape, new_cell},
    element::{Replacements, element},
    prefixes::as_stored,
};
use crate::{Calculator, CellRef, ReadError, SheetId, Workbook, formula::FormulaKind};

/// Why a patch could not be written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PatchError {
    /// A spreadsheet program would not allow the change either.
    #[error("{cell} cannot be changed: {cause}")]
    Refused {
        /// The cell.
        cell: Address,
        /// Why not.
        cause: String,
    },
    /// A part of the file is broken.
    #[error(transparent)]
    File(#[from] ReadError),
}

/// What becomes of the values that the file saved for its formulas.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum SavedValues {
    /// Those that the changes affect are calculated again, so that a preview shows them too.
    /// One that cannot be calculated is left to the program that opens the file.
    Refreshed,
    /// They are left out, so that the program that opens the file must calculate.
    Dropped,
}

/// A change to one cell.
#[derive(Debug, Clone)]
enum Edit {
    Constant(Value),
    /// A formula's text, and the value to save with it.
    Formula(String, Value),
    /// Another saved value for the formula that is there; `Empty` saves none.
    Saved(Value),
}

type Edits = BTreeMap<SheetId, BTreeMap<Position, Edit>>;

/// Changes to a workbook's cells. The cells keep their formats, and the same changes give the same bytes.
#[derive(Debug, Clone)]
pub struct Patch<'a> {
    book: &'a Workbook,
    changes: BTreeMap<CellRef, Edit>,
}

impl<'a> Patch<'a> {
    /// A patch that changes nothing yet.
    pub fn new(book: &'a Workbook) -> Self {
        Self { book, changes: BTreeMap::new() }
    }

    /// Types a constant into the cell; `Value::Empty` clears it.
    pub fn set_value(&mut self, cell: CellRef, value: Value) -> &mut Self {
        self.changes.insert(cell, Edit::Constant(value));
        self
    }

    /// Types a formula into the cell, in English syntax. An array formula that starts there stays one.
    pub fn set_formula(&mut self, cell: CellRef, text: &str) -> &mut Self {
        self.changes.insert(cell, Edit::Formula(text.to_owned(), Value::Empty));
        self
    }

    /// The bytes of the changed file, which has the format of the original.
    pub fn write(&self, saved: SavedValues) -> Result<Vec<u8>, PatchError> {
        let mut edits = self.checked_edits()?;
        match saved {
            SavedValues::Refreshed => {
                let is_complete = self.refresh(&mut edits)?;
                self.apply(&edits, !is_complete)
            }
            SavedValues::Dropped => {
                self.book.formulas().for_each(|(cell, _)| save(&mut edits, cell, Value::Empty));
                self.apply(&edits, true)
            }
        }
    }

    /// Notes each value that changes, and tells whether every formula has one that the file can hold.
    fn refresh(&self, edits: &mut Edits) -> Result<bool, PatchError> {
        let patched = self.book.reopened(self.apply(edits, false)?)?;
        let (mut before, mut after) = (Calculator::new(self.book), Calculator::new(&patched));
        let (mut unknown, mut is_stored_whole) = (Vec::new(), true);
        for (cell, _) in patched.formulas() {
            let is_saved = patched.cell(cell).is_some_and(|content| content.value != Value::Empty);
            match after.value(cell) {
                Ok(value) if is_saved && before.value(cell).is_ok_and(|old| old == value) => {}
                Ok(value) => {
                    is_stored_whole &= cell::can_be_stored(&value);
                    save(edits, cell, value);
                }
                Err(_) => unknown.push(cell),
            }
        }
        let cone = patched.cone(unknown.iter().copied());
        if self.changes.keys().any(|&cell| cone.contains(&cell) || patched.cell(cell).is_none()) {
            unknown.iter().for_each(|&cell| save(edits, cell, Value::Empty));
        }
        Ok(unknown.is_empty() && is_stored_whole)
    }

    fn checked_edits(&self) -> Result<Edits, PatchError> {
        let mut edits = Edits::new();
        for (&cell, edit) in &self.changes {
            let refused = |cause| PatchError::Refused { cell: self.book.address(cell), cause };
            if let Some(cause) = self.obstacle(cell, edit) {
                return Err(refused(cause));
            }
            let edit = match edit {
                Edit::Formula(text, _) => {
                    Edit::Formula(prefixes::as_stored(text, cell.position).map_err(refused)?, Value::Empty)
                }
                other => other.clone(),
            };
            edits.entry(cell.sheet).or_default().insert(cell.position, edit);
        }
        Ok(edits)
    }

    fn obstacle(&self, cell: CellRef, edit: &Edit) -> Option<String> {
        let (sheet, at) = (self.book.sheet(cell.sheet), cell.position);
        if cell.sheet.index() >= self.book.own_sheets || sheet.part.is_empty() {
            return Some("its sheet is not stored in this file".into());
        }
        let mut headed = sheet.tables.iter().filter(|table| table.has_header);
        if let Some(table) = headed.find(|table| table.area.contains(at) && table.area.first.row == at.row) {
            return Some(format!("it names a column of the table {}", table.name));
        }
        match sheet.cell(at)?.formula.as_ref()?.kind() {
            FormulaKind::Plain => None,
            FormulaKind::DataTable(area) => Some(format!("it is part of the data table {area}")),
            FormulaKind::Array(area) | FormulaKind::Spill(area) => {
                let whole = area.first == at && (area.last == at || matches!(edit, Edit::Formula(..)));
                (!whole).then(|| format!("it is part of the array formula in {area}"))
            }
        }
    }

    fn apply(&self, edits: &Edits, ask_for_recalculation: bool) -> Result<Vec<u8>, PatchError> {
        let mut parts = parts::Parts::new(&self.book.package);
        for (&id, edits) in edits {
            let content = self.book.sheet(id);
            parts.replace(
                &content.part,
                sheet::rewrite(content, &self.book.package.text(&content.part)?, edits)?,
            );
        }
        if !self.changes.is_empty() {
            parts.drop_calculation_chain()?;
        }
        if ask_for_recalculation {
            parts.ask_for_recalculation()?;
        }
        Ok(parts.zip()?)
    }
}

/// Notes the value to save for a formula, unless a constant replaces that formula.
fn save(edits: &mut Edits, cell: CellRef, value: Value) {
    match edits.entry(cell.sheet).or_default().entry(cell.position).or_insert(Edit::Saved(Value::Empty)) {
        Edit::Constant(_) => {}
        Edit::Formula(_, saved) | Edit::Saved(saved) => *saved = value,
    }
}
