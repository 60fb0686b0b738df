//! A study's scenarios as cases on the solution or the reference.

use std::collections::BTreeMap;

use sheetlab_fault_seeds::mutation::{Case, Check, Suite};
use sheetlab_grade::Placed;
use sheetlab_inspect::{Anchors, Scenario};
use sheetlab_model::{CellId, Role, Value};

use crate::{study::Task, task::inspection::Inspections};

/// Values of inputs. One that is not here takes its value in the solution.
pub type Inputs = BTreeMap<CellId, Value>;

pub fn hidden(task: &Task, placed: &Placed) -> Vec<Case> {
    let scenarios = task.hidden.iter().map(|table| table.get_ref());
    scenarios.map(|hidden| Case::checking(placed, &hidden.inputs, placed.checked(hidden))).collect()
}

pub fn checking_every_output(placed: &Placed, settings: &[Inputs]) -> Vec<Case> {
    settings.iter().map(|inputs| Case::checking(placed, inputs, placed.cells_with(Role::Output))).collect()
}

/// With the values and bounds that participants are given. Without a reference there are no visible scenarios.
pub fn visible(inspections: Option<&Inspections>, placed: &Placed) -> Vec<Case> {
    let Some(inspections) = inspections else { return Vec::new() };
    let addresses = BTreeMap::from_iter(placed.cells().map(|(cell, at)| (&cell.id, placed.book.address(at))));
    let anchors = inspections.anchors(placed.book, addresses.iter().map(|(&id, address)| (id, address)));
    let cases = inspections.scenarios.iter().map(|scenario| anchored(scenario.get_ref(), &anchors));
    cases.map(|case| up_to_date(case, placed)).collect()
}

/// As in an inspection, inputs that the tasks added are set to zero, singly or all, if more checks then pass.
fn up_to_date(case: Case, placed: &Placed) -> Case {
    let is_added = |at, usual| matches!(usual, Value::Number(_)) && !case.inputs.contains_key(&at);
    let added = Vec::from_iter(
        placed.inputs(&Inputs::new()).filter_map(|(_, at, usual)| is_added(at, usual).then_some(at)),
    );
    let variants = [&[][..]].into_iter().chain(added.chunks(1)).chain([&added[..]]).map(|zeroed| {
        let mut variant = case.clone();
        variant.inputs.extend(zeroed.iter().map(|&cell| (cell, 0.0.into())));
        variant
    });
    let suite = Suite::new(placed.book, variants.collect());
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
