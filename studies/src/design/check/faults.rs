//! Whether grading would notice that a participant leaves a fault in place, or does nothing at all.

use sheetlab_fault_seeds::Fault;
use sheetlab_grade::{Grader, Placed};
use sheetlab_model::Verdict;

use crate::study::{Problems, Task};

pub fn find_passing_handout(task: &Task, grader: &Grader, problems: &mut Problems) {
    // Where people write scenarios, those are what is measured.
    let Some(reference) = task.workbooks.reference.as_ref().filter(|_| task.writing.is_none()) else {
        return;
    };
    if task
        .seeded()
        .ok()
        .flatten()
        .is_some_and(|handout| grader.grade(&handout.bytes()).verdict == Verdict::Correct)
    {
        problems.warning(
            reference.span.clone(),
            "the untouched handout passes every hidden scenario, so the grades measure nothing",
            "seed a fault, or add a hidden scenario in which the solution gives other results than the handout",
        );
    }
}

pub fn find_unnoticed(task: &Task, reference: &Placed, problems: &mut Problems) {
    for table in &task.faults {
        let id = &table.get_ref().id;
        match changes_an_output(task, reference, table.get_ref()) {
            Ok(true) => {}
            Ok(false) => problems.warning(
                table.span(),
                format!("the fault `{id}` changes no output of the reference in any hidden scenario"),
                "add a scenario that reaches it, or whoever leaves it in place is graded correct",
            ),
            Err(cause) => problems.warning(
                table.span(),
                format!("the effect of the fault `{id}` is not known: {cause}"),
                "try it in a spreadsheet program with the inputs of a hidden scenario",
            ),
        }
    }
}

/// Each fault is tried alone, since a participant may mend all the others.
fn changes_an_output(task: &Task, reference: &Placed, fault: &Fault) -> anyhow::Result<bool> {
    let (changes, mut unknown) = (fault.changes(reference.book)?, None);
    for check in changes.spoilt_checks(reference, task.hidden.iter().map(|table| table.get_ref())) {
        let Err(cause) = check else { return Ok(true) };
        unknown = Some(cause);
    }
    unknown.map_or(Ok(false), |cause| Err(cause.into()))
}
