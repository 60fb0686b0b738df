//! A table with named columns. This is the only file that uses polars, which stores, groups and picks the rows.
//!
//! All cells are text, so a column is a `StringChunked`. A `DataFrame` would link the code for every other type too.

mod beside;
mod category;
pub mod cell;
mod codes;
mod delimited;
mod derive;
mod edit;
mod error;
mod header;
mod number;
mod summary;
mod survey;
mod variable;
mod write;
mod xlsx;

use std::{collections::HashMap, fmt, fs::File, io::Read, path::Path};

use polars::prelude::{ChunkTake, IdxCa, IdxSize, IntoGroupsType, PolarsError, StringChunked};
use unicode_normalization::UnicodeNormalization;

pub use category::Category;
pub use codes::Codes;
pub use error::TableError;
use number::Notation;
use survey::Survey;
pub use variable::Variable;
pub use write::to_csv;

const MAX_BYTES: u64 = 50_000_000;
const MAX_CELLS: usize = 10_000_000;

/// A table whose cells keep the text that was typed, so that the id `007` stays `007`.
///
/// Columns are found by name, whatever the letter case. A column becomes numbers only on request.
#[derive(Debug, Clone)]
pub struct Table {
    columns: Vec<Column>,
    /// For messages: the file, and the line that each row starts on.
    file: String,
    lines: Vec<usize>,
    origin: Origin,
    notes: Vec<TableError>,
    /// The lines of unfinished responses, ascending.
    unfinished: Vec<usize>,
}

#[derive(Clone)]
struct Column {
    name: String,
    /// How the column writes its numbers, or why it is not a column of numbers.
    notation: Result<Notation, TableError>,
    cells: StringChunked,
}

impl fmt::Debug for Column {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_map().entry(&self.name, &Vec::from_iter(self.cells.iter())).finish()
    }
}

/// A row of a file, before the header is known.
#[derive(Debug)]
struct Record {
    line: usize,
    cells: Vec<String>,
}

/// The kind of file, which says what to expect of its rows and numbers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Format {
    Delimited(u8),
    Cells,
}

/// What wrote a table.
#[derive(Debug, Clone, Copy)]
struct Origin {
    format: Format,
    survey: Option<Survey>,
}

impl Origin {
    const MEMORY: Self = Self { format: Format::Cells, survey: None };
}

/// One value of a column of categories, and the rows that have it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Level {
    /// Its first spelling; `None` for the rows where the cell is empty or says so, as `NA` does.
    pub name: Option<String>,
    /// The rows, counted from 0.
    pub rows: Vec<usize>,
}

/// What ids, categories and column names are compared by: no letter case, no stray spaces, one form of é.
pub(crate) fn fold(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").nfkc().collect::<String>().to_lowercase()
}

impl Table {
    /// Reads a CSV, TSV or .xlsx file of up to 50 MB.
    pub fn read(path: &Path) -> Result<Self, TableError> {
        let file = path.display().to_string();
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|opened| opened.take(MAX_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|cause| TableError::new(&file, format!("cannot be read ({cause}). Check the path.")))?;
        Self::from_bytes(&file, &bytes)
    }

    /// Reads the contents of a CSV, TSV or .xlsx file. `file` names it in messages.
    pub fn from_bytes(file: &str, bytes: &[u8]) -> Result<Self, TableError> {
        if bytes.len() as u64 > MAX_BYTES {
            return Err(TableError::new(file, "is larger than 50 MB. Keep only the columns that you need."));
        }
        let (file, format, records) = if bytes.starts_with(b"PK\x03\x04") {
            let (sheet, records) = xlsx::read(file, bytes)?;
            (format!("{file}, sheet \"{sheet}\""), Format::Cells, records)
        } else {
            let (separator, records) = delimited::read(file, bytes)?;
            (file.to_owned(), Format::Delimited(separator), records)
        };
        let mut notes = Vec::new();
        let (names, mut rows) = header::split(&file, format, records, &mut notes)?;
        let (survey, unfinished) = survey::clean(&names, &mut rows, &mut notes);
        notes.sort();
        let notes = notes.into_iter().map(|(line, note)| TableError::at(&file, line, note)).collect();
        Ok(Self { notes, unfinished, ..Self::from_records(file, Origin { format, survey }, names, &rows) })
    }

