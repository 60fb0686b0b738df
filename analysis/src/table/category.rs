//! The rows that share a value, such as a condition, a stratum or a period.

use super::{Table, TableError, fold};
use crate::Group;

/// One value of a column, and its rows.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Category {
    /// Its first spelling.
    pub name: String,
    /// Counted from 0, ascending.
    pub rows: Vec<usize>,
}

impl Category {
    /// Whether this is its name, in any letter case.
    pub fn is(&self, name: &str) -> bool {
        fold(&self.name) == fold(name)
    }

    /// Its rows that the other has too.
    pub fn within(&self, other: &Self) -> Self {
        let rows = other.rows.iter().copied().filter(|row| self.rows.binary_search(row).is_ok());
        Self { name: self.name.clone(), rows: rows.collect() }
    }

    /// Its part of a column.
    pub fn group(&self, cells: &[Option<f64>]) -> Group {
        Group::new(&self.name, self.rows.iter().map(|&row| cells[row]))
    }

    /// For each row of a table of this height, its place among the categories.
    pub fn numbered(categories: &[Self], height: usize) -> Vec<Option<usize>> {
        let mut places = vec![None; height];
        for (at, category) in categories.iter().enumerate() {
            category.rows.iter().for_each(|&row| places[row] = Some(at));
        }
        places
    }

    pub(crate) fn all(table: &Table) -> Self {
        Self { name: "all".to_owned(), rows: (0..table.height()).collect() }
    }
}

impl Table {
    /// A column's categories, sorted so that the order of the rows does not matter, and the rows without one.
    pub fn categories(&self, column: &str) -> Result<(Vec<Category>, Vec<usize>), TableError> {
        let (mut named, mut without) = (Vec::new(), Vec::new());
        for level in self.levels(column)? {
            match level.name {
                Some(name) => named.push(Category { name, rows: level.rows }),
                None => without = level.rows,
            }
        }
        named.sort_by_cached_key(|category| (category.name.parse::<i64>().ok(), fold(&category.name)));
        Ok((named, without))
    }
}
