//! The correct scenarios as `[[scenario]]` tables for the next study.

use std::collections::HashSet;

use sheetlab_model::{Plantable, Value};

use super::tables::scenarios;
use crate::grading::grades::Grades;

pub fn as_toml(grades: &Grades) -> String {
    let who = if grades.basis.simulated { "simulated participants" } else { "participants" };
    let mut text =
        format!("# The correct scenarios of {who}. Paste those to be planted into a study file.\n");
    let mut names = HashSet::new();
    for (graded, scenario) in scenarios(grades) {
        let Some(Plantable { inputs, check }) = &scenario.plantable else { continue };
        let numbered = |number| {
            if number == 1 { scenario.name.clone() } else { format!("{} ({number})", scenario.name) }
        };
        let name = (1..).map(numbered).find(|name| names.insert(name.to_lowercase())).unwrap_or_default();
        let inputs: toml::Table =
            inputs.iter().map(|(id, value)| (id.to_string(), toml_value(value))).collect();
        let check: Vec<_> = check.iter().map(|id| id.as_str()).collect();
        let reveals = scenario.reveals.as_deref().filter(|ids| !ids.is_empty()).map(|ids| ids.join(", "));
        let origin = format!(
            "By {}. Reveals {}.",
            graded.participant,
            reveals.as_deref().unwrap_or("no seeded fault")
        );
        text += &format!(
            "\n# {}\n[[scenario]]\nname = {}\ninputs = {}\ncheck = {}\n",
            origin.replace(char::is_control, " "),
            toml::Value::from(name),
            toml::Value::from(inputs),
            toml::Value::from(check),
        );
    }
    text
}

fn toml_value(value: &Value) -> toml::Value {
    match value {
        Value::Number(number) if number.fract() == 0.0 && number.abs() < 1e15 => (*number as i64).into(),
        Value::Number(number) => (*number).into(),
        Value::Bool(flag) => (*flag).into(),
        other => other.to_string().into(),
    }
}
