//! What a person needs to know in order to try a failing scenario by hand.

use std::fmt;

use serde::{Deserialize, Serialize};
use sheetlab_model::{Address, Value};

use super::{Expected, shown};

/// The most bytes of inputs in a message. It must fit into a cell of a marked copy, which holds 32,767 characters.
const LONGEST_LIST: usize = 30_000;

/// A scenario that fails.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FailedScenario {
    /// Its name, which is the subject of its findings.
    pub name: String,
    /// All of its inputs: first those that differ from the workbook's, then the others, each in reading order.
    pub inputs: Vec<Setting>,
    /// The checks that fail, in reading order. Each has a finding.
    pub checks: Vec<FailedCheck>,
}

/// The value that a scenario gives to one input.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Setting {
    /// The input.
    pub cell: Address,
    /// The text that names it on its sheet.
    pub label: Option<String>,
    /// The scenario's value.
    pub value: Value,
    /// Whether the workbook holds something else there.
    pub is_changed: bool,
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.label {
            Some(label) => write!(f, "{label} ({}) = {}", self.cell, shown(&self.value)),
            None => write!(f, "{} = {}", self.cell, shown(&self.value)),
        }
    }
}

/// A cell that does not hold what a scenario expects.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FailedCheck {
    /// The cell.
    pub cell: Address,
    /// The text that names it on its sheet.
    pub label: Option<String>,
    /// What it should hold.
    pub expected: Expected,
    /// What it holds with the scenario's inputs.
    pub actual: Value,
}

impl FailedCheck {
    /// The actual value as a part of a sentence.
    pub fn shown_actual(&self) -> String {
        shown(&self.actual)
    }

    /// What is wrong, for a check of the scenario with this name.
    pub fn sentence(&self, scenario: &str) -> String {
        format!(
            "The scenario \"{scenario}\" expects {} here, and gets {}.",
            self.expected,
            self.shown_actual()
        )
    }
}

impl FailedScenario {
    fn listed_inputs(&self) -> String {
        let mut list = String::new();
        for (index, setting) in self.inputs.iter().enumerate() {
            let (separator, setting) = (if index == 0 { "" } else { "; " }, setting.to_string());
            if list.len() + setting.len() > LONGEST_LIST {
                return format!("{list}{separator}{} more on the live page", self.inputs.len() - index);
            }
            list.extend([separator, &setting]);
        }
        list
    }

    /// The message for each check. Only the first lists the inputs, of which there may be thousands.
    pub(super) fn messages(&self) -> impl Iterator<Item = (&FailedCheck, String)> {
        self.checks.iter().enumerate().map(|(index, check)| {
            let inputs = match index {
                _ if self.inputs.is_empty() => String::new(),
                0 => format!(" Its inputs: {}.", self.listed_inputs()),
                _ => format!(" Its inputs are listed at {}.", self.checks[0].cell),
            };
            (check, check.sentence(&self.name) + &inputs)
        })
    }
}
