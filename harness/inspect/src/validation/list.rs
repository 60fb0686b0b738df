//! Finds a rule's columns and rows in a workbook that has been edited since.

use serde::{Deserialize, Serialize};
use sheetlab_model::{Area, Position, Value};
use sheetlab_workbook::{CellRef, PlantedName, SheetId, Workbook};

use super::{Validation, criterion::is_blank};

/// A cell of the handout that marks a column or the end of a list.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Heading {
    /// Its planted name.
    name: String,
    /// What it read in the handout.
    text: String,
}

fn text_at(book: &Workbook, at: CellRef) -> String {
    let text = book.cell(at).map(|cell| cell.value.to_string()).unwrap_or_default();
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

fn rows_between(first: u32, last: u32) -> Area {
    Area::new(Position::new(first, 0), Position::new(last, Position::LAST.column))
}

impl Heading {
    /// The heading in this cell of the handout.
    pub fn new(handout: &Workbook, cell: CellRef) -> Self {
        Self { name: PlantedName::of(cell).to_string(), text: text_at(handout, cell) }
    }

    pub(super) fn origin(&self, handout: &Workbook) -> Option<CellRef> {
        let (name, position) = (PlantedName::parse(&self.name)?, self.name.rsplit('_').next()?.parse().ok()?);
        let mut cells = handout.sheets().map(|(sheet, _)| CellRef { sheet, position });
        cells.find(|&cell| PlantedName::of(cell) == name)
    }

    /// Where its name points. The name on a copy of the sheet counts only if the original is gone.
    fn named(&self, book: &Workbook) -> Option<CellRef> {
        let name = PlantedName::parse(&self.name)?;
        if book.planted_names().next().is_none() {
            // As in the reference, before any name is planted.
            return self.origin(book).filter(|&cell| text_at(book, cell) == self.text);
        }
        let found = book.planted_names().filter(|(planted, ..)| *planted == name);
        found.min_by_key(|(_, scope, _)| *scope).map(|(.., cell)| cell)
    }

    fn is_at(&self, book: &Workbook, at: CellRef) -> bool {
        !self.text.is_empty() && text_at(book, at).to_lowercase() == self.text.to_lowercase()
    }

    fn by_text<'a>(
        &'a self,
        book: &'a Workbook,
        sheet: SheetId,
        area: Area,
    ) -> impl Iterator<Item = CellRef> + 'a {
        let cells =
            book.sheet(sheet).cells_in(area).map(move |cell| CellRef { sheet, position: cell.position });
        cells.filter(move |&cell| self.is_at(book, cell))
    }

    /// The name decides, unless the text has gone elsewhere: names do not follow content that is copied or sorted.
    fn within(&self, book: &Workbook, sheet: SheetId, area: Area) -> Option<CellRef> {
        let named = self.named(book).filter(|cell| cell.sheet == sheet && area.contains(cell.position));
        named
            .filter(|&cell| self.is_at(book, cell))
            .or_else(|| only(self.by_text(book, sheet, area)))
            .or(named)
    }
}

/// Where a rule applies now.
pub(super) struct List {
    pub sheet: SheetId,
    header_row: u32,
    last_row: u32,
    /// In the order of the rule's columns.
    pub columns: Vec<u32>,
}

impl List {
    /// The error says why the rule no longer fits.
    pub fn find(rule: &Validation, book: &Workbook) -> Result<Self, String> {
        let CellRef { sheet, position } = a_header(rule, book).ok_or("its headers cannot be found")?;
        let mut columns = Vec::new();
        for heading in &rule.columns {
            let header = heading.within(book, sheet, rows_between(position.row, position.row));
            // A header that was cleared leaves its name behind.
            let header = header.filter(|&cell| heading.text.is_empty() || book.cell(cell).is_some());
            match header.map(|cell| cell.position.column) {
                Some(column) if !columns.contains(&column) => columns.push(column),
                _ => return Err(format!("the column \"{}\" is no longer there", heading.text)),
            }
        }
        let mut last_row = Position::LAST.row;
        if let Some(until) = &rule.until {
            let below = rows_between((position.row + 1).min(last_row), last_row);
            let end = until.within(book, sheet, below);
            let end =
                end.ok_or_else(|| format!("the row \"{}\", which ended the list, is gone", until.text))?;
            last_row = end.position.row - 1;
        }
        let mut tables = book.sheet(sheet).tables.iter();
        if let Some(table) = tables.find(|table| table.has_totals && table.area.contains(position)) {
            last_row = last_row.min(table.area.last.row.saturating_sub(1));
        }
        Ok(Self { sheet, header_row: position.row, last_row, columns })
    }

