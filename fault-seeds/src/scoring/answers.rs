//! A table of the cells that people report.

use serde::{Deserialize, Serialize};
use sheetlab_analysis::Table;

use super::{CELL_COLUMNS, ListError, SHEET_COLUMNS, column};

/// What somebody typed to name some cells, or `none`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Answer {
    /// Such as `Costs!C6`, `C6` or `Costs C6, C9:C11`.
    pub cells: String,
    /// The sheet of cells that name none.
    pub sheet: Option<String>,
}

impl Answer {
    /// An answer with no sheet beside it.
    pub fn new(cells: &str) -> Self {
        Self { cells: cells.to_owned(), sheet: None }
    }
}

/// A row that holds an answer.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct AnswerRow {
    /// Whose it is, as written.
    pub participant: String,
    /// The task, if the table names it.
    pub task: Option<String>,
    /// At least one.
    pub answers: Vec<Answer>,
}

/// The answers of all participants. A row without a cell is left out: it does not say that nothing was found.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Answers {
    /// In the table's order.
    pub rows: Vec<AnswerRow>,
}

impl Answers {
    /// The column in which the researcher says what a row means, leaving the participant's words as they are.
    pub const CORRECTION: &str = "read_as";

    /// Reads the table called `file`. Its ids are in `id_column`, `participant` or `id`.
    pub fn read(file: &str, table: &Table, id_column: Option<&str>) -> Result<Self, ListError> {
        let cells = table.columns().filter(|name| is_cell_column(name)).map(|name| table.texts(name));
        let cells = cells.collect::<Result<Vec<_>, _>>()?;
        let ids = column(table, &Vec::from_iter(id_column.into_iter().chain(["participant", "id"])))?;
        let Some(ids) = ids.filter(|_| !cells.is_empty()) else {
            return Err(ListError::columns(file, table, ["participant", "cell"]));
        };
        let (sheets, tasks) = (column(table, &SHEET_COLUMNS)?, column(table, &["task"])?);
        let corrections = column(table, &[Self::CORRECTION, "read as"])?;

        let mut rows = Vec::new();
        for (row, id) in ids.into_iter().enumerate() {
            let text = |column: &Option<Vec<Option<&str>>>| Some(column.as_ref()?[row]?.to_owned());
            let given = |cells: &str| Answer { cells: cells.to_owned(), sheet: text(&sheets) };
            let answers = match text(&corrections) {
                Some(correction) => vec![given(&correction)],
                None => cells.iter().filter_map(|column| column[row]).map(given).collect(),
            };
            if !answers.is_empty() {
                let id =
                    id.ok_or_else(|| table.remark(row, "the answer names no participant. Fill in the id."))?;
                rows.push(AnswerRow { participant: id.to_owned(), task: text(&tasks), answers });
            }
        }
        Ok(Self { rows })
    }
}

/// A form with several fields has `cell1`, `cell 2` and so on.
fn is_cell_column(name: &str) -> bool {
    let name = Table::fold(name);
    CELL_COLUMNS.contains(&name.trim_end_matches(|end: char| end.is_ascii_digit() || " _.".contains(end)))
}
