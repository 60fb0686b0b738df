//! The columns of `outcomes.csv` that a simulated work settles.

use indexmap::IndexMap;
use sheetlab_fault_seeds::Work;
use sheetlab_model::Role;

use crate::study::{Task, columns};

/// Every task's columns, each with its highest value.
pub fn ranges(tasks: &[Task]) -> IndexMap<String, usize> {
    let mut widest = IndexMap::new();
    for (name, most) in tasks.iter().flat_map(of_task) {
        let known = widest.entry(name).or_insert(most);
        *known = most.max(*known);
    }
    widest
}

/// One task's columns, each with its highest value.
pub fn of_task(task: &Task) -> Vec<(String, usize)> {
    let outputs = task.cells_with(Role::Output).count();
    let mut graded = vec![
        (columns::CORRECT, 1),
        (columns::STRICT_CORRECT, 1),
        (columns::WRONG_OUTPUTS, outputs),
        (columns::STRICT_WRONG_OUTPUTS, outputs),
        (columns::REGRESSION_FAILURES, outputs),
        (columns::NEW_FAILURES, outputs),
    ];
    graded.extend((!task.faults.is_empty()).then_some((columns::FAULTS_FIXED, task.faults.len())));
    let fixed = task.faults.iter().map(|fault| (columns::fixed(&fault.get_ref().id), 1));
    graded.into_iter().map(|(name, most)| (name.to_owned(), most)).chain(fixed).collect()
}

/// A work's values, in the order of [`of_task`].
pub fn values(work: &Work) -> impl Iterator<Item = usize> {
    let (grade, fixed) = (&work.grade, work.missed().iter().map(|missed| usize::from(!missed)));
    let graded = [
        grade.is_correct().into(),
        (grade.strict_wrong_outputs == 0).into(),
        grade.wrong_outputs,
        grade.strict_wrong_outputs,
        grade.regression_failures,
        grade.new_failures,
    ];
    graded.into_iter().chain((fixed.len() > 0).then(|| fixed.clone().sum())).chain(fixed)
}
