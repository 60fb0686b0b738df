//! The flat table that every export format writes.

use serde::Serialize;

/// One result as rows and columns.
pub(crate) struct ResultTable {
    /// The stem of its files and the name of its sheet: lower case with hyphens, at most 31 characters.
    pub name: String,
    /// A sentence or two that let it stand alone in a paper.
    pub caption: String,
    /// In `snake_case`, since scripts read them. LaTeX prints them with spaces.
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
    /// Whether it holds other people's results, which are not simulated even if the study is.
    pub published: bool,
}

impl ResultTable {
    pub fn new(name: &str, caption: &str, columns: &[&str]) -> Self {
        let columns = columns.iter().map(|&column| column.to_owned()).collect();
        Self {
            name: name.to_owned(),
            caption: caption.to_owned(),
            columns,
            rows: Vec::new(),
            published: false,
        }
    }

    pub(super) fn is_simulated(&self, report: &crate::Report) -> bool {
        report.simulated && !self.published
    }

    /// Adds a row with a cell for each column.
    pub fn push(&mut self, row: impl IntoIterator<Item = Cell>) {
        let row = Vec::from_iter(row);
        debug_assert_eq!(row.len(), self.columns.len(), "a row of {}", self.name);
        self.rows.push(row);
    }

    /// Drops a column that no row fills, such as the stratum in a study without strata.
    pub fn without_empty(mut self, column: &str) -> Self {
        let at = self.columns.iter().position(|name| name == column);
        if let Some(at) = at.filter(|&at| self.rows.iter().all(|row| row[at] == Cell::Empty)) {
            self.columns.remove(at);
            for row in &mut self.rows {
                row.remove(at);
            }
        }
        self
    }

    /// Whether a column holds no number, and so is set flush left.
    pub(super) fn is_text(&self, column: usize) -> bool {
        self.rows.iter().all(|row| matches!(row[column], Cell::Empty | Cell::Text(_)))
    }

    /// In characters.
    pub(super) fn longest_text(&self, column: usize) -> usize {
        let length =
            |row: &Vec<Cell>| if let Cell::Text(text) = &row[column] { text.chars().count() } else { 0 };
        self.rows.iter().map(length).max().unwrap_or(0)
    }
}

/// A value, with enough type for each format to print it well. Only LaTeX rounds.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
pub(crate) enum Cell {
    Empty,
    Text(String),
    Count(usize),
    Number(f64),
    /// A p-value, which rounding must not carry across `alpha`.
    #[serde(serialize_with = "p_alone")]
    P {
        p: f64,
        alpha: f64,
    },
    /// From 0 to 1, printed as a percentage.
    Share(f64),
    Flag(bool),
    /// Spelt as R and pandas read it.
    Infinite(&'static str),
}

fn p_alone<S: serde::Serializer>(p: &f64, _alpha: &f64, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_f64(*p)
}

impl Cell {
    /// Empty if there is nobody to take a share of.
    pub fn share(count: usize, of: usize) -> Self {
        if of == 0 { Self::Empty } else { Self::Share(count as f64 / of as f64) }
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        if text.is_empty() { Self::Empty } else { Self::Text(text) }
    }
}

impl From<usize> for Cell {
    fn from(count: usize) -> Self {
        Self::Count(count)
    }
}

impl From<f64> for Cell {
    /// Neither a workbook nor JSON holds an infinite number, such as the upper end of an odds ratio.
    fn from(number: f64) -> Self {
        match number {
            f64::INFINITY => Self::Infinite("Inf"),
            f64::NEG_INFINITY => Self::Infinite("-Inf"),
            _ if number.is_nan() => Self::Empty,
            _ => Self::Number(number),
        }
    }
}

impl From<bool> for Cell {
    fn from(flag: bool) -> Self {
        Self::Flag(flag)
    }
}

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, Into::into)
    }
}
