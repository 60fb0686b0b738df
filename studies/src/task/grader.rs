//! A task's grader.

use sheetlab_grade::Grader;
use sheetlab_model::Value;
use sheetlab_workbook::{Calculator, LibreOffice};

use crate::study::{Problems, Task};

/// The grader, or the errors that keep it from having expected values.
pub fn grader(task: &Task, office: Option<LibreOffice>) -> Result<Grader, Problems> {
    let mut problems = task.problems();
    if task.finding.is_some() {
        let help = "this command is for tasks without `[fault_finding]`";
        problems.error(0..0, "in a fault-finding task, workbooks are not graded by scenarios", help);
    }
    find_error_values(task, &mut problems);
    let handout = match &task.workbooks.reference {
        Some(reference) if task.faults.is_empty() => Some(reference.book.clone()),
        _ => task.seeded().map_err(|errors| problems.extend(errors)).unwrap_or_default(),
    };
    let mut problems = problems.into_result()?;
    Grader::new(task.for_grading(handout), office).map_err(|error| {
        problems.error(task.workbooks.solution.span.clone(), error, "");
        problems
    })
}

/// Nothing equals an error value, so every submission would be wrong.
fn find_error_values(task: &Task, problems: &mut Problems) {
    for file in task.workbooks.variants() {
        let (placed, mut calculator) = (task.at_addresses(&file.book), Calculator::new(&file.book));
        for table in &task.hidden {
            let scenario = table.get_ref();
            placed.enter(&mut calculator, &scenario.inputs);
            let error = scenario.check.iter().find_map(|id| match calculator.value(placed.place(id)?) {
                Ok(Value::Error(error)) => Some((id, error.code())),
                _ => None,
            });
            if let Some((id, code)) = error {
                let message =
                    format!("{} gives {code} for `{id}` in the scenario `{}`", file.name, scenario.name);
                problems.error(
                    table.span(),
                    message,
                    "mend the workbook, change the inputs, or leave the output out of `check`",
                );
            }
        }
    }
}
