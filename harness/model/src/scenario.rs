//! The scenarios that submissions are graded with.

use std::{collections::BTreeMap, fmt};

use serde::{Deserialize, Serialize};

use crate::{CellId, Value};

/// What a hidden scenario tests.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ScenarioKind {
    /// Behaviour that the handout already had, or should have had.
    Regression,
    /// Behaviour that the tasks add.
    #[default]
    New,
}

impl fmt::Display for ScenarioKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Regression => "regression",
            Self::New => "new",
        })
    }
}

/// Input values, and the outputs to check under them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct HiddenScenario {
    /// The researcher's name for it.
    pub name: String,
    /// What it tests.
    pub kind: ScenarioKind,
    /// Values of inputs. An input that is not here takes its value in the solution.
    pub inputs: BTreeMap<CellId, Value>,
    /// The outputs that are compared with the solution's.
    pub check: Vec<CellId>,
}

impl HiddenScenario {
    /// A scenario that sets `inputs` and compares the outputs in `check`.
    pub fn new(
        name: String,
        kind: ScenarioKind,
        inputs: BTreeMap<CellId, Value>,
        check: Vec<CellId>,
    ) -> Self {
        Self { name, kind, inputs, check }
    }
}
