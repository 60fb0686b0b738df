//! Other data for the tables: rules that change every row, and stay within what the column has.

use std::collections::BTreeMap;

use sheetlab_fault_seeds::{domains, suggest::Request};
use sheetlab_model::{Role, Value};
use sheetlab_workbook::CellRef;

use super::{
    draft::{Draft, Scenario},
    inputs::distinct,
};
use crate::study::{Extent, Fill};

pub const AT_THRESHOLDS: &str = "rows at thresholds";

/// The longest list of categories that a rule repeats.
const MOST_CATEGORIES: usize = 12;
/// So many columns also get their thresholds by themselves.
const MOST_TRIED_ALONE: usize = 4;
/// Dates move by about a quarter in each round, so that months, weekdays and in the end years change.
const DAYS_LATER: f64 = 101.0;

/// Where a rule puts the records.
#[derive(Clone, Copy)]
enum Order {
    /// So many rows up.
    Rows(usize),
    /// By this fraction of the table.
    Part(usize),
    /// The largest number comes to the first or the last row, where a range that is too short misses it.
    LargestFirst,
    LargestLast,
}

/// A name, an order, and where the smallest and the largest number go, as shares of the column's span.
const ROUNDS: [(&str, Order, [f64; 2]); 9] = [
    ("other data", Order::Rows(1), [0.1, 0.8]),
    ("data upside down", Order::Part(3), [0.9, 0.05]),
    ("largest value last", Order::LargestLast, [0.05, 0.9]),
    ("smallest value last", Order::LargestLast, [0.7, 0.1]),
    ("largest value first", Order::LargestFirst, [0.3, 0.95]),
    ("smallest value first", Order::LargestFirst, [0.5, 0.05]),
    ("other data", Order::Part(2), [0.02, 0.4]),
    ("only large values", Order::Rows(2), [0.85, 1.0]),
    ("only small values", Order::Rows(3), [0.1, 0.0]),
];

struct Column {
    first: CellRef,
    values: Vec<Value>,
    /// `None` for a column of text.
    extent: Option<Extent>,
    is_date: bool,
}

fn columns(draft: &Draft) -> Vec<Column> {
    let column = |cells: &[CellRef]| {
        let values = draft.layout.values(cells);
        let extent = Extent::of(&values).filter(|_| draft.layout.text(cells[0]).is_none());
        Column { first: cells[0], values, extent, is_date: draft.layout.is_date(cells[0]) }
    };
    draft.columns().map(|input| column(&input.cells)).collect()
}

/// Scenarios that rearrange and rescale every column. There are none without a table.
pub fn rearranged(draft: &Draft) -> Vec<Scenario> {
    let columns = columns(draft);
    let scenario = |(round, &(name, order, shares)): (usize, &(&str, Order, [f64; 2]))| {
        let fill =
            |(place, column): (usize, &Column)| (column.first, column.moved(place, round, order, shares));
        Scenario { fills: columns.iter().enumerate().map(fill).collect(), ..Scenario::named(name) }
    };
    let mut scenarios = Vec::from_iter(ROUNDS.iter().enumerate().map(scenario));
    // Moving records leaves the number in each category as it is.
    for (round, base) in scenarios.clone().into_iter().enumerate().take(2) {
        let texts = columns.iter().filter(|column| column.extent.is_none());
        let skewed = Vec::from_iter(texts.filter_map(|column| Some((column.first, column.skewed(round)?))));
        if !skewed.is_empty() {
            let fills = base.fills.into_iter().chain(skewed).collect();
            scenarios.push(Scenario { fills, ..Scenario::named("other categories") });
        }
    }
    scenarios.retain(|scenario| !scenario.fills.is_empty());
    scenarios
}

