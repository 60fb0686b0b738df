//! What each row of a table gives to a hypothesis, or why it gives nothing.

use super::Hypothesis;
use crate::{
    Category, Design, Exclusion, Table, TableError, design::Occasions, stats::difference, table::fold,
};

#[derive(Clone)]
pub(super) struct Row {
    /// Its place in the table.
    pub index: usize,
    /// Its place among the strata; 0 without strata.
    pub stratum: usize,
    /// Its place among the compared groups, or why it is in none.
    pub group: Result<usize, String>,
    /// In a condition that is not compared but still informs a model, that condition's number.
    pub other: Option<usize>,
    /// Its places among the [`Occasions`]. Without them, each row is another participant in period 0 at task 0.
    pub participant: usize,
    pub period: usize,
    pub task: usize,
    pub value: Option<f64>,
    /// The lowest and highest that an unknown value can be, if the design says.
    pub possible: Option<[f64; 2]>,
}

impl Row {
    /// Its group, or a number past the `compared` groups for another condition.
    pub fn condition(&self, compared: usize) -> Option<usize> {
        self.group.as_ref().ok().copied().or(self.other.map(|other| compared + other))
    }

    pub fn leave_out(&mut self, reason: String) {
        (self.group, self.other) = (Err(reason), None);
    }
}

/// The rows, and whether the outcome's columns can hold only 0 and 1.
pub(super) fn read(
    table: &Table,
    design: &Design,
    hypothesis: &Hypothesis,
    strata: &[Category],
    occasions: &Occasions,
) -> Result<(Vec<Row>, bool), TableError> {
    let excluded = Exclusion::reasons(design.exclude.iter().chain(&hypothesis.exclude), table)?;
    let outcome = Column::new(table, design, &hypothesis.outcome)?;
    let paired = hypothesis.paired_with.as_ref().map(|name| Column::new(table, design, name)).transpose()?;
    let row = |index: usize| {
        let (value, possible) = match &paired {
            None => (outcome.values[index], outcome.possible(index)),
            Some(other) => (
                outcome.values[index].zip(other.values[index]).map(|(a, b)| difference(a, b)),
                outcome
                    .possible(index)
                    .zip(other.possible(index))
                    .map(|(a, b)| [difference(a[0], b[1]), difference(a[1], b[0])]),
            ),
        };
        let possible = possible.filter(|_| value.is_none());
        Row {
            index,
            stratum: 0,
            group: Ok(0),
            other: None,
            participant: index,
            period: 0,
            task: 0,
            value,
            possible,
        }
    };
    let mut rows: Vec<_> = (0..table.height()).map(row).collect();
    for (at, stratum) in strata.iter().enumerate() {
        stratum.rows.iter().for_each(|&row| rows[row].stratum = at);
    }
    for (at, condition) in
        design.conditions(table)?.iter().enumerate().filter(|_| !hypothesis.compare.is_empty())
    {
        let group = hypothesis.compare.iter().position(|name| fold(name) == fold(&condition.name));
        let group = group.ok_or_else(|| match condition.name.as_str() {
            Design::NO_CONDITION => "without a condition".to_owned(),
            other => format!("in the condition “{other}”, which is not compared"),
        });
        let informs =
            group.is_err() && design.participant.is_some() && condition.name != Design::NO_CONDITION;
        for &row in &condition.rows {
            (rows[row].group, rows[row].other) = (group.clone(), informs.then_some(at));
        }
    }
    let mut place = |categories: &[Category], what: &str, set: fn(&mut Row, usize)| {
        let places = Category::numbered(categories, table.height());
        for (row, place) in rows.iter_mut().zip(places).filter(|_| !categories.is_empty()) {
            match place {
                Some(place) => set(row, place),
                None => row.leave_out(format!("without a {what}")),
            }
        }
    };
    place(&occasions.tasks, "task", |row, place| row.task = place);
    place(&occasions.periods, "period", |row, place| row.period = place);
    place(&occasions.participants, "participant", |row, place| row.participant = place);
    for (row, reason) in rows.iter_mut().zip(excluded) {
        if let Some(reason) = reason {
            row.leave_out(format!("excluded ({reason})"));
        }
    }
    let binary = std::iter::once(&outcome).chain(&paired).all(|column| column.is_binary(&rows));
    Ok((rows, binary))
}

struct Column {
    values: Vec<Option<f64>>,
    range: Option<[f64; 2]>,
}

impl Column {
    fn new(table: &Table, design: &Design, name: &str) -> Result<Self, TableError> {
        let range = design.ranges.iter().find(|(column, _)| fold(column) == fold(name));
        Ok(Self { values: table.numbers(name)?, range: range.map(|(_, range)| *range) })
    }

    fn possible(&self, row: usize) -> Option<[f64; 2]> {
        self.values[row].map(|value| [value; 2]).or(self.range)
    }

    /// A count that happens not to pass 1 is still a count.
    fn is_binary(&self, rows: &[Row]) -> bool {
        let mut used = rows.iter().filter(|row| row.group.is_ok()).filter_map(|row| self.values[row.index]);
        self.range.is_none_or(|range| range == [0.0, 1.0]) && used.all(|value| value == 0.0 || value == 1.0)
    }
}
