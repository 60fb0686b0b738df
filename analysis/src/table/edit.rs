//! Choosing rows, and renaming, recoding and adding columns.

use std::collections::HashSet;

use super::{Field, Filled, Notation, Table, TableError, fold, survey::is_bookkeeping};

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
            (*new).clone_into(&mut self.fields[at].name);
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
        let texts: Vec<_> = numbers.iter().map(|number| number.map(|number| number.to_string())).collect();
        let cells = Vec::from_iter(texts.iter().map(Option::as_deref));
        let mut columns = self.filled();
        let at = self.position(column).unwrap_or(columns.len());
        let name = columns.get(at).map_or(column, |old| &old.field.name).to_owned();
        columns.splice(
            at..columns.len().min(at + 1),
            [Filled::new(Field { name, notation: Ok(Notation::PLAIN) }, &cells)],
        );
        *self = Self::assemble(self.file.clone(), self.lines.clone(), columns)?;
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
        let mut columns = self.filled();
        let own: HashSet<_> = self.columns().map(fold).collect();
        let taken: HashSet<_> = self.columns().chain(other.columns()).map(fold).collect();
        let mut renamed = Vec::new();
        let mut added = other.picked(partners.iter().copied())?;
        added.remove(id);
        for Filled { field, cells } in added {
            let mut name = field.name.clone();
            while own.contains(&fold(&field.name)) && taken.contains(&fold(&name)) {
                name = format!("{prefix}_{name}");
            }
            if name != field.name && !is_bookkeeping(&field.name) {
                renamed.push((field.name.clone(), name.clone()));
            }
            columns.push(Filled { field: Field { name, ..field }, cells });
        }
        *self = Self::assemble(self.file.clone(), self.lines.clone(), columns)?;
        Ok(renamed)
    }

    /// What ids, categories and column names are compared by: no letter case, no stray spaces, one form of é.
    pub fn fold(text: &str) -> String {
        fold(text)
    }
}
