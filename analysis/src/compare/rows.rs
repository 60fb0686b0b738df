//! What each row of a table gives to a hypothesis, or why it gives nothing.

use super::Hypothesis;
use crate::{Design, Exclusion, Table, TableError, design::Part, table::fold};

#[derive(Clone)]
pub(super) struct Row {
    /// Its place in the table.
    pub index: usize,
    /// Its place among the strata; 0 without strata.
    pub stratum: usize,
    /// Its place among the compared groups, or why it is in none.
    pub group: Result<usize, String>,
    pub value: Option<f64>,
    /// The lowest and highest that an unknown value can be, if the design says.
    pub possible: Option<[f64; 2]>,
}

/// The rows, and whether the outcome's columns can hold only 0 and 1.
pub(super) fn read(
    table: &Table,
    design: &Design,
    hypothesis: &Hypothesis,
    strata: &[Part],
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
        Row { index, stratum: 0, group: Ok(0), value, possible: possible.filter(|_| value.is_none()) }
    };
    let mut rows: Vec<_> = (0..table.height()).map(row).collect();
    for (at, stratum) in strata.iter().enumerate() {
        stratum.rows.iter().for_each(|&row| rows[row].stratum = at);
    }
    for condition in design.conditions(table)?.iter().filter(|_| !hypothesis.compare.is_empty()) {
        let group = hypothesis.compare.iter().position(|name| fold(name) == fold(&condition.name));
        let group = group.ok_or_else(|| match condition.name.as_str() {
            Design::NO_CONDITION => "without a condition".to_owned(),
            other => format!("in the condition “{other}”, which is not compared"),
        });
        condition.rows.iter().for_each(|&row| rows[row].group = group.clone());
    }
    for (row, reason) in rows.iter_mut().zip(excluded) {
        if let Some(reason) = reason {
            row.group = Err(format!("excluded ({reason})"));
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

/// `a − b` to twelve digits of the larger, so that 0.3 − 0.1 ties with 0.5 − 0.3.
pub(super) fn difference(a: f64, b: f64) -> f64 {
    let decimals = (11.0 - a.abs().max(b.abs()).log10().floor()).clamp(0.0, 300.0) as usize;
    format!("{:.decimals$}", a - b).parse().map_or(a - b, |rounded: f64| rounded + 0.0)
}
