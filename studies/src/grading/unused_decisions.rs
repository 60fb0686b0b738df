//! Decisions that have no effect on any grade.

use super::{
    decisions::{Decisions, entries},
    grades::Grades,
};
use crate::study::Task;

pub fn warnings(task: &Task, decisions: &Decisions, grades: &Grades) -> Vec<String> {
    let unused = decisions.entries.iter().filter_map(|entry| {
        let decision = entry.get_ref();
        let mut owners = grades.participants.iter().filter(|graded| {
            graded.counted().is_some_and(|(_, hash)| decision.submission.eq_ignore_ascii_case(hash))
        });
        let cause = match owners.next() {
            None => "matches no graded file; the file was changed or removed, so review it again",
            Some(one)
                if decision.second_rater && (one.second_verdict.is_none() || one.grade.tally.is_none()) =>
            {
                "is left out of the agreement until both raters have reached a verdict on that file"
            }
            Some(one) => {
                decision.address().filter(|_| !decision.second_rater)?;
                let locations = grades.whole(one).ok()?.locations;
                let own = locations.iter().find(|at| Some(&at.cell) == decision.cell.as_ref());
                let refused = own.filter(|at| at.address().is_none())?;
                &format!(
                    "cannot be used: `{}` is {}. Correct the address, or write \"{}\" if the workbook has no such cell",
                    refused.cell,
                    refused.evidence.first()?.0,
                    entries::ABSENT
                )
            }
        };
        Some(format!("The decision at {} {cause}.", decisions.line(entry)))
    });
    let overruled = decisions.conventions.iter().filter(|entry| entry.get_ref().is_overruled(task));
    let overruled = overruled.map(|entry| {
        format!(
            "The convention at {} is not accepted, because the study file has `prescribed = true` for `{}`. Remove one of the two.",
            decisions.line(entry),
            entry.get_ref().cell
        )
    });
    unused.chain(overruled).collect()
}
