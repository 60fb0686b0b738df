//! How a table's rows fall into conditions and strata.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::{Category, Exclusion, Table, TableError, table::fold};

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

/// Whose attempt each row is, when it was made and at which task. A list is empty if the design does not say.
#[derive(Default)]
pub(crate) struct Occasions {
    pub participants: Vec<Category>,
    /// From the first to the last.
    pub periods: Vec<Category>,
    pub tasks: Vec<Category>,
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

    pub(crate) fn conditions(&self, table: &Table) -> Result<Vec<Category>, TableError> {
        match &self.condition {
            Some(column) => parts(table, column, Self::NO_CONDITION),
            None => Ok(vec![Category::all(table)]),
        }
    }

    /// Empty unless there are at least two.
    pub(crate) fn strata(&self, table: &Table) -> Result<Vec<Category>, TableError> {
        let Some(column) = &self.stratum else { return Ok(Vec::new()) };
        Ok(Some(parts(table, column, Self::NO_STRATUM)?)
            .filter(|strata| strata.len() > 1)
            .unwrap_or_default())
    }

    pub(crate) fn occasions(&self, table: &Table) -> Result<Occasions, TableError> {
        let Some(participant) = &self.participant else { return Ok(Occasions::default()) };
        let named =
            |column: Option<&String>| column.map_or(Ok(Vec::new()), |name| Ok(table.categories(name)?.0));
        let mut periods = named(self.period.as_ref())?;
        in_order_of_time(&mut periods);
        let participants = named(Some(participant))?;
        require_no_stray(&periods, &participants, table)?;
        Ok(Occasions { participants, periods, tasks: named(self.task.as_ref())? })
    }

    /// The design in which another column, such as that of the strata, holds the groups.
    pub(crate) fn grouped_by(&self, column: &str) -> Self {
        let mut design = Self { condition: Some(column.to_owned()), ..self.clone() };
        for other in [&mut design.stratum, &mut design.period, &mut design.task] {
            other.take_if(|other| fold(other) == fold(column));
        }
        design
    }
}

/// A mistyped period, or a second spelling of one, would make a crossover another design, with another test. It
/// shows as more periods than anyone has attempts.
fn require_no_stray(
    periods: &[Category],
    participants: &[Category],
    table: &Table,
) -> Result<(), TableError> {
    const MOST_NAMED: usize = 8;
    let attempts = most_rows(participants);
    // With one attempt each, no test uses the period.
    if attempts <= 1 || periods.len() <= attempts || are_staggered(periods) {
        return Ok(());
    }
    // Of equally rare periods, the latest is named.
    let Some(rarest) = periods.iter().rev().min_by_key(|period| period.rows.len()) else { return Ok(()) };
    let names = Vec::from_iter(periods.iter().take(MOST_NAMED).map(|period| format!("\"{}\"", period.name)));
    let problem = format!(
        "\"{}\" is the rarest of {} periods ({}{}), but nobody has more than {attempts} attempts. Write each period \
         in one way, or number each person's attempts from 1.",
        rarest.name,
        periods.len(),
        names.join(", "),
        if periods.len() > MOST_NAMED { ", …" } else { "" }
    );
    Err(table.remark(rarest.rows[0], problem))
}

/// Whether people came at different times, as in `week 1` to `week 4`: every period is common, and the names differ
/// in their numbers alone.
fn are_staggered(periods: &[Category]) -> bool {
    const TIMES_RARER: usize = 4;
    let commonest = most_rows(periods);
    let are_common = periods.iter().all(|period| period.rows.len() * TIMES_RARER > commonest);
    let wording = |period: &Category| fold(&period.name.replace(|c: char| c.is_ascii_digit(), ""));
    let wordings = BTreeSet::from_iter(periods.iter().map(wording));
    let numbers = BTreeSet::from_iter(periods.iter().map(numbers_in));
    are_common && wordings.len() == 1 && numbers.len() == periods.len()
}

fn most_rows(categories: &[Category]) -> usize {
    categories.iter().map(|category| category.rows.len()).max().unwrap_or(0)
}

fn numbers_in(period: &Category) -> Vec<u64> {
    period.name.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
}

/// The rows without a category come last, under the name `unnamed`.
fn parts(table: &Table, column: &str, unnamed: &str) -> Result<Vec<Category>, TableError> {
    let (mut named, rows) = table.categories(column)?;
    named.extend((!rows.is_empty()).then(|| Category { name: unnamed.to_owned(), rows }));
    Ok(named)
}

/// Periods are ordered by the numbers in their names, as `week 2` and `week 10` are. Without numbers, words that
/// tell the time decide, and then the order in which they first appear.
fn in_order_of_time(periods: &mut [Category]) {
    const WORDS: [&str; 12] = [
        "pre",
        "before",
        "morning",
        "first",
        "afternoon",
        "second",
        "evening",
        "third",
        "fourth",
        "fifth",
        "after",
        "post",
    ];
    periods.sort_by_cached_key(|period| {
        (numbers_in(period), WORDS.iter().position(|word| period.is(word)), period.rows.first().copied())
    });
}
