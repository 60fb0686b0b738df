//! The `[points]` table.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::Deserialize;
use sheetlab_model::{CellId, HiddenScenario, Role};
use toml::Spanned;

use super::{Problems, cells::Cells, file::Text, require_distinct};

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PointsTable {
    follow_through: Option<bool>,
    #[serde(default)]
    weights: IndexMap<Text, Spanned<f64>>,
    #[serde(default)]
    task: Vec<TaskTable>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TaskTable {
    name: Text,
    outputs: Vec<Text>,
    points: Option<Spanned<f64>>,
}

/// What each output is worth.
pub struct Scheme {
    /// Whether the study has `[points]`, which makes them an outcome.
    pub is_stated: bool,
    pub follow_through: bool,
    /// Of the outputs that a hidden scenario checks.
    pub worth: BTreeMap<CellId, f64>,
    /// Each with its name and outputs.
    pub tasks: Vec<(String, Vec<CellId>)>,
}

pub(super) fn read(
    stated: Option<&PointsTable>,
    cells: &Cells,
    hidden: &[Spanned<HiddenScenario>],
    problems: &mut Problems,
) -> Scheme {
    let default = PointsTable::default();
    let table = stated.unwrap_or(&default);
    for number in table.weights.values().chain(table.task.iter().flat_map(|task| &task.points)) {
        if !(0.0..=1e9).contains(number.get_ref()) {
            problems.error(number.span(), "a number from 0 up is needed here", "");
        }
    }
    let checked = hidden.iter().flat_map(|scenario| &scenario.get_ref().check);
    let mut worth: BTreeMap<_, _> = checked.map(|id| (id.clone(), 1.0)).collect();
    // One cell's weight wins over that of its range.
    let mut weights = Vec::from_iter(&table.weights);
    weights.sort_by_key(|(name, _)| name.get_ref().ends_with(']'));
    for (name, weight) in weights {
        for id in cells.named(name, Role::Output, problems) {
            worth.entry(id.clone()).and_modify(|worth| *worth = *weight.get_ref());
        }
    }
    require_distinct(table.task.iter().map(|task| &task.name), "task", problems);
    let mut tasks: Vec<(String, Vec<CellId>)> = Vec::new();
    let is_taken =
        |tasks: &[(String, Vec<CellId>)], id: &CellId| tasks.iter().any(|(_, ids)| ids.contains(id));
    for task in &table.task {
        let mut ids = Vec::new();
        for name in &task.outputs {
            let named = cells.named(name, Role::Output, problems);
            if named.iter().any(|id| ids.contains(id) || is_taken(&tasks, id)) {
                problems.error(name.span(), format!("`{name}` is already in a task"), "list it once");
            }
            ids.extend(named.iter().filter(|id| worth.contains_key(id)).cloned());
        }
        let sum: f64 = ids.iter().map(|id| worth[id]).sum();
        match &task.points {
            Some(points) if sum > 0.0 => {
                let own = worth.iter_mut().filter(|(id, _)| ids.contains(id));
                own.for_each(|(_, worth)| *worth *= points.get_ref() / sum);
            }
            Some(points) if *points.get_ref() > 0.0 => problems.error(
                points.span(),
                "nobody can earn these points",
                "give the task an output that has a weight and that a hidden scenario checks",
            ),
            _ => {}
        }
        tasks.push((task.name.to_string(), ids));
    }
    if let Some(last) = table.task.last()
        && let Some((id, _)) = worth.iter().find(|(id, worth)| **worth > 0.0 && !is_taken(&tasks, id))
    {
        problems.error(
            last.name.span(),
            format!("`{id}` is in no task"),
            "add it to one, or give it the weight 0",
        );
    }
    Scheme { is_stated: stated.is_some(), follow_through: table.follow_through.unwrap_or(true), worth, tasks }
}
