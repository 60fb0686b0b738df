//! Test scenarios: values for input cells, and what other cells must then hold.

mod added;
mod baseline;
mod failed;
mod labels;
mod places;
mod run;

use std::{collections::BTreeMap, fmt};

pub use baseline::Baseline;
pub use failed::{FailedCheck, FailedScenario, Setting};
pub use labels::captions;
pub(crate) use run::check;
use serde::{Deserialize, Serialize};
use sheetlab_model::{Tolerance, Value};
use sheetlab_workbook::PlantedName;

/// One test of a workbook. Cells are named after their place in the handout.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Scenario {
    /// Its name, which participants see.
    pub name: String,
    /// The values to put in.
    pub inputs: BTreeMap<PlantedName, Value>,
    /// What cells on the way to the outputs must hold.
    pub intermediates: BTreeMap<PlantedName, Expected>,
    /// What the outputs must hold.
    pub outputs: BTreeMap<PlantedName, Expected>,
}

impl Scenario {
    /// A scenario that checks no cell on the way to its outputs.
    pub fn new(
        name: String,
        inputs: BTreeMap<PlantedName, Value>,
        outputs: BTreeMap<PlantedName, Expected>,
    ) -> Self {
        Self { name, inputs, intermediates: BTreeMap::new(), outputs }
    }

    /// The intermediate cells, then the outputs.
    pub fn checks(&self) -> impl Iterator<Item = (PlantedName, &Expected)> {
        self.intermediates.iter().chain(&self.outputs).map(|(&name, expected)| (name, expected))
    }

    /// Every cell that it sets or checks.
    pub fn cells(&self) -> impl Iterator<Item = PlantedName> {
        self.inputs.keys().copied().chain(self.checks().map(|(name, _)| name))
    }
}

/// What a checked cell must hold.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Expected {
    /// This value.
    Value {
        /// The value.
        value: Value,
        /// How far a number may be off.
        tolerance: Tolerance,
    },
    /// A number between two bounds, both included.
    Range {
        /// The lower bound, if any.
        min: Option<f64>,
        /// The upper bound, if any.
        max: Option<f64>,
    },
}

impl Expected {
    /// Whether the value passes. An error never does.
    pub fn accepts(&self, actual: &Value) -> bool {
        match (self, actual) {
            (Self::Value { value, tolerance }, _) => tolerance.accepts(value, actual),
            (Self::Range { min, max }, Value::Number(number)) => {
                // Rounding noise must not put a number outside a bound that it meets.
                let meets = |bound: f64| Tolerance::default().accepts(&bound.into(), actual);
                min.is_none_or(|min| *number >= min || meets(min))
                    && max.is_none_or(|max| *number <= max || meets(max))
            }
            (Self::Range { .. }, _) => false,
        }
    }
}

impl fmt::Display for Expected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Value { value, .. } => f.write_str(&shown(value)),
            Self::Range { min, max } => match (min.map(Value::from), max.map(Value::from)) {
                (Some(min), Some(max)) => write!(f, "{min} to {max}"),
                (Some(min), None) => write!(f, "at least {min}"),
                (None, Some(max)) => write!(f, "at most {max}"),
                (None, None) => f.write_str("a number"),
            },
        }
    }
}

/// A value as a part of a sentence.
fn shown(value: &Value) -> String {
    match value {
        Value::Empty => "nothing".to_owned(),
        Value::Text(text) => format!("\"{text}\""),
        _ => value.to_string(),
    }
}
