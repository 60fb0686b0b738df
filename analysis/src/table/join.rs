//! Joining two tables by id.

use std::collections::{HashMap, HashSet};

use super::{Field, Table, TableError, fold};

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
        let mut columns = vec![ids.map(Some).collect::<Vec<_>>()];
        let not_numbers =
            TableError::new(&self.file, format!("\"{left_id}\" holds ids. Name another column."));
        let mut fields =
            vec![Field { name: right.fields[right_key].name.clone(), notation: Err(not_numbers) }];
        let reserved: HashSet<_> = right.columns().map(fold).collect();
        let taken: HashSet<_> = self.columns().chain(right.columns()).map(fold).collect();
        let mut renamed = Vec::new();
        for (at, field) in self.fields.iter().enumerate().filter(|(at, _)| *at != left_key) {
            let mut field = field.clone();
            if reserved.contains(&fold(&field.name)) {
                let old = field.name.clone();
                while taken.contains(&fold(&field.name)) {
                    field.name.push_str("_given");
                }
                renamed.push((old, field.name.clone()));
            }
            let cells = self.cells(at);
            columns.push(pairs.iter().map(|pair| cells[pair.0?]).collect());
            fields.push(field);
        }
        for (at, field) in right.fields.iter().enumerate().filter(|(at, _)| *at != right_key) {
            let cells = right.cells(at);
            columns.push(pairs.iter().map(|pair| cells[pair.1?]).collect());
            fields.push(field.clone());
        }
        let file = format!("{} joined with {}", self.file, right.file);
        let table = Table::assemble(file, (2..pairs.len() + 2).collect(), fields, &columns)?;
        Ok(Joined { table, only_left, only_right, renamed })
    }
}
