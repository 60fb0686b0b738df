//! Whether the participants' file agrees with the study's conditions.

use crate::study::{Problems, Study, did_you_mean, same_name};

pub fn of_participants(study: &Study) -> Problems {
    let mut problems = study.file.problems();
    let Some(participants) = &study.participants else { return problems };
    for (span, note) in &participants.notes {
        problems.warning(span.clone(), note, "");
    }
    for task in &study.tasks {
        let mut own = if task.has_own_file_rules { task.problems() } else { study.file.problems() };
        for column in task.file_rules.names.iter().chain(&task.file_rules.team) {
            if let Err(error) = participants.table.texts(column.get_ref()) {
                own.error(column.span(), error, "");
            }
        }
        problems.extend(own);
    }
    for warning in &study.triage.warnings {
        problems.warning(participants.span.clone(), warning, "");
    }
    let declared = || study.conditions.iter().map(|condition| condition.name.as_str());
    for used in participants.conditions() {
        if declared().len() > 0 && !declared().any(|name| same_name(name, &used)) {
            let message =
                format!("{} has the condition `{used}`, which the study does not have", participants.name);
            problems.warning(participants.span.clone(), message, did_you_mean(&used, declared()));
        }
    }
    problems
}
