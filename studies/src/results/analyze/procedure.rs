//! What participants were given, in sentences for the methods paragraph.

use sheetlab_reports::{Curve, Report, listed};

use crate::{
    study::{Condition, Study},
    terminal::counted,
};

pub fn sentences(report: &Report, study: &Study) -> Vec<String> {
    let mut sentences = Vec::from_iter(faults(study).into_iter().chain(place_of_work(report)));
    if study.conditions.iter().any(Condition::has_inspection) {
        let given =
            Vec::from_iter(study.conditions.iter().map(|own| format!("{} had {}", name(own), aids(own))));
        sentences.push(format!("As feedback on their work, {}.", given.join("; ")));
    }
    sentences
}

fn faults(study: &Study) -> Option<String> {
    let seeded = study.tasks.iter().filter(|task| !task.faults.is_empty()).map(|task| {
        let workbook =
            task.name.as_ref().map_or("the workbook".into(), |name| format!("the workbook “{name}”"));
        format!("{} into {workbook}", counted(task.faults.len(), "fault"))
    });
    let seeded = Vec::from_iter(seeded);
    (!seeded.is_empty()).then(|| format!("We seeded {}.", seeded.join(", and ")))
}

/// It is known only of a hosted study.
fn place_of_work(report: &Report) -> Option<String> {
    let sum =
        |count: fn(&Curve) -> usize| report.over_time.iter().flat_map(|task| &task.curves).map(count).sum();
    let (all, uploaded): (usize, usize) = (sum(|curve| curve.attempts), sum(|curve| curve.uploaded));
    Some(match (all - uploaded, uploaded) {
        (0, 0) => return None,
        (_, 0) => "Participants worked in a spreadsheet in their browser.".to_owned(),
        (0, _) => {
            "Participants worked in their own spreadsheet program, and uploaded their files.".to_owned()
        }
        (in_grid, _) => format!(
            "Of the recorded attempts, {in_grid} took place in a spreadsheet in the browser, and {uploaded} in the \
             participant’s own spreadsheet program."
        ),
    })
}

fn name(condition: &Condition) -> String {
    format!("those in the {} condition", condition.name)
}

fn aids(condition: &Condition) -> String {
    let aids = [
        (!condition.rules.is_empty(), "static rules"),
        (condition.scenarios, "test scenarios"),
        (condition.validations, "validation rules"),
        (condition.diagnosis, "a diagnosis of failing scenarios"),
    ];
    let aids =
        Vec::from_iter(aids.into_iter().filter(|(is_given, _)| *is_given).map(|(_, aid)| aid.to_owned()));
    if aids.is_empty() { "none".to_owned() } else { listed(&aids) }
}
