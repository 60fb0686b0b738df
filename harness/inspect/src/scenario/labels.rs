//! The texts beside and above a cell, by which a reader knows it.

use std::{
    cell::OnceCell,
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use sheetlab_model::{Position, Value};
use sheetlab_workbook::{Calculator, CellRef, SheetId, Workbook};

/// The nearest text in one direction.
pub(super) struct Label<'a> {
    pub text: &'a str,
    /// How many cells away it is.
    pub distance: u32,
}

/// The texts that a workbook shows. A sheet is read when it is first asked about.
pub(super) struct Labels<'a> {
    book: &'a Workbook,
    sheets: Vec<OnceCell<SheetTexts>>,
}

#[derive(Default)]
struct SheetTexts {
    /// By row, and then by column.
    texts: BTreeMap<(u32, u32), Arc<str>>,
    /// The same places by column, and then by row.
    by_column: BTreeSet<(u32, u32)>,
}

impl SheetTexts {
    /// Labels that are formulas are calculated, because libraries save no results.
    fn read(book: &Workbook, sheet: SheetId) -> Self {
        let (mut found, mut calculator) = (Self::default(), Calculator::new(book));
        for cell in book.sheet(sheet).cells() {
            let at = CellRef { sheet, position: cell.position };
            let calculated = cell.formula.as_ref().and_then(|_| calculator.value(at).ok());
            if let Value::Text(text) = calculated.as_ref().unwrap_or(&cell.value)
                && !text.trim().is_empty()
            {
                let Position { row, column } = cell.position;
                found.texts.insert((row, column), text.clone());
                found.by_column.insert((column, row));
            }
        }
        found
    }
}

/// What a reader calls each of these cells, if a label names it.
pub fn captions(book: &Workbook, cells: &[CellRef]) -> Vec<Option<String>> {
    let labels = Labels::new(book);
    cells.iter().map(|&cell| labels.caption(cell)).collect()
}

impl<'a> Labels<'a> {
    pub fn new(book: &'a Workbook) -> Self {
        Self { book, sheets: book.sheets().map(|_| OnceCell::new()).collect() }
    }

    /// `None` for a sheet of a linked workbook.
    fn sheet(&self, sheet: SheetId) -> Option<&SheetTexts> {
        Some(self.sheets.get(sheet.index())?.get_or_init(|| SheetTexts::read(self.book, sheet)))
    }

    pub fn left_of(&self, cell: CellRef) -> Option<Label<'_>> {
        let Position { row, column } = cell.position;
        let (&(_, found), text) = self.sheet(cell.sheet)?.texts.range((row, 0)..(row, column)).next_back()?;
        Some(Label { text: text.trim(), distance: column - found })
    }

    pub fn above(&self, cell: CellRef) -> Option<Label<'_>> {
        let (sheet, Position { row, column }) = (self.sheet(cell.sheet)?, cell.position);
        let &(_, found) = sheet.by_column.range((column, 0)..(column, row)).next_back()?;
        Some(Label { text: sheet.texts.get(&(found, column))?.trim(), distance: row - found })
    }

    /// What to call a cell: its row's label, and its column's too if the row has several values.
    ///
    /// What a hidden sheet says stays hidden.
    pub fn caption(&self, cell: CellRef) -> Option<String> {
        if self.book.sheet(cell.sheet).hidden {
            return None;
        }
        let has_value_beside =
            [-1, 1].into_iter().filter_map(|step| cell.position.offset(0, step)).any(|next| {
                let is_text = |sheet: &SheetTexts| sheet.texts.contains_key(&(next.row, next.column));
                self.book.sheet(cell.sheet).cell(next).is_some()
                    && !self.sheet(cell.sheet).is_some_and(is_text)
            });
        match (self.left_of(cell), self.above(cell)) {
            (Some(row), Some(column)) if has_value_beside => Some(format!("{}, {}", row.text, column.text)),
            (row, column) => row.or(column).map(|label| label.text.to_owned()),
        }
    }
}
