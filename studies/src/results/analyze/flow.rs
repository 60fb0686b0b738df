//! Counting who was assigned, who submitted, who was graded, and why the others dropped out.

use std::collections::BTreeMap;

use sheetlab_model::Verdict;
use sheetlab_reports::{Loss, Report, Steps};

/// The report already has its participants and conditions.
pub fn fill(report: &mut Report) {
    let conditions = report.conditions.iter().map(|group| group.condition.as_deref());
    report.flow = conditions.chain([None]).map(|condition| steps(report, condition)).collect();
    report.losses = losses(report);
}

fn steps(report: &Report, condition: Option<&str>) -> Steps {
    let mut steps = Steps::default();
    steps.condition = condition.map(str::to_owned);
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
}

fn losses(report: &Report) -> Vec<Loss> {
    let mut losses = BTreeMap::<_, Loss>::new();
    for participant in &report.participants {
        // Each step has its place in the table.
        let ungraded = match participant.verdict() {
            Verdict::Review => Some((0, "review")),
            Verdict::Missing => Some((1, "missing")),
            Verdict::Unreadable => Some((2, "unreadable")),
            Verdict::Correct | Verdict::Wrong | Verdict::Scored => None,
        };
        let ungraded = ungraded.map(|step| (step, participant.reason.as_str()));
        let excluded = participant.excluded.as_deref().map(|reason| ((3, "excluded"), reason));
        for ((place, step), reason) in ungraded.into_iter().chain(excluded) {
            let loss = losses.entry((place, reason)).or_default();
            (loss.step, loss.reason) = (step, reason.to_owned());
            loss.ids.push(participant.label());
        }
    }
    losses.into_values().collect()
}
