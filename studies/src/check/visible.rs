//! Whether the fault-free reference passes the visible scenarios.

use sheetlab_model::{Role, Value};
use sheetlab_workbook::Calculator;

use super::trial::Trial;
use crate::study::{Problems, Study};

pub fn check(study: &Study, reference: &Trial, problems: &mut Problems) {
    let mut calculator = Calculator::new(reference.book);
    for table in &study.visible {
        let (scenario, name) = (table.get_ref(), &table.get_ref().name);
        if let Some(id) =
            scenario.inputs.keys().chain(&scenario.check).find(|id| !reference.cells.contains_key(id))
        {
            let message =
                format!("the visible scenario `{name}` uses `{id}`, which was not found in the reference");
            problems.warning(table.span(), message, "name only cells that the handout has");
            continue;
        }
        reference.set_inputs(&mut calculator, &scenario.inputs);
        let outputs = study.cells_with(Role::Output).map(|table| table.get_ref());
        let failure = outputs.filter(|output| scenario.check.contains(&output.id)).find_map(|output| {
            let value = calculator.value(reference.cells[&output.id]).ok()?;
            let is_right = match scenario.expected.get(&output.id) {
                Some(expected) => output.tolerance.accepts(expected, &value),
                None => !matches!(value, Value::Error(_)),
            };
            (!is_right).then_some((&output.id, value))
        });
        if let Some((id, value)) = failure {
            let message = format!("the reference fails the visible scenario `{name}`: `{id}` is {value}");
            problems.warning(
                table.span(),
                message,
                "correct its inputs or expected values, or it raises a false alarm",
            );
        }
    }
}
