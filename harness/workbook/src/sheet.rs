//! One sheet: only the cells that hold something, so a stray cell in the last row costs nothing.

use std::collections::BTreeSet;

use sheetlab_model::{Area, Position, Value};

use crate::formula::Formula;

/// A cell that holds a constant or a formula.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Cell {
    /// Where it is.
    pub position: Position,
    /// The constant, or the value that the file saved for the formula: `Empty` if it saved none.
    pub value: Value,
    /// The formula. Every cell of an array formula's result has it.
    pub formula: Option<Formula>,
}

/// A table that structured references can name.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Table {
    /// Its name in formulas.
    pub name: String,
    /// Its cells, header and totals included.
    pub area: Area,
    /// Whether the first row holds the column names.
    pub has_header: bool,
    /// Whether the last row holds totals.
    pub has_totals: bool,
    /// The names of the columns.
    pub columns: Vec<String>,
}

/// One tab of a workbook. A chart sheet is one without cells.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Sheet {
    /// The name on the tab.
    pub name: String,
    /// Whether the tab is hidden.
    pub hidden: bool,
    /// Rows that are hidden, by hand or by a filter.
    pub hidden_rows: BTreeSet<u32>,
    /// Merged cells.
    pub merged: Vec<Area>,
    /// Tables.
    pub tables: Vec<Table>,
    /// The cells that pivot tables fill. They look like typed values.
    pub pivot_tables: Vec<Area>,
    /// Ranges with a filter that has criteria.
    pub(crate) filtered: Vec<Area>,
    /// The cells that each dynamic array filled when the file was saved.
    pub(crate) spills: Vec<Area>,
    /// The sheet's part in the package.
    pub(crate) part: String,
    cells: Vec<Cell>,
    /// Each row that has cells, with the index of its first.
    rows: Vec<(u32, usize)>,
    extent: Option<Area>,
}

impl Sheet {
    /// Replaces the cells. Of two at one position, the later counts.
    pub(crate) fn set_cells(&mut self, mut cells: Vec<Cell>) {
        if !cells.is_sorted_by(|a, b| a.position < b.position) {
            cells.reverse();
            cells.sort_by_key(|cell| cell.position);
            cells.dedup_by_key(|cell| cell.position);
        }
        self.rows.clear();
        for (index, cell) in cells.iter().enumerate() {
            if self.rows.last().is_none_or(|&(row, _)| row != cell.position.row) {
                self.rows.push((cell.position.row, index));
            }
        }
        self.extent = cells.iter().map(|cell| Area::from(cell.position)).reduce(Area::enclosing);
        self.cells = cells;
    }

    /// The cells in reading order.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// The smallest rectangle that holds every cell.
    pub fn extent(&self) -> Option<Area> {
        self.extent
    }

    /// The cell, unless it is empty.
    pub fn cell(&self, at: Position) -> Option<&Cell> {
        self.index_of(at).map(|index| &self.cells[index])
    }

    /// The cell's place in [`Self::cells`].
    pub fn index_of(&self, at: Position) -> Option<usize> {
        self.cells.binary_search_by_key(&at, |cell| cell.position).ok()
    }

    /// The cells inside a rectangle, in reading order.
    pub fn cells_in(&self, area: Area) -> impl Iterator<Item = &Cell> {
        self.indices_in(area).map(|index| &self.cells[index])
    }

    /// The places in [`Self::cells`] of the cells inside a rectangle.
    pub fn indices_in(&self, area: Area) -> impl Iterator<Item = usize> {
        let first = self.rows.partition_point(|&(row, _)| row < area.first.row);
        let end = self.rows.partition_point(|&(row, _)| row <= area.last.row);
        (first..end).flat_map(move |row| {
            let start = self.rows[row].1;
            let cells = &self.cells[start..self.rows.get(row + 1).map_or(self.cells.len(), |next| next.1)];
            let left = cells.partition_point(|cell| cell.position.column < area.first.column);
            let inside =
                cells[left..].iter().take_while(|cell| cell.position.column <= area.last.column).count();
            start + left..start + left + inside
        })
    }
}
