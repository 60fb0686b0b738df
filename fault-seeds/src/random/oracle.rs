//! What tells that a workbook has failed.

use std::{collections::BTreeMap, fmt};

use regex::{Regex, RegexBuilder};
use serde::{Deserialize, Serialize};
use sheetlab_grade::Placed;
use sheetlab_model::{CellId, Role, StudyCell, Value};
use sheetlab_workbook::{Calculator, Unsupported};

use super::Invariant;

/// `None` for a cell that the workbook lacks.
type Reading = Option<Result<Value, Unsupported>>;

/// The value of each of the study's cells under the `named` inputs.
pub(super) fn read(
    cells: &[StudyCell],
    placed: &Placed,
    calculator: &mut Calculator,
    named: &BTreeMap<CellId, Value>,
) -> Vec<Reading> {
    placed.enter(calculator, named);
    cells.iter().map(|cell| Some(calculator.value(placed.place(&cell.id)?))).collect()
}

/// The oracles that need no second workbook.
#[derive(Debug, Clone, Default)]
pub struct Oracles {
    /// Whether an error value in an output is a failure.
    pub errors: bool,
    /// What no text output may contain.
    patterns: Vec<Regex>,
    /// What must be true.
    pub invariants: Vec<Invariant>,
}

/// Why a pattern is no regular expression.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct PatternError(String);

/// Which oracle objects, and to what. Failures are told apart by it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(tag = "oracle", rename_all = "lowercase", deny_unknown_fields)]
#[non_exhaustive]
pub enum Symptom {
    /// An output is an error value.
    Error {
        /// The output.
        output: CellId,
    },
    /// A text output matches a pattern.
    Pattern {
        /// The output.
        output: CellId,
        /// The regular expression.
        pattern: String,
    },
    /// An invariant is not true.
    Invariant {
        /// Its name.
        name: String,
    },
    /// An output is not the expected one.
    Solution {
        /// The output.
        output: CellId,
    },
}

impl fmt::Display for Symptom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Error { output } => write!(f, "`{output}` is an error value"),
            Self::Pattern { output, pattern } => write!(f, "`{output}` matches `{pattern}`"),
            Self::Invariant { name } => write!(f, "the invariant \"{name}\" is broken"),
            Self::Solution { output } => write!(f, "`{output}` differs"),
        }
    }
}

/// What an oracle makes of one state.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(tag = "result", content = "detail", rename_all = "lowercase")]
pub enum Judgement {
    /// It has no objection.
    Passes,
    /// It objects to these values.
    Fails(String),
    /// It cannot tell, for this reason.
    Undecided(String),
}

/// A value as messages show it.
pub(super) fn shown(value: &Value) -> String {
    match value {
        Value::Text(text) => format!("{text:?}"),
        Value::Empty => "empty".to_owned(),
        other => other.to_string(),
    }
}

fn known(cell: &StudyCell, reading: &Reading) -> Result<Value, String> {
    match reading {
        Some(value) => value.clone().map_err(|cause| cause.to_string()),
        None => Err(format!("`{}` was not found", cell.id)),
    }
}

/// `objection` gives the values that fail, if any do.
fn judged(objection: Result<Option<String>, String>) -> Judgement {
    objection.map_or_else(Judgement::Undecided, |found| found.map_or(Judgement::Passes, Judgement::Fails))
}

impl Oracles {
    /// Makes it a failure if a text output matches this regular expression, in any letter case.
    pub fn forbid(&mut self, pattern: &str) -> Result<(), PatternError> {
        let built = RegexBuilder::new(pattern).case_insensitive(true).build();
        self.patterns.push(built.map_err(|cause| PatternError(cause.to_string()))?);
        Ok(())
    }

    /// Every judgement on one state. Outputs that the workbook lacks get none.
    pub(super) fn judge(
        &self,
        cells: &[StudyCell],
        actual: &[Reading],
        expected: Option<&[Reading]>,
        scratch: &mut Calculator,
    ) -> BTreeMap<Symptom, Judgement> {
        let mut all = BTreeMap::new();
        for (index, cell) in cells.iter().enumerate() {
            if cell.role != Role::Output || actual[index].is_none() {
                continue;
            }
            let (output, value) = (|| cell.id.clone(), known(cell, &actual[index]));
            let unless = |is_bad: &dyn Fn(&Value) -> bool| {
                judged(value.clone().map(|value| is_bad(&value).then(|| shown(&value))))
            };
            if self.errors {
                all.insert(
                    Symptom::Error { output: output() },
                    unless(&|value| matches!(value, Value::Error(_))),
                );
            }
            for pattern in &self.patterns {
                let judgement = unless(&|value| matches!(value, Value::Text(text) if pattern.is_match(text)));
                all.insert(Symptom::Pattern { output: output(), pattern: pattern.to_string() }, judgement);
            }
            if let Some(expected) = expected {
                let difference = value.and_then(|value| match known(cell, &expected[index]) {
                    Err(cause) => Err(format!("there is no expected value, because {cause}")),
                    Ok(Value::Error(_)) if matches!(value, Value::Error(_)) => Ok(None),
                    Ok(Value::Error(_)) => Err(format!("the expected value of `{}` is an error", cell.id)),
                    Ok(expected) => Ok((!cell.tolerance.accepts(&expected, &value))
                        .then(|| format!("{}, expected {}", shown(&value), shown(&expected)))),
                });
                all.insert(Symptom::Solution { output: output() }, judged(difference));
            }
        }
        for invariant in &self.invariants {
            let values = invariant.reads.iter().map(|&index| known(&cells[index], &actual[index]));
            let breach = values.collect::<Result<Vec<_>, _>>().and_then(|values| {
                let holds = invariant.holds(scratch, &values).map_err(|cause| {
                    format!("the invariant \"{}\" cannot be calculated: {}", invariant.name, cause.reason)
                })?;
                let read = invariant.reads.iter().zip(&values);
                let read = read.map(|(&index, value)| format!("{} = {}", cells[index].id, shown(value)));
                Ok((!holds).then(|| read.collect::<Vec<_>>().join(", ")))
            });
            all.insert(Symptom::Invariant { name: invariant.name.clone() }, judged(breach));
        }
        all
    }
}