    fn header(&self, column: u32) -> CellRef {
        CellRef { sheet: self.sheet, position: Position::new(self.header_row, column) }
    }

    /// What the author calls each column now.
    pub fn headers(&self, book: &Workbook) -> Vec<String> {
        let name = |cell: CellRef| match text_at(book, cell) {
            text if text.is_empty() => format!("column {}", cell.position.column_letters()),
            text => text,
        };
        self.columns.iter().map(|&column| name(self.header(column))).collect()
    }

    /// The rows that hold something under the list's headers, be it in a column that the rule does not read.
    pub fn rows(&self, book: &Workbook, mut value: impl FnMut(CellRef) -> Option<Value>) -> Vec<u32> {
        let (Some(&left), Some(&right)) = (self.columns.iter().min(), self.columns.iter().max()) else {
            return Vec::new();
        };
        let is_headed = |column: &u32| book.cell(self.header(*column)).is_some();
        let left = (0..left).rev().take_while(is_headed).last().unwrap_or(left);
        let right = (right + 1..=Position::LAST.column).take_while(is_headed).last().unwrap_or(right);
        let area = Area::new(Position::new(self.header_row, left), Position::new(self.last_row, right));
        let sheet = book.sheet(self.sheet);
        // Formulas are often filled down ahead of the entries, so they make a row only in a list without typed cells.
        let body = || sheet.cells_in(area).filter(|cell| cell.position.row > self.header_row);
        let is_typed = body().any(|cell| cell.formula.is_none());
        let mut rows = Vec::new();
        for cell in body().filter(|cell| !is_typed || cell.formula.is_none()) {
            let at = CellRef { sheet: self.sheet, position: cell.position };
            if rows.last() != Some(&at.position.row) && value(at).is_some_and(|value| !is_blank(&value)) {
                rows.push(at.position.row);
            }
        }
        rows
    }
}

/// A cell in the header row: one that name and text agree on, else in the only row with all the texts, else a named one.
fn a_header(rule: &Validation, book: &Workbook) -> Option<CellRef> {
    let named = || rule.columns.iter().filter_map(|heading| Some((heading, heading.named(book)?)));
    let by_text = || {
        let first = rule.columns.first()?;
        // With a name left, another sheet's list with the same headers is not this one.
        let home = named().next().map(|(_, cell)| cell.sheet);
        let sheets =
            book.sheets().map(|(sheet, _)| sheet).filter(|&sheet| home.is_none_or(|home| home == sheet));
        let cells = sheets.flat_map(|sheet| first.by_text(book, sheet, rows_between(0, Position::LAST.row)));
        only(cells.filter(|cell| {
            let row = rows_between(cell.position.row, cell.position.row);
            rule.columns.iter().all(|heading| heading.by_text(book, cell.sheet, row).next().is_some())
        }))
    };
    let confirmed = named().find(|(heading, cell)| heading.is_at(book, *cell)).map(|(_, cell)| cell);
    confirmed.or_else(by_text).or_else(|| named().next().map(|(_, cell)| cell))
}

/// Where to say that the rule no longer fits: at what is left of its headers, or else at the workbook's start.
pub(super) fn remnant(rule: &Validation, book: &Workbook) -> Option<CellRef> {
    let start = || book.sheets().next().map(|(sheet, _)| CellRef { sheet, position: Position::default() });
    a_header(rule, book).or_else(start)
}
