//! What somebody should see to before the results are used.

use super::{Finding, Rank, hypothesis::conclusion_of, is, plan};
use crate::{
    HypothesisResult, Report,
    words::{counted, listed, nonzero, some_of},
};

/// Participants whom a sentence names.
const NAMED: usize = 4;

pub(super) fn all(report: &Report) -> impl Iterator<Item = Finding> {
    let findings = [
        open_reviews(report),
        plan::unassigned(report),
        plan::reassigned(report),
        without_file(report),
        unsteady(report),
        untouched(report),
        identical(report),
    ];
    findings.into_iter().flatten().map(|finding| finding.ranked(Rank::Attention))
}

fn open_reviews(report: &Report) -> Option<Finding> {
    let open = Some(report.everyone.review).filter(|open| *open > 0)?;
    let place = if report.has_graded_task() { "with `sheetlab review`" } else { "in the table of answers" };
    Some(Finding::new(
        "left-out",
        format!("{}: the results are provisional.", counted(open, "open review")),
        format!("Results on grades leave out what a person has yet to look at. Settle that {place}."),
    ))
}

fn without_file(report: &Report) -> Option<Finding> {
    let all = &report.everyone;
    let lacking = Some(all.unreadable + all.missing).filter(|lacking| *lacking > 0)?;
    let [unreadable, missing] = [(all.unreadable, "unreadable"), (all.missing, "missing")]
        .map(|(count, what)| format!("{} {what}", is(count)));
    let lead = format!(
        "Of {} expected, {}.",
        counted(all.participants, "submission"),
        nonzero([(all.unreadable, &unreadable), (all.missing, &missing)])
    );
    Some(Finding::new(
        "left-out",
        lead,
        format!("Ask for {} again, if you can.", if lacking == 1 { "it" } else { "them" }),
    ))
}

/// Primary conclusions that rest on unknown grades or on a forgiven fault.
fn unsteady(report: &Report) -> Option<Finding> {
    let named = |is_meant: fn(&HypothesisResult) -> Option<bool>| {
        let meant = report.primary_hypotheses().filter(|tested| is_meant(tested) == Some(true));
        Some(listed(&Vec::from_iter(meant.map(|tested| format!("“{}”", tested.name)))))
            .filter(|names| !names.is_empty())
    };
    let unknown = named(|tested| {
        Some(!tested.result.as_ref().ok()?.accepted.pooled.extremes.as_ref()?.same_conclusion)
    });
    let forgiven = named(|tested| {
        let ways = tested.result.as_ref().ok()?;
        Some(conclusion_of(&ways.strict.as_ref()?.pooled) != conclusion_of(&ways.accepted.pooled))
    });
    let unknown = unknown.map(|names| format!("The unknown grades could change the conclusion on {names}."));
    let forgiven =
        forgiven.map(|names| format!("The conclusion on {names} depends on whether a fault is forgiven."));
    let sentences = Vec::from_iter(unknown.into_iter().chain(forgiven));
    (!sentences.is_empty()).then(|| Finding::new("hypotheses", sentences.join(" "), String::new()))
}

fn untouched(report: &Report) -> Option<Finding> {
    report.untouched.first()?;
    let lead = format!("{} handed in the untouched handout.", some_of(&report.untouched, NAMED));
    Some(Finding::new(
        "flow",
        lead,
        "It counts as their work. If they sent the wrong file, replace it.".to_owned(),
    ))
}

fn identical(report: &Report) -> Option<Finding> {
    const NAMED_GROUPS: usize = 3;
    report.identical.first()?;
    let groups =
        Vec::from_iter(report.identical.iter().take(NAMED_GROUPS).map(|group| some_of(group, NAMED)));
    let others = report.identical.len() - groups.len();
    let more = if others > 0 { format!(", and by {}", counted(others, "more group")) } else { String::new() };
    let lead = format!("Identical files were handed in by {}{more}.", groups.join(", and by "));
    Some(Finding::new("flow", lead, "Each counts as independent work. Find out whose it is.".to_owned()))
}
