//! Findings that come from the plan: slips in the assignment, published results and deviations.

use super::{Finding, Rank};
use crate::{
    Freeze, PublishedResult, Report, Unassigned,
    words::{counted, fixed, listed},
};

pub(super) fn unassigned(report: &Report) -> Option<Finding> {
    const NAMED: usize = 12;
    let named = |one: &Unassigned| match &one.given {
        Some(given) => format!("“{given}” for {}", one.participant),
        None => format!("none for {}", one.participant),
    };
    let mut named: Vec<_> = report.unassigned.iter().take(NAMED).map(named).collect();
    let others = report.unassigned.len() - named.len();
    named.extend((others > 0).then(|| format!("the like for {others} more, whom the warnings name")));
    named.first()?;
    let lacking = counted(report.unassigned.len(), "participant");
    Some(Finding::new(
        "flow",
        format!("Every comparison of conditions lacks {lacking} without a known condition."),
        format!(
            "As the condition, the participants’ table gives {}. Correct it, or exclude them with a reason.",
            listed(&named)
        ),
    ))
}

pub(super) fn reassigned(report: &Report) -> Option<Finding> {
    report.reassignments.first()?;
    let edits = Vec::from_iter(report.reassignments.iter().map(|edit| format!("{edit}.")));
    Some(Finding::new(
        "methods",
        "The assignments were changed by hand after the draw.".to_owned(),
        edits.join(" "),
    ))
}

pub(super) fn published(report: &Report) -> impl Iterator<Item = Finding> {
    report.published.iter().filter_map(|published| {
        let PublishedResult::Confidence { counts, .. } = &published.result else { return None };
        let strata = counts.strata.iter().map(|stratum| (format!("{} ", stratum.name), &stratum.result));
        let whole = counts.strata.is_empty().then(|| (String::new(), &counts.pooled));
        let mut ratios = Vec::new();
        for (stratum, groups) in strata.chain(whole) {
            ratios.extend(
                groups
                    .iter()
                    .filter_map(|g| Some(format!("{} in {stratum}{}", fixed(g.ratio?, 2), g.condition))),
            );
        }
        ratios.first()?;
        let real = if report.simulated { ", which are not simulated," } else { "" };
        Some(Finding::new(
            "published-confidence",
            format!("Published counts of confidence{real} stand beside these."),
            format!(
                "In them, the ratio of right to wrong self-assessments is {} ({}).",
                listed(&ratios),
                published.citation
            ),
        ))
    })
}

pub(super) fn frozen(report: &Report) -> Option<Finding> {
    let plan = report.plan.as_ref()?;
    let (lead, rank) = match plan.deviations.len() {
        0 => ("The study follows its frozen plan.".to_owned(), Rank::Further),
        count => {
            (format!("The study has {} from its frozen plan.", counted(count, "deviation")), Rank::Attention)
        }
    };
    Some(Finding::new("plan", lead, format!("It was frozen {}.", when(plan.freezes.first()?))).ranked(rank))
}

/// When a plan was frozen, measured by the files that had come in.
pub(super) fn when(freeze: &Freeze) -> String {
    match freeze.submissions {
        0 => "before anybody had handed in a file".to_owned(),
        count => format!("when {} had handed in a file", counted(count, "participant")),
    }
}
