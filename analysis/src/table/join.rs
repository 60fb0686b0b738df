//! Joining two tables by id.

use std::collections::HashMap;

use super::{Field, Filled, Table, TableError, fold};

/// Two tables side by side, with an account of what did not match.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Joined {
    /// The left table's rows, then those that only the right table has. The id is the first column.
    pub table: Table,
    /// Ids that only the left table has. The right table's columns are empty for them.
    pub only_left: Vec<String>,
    /// Ids that only the right table has. The left table's columns are empty for them.
    pub only_right: Vec<String>,
    /// Columns of the left table that gave way to one of the same name: the old name and the new.
    pub renamed: Vec<(String, String)>,
}

impl Table {
    /// Joins by id, whatever the letter case, and keeps every row of both tables.
    ///
    /// The id column takes the name `right_id`. A left column whose name the right table also uses
    /// gains the suffix `_given`. An empty or repeated id is an error.
    pub fn join(&self, left_id: &str, right: &Table, right_id: &str) -> Result<Joined, TableError> {
        let (left_ids, right_ids) = (self.ids(left_id)?, right.ids(right_id)?);
        let (left_key, right_key) = (self.position(left_id)?, right.position(right_id)?);
        let mut waiting: HashMap<_, _> = right_ids.iter().map(|id| fold(id)).zip(0..).collect();
        let mut pairs: Vec<(Option<usize>, Option<usize>)> =
            left_ids.iter().enumerate().map(|(row, id)| (Some(row), waiting.remove(&fold(id)))).collect();
        let mut unmatched: Vec<_> = waiting.into_values().collect();
        unmatched.sort_unstable();
        let only_left = left_ids.iter().zip(&pairs).filter(|(_, pair)| pair.1.is_none());
        let only_left = only_left.map(|(id, _)| (*id).to_owned()).collect();
        let only_right = unmatched.iter().map(|&row| right_ids[row].to_owned()).collect();
        pairs.extend(unmatched.iter().map(|&row| (None, Some(row))));

        let ids = left_ids.iter().copied().chain(unmatched.iter().map(|&row| right_ids[row]));
        let not_numbers =
            TableError::new(&self.file, format!("\"{left_id}\" holds ids. Name another column."));
        let field = Field { name: right.fields[right_key].name.clone(), notation: Err(not_numbers) };
        let mut right_columns = right.picked(pairs.iter().map(|pair| pair.1))?;
        right_columns.remove(right_key);
        right_columns.insert(0, Filled::new(field, &Vec::from_iter(ids.map(Some))));
        let mut left_columns = self.picked(pairs.iter().map(|pair| pair.0))?;
        left_columns.remove(left_key);
        let aligned = |file: &str, columns| Table::assemble(file.to_owned(), vec![0; pairs.len()], columns);
        let (table, renamed) =
            aligned(&self.file, left_columns)?.beside(&aligned(&right.file, right_columns)?, 1, &[])?;
        Ok(Joined { table, only_left, only_right, renamed })
    }
}
