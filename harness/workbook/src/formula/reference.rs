//! The ways in which a formula points at cells.

use sheetlab_model::{Area, Position};

/// A reference, as written.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reference {
    /// A cell, a range, whole rows or whole columns.
    Cells(CellsReference),
    /// A defined name, a table's name or a variable of `LET`.
    Name {
        /// The sheet in `Sheet!Name`.
        sheet: Option<String>,
        /// The name.
        name: String,
    },
    /// A structured reference.
    Table(TableReference),
}

/// A row or column in a reference.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Coordinate {
    /// Written with `$`; counted from zero.
    Absolute(u32),
    /// The distance from the formula's own row or column.
    Relative(i32),
}

impl Coordinate {
    /// Relative references wrap round the sheet's edge, which is how a name points upwards from A1.
    fn resolve(self, own: u32, last: u32) -> u32 {
        match self {
            Self::Absolute(index) => index,
            Self::Relative(distance) => {
                (i64::from(own) + i64::from(distance)).rem_euclid(i64::from(last) + 1) as u32
            }
        }
    }

    fn dollar(self) -> &'static str {
        if matches!(self, Self::Absolute(_)) { "$" } else { "" }
    }
}

/// A reference in A1 notation.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct CellsReference {
    /// The sheet, unless it is the formula's own. A linked workbook's sheet is written like `[1]Prices`.
    pub sheet: Option<String>,
    /// The last sheet of a 3-D reference.
    pub last_sheet: Option<String>,
    /// The first and last row; `None` for whole columns.
    pub rows: Option<[Coordinate; 2]>,
    /// The first and last column; `None` for whole rows.
    pub columns: Option<[Coordinate; 2]>,
    /// Whether it was written with a colon.
    pub is_range: bool,
}

impl CellsReference {
    fn corner(&self, end: usize, at: Position) -> Position {
        let edge = [Position::default(), Position::LAST][end];
        Position::new(
            self.rows.map_or(edge.row, |rows| rows[end].resolve(at.row, Position::LAST.row)),
            self.columns
                .map_or(edge.column, |columns| columns[end].resolve(at.column, Position::LAST.column)),
        )
    }

    /// The cells that it means in a formula at `at`.
    pub fn area(&self, at: Position) -> Area {
        Area::new(self.corner(0, at), self.corner(1, at))
    }

    /// The text after the sheet's name, in a formula at `at`.
    pub fn a1(&self, at: Position) -> String {
        let corner = |end: usize| {
            let position = self.corner(end, at);
            let column =
                self.columns.map(|columns| format!("{}{}", columns[end].dollar(), position.column_letters()));
            let row = self.rows.map(|rows| format!("{}{}", rows[end].dollar(), position.row + 1));
            column.unwrap_or_default() + &row.unwrap_or_default()
        };
        if self.is_range { format!("{}:{}", corner(0), corner(1)) } else { corner(0) }
    }
}

/// The rows that a structured reference takes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum TableRows {
    /// `[#Data]`, or no specifier.
    Data,
    /// `[#All]`
    All,
    /// `[#Headers]`
    Headers,
    /// `[#Totals]`
    Totals,
    /// `[#Headers],[#Data]`
    HeadersAndData,
    /// `[#Data],[#Totals]`
    DataAndTotals,
    /// `[#This Row]` or `@`
    ThisRow,
}

/// A structured reference such as `Sales[[#This Row],[Price]]`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct TableReference {
    /// The table; empty for the one that holds the formula.
    pub table: String,
    /// The rows.
    pub rows: TableRows,
    /// The first and last column; `None` for all.
    pub columns: Option<[String; 2]>,
}
