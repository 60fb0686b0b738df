//! How a table's rows fall into conditions and strata.

use serde::Serialize;

use crate::{Exclusion, Table, TableError, table::fold};

/// The columns of a table that say who is in which condition and stratum.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Design {
    /// The column of conditions. Without it, everyone is in one group, called `all`.
    pub condition: Option<String>,
    /// The column of strata, such as experiments or sites.
    pub stratum: Option<String>,
    /// The column that says whose attempt a row is. Without it, each row is another participant.
    pub participant: Option<String>,
    /// The column that says when the attempt was made: first, second and so on.
    pub period: Option<String>,
    /// The column that says at which task.
    pub task: Option<String>,
    /// Who is left out of every result.
    pub exclude: Vec<Exclusion>,
    /// The columns of grades, each with the lowest and highest value that it can hold.
    /// Results on them also get the best and worst case that their empty cells allow.
    pub ranges: Vec<(String, [f64; 2])>,
}

/// A result for every stratum and for all of them together.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Stratified<T> {
    /// By name; empty unless there are at least two.
    pub strata: Vec<Stratum<T>>,
    /// For all rows.
    pub pooled: T,
}

/// The result for one stratum.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Stratum<T> {
    /// Its name, or [`Design::NO_STRATUM`].
    pub name: String,
    /// What was found in it.
    pub result: T,
}

/// The rows that share a condition or a stratum.
pub(crate) struct Part {
    pub name: String,
    /// Ascending.
    pub rows: Vec<usize>,
}

impl Part {
    pub fn within<'a>(&'a self, other: &'a Part) -> impl Iterator<Item = usize> + 'a {
        self.rows.iter().copied().filter(|row| other.rows.binary_search(row).is_ok())
    }

    pub fn all(table: &Table) -> Self {
        Self { name: "all".to_owned(), rows: (0..table.height()).collect() }
    }
}

impl Design {
    /// The name of the group whose condition is empty.
    pub const NO_CONDITION: &str = "(no condition)";
    /// The name of the stratum of rows that give none.
    pub const NO_STRATUM: &str = "(no stratum)";

    /// A design with these columns.
    pub fn new(condition: Option<&str>, stratum: Option<&str>) -> Self {
        Self {
            condition: condition.map(str::to_owned),
            stratum: stratum.map(str::to_owned),
            ..Self::default()
        }
    }

    pub(crate) fn conditions(&self, table: &Table) -> Result<Vec<Part>, TableError> {
        match &self.condition {
            Some(column) => parts(table, column, Self::NO_CONDITION),
            None => Ok(vec![Part::all(table)]),
        }
    }

    /// Empty unless there are at least two.
    pub(crate) fn strata(&self, table: &Table) -> Result<Vec<Part>, TableError> {
        let Some(column) = &self.stratum else { return Ok(Vec::new()) };
        Ok(Some(parts(table, column, Self::NO_STRATUM)?)
            .filter(|strata| strata.len() > 1)
            .unwrap_or_default())
    }
}

/// Sorted by name, so that the order of the rows changes no result.
fn parts(table: &Table, column: &str, unnamed: &str) -> Result<Vec<Part>, TableError> {
    let mut levels = table.levels(column)?;
    levels.sort_by_key(|level| (level.name.is_none(), level.name.as_deref().map(fold)));
    let part = |level: crate::Level| Part {
        name: level.name.unwrap_or_else(|| unnamed.to_owned()),
        rows: level.rows,
    };
    Ok(levels.into_iter().map(part).collect())
}
