//! A failing sequence as a file.

use std::{fs, path::Path};

use anyhow::{Context, Result, anyhow, ensure};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use sheetlab_fault_seeds::random::{Failure, Step, Symptom};
use sheetlab_model::{CellId, Role, Value};

use super::target::Target;
use crate::study::{Task, cell_value, did_you_mean, with_straight_quotes};

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Saved {
    format: u32,
    pub workbook: Target,
    /// The accepted variant that gave the expected values, if one did.
    pub accepted: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    step: Vec<SavedStep>,
    pub symptom: Vec<Symptom>,
    /// Kept so that the sequence means the same after the solution is saved with other inputs.
    #[serde(default)]
    start: IndexMap<CellId, toml::Value>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedStep {
    input: CellId,
    value: toml::Value,
}

fn written(value: &Value) -> toml::Value {
    match value {
        Value::Number(number) if number.fract() == 0.0 && number.abs() < 1e15 => (*number as i64).into(),
        Value::Number(number) => (*number).into(),
        Value::Bool(flag) => (*flag).into(),
        other => other.to_string().into(),
    }
}

impl Saved {
    pub fn text(task: &Task, target: &Target, accepted: Option<&str>, failure: &Failure) -> Result<String> {
        let (solution, unchanged) = (task.at_addresses(&task.workbooks.solution.book), [].into());
        let start = solution.inputs(&unchanged).map(|(id, _, value)| (id.clone(), written(&value)));
        let step = |step: &Step| SavedStep { input: step.input.clone(), value: written(&step.value) };
        let saved = Self {
            format: FORMAT,
            workbook: target.clone(),
            accepted: accepted.map(str::to_owned),
            step: failure.steps.iter().map(step).collect(),
            symptom: failure.symptoms.keys().cloned().collect(),
            start: start.collect(),
        };
        Ok(format!("# Replay with `sheetlab random STUDY --replay FILE`.\n{}", toml::to_string(&saved)?))
    }

    pub fn read(path: &Path) -> Result<Self> {
        let bytes = fs::read(path).context("it cannot be opened")?;
        let text = with_straight_quotes(&encoding_rs::UTF_8.decode(&bytes).0);
        let refusal = "it is not a sequence as `sheetlab random` saves it";
        crate::files::format::refuse_later("it", toml::from_str(&text), FORMAT)?;
        let saved: Self = toml::from_str(&text).context(refusal)?;
        ensure!(!saved.symptom.is_empty(), "it names no symptom; add a `[[symptom]]`");
        Ok(saved)
    }

    /// The start and then the steps.
    pub fn steps(&self, task: &Task) -> Result<Vec<Step>> {
        let inputs: Vec<_> = task.cells_with(Role::Input).map(|cell| cell.get_ref().id.as_str()).collect();
        let step = |(input, value): (&CellId, &toml::Value)| {
            let id = input.as_str();
            ensure!(
                inputs.contains(&id),
                "the study has no input `{id}`; {}",
                did_you_mean(id, inputs.clone())
            );
            let value = cell_value(value, &task.workbooks.solution.book)
                .map_err(|(message, help)| anyhow!("`{id}`: {message}; {help}"))?;
            Ok(Step { input: input.clone(), value })
        };
        self.start.iter().chain(self.step.iter().map(|step| (&step.input, &step.value))).map(step).collect()
    }
}
