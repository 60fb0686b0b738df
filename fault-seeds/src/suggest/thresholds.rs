//! The values of an input at which a comparison turns.

use std::collections::HashSet;

use sheetlab_model::Value;
use sheetlab_workbook::{Calculator, Workbook};

use super::comparisons::{Comparison, Side};
use crate::Domain;

/// The most edges that are tried.
const MOST: usize = 300;

/// A value on a threshold or next to it.
pub(super) struct Edge<'a> {
    /// The input's place among the domains.
    pub input: usize,
    pub value: f64,
    pub purpose: String,
    /// Whether it is one of the two values between which the result jumps.
    pub decides: bool,
    /// Whether it decides, and the threshold is a number that the workbook states.
    pub is_at_limit: bool,
    comparison: Comparison<'a>,
    gap: f64,
}

impl Edge<'_> {
    /// Other inputs can move a threshold, so the input's value alone does not tell.
    pub fn is_reached(&self, values: &[Value], book: &Workbook, calculator: &mut Calculator) -> bool {
        values[self.input] == self.value.into()
            && self.comparison.gap(book, calculator).is_some_and(|gap| (gap - self.gap).abs() < 1e-9)
    }
}

/// Moves one of the `varied` inputs at a time, with the others at their typical values.
pub(super) fn edges<'a>(
    book: &Workbook,
    comparisons: &[Comparison<'a>],
    domains: &[Domain],
    varied: &[usize],
) -> Vec<Edge<'a>> {
    let mut calculator = Calculator::new(book);
    domains.iter().for_each(|domain| calculator.set_value(domain.cell, domain.typical.clone()));
    let (mut edges, mut solved) = (Vec::<Edge>::new(), HashSet::new());
    for &input in varied {
        let domain = &domains[input];
        let (true, &Value::Number(typical)) = (domain.kind.is_numeric(), &domain.typical) else { continue };
        let mut gap = |comparison: &Comparison, value: f64| {
            calculator.set_value(domain.cell, value.into());
            comparison.gap(book, &mut calculator)
        };
        let probes = [typical, domain.maximum, domain.minimum];
        let gaps = probes.map(|value| Vec::from_iter(comparisons.iter().map(|one| gap(one, value))));
        for (place, comparison) in comparisons.iter().enumerate() {
            let is_direct =
                comparison.sides.iter().any(|side| matches!(side, Side::Cell(cell) if *cell == domain.cell));
            if solved.contains(&place) && !is_direct {
                continue;
            }
            let known = Vec::from_iter((0..3).filter_map(|probe| Some((probes[probe], gaps[probe][place]?))));
            let Some(root) = root(&known, |value| gap(comparison, value)) else { continue };
            let on = domain.round(root);
            let Some(gap_on) = gap(comparison, on) else { continue };
            for (steps, word) in [(0.0, "on"), (-1.0, "just below"), (1.0, "just above")] {
                let value = domain.round(on + steps * domain.step());
                let Some(gap) = gap(comparison, value).filter(|_| domain.allows(&value.into())) else {
                    continue;
                };
                solved.insert(place);
                let decides = comparison.operator.is_some()
                    && (steps == 0.0 || comparison.holds(gap) != comparison.holds(gap_on));
                let is_at_limit =
                    decides && comparison.sides.iter().any(|side| side.is_stated(book, domains));
                match edges.iter().position(|edge| edge.input == input && edge.value == value) {
                    Some(same) => {
                        edges[same].decides |= decides;
                        edges[same].is_at_limit |= is_at_limit;
                    }
                    None => {
                        let purpose =
                            format!("{} {word} a threshold of {}", domain.id, book.address(comparison.at));
                        edges.push(Edge {
                            input,
                            value,
                            purpose,
                            decides,
                            is_at_limit,
                            comparison: *comparison,
                            gap,
                        });
                    }
                }
            }
        }
        calculator.set_value(domain.cell, domain.typical.clone());
    }
    edges.sort_by_key(|edge| !edge.decides);
    edges.truncate(MOST);
    edges
}

/// Where the gap closes, by the secant method from two known points that differ.
fn root(known: &[(f64, f64)], mut gap: impl FnMut(f64) -> Option<f64>) -> Option<f64> {
    let mut older = *known.first()?;
    let mut newer = *known.iter().find(|point| point.1 != older.1)?;
    for _ in 0..20 {
        let next = newer.0 - newer.1 * (newer.0 - older.0) / (newer.1 - older.1);
        if !next.is_finite() || next.abs() > 1e12 {
            return None;
        }
        (older, newer) = (newer, (next, gap(next)?));
        if newer.1.abs() < 1e-7 {
            return Some(next);
        }
    }
    None
}
