//! Ties the visible scenarios to the cells of the reference, which gives the values that the study leaves out.

use std::collections::BTreeMap;

use sheetlab_grade::Placed;
use sheetlab_inspect::{Expected, Scenario};
use sheetlab_model::{Role, Tolerance, Value};
use sheetlab_workbook::{Calculator, CellRef, PlantedName};
use toml::Spanned;

use crate::study::{Expectation, Problems, Task, VisibleScenario};

pub(super) fn resolve(task: &Task, reference: &Placed, warnings: &mut Problems) -> Vec<Spanned<Scenario>> {
    let resolve = |table: &Spanned<VisibleScenario>| {
        let scenario = resolve_one(task, reference, table.get_ref(), &mut |cause, help| {
            let message = format!("the visible scenario `{}` {cause}", table.get_ref().name);
            warnings.warning(table.span(), message, help);
        });
        let checks_something = scenario.checks().next().is_some();
        checks_something.then(|| Spanned::new(table.span(), scenario))
    };
    task.visible.iter().filter_map(resolve).collect()
}

fn resolve_one(
    task: &Task,
    reference: &Placed,
    written: &VisibleScenario,
    warn: &mut dyn FnMut(String, &str),
) -> Scenario {
    let book = reference.book;
    let mut named = written.inputs.keys().chain(written.check.iter().filter(|_| !written.checks_all));
    if let Some(id) = named.find(|id| reference.place(id).is_none()) {
        let help = "name only cells that the handout has; the others are left out";
        warn(format!("uses `{id}`, which was not found in the reference"), help);
    }

    // Every input is set, so that the result does not depend on what a participant last typed.
    let (mut inputs, mut calculator) = (BTreeMap::new(), Calculator::new(book));
    for (input, cell) in reference.cells_with(Role::Input) {
        let typed = match book.cell(cell) {
            Some(content) => content.formula.is_none().then_some(&content.value),
            None => Some(&Value::Empty),
        };
        if let Some(value) = written.inputs.get(&input.id).or(typed) {
            calculator.set_value(cell, value.clone());
            inputs.insert(PlantedName::of(cell), value.clone());
        }
    }

    let outputs = reference.cells_with(Role::Output).filter(|(output, _)| written.check.contains(&output.id));
    let outputs =
        Vec::from_iter(outputs.map(|(output, at)| (at, written.expected.get(&output.id), output.tolerance)));
    let intermediates =
        Vec::from_iter(written.intermediates.iter().filter_map(|(address, expectation)| {
            Some((book.find(address)?, Some(expectation), task.tolerance))
        }));
    let audit = |cells: &[CellRef]| Calculator::new(book).audit(cells);
    let is_trusted =
        audit(&Vec::from_iter(intermediates.iter().chain(&outputs).map(|check| check.0))).is_ok();
    let mut calculate = |cell| {
        if !is_trusted {
            audit(&[cell]).map_err(|doubt| doubt.to_string())?;
        }
        match calculator.value(cell).map_err(|cause| cause.to_string())? {
            Value::Error(error) => Err(format!("the reference gives {}", error.code())),
            value => Ok(value),
        }
    };
    let mut left_out = None;
    let [intermediates, outputs] = [intermediates, outputs].map(|checks| {
        BTreeMap::from_iter(checks.into_iter().filter_map(|(cell, expectation, tolerance)| {
            let expected = expected(expectation, tolerance, || calculate(cell));
            let expected = expected.map_err(|cause| _ = left_out.get_or_insert((cell, cause))).ok()?;
            Some((PlantedName::of(cell), expected))
        }))
    });
    if let Some((cell, cause)) = left_out {
        let help = "change its inputs, give the value under `expected`, or leave the cell out of `check`";
        warn(format!("cannot check {}: {cause}", book.address(cell)), help);
    }
    let mut scenario = Scenario::new(written.name.clone(), inputs, outputs);
    scenario.intermediates = intermediates;
    scenario
}

fn expected(
    written: Option<&Expectation>,
    usual: Tolerance,
    calculate: impl FnOnce() -> Result<Value, String>,
) -> Result<Expected, String> {
    let (value, tolerance) = match written.cloned() {
        None => (None, None),
        Some(Expectation::Value(value)) => (Some(value), None),
        Some(Expectation::Near { value, tolerance }) => (value, tolerance),
        Some(Expectation::Range { min, max }) => return Ok(Expected::Range { min, max }),
    };
    Ok(Expected::Value { value: value.map_or_else(calculate, Ok)?, tolerance: tolerance.unwrap_or(usual) })
}
