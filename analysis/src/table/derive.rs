//! Tables made from another: with a further column, or with other rows.

use super::{Table, TableError, fold};

impl Table {
    /// Adds a column with a cell for each row. One of that name is replaced or, if that would lose
    /// something, gains the suffix `_given`.
    pub fn with_filled(&self, name: &str, cells: &[Option<String>]) -> Result<Self, TableError> {
        if cells.len() != self.height() {
            return Err(TableError::new(&self.file, format!("\"{name}\" needs one cell for each row.")));
        }
        let rows = cells.iter().map(|cell| vec![String::new(), cell.clone().unwrap_or_default()]);
        let mut added = Self::from_rows(&self.file, &["", name], rows.collect())?.columns;
        let mut columns = Vec::new();
        for (at, mut column) in self.columns.iter().cloned().enumerate() {
            if fold(&column.name) == fold(name) {
                let mut pairs = self.cells(at).into_iter().zip(cells);
                if pairs.all(|(old, new)| old.is_none() || old.map(fold) == new.as_deref().map(fold)) {
                    continue;
                }
                column.name.push_str("_given");
            }
            columns.push(column);
        }
        columns.extend(added.pop());
        Ok(self.derived(self.lines.clone(), columns))
    }

    /// Adds a row for each of the `cells`, which is empty but for that cell in `column`.
    pub fn with_rows(&self, column: &str, cells: &[&str]) -> Result<Self, TableError> {
        let own = self.position(column)?;
        let mut columns = self.picked((0..self.height()).map(Some).chain(cells.iter().map(|_| None)))?;
        columns[own].cells = self.cells(own).into_iter().chain(cells.iter().copied().map(Some)).collect();
        let next = self.lines.iter().max().unwrap_or(&1) + 1;
        let lines = self.lines.iter().copied().chain(next..next + cells.len()).collect();
        Ok(self.derived(lines, columns))
    }

    /// These rows alone, counted from 0. A row that the table does not have is an error.
    pub fn only_rows(&self, rows: &[usize]) -> Result<Self, TableError> {
        if let Some(row) = rows.iter().find(|&&row| row >= self.height()) {
            return Err(TableError::new(&self.file, format!("has no row {row}, counted from 0.")));
        }
        let lines = rows.iter().map(|&row| self.lines[row]).collect();
        Ok(self.derived(lines, self.picked(rows.iter().copied().map(Some))?))
    }
}
