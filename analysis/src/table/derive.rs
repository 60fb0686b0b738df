//! Tables made from another: with a further column, or with other rows.

use super::{Filled, Table, TableError, fold};

impl Table {
    /// Adds a column with a cell for each row. One of that name is replaced or, if that would lose
    /// something, gains the suffix `_given`.
    pub fn with_filled(&self, name: &str, cells: &[Option<String>]) -> Result<Self, TableError> {
        let rows = cells.iter().map(|cell| vec![String::new(), cell.clone().unwrap_or_default()]);
        let mut added = Self::from_rows(&self.file, &["", name], rows.collect())?.filled();
        let mut columns = Vec::new();
        for (at, mut column) in self.filled().into_iter().enumerate() {
            if fold(&column.field.name) == fold(name) {
                let mut pairs = self.cells(at).into_iter().zip(cells);
                if pairs.all(|(old, new)| old.is_none() || old.map(fold) == new.as_deref().map(fold)) {
                    continue;
                }
                column.field.name.push_str("_given");
            }
            columns.push(column);
        }
        columns.extend(added.pop());
        Self::assemble(self.file.clone(), self.lines.clone(), columns)
    }

    /// Adds a row for each of the `cells`, which is empty but for that cell in `column`.
    pub fn with_rows(&self, column: &str, cells: &[&str]) -> Result<Self, TableError> {
        let own = self.position(column)?;
        let mut columns = self.picked((0..self.height()).map(Some).chain(cells.iter().map(|_| None)))?;
        let longer = Vec::from_iter(self.cells(own).into_iter().chain(cells.iter().copied().map(Some)));
        columns[own] = Filled::new(self.fields[own].clone(), &longer);
        let next = self.lines.iter().max().unwrap_or(&1) + 1;
        let lines = self.lines.iter().copied().chain(next..next + cells.len()).collect();
        Self::assemble(self.file.clone(), lines, columns)
    }

    /// These rows alone, counted from 0. A row that the table does not have is an error.
    pub fn only_rows(&self, rows: &[usize]) -> Result<Self, TableError> {
        if let Some(row) = rows.iter().find(|&&row| row >= self.height()) {
            return Err(TableError::new(&self.file, format!("has no row {row}, counted from 0.")));
        }
        let lines = rows.iter().map(|&row| self.lines[row]).collect();
        Self::assemble(self.file.clone(), lines, self.picked(rows.iter().copied().map(Some))?)
    }
}
