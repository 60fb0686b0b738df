//! A part of a sheet as its author sees it, with marked cells. `sheet.html` draws it.
//!
//! It shows no more than the workbook does: no formula, no hidden row or column, and white text stays white.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;
use sheetlab_model::{Area, Position};
use sheetlab_workbook::{CellRef, Formats, SheetId, Workbook};

use super::look::Looks;

/// A larger sheet is shown in parts of this size.
pub const PART: Position = Position::new(200, 40);
/// An almost empty sheet still looks like one.
const LEAST: Position = Position::new(39, 11);
const ROW_HEADER_PIXELS: u32 = 48;

#[derive(Clone, Serialize)]
pub struct Marker {
    /// What the page knows the marker by.
    pub key: u32,
    /// The class that gives its colour.
    pub tone: &'static str,
    pub title: String,
    pub is_chosen: bool,
}

#[derive(Serialize)]
pub struct SheetView {
    #[serde(skip)]
    pub first: Position,
    width: u32,
    columns: Vec<Column>,
    rows: Vec<Row>,
    neighbours: Vec<Neighbour>,
}

#[derive(Serialize)]
struct Column {
    letters: String,
    width: u32,
}

#[derive(Serialize)]
struct Row {
    number: u32,
    /// `None` is a blank cell. Those that a merged cell covers are left out.
    cells: Vec<Option<Drawn>>,
}

#[derive(Serialize)]
struct Drawn {
    text: String,
    style: String,
    rows: usize,
    columns: usize,
    /// Whether the text may run into the empty cell beside it.
    spills: bool,
    marker: Option<Marker>,
}

/// Another part of the sheet.
#[derive(Serialize)]
struct Neighbour {
    label: String,
    row: u32,
    column: u32,
}

impl SheetView {
    /// The parts of the sheet that hold any of these cells, cut to the rows near them.
    pub fn holding(
        book: &Workbook,
        formats: &Formats,
        id: SheetId,
        cells: &[Position],
        markers: &HashMap<Position, Marker>,
    ) -> Vec<Self> {
        let parts =
            BTreeMap::from_iter(cells.iter().map(|&at| ((at.row / PART.row, at.column / PART.column), at)));
        let is_near =
            |row: &Row| cells.iter().any(|at| (at.row.saturating_sub(2)..=at.row + 2).contains(&row.number));
        let cut = |around| {
            let mut view = Self::new(book, formats, id, around, markers);
            // Without one of its rows, a merged cell would push its neighbours aside.
            if view.rows.iter().flat_map(|row| &row.cells).flatten().all(|cell| cell.rows == 1) {
                view.rows.retain(is_near);
            }
            view
        };
        parts.into_values().map(cut).collect()
    }

    /// Changes the text of every cell.
    pub fn reword(&mut self, change: impl Fn(&str) -> String) {
        for cell in self.rows.iter_mut().flat_map(|row| &mut row.cells).flatten() {
            cell.text = change(&cell.text);
        }
    }

    /// The part of the sheet that holds `around`.
    pub fn new(
        book: &Workbook,
        formats: &Formats,
        id: SheetId,
        around: Position,
        markers: &HashMap<Position, Marker>,
    ) -> Self {
        let (sheet, mut looks) = (book.sheet(id), Looks::new(book, formats));
        let used = sheet.extent().into_iter().chain(markers.keys().map(|&at| at.into()));
        let last = used.fold(Area::from(LEAST), Area::enclosing).last;
        let part = part_around(around, last);
        let rows: Vec<_> =
            (part.first.row..=part.last.row).filter(|row| !sheet.hidden_rows.contains(row)).collect();
        let widths = (part.first.column..=part.last.column).map(|column| (column, looks.width(id, column)));
        let (columns, widths): (Vec<_>, Vec<_>) = widths.filter(|&(_, width)| width > 0).unzip();
        let merged: Vec<_> = sheet.merged.iter().filter(|area| area.intersection(part).is_some()).collect();

        let mut draw = |at: Position| {
            let area = merged.iter().find(|area| area.contains(at)).map_or(at.into(), |&&area| area);
            let rows = between(&rows, area.first.row, area.last.row);
            let columns = between(&columns, area.first.column, area.last.column);
            if at != Position::new(rows[0], columns[0]) {
                return None;
            }
            let look = looks.of(CellRef { sheet: id, position: area.first });
            let inside =
                rows.iter().flat_map(|&row| columns.iter().map(move |&column| Position::new(row, column)));
            let marker =
                inside.filter_map(|at| markers.get(&at)).min_by_key(|marker| !marker.is_chosen).cloned();
            let is_single = area.first == area.last;
            let has_room = is_single && at.offset(0, 1).is_some_and(|next| sheet.cell(next).is_none());
            let is_blank = look.text.is_empty() && look.style.is_empty() && marker.is_none() && is_single;
            Some((!is_blank).then_some(Drawn {
                spills: has_room && look.runs_on,
                text: look.text,
                style: look.style,
                rows: rows.len(),
                columns: columns.len(),
                marker,
            }))
        };
        let row = |&row: &u32| Row {
            number: row + 1,
            cells: columns.iter().filter_map(|&column| draw(Position::new(row, column))).collect(),
        };
        let column = |(&column, &width)| Column { letters: Position::new(0, column).column_letters(), width };
        Self {
            first: part.first,
            width: ROW_HEADER_PIXELS + widths.iter().sum::<u32>(),
            columns: columns.iter().zip(&widths).map(column).collect(),
            rows: rows.iter().map(row).collect(),
            neighbours: neighbours(part, last),
        }
    }
}

fn between(sorted: &[u32], first: u32, last: u32) -> &[u32] {
    &sorted[sorted.partition_point(|&line| line < first)..sorted.partition_point(|&line| line <= last)]
}

fn part_around(at: Position, last: Position) -> Area {
    let span = |at: u32, size: u32, last: u32| {
        let first = at.min(last) / size * size;
        (first, last.min(first + size - 1))
    };
    let (rows, columns) = (span(at.row, PART.row, last.row), span(at.column, PART.column, last.column));
    Area::new(Position::new(rows.0, columns.0), Position::new(rows.1, columns.1))
}

/// The first, previous, next and last parts, downwards and across.
fn neighbours(part: Area, last: Position) -> Vec<Neighbour> {
    let Position { row, column } = part.first;
    let down = [0, row.saturating_sub(1), part.last.row + 1, last.row].map(|row| Position::new(row, column));
    let across =
        [0, column.saturating_sub(1), part.last.column + 1, last.column].map(|to| Position::new(row, to));
    let mut parts: Vec<_> = down.into_iter().chain(across).map(|at| part_around(at, last)).collect();
    parts.retain(|&other| other != part);
    parts.dedup();
    let neighbour = |Area { first, last }| {
        let label = if first.row == row {
            format!("Columns {}–{}", first.column_letters(), last.column_letters())
        } else {
            format!("Rows {}–{}", first.row + 1, last.row + 1)
        };
        Neighbour { label, row: first.row, column: first.column }
    };
    parts.into_iter().map(neighbour).collect()
}
