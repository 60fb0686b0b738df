//! Choosing rows, and renaming, recoding and adding columns.

use std::collections::HashSet;

use super::{Column, Notation, Table, TableError, fold, survey::is_bookkeeping};

impl Table {
    /// What reading left out or doubts, each with the file and the line. Show these to the user.
    pub fn notes(&self) -> &[TableError] {
        &self.notes
    }

    /// Whether the survey that exported the table marks a row as unfinished.
    pub fn is_unfinished(&self, row: usize) -> bool {
        self.lines.get(row).is_some_and(|line| self.unfinished.binary_search(line).is_ok())
    }

    /// A message about a row, with its file and line.
    pub fn remark(&self, row: usize, problem: impl Into<String>) -> TableError {
        match self.line(row) {
            Some(line) => TableError::at(&self.file, line, problem),
            None => TableError::new(&self.file, problem),
        }
    }

    /// Gives columns new names, all at once. A name that another column keeps is an error.
    pub fn rename(&mut self, names: &[(&str, &str)]) -> Result<(), TableError> {
        let positions = names.iter().map(|(old, _)| self.position(old)).collect::<Result<Vec<_>, _>>()?;
        for (&at, (_, new)) in positions.iter().zip(names) {
            (*new).clone_into(&mut self.columns[at].name);
        }
        for (&at, (old, new)) in positions.iter().zip(names) {
            if positions.iter().filter(|&&other| other == at).count() > 1 {
                return Err(TableError::new(&self.file, format!("\"{old}\" has two short names. Keep one.")));
            } else if self.columns().filter(|name| fold(name) == fold(new)).count() > 1 {
                let problem =
                    format!("another column is called \"{new}\" already. Choose another short name.");
                return Err(TableError::new(&self.file, problem));
            }
        }
        Ok(())
    }

    /// Puts numbers, one for each row, in the column of that name, or else in a new last one.
    pub fn set_numbers(&mut self, column: &str, numbers: &[Option<f64>]) -> Result<(), TableError> {
        if numbers.len() != self.height() {
            return Err(TableError::new(&self.file, format!("\"{column}\" needs one number for each row.")));
        }
        let cells = numbers.iter().map(|number| number.map(|number| number.to_string())).collect();
        let (mut columns, notation) = (self.columns.clone(), Ok(Notation::PLAIN));
        match self.position(column) {
            Ok(at) => (columns[at].notation, columns[at].cells) = (notation, cells),
            Err(_) => columns.push(Column { name: column.to_owned(), notation, cells }),
        }
        *self = self.derived(self.lines.clone(), columns);
        Ok(())
    }

    /// Adds the columns of `other` but its `id`. `partners` has, for each row here, the row there.
    ///
    /// A name that is taken gains the `prefix`. Returns those old and new names, except for a survey's own columns.
    pub fn append(
        &mut self,
        other: &Self,
        id: &str,
        partners: &[Option<usize>],
        prefix: &str,
    ) -> Result<Vec<(String, String)>, TableError> {
        let id = other.position(id)?;
        if partners.len() != self.height() {
            return Err(TableError::new(&self.file, "needs one partner for each row."));
        }
        let mut columns = self.columns.clone();
        let own: HashSet<_> = self.columns().map(fold).collect();
        let taken: HashSet<_> = self.columns().chain(other.columns()).map(fold).collect();
        let mut renamed = Vec::new();
        let mut added = other.picked(partners.iter().copied())?;
        added.remove(id);
        for column in added {
            let mut name = column.name.clone();
            while own.contains(&fold(&column.name)) && taken.contains(&fold(&name)) {
                name = format!("{prefix}_{name}");
            }
            if name != column.name && !is_bookkeeping(&column.name) {
                renamed.push((column.name.clone(), name.clone()));
            }
            columns.push(Column { name, ..column });
        }
        *self = self.derived(self.lines.clone(), columns);
        Ok(renamed)
    }

    /// What ids, categories and column names are compared by: no letter case, no stray spaces, one form of é.
    pub fn fold(text: &str) -> String {
        fold(text)
    }
}