    /// A table from a header and rows in memory. An empty string is an empty cell.
    pub fn from_rows(name: &str, header: &[&str], rows: Vec<Vec<String>>) -> Result<Self, TableError> {
        let rows: Vec<_> = rows.into_iter().zip(2..).map(|(cells, line)| Record { line, cells }).collect();
        if let Some(row) = rows.iter().find(|row| row.cells.len() != header.len()) {
            return Err(TableError::at(name, row.line, "the row and the header differ in length."));
        }
        let names = header.iter().map(|name| (*name).to_owned()).collect();
        Ok(Self::from_records(name.to_owned(), Origin::MEMORY, names, &rows))
    }

    fn from_records(file: String, origin: Origin, names: Vec<String>, rows: &[Record]) -> Self {
        let lines: Vec<_> = rows.iter().map(|row| row.line).collect();
        let columns: Vec<Vec<_>> = (0..names.len())
            .map(|at| rows.iter().map(|row| Some(row.cells[at].trim()).filter(|c| !c.is_empty())).collect())
            .collect();
        let notations = number::notations(&columns, origin);
        let columns = names.into_iter().zip(notations).zip(columns).map(|((name, notation), cells)| {
            let notation = notation.map_err(|(row, problem)| {
                TableError::at(&file, lines[row], format!("in the column \"{name}\", {problem}"))
            });
            Column { name, notation, cells: cells.into_iter().collect() }
        });
        Self { columns: columns.collect(), file, lines, origin, notes: Vec::new(), unfinished: Vec::new() }
    }

    /// A table that is made from this one, and names its file in messages.
    fn derived(&self, lines: Vec<usize>, columns: Vec<Column>) -> Self {
        let file = self.file.clone();
        Self { columns, file, lines, origin: Origin::MEMORY, notes: Vec::new(), unfinished: Vec::new() }
    }

    /// The number of rows below the header.
    pub fn height(&self) -> usize {
        self.lines.len()
    }

    /// The names of the columns, in order.
    pub fn columns(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().map(|column| column.name.as_str())
    }

    /// For each column, a name that finds it alone. Surveys repeat names, so that may be `Why? (2)`.
    pub fn distinct_columns(&self) -> Vec<String> {
        let mut seen = HashMap::<String, usize>::new();
        let distinct = |name: &str| {
            let count = seen.entry(fold(name)).or_default();
            *count += 1;
            let is_repeated = self.columns().filter(|other| *other == name).count() > 1;
            if is_repeated { format!("{name} ({count})") } else { name.to_owned() }
        };
        self.columns().map(distinct).collect()
    }

    /// The line of the file on which a row starts, for messages.
    pub fn line(&self, row: usize) -> Option<usize> {
        self.lines.get(row).copied()
    }

    /// A column's cells, trimmed; `None` where a cell is empty.
    pub fn texts(&self, column: &str) -> Result<Vec<Option<&str>>, TableError> {
        Ok(self.cells(self.position(column)?))
    }

    /// A column's numbers; `None` where a cell is empty or says so, as `NA` does. Yes and no are 1 and 0.
    ///
    /// Other text is an error, and so is a number such as `1,234` whose meaning the file does not settle.
    pub fn numbers(&self, column: &str) -> Result<Vec<Option<f64>>, TableError> {
        let at = self.position(column)?;
        let notation = self.columns[at].notation.clone()?;
        Ok(self.cells(at).into_iter().map(|cell| notation.value(cell?)).collect())
    }

    /// A column of ids, one for each row. An empty id is an error, and so is a repeated one in any case.
    pub fn ids(&self, column: &str) -> Result<Vec<&str>, TableError> {
        let mut seen = HashMap::new();
        let check = |(id, &line): (Option<_>, &usize)| {
            let error = |problem| TableError::at(&self.file, line, problem);
            let id = id.ok_or_else(|| {
                error(format!("the column \"{column}\" is empty. Give the row an id, or delete it."))
            })?;
            match seen.insert(fold(id), line) {
                None => Ok(id),
                Some(first) => Err(error(format!(
                    "the id \"{id}\" is also on line {first}. Keep one of the rows, or correct the id."
                ))),
            }
        };
        self.texts(column)?.into_iter().zip(&self.lines).map(check).collect()
    }

