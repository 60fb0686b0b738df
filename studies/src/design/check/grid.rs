//! What the spreadsheet in the browser cannot show of a handout, or calculates in another way.

use sheetlab_workbook::grid::{Loss, losses};

use crate::{
    study::{Problems, Study, Task, steps::Kind},
    web::bundle,
};

/// Warns of what changes values, and gives a line for each thing that only looks different.
///
/// There is neither unless the task is done in the browser. The solution stands for what participants must build.
pub fn of_grid(study: &Study, task: &Task, problems: &mut Problems) -> Vec<String> {
    let is_in_browser = study.way.steps.iter().any(|step| {
        matches!(step.kind, Kind::Work { is_uploaded: false, training: None })
            && (step.tasks.is_empty() || step.tasks.contains(&task.id))
    });
    if !study.hosted.is_used || !is_in_browser {
        return Vec::new();
    }
    let (mut told, mut unshown) = (Vec::new(), Vec::new());
    let handout = task.workbooks.reference.iter().map(|file| (file, true));
    for (file, is_shown) in handout.chain([(&task.workbooks.solution, false)]) {
        let found = losses(&file.book, bundle::has_function).unwrap_or_else(|error| {
            problems.error(file.span.clone(), error, "save the workbook again");
            Vec::new()
        });
        for Loss { effect, place, changes_values, .. } in found {
            let place = place.map(|place| format!(" (first on {place})")).unwrap_or_default();
            if changes_values && !told.contains(&effect) {
                let help = "change the workbook, or let people use their own Excel with `upload = true` in the task's step";
                problems.warning(file.span.clone(), format!("in the browser, {effect}{place}"), help);
                told.push(effect);
            } else if !changes_values && is_shown {
                unshown.push(format!("In the browser, {effect}{place}."));
            }
        }
    }
    unshown
}
