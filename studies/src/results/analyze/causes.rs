//! Counting the likely causes of one task's wrong grades.

use std::{cmp::Reverse, collections::BTreeSet};

use anyhow::Result;
use sheetlab_model::Verdict;
use sheetlab_reports::{CauseCount, Causes, Counts, Participant, Report};

use crate::{
    grading::{causes, grades::Grades},
    study::Task,
};

/// Seeks the causes, which opens each wrong workbook again, and adds them to the task's report.
pub fn add_causes(report: &mut Report, task: &Task, grades: &Grades) -> Result<()> {
    for (participant, causes) in report.participants.iter_mut().zip(causes::of(task, grades)?) {
        participant.causes = causes;
    }
    report.causes = count(report);
    Ok(())
}

fn count(report: &Report) -> Option<Causes> {
    let is_counted = |who: &&Participant| who.excluded.is_none() && who.verdict() == Verdict::Wrong;
    let wrong = report.participants.iter().filter(is_counted);
    let wrong = Vec::from_iter(wrong.filter_map(|who| Some((who, who.causes.as_deref()?))));
    wrong.first()?;
    let mut counted = Causes::default();
    counted.wrong = wrong.len();
    counted.groups = report.groups().iter().map(|group| (group.name().to_owned(), group.graded())).collect();
    let all = wrong.iter().flat_map(|(_, causes)| *causes);
    for (name, deed) in BTreeSet::from_iter(all.map(|cause| (&cause.kind, &cause.deed))) {
        let have = wrong.iter().filter(|(_, causes)| causes.iter().any(|cause| cause.kind == *name));
        let have = Vec::from_iter(have.map(|&(who, _)| who));
        let within = |group: &Counts| {
            have.iter().filter(|who| group.condition.is_none() || who.condition == group.condition).count()
        };
        let mut kind = CauseCount::default();
        (kind.name, kind.deed) = (name.clone(), deed.clone());
        kind.counts = report.groups().iter().map(within).collect();
        kind.who = have.iter().map(|who| who.id.clone()).collect();
        counted.kinds.push(kind);
    }
    counted.kinds.sort_by_key(|kind| Reverse(kind.who.len()));
    for &(who, causes) in &wrong {
        match [false, true].map(|is_new| causes.iter().any(|cause| cause.faults.is_empty() == is_new)) {
            [true, false] => counted.origins[0] += 1,
            [false, true] => counted.origins[1] += 1,
            [true, true] => counted.origins[2] += 1,
            [false, false] => counted.unknown.push(who.id.clone()),
        }
    }
    Some(counted)
}