impl Column {
    fn moved(&self, place: usize, round: usize, order: Order, shares: [f64; 2]) -> Fill {
        let rows = self.values.len();
        let largest = self
            .extent
            .filter(|_| !self.is_date)
            .and_then(|extent| self.values.iter().position(|value| *value == extent.high.into()));
        let shift = match (order, largest) {
            (Order::Rows(shift), _) => shift,
            (Order::Part(part), _) => rows / part,
            (Order::LargestFirst, Some(row)) => row,
            (Order::LargestLast, Some(row)) => row + 1,
            // The dates of a record stay together, so that its start stays before its end.
            (_, None) => round,
        };
        let between = match self.extent {
            None => None,
            Some(extent) if self.is_date => {
                Some([extent.low, extent.high].map(|day| extent.round(day + DAYS_LATER * (round + 1) as f64)))
            }
            Some(extent) if extent.low == extent.high => {
                let usual = if extent.high == 0.0 { 10.0 } else { extent.high };
                let lower = shares.map(|share| extent.round(usual * (1.0 + share) / 2.0).into());
                return Fill::Repeat(lower.into_iter().chain([extent.high.into()]).collect());
            }
            Some(extent) => {
                // Each column gets its own scale, so that mixing two of them up shows.
                let own = 1.0 - (place % 4) as f64 * 0.05;
                Some(shares.map(|share| short(extent, extent.low + share * own * (extent.high - extent.low))))
            }
        };
        Fill::Moved { shift: shift % rows, between }
    }

    /// The categories in turn, with the first or the last more often than the others.
    fn skewed(&self, round: usize) -> Option<Fill> {
        let mut categories = distinct(self.values.clone());
        if round % 2 == 1 {
            categories.reverse();
        }
        categories.truncate(MOST_CATEGORIES);
        let favoured = categories.first().filter(|_| categories.len() > 1)?.clone();
        Some(Fill::Repeat(vec![favoured; round + 1].into_iter().chain(categories).collect()))
    }
}

/// The number without the digits that are tiny beside the column's span, so that it reads well.
fn short(extent: Extent, number: f64) -> f64 {
    let unit = 10_f64.powi(((extent.high - extent.low).log10().floor() as i32).saturating_sub(2));
    let shortened = extent.round((number / unit).round() * unit);
    if shortened.is_finite() { shortened } else { extent.high }
}

/// Scenarios that put the rows on and next to the thresholds of these formulas.
pub fn at_thresholds(draft: &Draft, formulas: &[CellRef]) -> Vec<Scenario> {
    let book = draft.layout.book;
    let numeric = columns(draft).into_iter().filter(|column| column.extent.is_some());
    // The first row stands for all.
    let cells = Vec::from_iter(numeric.map(|column| draft.study_cell(column.first, Role::Input)));
    let domains = domains(book, &cells, &BTreeMap::new(), &[]);
    let mut request = Request::new(book, &cells, &domains);
    request.formulas = formulas;
    let found = domains.iter().map(|domain| domain.cell).zip(request.thresholds());
    let found = Vec::from_iter(found.filter(|(_, thresholds)| !thresholds.is_empty()));

    let scenario = |columns: &[(CellRef, Vec<Vec<f64>>)], half: usize, is_wanted| {
        let fills =
            columns.iter().map(|(first, thresholds)| (*first, every_other(thresholds, half))).collect();
        Scenario { fills, is_wanted, ..Scenario::named(AT_THRESHOLDS) }
    };
    let mut scenarios = Vec::new();
    if !found.is_empty() {
        scenarios.extend([0, 1].map(|half| scenario(&found, half, true)));
        // The least or the most of a column may only change when every row is on the same side.
        for end in [f64::min, f64::max] {
            let fills = found.iter().filter_map(|(first, thresholds)| {
                Some((*first, Fill::Repeat(vec![thresholds.concat().into_iter().reduce(end)?.into()])))
            });
            scenarios.push(Scenario { fills: fills.collect(), ..Scenario::named(AT_THRESHOLDS) });
        }
    }
    if found.len() > 1 {
        // Where one column is the threshold of another, they only meet if one of them stays.
        scenarios.extend(found.chunks(1).take(MOST_TRIED_ALONE).map(|alone| scenario(alone, 0, false)));
    }
    scenarios
}

/// With both ends of a band in one scenario, a count that is wrong at both could come out right.
fn every_other(thresholds: &[Vec<f64>], half: usize) -> Fill {
    let skipped = half.min(thresholds.len() - 1);
    let mut values =
        Vec::from_iter(thresholds.iter().skip(skipped).step_by(2).flatten().map(|&it| Value::from(it)));
    // Each row comes to lie on the other side too.
    values.rotate_left(half);
    Fill::Repeat(values)
}
