//! Who was assigned, who submitted, who was graded, and why the others dropped out.

use std::collections::BTreeMap;

use serde::Serialize;
use sheetlab_model::Verdict;

use crate::Report;

/// A group at each step, and those lost between the steps.
#[derive(Default, Serialize)]
pub(crate) struct Steps<'a> {
    pub condition: Option<&'a str>,
    pub assigned: usize,
    pub missing: usize,
    pub submitted: usize,
    pub unreadable: usize,
    pub review: usize,
    pub graded: usize,
    /// Of the graded.
    pub excluded: usize,
    pub analysed: usize,
}

/// Each condition, then everyone.
pub(crate) fn steps(report: &Report) -> Vec<Steps<'_>> {
    let conditions = report.conditions.iter().map(|group| group.condition.as_deref());
    let count = |condition| {
        let mut steps = Steps { condition, ..Steps::default() };
        for member in
            report.participants.iter().filter(|p| condition.is_none() || p.condition.as_deref() == condition)
        {
            steps.assigned += 1;
            *match member.verdict() {
                Verdict::Missing => &mut steps.missing,
                Verdict::Unreadable => &mut steps.unreadable,
                Verdict::Review => &mut steps.review,
                _ if member.excluded.is_some() => &mut steps.excluded,
                _ => &mut steps.analysed,
            } += 1;
        }
        steps.submitted = steps.assigned - steps.missing;
        steps.graded = steps.analysed + steps.excluded;
        steps
    };
    conditions.chain([None]).map(count).collect()
}

/// Participants who dropped out at the same step for the same reason.
#[derive(Serialize)]
pub(crate) struct Loss<'a> {
    pub step: &'static str,
    pub reason: &'a str,
    pub ids: Vec<String>,
}

/// Somebody who has no grade and is also excluded appears under both.
pub(crate) fn losses(report: &Report) -> Vec<Loss<'_>> {
    let mut losses = BTreeMap::<_, Vec<_>>::new();
    for participant in &report.participants {
        let ungraded = match participant.verdict() {
            Verdict::Review => Some((0, "review")),
            Verdict::Missing => Some((1, "missing")),
            Verdict::Unreadable => Some((2, "unreadable")),
            Verdict::Correct | Verdict::Wrong | Verdict::Scored => None,
        };
        let ungraded = ungraded.map(|step| (step, participant.reason.as_str()));
        let excluded = participant.excluded.as_deref().map(|reason| ((3, "excluded"), reason));
        for key in ungraded.into_iter().chain(excluded) {
            losses.entry(key).or_default().push(participant.label());
        }
    }
    losses.into_iter().map(|(((_, step), reason), ids)| Loss { step, reason, ids }).collect()
}