    /// The categories of a column, whatever their letter case, in order of first appearance.
    /// Every row is in exactly one.
    pub fn levels(&self, column: &str) -> Result<Vec<Level>, TableError> {
        let cells = Vec::from_iter(
            self.texts(column)?.into_iter().map(|cell| cell.filter(|text| !cell::is_missing(text))),
        );
        let keys = StringChunked::from_iter(cells.iter().map(|cell| cell.map(fold)));
        // On this thread: callers run in parallel themselves, and tables are small.
        let groups = keys.group_tuples(false, false).map_err(|cause| self.failure(&cause))?;
        let level = |rows: Vec<usize>| Some(Level { name: cells[*rows.first()?].map(str::to_owned), rows });
        let mut levels = Vec::from_iter(
            groups
                .into_idx()
                .all()
                .iter()
                .filter_map(|rows| level(rows.iter().map(|&row| row as usize).collect())),
        );
        levels.sort_by_key(|level| level.rows[0]);
        Ok(levels)
    }

    /// The table as CSV in UTF-8, with decimal points. See [`to_csv`] for how text is guarded.
    pub fn to_csv(&self) -> Vec<u8> {
        let columns: Vec<_> = (0..self.columns.len()).map(|at| self.cells(at)).collect();
        let cell = |row: usize, at: usize| match (columns[at][row], &self.columns[at].notation) {
            (None, _) => String::new(),
            // The first column is where ids stand, and those may only look like numbers.
            (Some(text), Ok(notation)) if at > 0 => notation.plain(text),
            (Some(text), _) => text.to_owned(),
        };
        let header: Vec<_> = self.columns().map(str::to_owned).collect();
        let rows = (0..self.height()).map(|row| (0..columns.len()).map(|at| cell(row, at)).collect());
        to_csv(std::iter::once(header).chain(rows))
    }

    /// The columns with these rows in this order. `None` gives a row of empty cells.
    fn picked(&self, rows: impl Iterator<Item = Option<usize>>) -> Result<Vec<Column>, TableError> {
        let rows: IdxCa =
            rows.map(|row| row.map(|row| IdxSize::try_from(row).unwrap_or(IdxSize::MAX))).collect();
        let pick = |column: &Column| Ok(Column { cells: column.cells.take(&rows)?, ..column.clone() });
        self.columns.iter().map(pick).collect::<Result<_, _>>().map_err(|cause| self.failure(&cause))
    }

    fn failure(&self, cause: &PolarsError) -> TableError {
        TableError::new(&self.file, cause.to_string())
    }

    fn cells(&self, at: usize) -> Vec<Option<&str>> {
        self.columns[at].cells.iter().collect()
    }

    fn position(&self, column: &str) -> Result<usize, TableError> {
        let matching = |same: &dyn Fn(&str) -> bool| -> Vec<usize> {
            self.columns().enumerate().filter(|(_, name)| same(name)).map(|(at, _)| at).collect()
        };
        let mut found = matching(&|name| name == column);
        if found.is_empty() {
            found = matching(&|name| fold(name) == fold(column));
        }
        // `Why? (2)` is the second of the columns called `Why?`.
        if let Some((stem, number)) = column.strip_suffix(')').and_then(|rest| rest.rsplit_once('('))
            && found.is_empty()
        {
            let repeats = matching(&|name| fold(name) == fold(stem));
            found.extend(number.parse::<usize>().ok().and_then(|number| repeats.get(number.checked_sub(1)?)));
        }
        let problem = match found[..] {
            [at] => return Ok(at),
            [] => {
                let names: Vec<_> = self.columns().map(|name| format!("\"{name}\"")).collect();
                format!("there is no column \"{column}\". Name one of {}.", names.join(", "))
            }
            _ => format!(
                "{} columns are called \"{column}\". Rename all but one, or write \"{column} (1)\" for the first.",
                found.len()
            ),
        };
        Err(TableError::new(&self.file, problem))
    }
}
