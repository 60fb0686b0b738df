//! A study's scenarios as cases on the solution or the reference.

use std::collections::BTreeMap;

use sheetlab_fault_seeds::mutation::{Case, Check, Suite};
use sheetlab_inspect::{Anchors, Scenario};
use sheetlab_model::{CellId, Role, Value};

use crate::{
    study::{Task, Trial},
    task::inspection::Inspections,
};

/// Values of inputs. One that is not here takes its value in the solution.
pub type Inputs = BTreeMap<CellId, Value>;

fn case(task: &Task, trial: &Trial, inputs: &Inputs, is_checked: impl Fn(&CellId) -> bool) -> Case {
    let inputs = trial
        .defaults
        .iter()
        .filter_map(|(id, default)| Some((*trial.cells.get(id)?, inputs.get(id).unwrap_or(default).clone())));
    let outputs = task.cells_with(Role::Output).map(|output| output.get_ref());
    let checks = outputs
        .filter(|output| is_checked(&output.id))
        .filter_map(|output| Some(Check::Original(*trial.cells.get(&output.id)?, output.tolerance)));
    Case::new(inputs.collect(), checks.collect())
}

pub fn hidden(task: &Task, trial: &Trial) -> Vec<Case> {
    let scenarios = task.hidden.iter().map(|table| table.get_ref());
    scenarios.map(|hidden| case(task, trial, &hidden.inputs, |id| hidden.check.contains(id))).collect()
}

pub fn checking_every_output(task: &Task, trial: &Trial, settings: &[Inputs]) -> Vec<Case> {
    settings.iter().map(|inputs| case(task, trial, inputs, |_| true)).collect()
}

/// With the values and bounds that participants are given. Without a reference there are no visible scenarios.
pub fn visible(inspections: Option<&Inspections>, trial: &Trial) -> Vec<Case> {
    let Some(inspections) = inspections else { return Vec::new() };
    let addresses = BTreeMap::from_iter(trial.cells.iter().map(|(id, &cell)| (id, trial.book.address(cell))));
    let anchors = inspections.anchors(trial.book, addresses.iter().map(|(&id, address)| (id, address)));
    let cases = inspections.scenarios.iter().map(|scenario| anchored(scenario.get_ref(), &anchors));
    cases.map(|case| up_to_date(case, trial)).collect()
}

/// As in an inspection, inputs that the tasks added are set to zero, singly or all, if more checks then pass.
fn up_to_date(case: Case, trial: &Trial) -> Case {
    let numbers = trial.defaults.iter().filter(|(_, default)| matches!(default, Value::Number(_)));
    let cells = numbers.filter_map(|(id, _)| trial.cells.get(id).copied());
    let added = Vec::from_iter(cells.filter(|cell| !case.inputs.contains_key(cell)));
    let variants = [&[][..]].into_iter().chain(added.chunks(1)).chain([&added[..]]).map(|zeroed| {
        let mut variant = case.clone();
        variant.inputs.extend(zeroed.iter().map(|&cell| (cell, 0.0.into())));
        variant
    });
    let suite = Suite::new(trial.book, variants.collect());
    let best = (0..suite.cases().len()).min_by_key(|&variant| suite.dropped_checks(variant));
    best.map_or(case, |variant| suite.cases()[variant].clone())
}

fn anchored(scenario: &Scenario, anchors: &Anchors) -> Case {
    let inputs =
        scenario.inputs.iter().filter_map(|(&name, value)| Some((anchors.cell(name)?, value.clone())));
    let checks = scenario
        .checks()
        .filter_map(|(name, expected)| Some(Check::Written(anchors.cell(name)?, expected.clone())));
    Case::new(inputs.collect(), checks.collect())
}
