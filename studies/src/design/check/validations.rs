//! Whether the fault-free reference keeps the validation rules, and whether anybody gets them.

use crate::{
    study::{Problems, Task},
    terminal::counted,
};

pub(super) fn check(task: &Task, problems: &mut Problems) {
    let Some(reference) = &task.workbooks.reference else { return };
    for rule in &task.validations {
        if !task.conditions.iter().any(|condition| condition.validations) {
            let help = "add `validations = true` to a `[[condition]]`";
            problems.warning(rule.span(), "no condition has this validation rule", help);
        }
        let findings = rule.get_ref().check(&reference.book);
        if let Some(first) = findings.first() {
            let message = format!(
                "the rule gives {} in the reference, the first at {}",
                counted(findings.len(), "finding"),
                first.cell
            );
            let help = format!("{} If the list ends above that row, say where with `until`.", first.message);
            problems.warning(rule.span(), message, help);
        }
    }
}
