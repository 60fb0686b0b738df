//! Reported cells against known faults.
//!
//! | To score | Use |
//! |---|---|
//! | A person, by a table of [`Answers`] or by the marks in a returned workbook | [`Handout`] |
//! | Tools, over many workbooks | [`read`], [`Scores`] |
//!
//! ```
//! use sheetlab_fault_seeds::{Fault, scoring::{Answer, Handout}, seed};
//! use sheetlab_workbook::Workbook;
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let mut file = rust_xlsxwriter::Workbook::new();
//! file.add_worksheet().write_column(0, 0, [4, 3])?.write_formula(2, 0, "=A1*A2")?;
//! let reference = Workbook::from_bytes(file.save_to_buffer()?)?;
//! let faults = [Fault::formula("adds".into(), "Sheet1!A3".parse()?, "=A1+A2".into())];
//! let handout = Handout::new(Workbook::from_bytes(seed(&reference, &faults)?)?, &reference, &faults)?;
//!
//! let found = handout.score_answers(&[Answer::new("A2, A3")])?.detection;
//! assert_eq!((found.precision(), found.recall()), (Some(0.5), Some(1.0)));
//! # Ok(())
//! # }
//! ```

mod answers;
mod flagged;
mod handout;
mod hue;
mod marks;
mod pairing;
mod read;
mod tally;
mod typed;

pub use answers::{Answer, AnswerRow, Answers};
pub use flagged::{Cells, Flagged, WorkbookName, sheet_key};
pub use handout::{Handout, Questions, Scored};
pub use hue::Hue;
pub use read::{Lists, read};
use sheetlab_analysis::{Table, TableError};
pub use tally::{Scores, Tally, WorkbookScore};

/// A table of cells that cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ListError {
    /// A row is at fault, or the table cannot be read.
    #[error(transparent)]
    Table(#[from] TableError),
    /// It lacks a column.
    #[error("{file} needs the columns `{}` and `{}`, and has `{}`. Name them in its first row.", needed[0], needed[1], present.join("`, `"))]
    Columns {
        /// The table's name.
        file: String,
        /// The usual names of the columns that it needs.
        needed: [&'static str; 2],
        /// Those that it has.
        present: Vec<String>,
    },
}

impl ListError {
    fn columns(file: &str, table: &Table, needed: [&'static str; 2]) -> Self {
        Self::Columns { file: file.to_owned(), needed, present: table.columns().map(str::to_owned).collect() }
    }
}

const CELL_COLUMNS: [&str; 3] = ["cell", "cells", "address"];
const SHEET_COLUMNS: [&str; 2] = ["sheet", "worksheet"];

/// The cells of the first of these columns that the table has.
fn column<'a>(table: &'a Table, names: &[&str]) -> Result<Option<Vec<Option<&'a str>>>, TableError> {
    let is_named = |column: &str, name: &str| Table::fold(column) == Table::fold(name);
    let found = names.iter().find_map(|name| table.columns().find(|column| is_named(column, name)));
    found.map(|column| table.texts(column)).transpose()
}
