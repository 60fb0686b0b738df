//! A study's scenarios as cases on the solution or the reference.

use std::collections::BTreeMap;

use sheetlab_fault_seeds::mutation::{Case, Check};
use sheetlab_inspect::{Anchors, Scenario};
use sheetlab_model::{CellId, Role, Value};

use crate::{check::Trial, inspection::Inspections, study::Study};

/// Values of inputs. One that is not here takes its value in the solution.
pub type Inputs = BTreeMap<CellId, Value>;

fn case(study: &Study, trial: &Trial, inputs: &Inputs, is_checked: impl Fn(&CellId) -> bool) -> Case {
    let inputs = trial
        .defaults
        .iter()
        .filter_map(|(id, default)| Some((*trial.cells.get(id)?, inputs.get(id).unwrap_or(default).clone())));
    let outputs = study.cells_with(Role::Output).map(|output| output.get_ref());
    let checks = outputs
        .filter(|output| is_checked(&output.id))
        .filter_map(|output| Some(Check::Original(*trial.cells.get(&output.id)?, output.tolerance)));
    Case { inputs: inputs.collect(), checks: checks.collect() }
}

pub fn hidden(study: &Study, trial: &Trial) -> Vec<Case> {
    let scenarios = study.hidden.iter().map(|table| table.get_ref());
    scenarios.map(|hidden| case(study, trial, &hidden.inputs, |id| hidden.check.contains(id))).collect()
}

pub fn checking_every_output(study: &Study, trial: &Trial, settings: &[Inputs]) -> Vec<Case> {
    settings.iter().map(|inputs| case(study, trial, inputs, |_| true)).collect()
}

/// With the values and bounds that participants are given. Without a reference there are no visible scenarios.
pub fn visible(inspections: Option<&Inspections>, trial: &Trial) -> Vec<Case> {
    let Some(inspections) = inspections else { return Vec::new() };
    let addresses = BTreeMap::from_iter(trial.cells.iter().map(|(id, &cell)| (id, trial.book.address(cell))));
    let anchors = inspections.anchors(trial.book, addresses.iter().map(|(&id, address)| (id, address)));
    inspections.scenarios.iter().map(|scenario| anchored(scenario.get_ref(), &anchors)).collect()
}

fn anchored(scenario: &Scenario, anchors: &Anchors) -> Case {
    let inputs =
        scenario.inputs.iter().filter_map(|(&name, value)| Some((anchors.cell(name)?, value.clone())));
    let checks = scenario
        .checks()
        .filter_map(|(name, expected)| Some(Check::Written(anchors.cell(name)?, expected.clone())));
    Case { inputs: inputs.collect(), checks: checks.collect() }
}
