//! Criteria joined by all, any and not.

use std::collections::BTreeMap;

use regex::Regex;
use serde::{Deserialize, Serialize};
use sheetlab_model::Value;

use super::{Criterion, Operand, Validation, criterion::compile};

/// Something that a row satisfies or not.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Requirement {
    /// The cell in one of the rule's columns meets a criterion.
    Cell(usize, Criterion),
    /// Each of these holds.
    All(Vec<Requirement>),
    /// At least one of these holds.
    Any(Vec<Requirement>),
    /// The opposite holds.
    Not(Box<Requirement>),
}

/// One row's cells in the rule's columns, with what is needed to judge them.
pub(super) struct Row<'a> {
    pub values: &'a [Value],
    /// The same, but a number that its format pads with zeros is the text that it shows.
    pub shown: &'a [Value],
    pub headers: &'a [String],
    pub patterns: &'a BTreeMap<String, Regex>,
    pub exact: bool,
}

impl Requirement {
    /// Compiles the patterns and checks the column numbers, since a stored rule may have been tampered with.
    pub(super) fn prepare(
        &self,
        rule: &Validation,
        patterns: &mut BTreeMap<String, Regex>,
    ) -> Result<(), String> {
        match self {
            Self::Cell(column, criterion) => {
                let is_unknown = |column: &usize| *column >= rule.columns.len();
                if is_unknown(column)
                    || matches!(criterion.operand(), Some(Operand::Column(other)) if is_unknown(other))
                {
                    return Err("it reads a column that it does not list".to_owned());
                }
                if let Criterion::Matches(pattern) = criterion {
                    let compiled = compile(pattern, rule.exact).map_err(|error| error.to_string())?;
                    patterns.insert(pattern.clone(), compiled);
                }
                Ok(())
            }
            Self::All(parts) | Self::Any(parts) => {
                parts.iter().try_for_each(|part| part.prepare(rule, patterns))
            }
            Self::Not(part) => part.prepare(rule, patterns),
        }
    }

    /// Whether it comes out as `wanted`. Negation goes down to the cells, so that an error value fails either way.
    pub(super) fn holds(&self, row: &Row, wanted: bool) -> bool {
        match self {
            Self::Cell(column, criterion) => criterion.holds(*column, row) == Some(wanted),
            Self::Not(part) => part.holds(row, !wanted),
            Self::All(parts) | Self::Any(parts) if self.needs_all(wanted) => {
                parts.iter().all(|part| part.holds(row, wanted))
            }
            Self::All(parts) | Self::Any(parts) => parts.iter().any(|part| part.holds(row, wanted)),
        }
    }

    fn needs_all(&self, wanted: bool) -> bool {
        matches!(self, Self::All(_)) == wanted
    }

    /// Each column at fault, with what is asked of it.
    pub(super) fn unmet(&self, row: &Row) -> impl Iterator<Item = (usize, String)> {
        let mut unmet = BTreeMap::new();
        self.collect_unmet(row, true, &mut unmet);
        unmet.into_iter().map(|(column, demands)| (column, demands.join(" and ")))
    }

    fn collect_unmet(&self, row: &Row, wanted: bool, unmet: &mut BTreeMap<usize, Vec<String>>) {
        match self {
            _ if self.holds(row, wanted) => {}
            Self::Not(part) => part.collect_unmet(row, !wanted, unmet),
            Self::All(parts) | Self::Any(parts) if self.needs_all(wanted) => {
                parts.iter().for_each(|part| part.collect_unmet(row, wanted, unmet));
            }
            // Of alternatives, no single one is at fault.
            _ => {
                if let Some(column) = self.first_column() {
                    unmet.entry(column).or_default().push(self.describe(row, wanted));
                }
            }
        }
    }

    fn first_column(&self) -> Option<usize> {
        match self {
            Self::Cell(column, _) => Some(*column),
            Self::Not(part) => part.first_column(),
            Self::All(parts) | Self::Any(parts) => parts.iter().find_map(Self::first_column),
        }
    }

    pub(super) fn describe(&self, row: &Row, wanted: bool) -> String {
        match self {
            Self::Cell(column, criterion) => {
                format!("{} {}", row.headers[*column], criterion.describe(row, wanted))
            }
            Self::Not(part) => part.describe(row, !wanted),
            Self::All(parts) | Self::Any(parts) => {
                let described = parts.iter().map(|part| match part.describe(row, wanted) {
                    text if part.is_compound() => format!("({text})"),
                    text => text,
                });
                described.collect::<Vec<_>>().join(if self.needs_all(wanted) { " and " } else { " or " })
            }
        }
    }

    fn is_compound(&self) -> bool {
        match self {
            Self::Cell(..) => false,
            Self::Not(part) => part.is_compound(),
            Self::All(parts) | Self::Any(parts) => parts.len() > 1,
        }
    }
}
