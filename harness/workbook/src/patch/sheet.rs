//! Applies edits to the XML of one sheet.

use std::collections::{BTreeMap, BTreeSet};

use sheetlab_model::{Address, Area, Position};

use super::{
    Edit, PatchError,
    cell::{self, StoredCell},
    element::{Element, Replacements, element},
};
use crate::{ReadError, Sheet};

type SheetEdits = BTreeMap<Position, Edit>;

struct StoredRow<'a> {
    index: u32,
    element: Element<'a>,
    cells: Vec<StoredCell<'a>>,
}

pub(super) fn rewrite(sheet: &Sheet, xml: &str, edits: &SheetEdits) -> Result<String, PatchError> {
    let sections = Element::root(xml)?.children()?;
    let named = |name| sections.iter().filter(move |section| section.name() == name);
    let Some(data) = named("sheetData").next() else {
        let position = edits.keys().next().copied().unwrap_or_default();
        return Err(refused(sheet, position, "its sheet holds a chart, not cells"));
    };
    let rows = read_rows(data)?;
    let mut writer = RowWriter { prefix: data.prefix(), columns: Vec::new(), edits: edits.clone() };
    for columns in named("cols") {
        writer.columns.extend(columns.children()?);
    }
    expand_shared_formulas(sheet, &rows, &mut writer.edits)?;

    let mut changed_rows = Replacements::default();
    let edited: BTreeSet<u32> = writer.edits.keys().map(|at| at.row).collect();
    let stored: BTreeMap<u32, &StoredRow> = rows.iter().map(|row| (row.index, row)).collect();
    for index in edited {
        match stored.range(index..).next() {
            Some((_, row)) if row.index == index => {
                changed_rows.replace(row.element.span.clone(), writer.edited_row(row));
            }
            next => {
                let place = next.map_or(data.inner.end, |(_, row)| row.element.span.start);
                changed_rows.insert(place, writer.created_row(index));
            }
        }
    }

    let mut changes = Replacements::default();
    let content = data.inner_with(changed_rows);
    changes.replace(data.span.clone(), element(data.prefix(), "sheetData", "", &content));
    if let Some(dimension) = named("dimension").next()
        && let Some(old) = dimension.get::<Area>("ref")
    {
        let new = edits.keys().fold(old, |area, &at| area.enclosing(at.into()));
        if new != old {
            let attributes = format!(" ref=\"{new}\"");
            changes
                .replace(dimension.span.clone(), element(dimension.prefix(), "dimension", &attributes, ""));
        }
    }
    Ok(changes.apply(xml))
}

fn refused(sheet: &Sheet, position: Position, cause: &str) -> PatchError {
    PatchError::Refused { cell: Address { sheet: sheet.name.clone(), position }, cause: cause.into() }
}

/// Rows and cells may leave out their number, and then follow the one before.
fn read_rows<'a>(data: &Element<'a>) -> Result<Vec<StoredRow<'a>>, ReadError> {
    let mut rows: Vec<StoredRow> = Vec::new();
    for row in data.children()?.into_iter().filter(|child| child.name() == "row") {
        let following = rows.last().map_or(0, |last| last.index.saturating_add(1));
        let index = row.get::<u32>("r").map_or(following, |number| number.saturating_sub(1));
        let mut cells: Vec<StoredCell> = Vec::new();
        for cell in row.children()?.into_iter().filter(|child| child.name() == "c") {
            let following = Position::new(index, cells.last().map_or(0, |last| last.position.column + 1));
            let position = cell.get("r").unwrap_or(following);
            if position.row != index {
                return Err(ReadError::Damaged(format!("{position} is stored in another row")));
            }
            let formula = cell.children()?.into_iter().find(|child| child.name() == "f");
            cells.push(StoredCell { position, element: cell, formula });
        }
        rows.push(StoredRow { index, element: row, cells });
    }
    Ok(rows)
}

/// Only one cell of a shared formula has its text, so each gets its own before any of them changes.
fn expand_shared_formulas(
    sheet: &Sheet,
    rows: &[StoredRow],
    edits: &mut SheetEdits,
) -> Result<(), PatchError> {
    let sharing =
        || rows.iter().flat_map(|row| &row.cells).filter_map(|cell| Some((cell.position, cell.shared()?)));
    let is_replaced =
        |edits: &SheetEdits, at| matches!(edits.get(&at), Some(Edit::Constant(_) | Edit::Formula(..)));
    let broken: BTreeSet<u32> =
        sharing().filter(|&(at, _)| is_replaced(edits, at)).map(|(_, number)| number).collect();
    for (at, _) in sharing().filter(|(_, number)| broken.contains(number)) {
        if !is_replaced(edits, at)
            && let Some(cell) = sheet.cell(at)
            && let Some(formula) = &cell.formula
        {
            formula.tree().map_err(|error| refused(sheet, at, &error.to_string()))?;
            let saved = match edits.get(&at) {
                Some(Edit::Saved(value)) => value,
                _ => &cell.value,
            };
            edits.insert(at, Edit::Formula(formula.text_at(at), saved.clone()));
        }
    }
    Ok(())
}

struct RowWriter<'a> {
    prefix: &'a str,
    /// The `col` elements, which give empty cells their format.
    columns: Vec<Element<'a>>,
    edits: SheetEdits,
}

impl RowWriter<'_> {
    fn edits_in(&self, row: u32) -> impl Iterator<Item = (&Position, &Edit)> {
        self.edits.range(Position::new(row, 0)..=Position::new(row, u32::MAX))
    }

    fn column_style(&self, at: Position) -> Option<u32> {
        let number = Some(at.column + 1);
        self.columns.iter().find(|run| (run.get("min")..=run.get("max")).contains(&number))?.get("style")
    }

    fn created_row(&self, index: u32) -> String {
        let cells: String = self
            .edits_in(index)
            .map(|(&at, edit)| cell::created(self.prefix, at, self.column_style(at), edit))
            .collect();
        element(self.prefix, "row", &format!(" r=\"{}\"", index + 1), &cells)
    }

    fn edited_row(&self, row: &StoredRow) -> String {
        let is_formatted = row.element.has("customFormat", "1") || row.element.has("customFormat", "true");
        let row_style = row.element.get("s").filter(|_| is_formatted);
        let stored: BTreeMap<Position, &StoredCell> =
            row.cells.iter().map(|cell| (cell.position, cell)).collect();
        let mut changes = Replacements::default();
        // `spans` says which columns the row uses, and is optional.
        let mut stale: &[&str] = &[];
        for (&at, edit) in self.edits_in(row.index) {
            match stored.range(at..).next() {
                Some((_, cell)) if cell.position == at => {
                    changes.replace(cell.element.span.clone(), cell.edited(edit))
                }
                next => {
                    let end = row.cells.last().map_or(row.element.inner.start, |last| last.element.span.end);
                    let style = row_style.or_else(|| self.column_style(at));
                    let place = next.map_or(end, |(_, cell)| cell.element.span.start);
                    changes.insert(place, cell::created(self.prefix, at, style, edit));
                    stale = &["spans"];
                }
            }
        }
        element(self.prefix, "row", &row.element.attributes_without(stale), &row.element.inner_with(changes))
    }
}
