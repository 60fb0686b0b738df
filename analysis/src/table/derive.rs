//! Tables made from another: with a further column, or with other rows.

use super::{Table, TableError, fold};

impl Table {
    /// Adds a column with a cell for each row. One of that name is replaced or, if that would lose
    /// something, gains the suffix `_given`.
    pub fn with_filled(&self, name: &str, cells: &[Option<String>]) -> Result<Self, TableError> {
        let rows = cells.iter().map(|cell| vec![String::new(), cell.clone().unwrap_or_default()]);
        let mut added = Self::from_rows(&self.file, &["", name], rows.collect())?;
        let (mut fields, mut columns) = (Vec::new(), Vec::new());
        for (at, field) in self.fields.iter().enumerate() {
            let (mut field, old) = (field.clone(), self.cells(at));
            if fold(&field.name) == fold(name) {
                let mut pairs = old.iter().zip(cells);
                if pairs.all(|(old, new)| old.is_none() || old.map(fold) == new.as_deref().map(fold)) {
                    continue;
                }
                field.name.push_str("_given");
            }
            fields.push(field);
            columns.push(old);
        }
        fields.extend(added.fields.pop());
        columns.push(cells.iter().map(Option::as_deref).collect());
        Self::assemble(self.file.clone(), self.lines.clone(), fields, &columns)
    }

    /// Adds a row for each of the `cells`, which is empty but for that cell in `column`.
    pub fn with_rows(&self, column: &str, cells: &[&str]) -> Result<Self, TableError> {
        let own = self.position(column)?;
        let longer = |at| {
            self.cells(at)
                .into_iter()
                .chain(cells.iter().map(move |&cell| (at == own).then_some(cell)))
                .collect()
        };
        let columns: Vec<Vec<_>> = (0..self.fields.len()).map(longer).collect();
        let next = self.lines.iter().max().unwrap_or(&1) + 1;
        let lines = self.lines.iter().copied().chain(next..next + cells.len()).collect();
        Self::assemble(self.file.clone(), lines, self.fields.clone(), &columns)
    }

    /// These rows alone, counted from 0. A row that the table does not have is an error.
    pub fn only_rows(&self, rows: &[usize]) -> Result<Self, TableError> {
        if let Some(row) = rows.iter().find(|&&row| row >= self.height()) {
            return Err(TableError::new(&self.file, format!("has no row {row}, counted from 0.")));
        }
        let pick = |at| {
            let cells = self.cells(at);
            rows.iter().map(|&row| cells[row]).collect()
        };
        let columns: Vec<Vec<_>> = (0..self.fields.len()).map(pick).collect();
        let lines = rows.iter().map(|&row| self.lines[row]).collect();
        Self::assemble(self.file.clone(), lines, self.fields.clone(), &columns)
    }
}
