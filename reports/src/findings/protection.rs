//! What inspection would have flagged, and which faults could not be followed, in sentences.

use sheetlab_model::Fate;

use super::Finding;
use crate::{
    Participant, Protection, Report, in_words,
    words::{by_condition, capitalised, counted, listed, share},
};

pub(super) fn unknown_fates(report: &Report) -> Option<Finding> {
    let followed = report.participants.iter().filter(|who| who.excluded.is_none() && !who.faults.is_empty());
    let has_unknown = |who: &&Participant| who.faults.iter().any(|(_, fate)| *fate == Fate::Unknown);
    let unknown = Vec::from_iter(followed.clone().filter(has_unknown));
    unknown.first()?;
    let of_fault = report.protection.faults.iter().filter_map(|fault| {
        let count =
            unknown.iter().filter(|who| who.faults.contains(&(fault.id.clone(), Fate::Unknown))).count();
        (count > 0).then(|| format!("“{}” in {}", in_words(&fault.id), counted(count, "workbook")))
    });
    let mut detail = format!("That concerns {}.", listed(&Vec::from_iter(of_fault)));
    if report.conditions.len() > 1 {
        let of_condition = report.conditions.iter().map(|group| {
            let count = unknown.iter().filter(|who| who.condition == group.condition).count();
            (count.to_string(), group.name())
        });
        detail += &format!(" It is {}.", by_condition(of_condition));
    }
    detail += " A test of the number of faults fixed leaves these workbooks out.";
    let share = share(unknown.len(), followed.count());
    let lead = format!("In {share} of the graded workbooks, the fate of a seeded fault is unknown.");
    Some(Finding::new("seeded-faults", lead, detail))
}

pub(super) fn finding(protection: &Protection) -> Option<Finding> {
    let mut sentences = protection.inspections.iter().filter_map(|alarms| {
        let all = alarms.groups.first().filter(|all| all.wrong.of > 0)?;
        let false_alarms = match all.strictly_correct {
            none if none.of == 0 => String::new(),
            some => format!(", and {} of the strictly correct ones", share(some.beyond_solution, some.of)),
        };
        let flagged = share(all.wrong.beyond_solution, all.wrong.of);
        Some(format!("{} flag {flagged} of the wrong workbooks{false_alarms}.", capitalised(&alarms.name)))
    });
    let lead = sentences.next()?;
    let meaning = "A workbook counts as flagged if a rule finds more in it than in the solution.".to_owned();
    Some(Finding::new("protection", lead, Vec::from_iter(sentences.chain([meaning])).join(" ")))
}
