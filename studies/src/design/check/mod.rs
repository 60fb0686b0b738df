//! The errors and weaknesses of a study that only show when its workbooks are calculated or its data are read.

mod faults;
mod grid;
mod participants;
pub mod places;
mod revealed;
mod solution;
mod validations;
mod visible;

pub use self::revealed::Revealed;
use crate::{
    study::{Problems, Task},
    task::{grader, inspection::Inspections},
};

/// What the conditions' inspections show in the researcher's own workbooks.
#[derive(Default)]
pub struct Preview {
    /// For each condition, the seeded faults that it reveals.
    pub revealed: Vec<Revealed>,
    /// The visible scenarios that are outdated in the solution.
    pub outdated: Vec<String>,
    /// What looks different in the browser.
    pub in_browser: Vec<String>,
}

pub use grid::of_grid;
pub use participants::of_participants;

/// Every error and warning of a task, and a preview of its inspections.
pub fn of_task(task: &Task) -> (Problems, Preview) {
    let (mut problems, mut preview) = (task.problems(), Preview::default());
    // Where people report faulty cells, no workbook is graded.
    let is_graded = task.finding.is_none();
    if is_graded {
        solution::find_untested_outputs(task, &mut problems);
    }
    validations::check(task, &mut problems);
    let grader = is_graded
        .then(|| grader(task, task.limits.office()))
        .transpose()
        .map_err(|errors| problems.extend(errors));
    if let Ok(grader) = grader
        && let Some(reference) = task.in_reference()
    {
        if let Some(grader) = grader {
            faults::find_passing_handout(task, &grader, &mut problems);
            faults::find_unnoticed(task, &reference, &mut problems);
        }
        match Inspections::new(task, &reference, &mut problems) {
            Ok(inspections) => {
                preview.outdated = visible::check(task, &inspections, &mut problems);
                match revealed::by_each_condition(task, &inspections) {
                    Ok(revealed) => preview.revealed = revealed,
                    Err(error) => problems.error(0..0, error, "save the reference again"),
                }
            }
            Err(errors) => problems.extend(errors),
        }
    }
    (problems, preview)
}
