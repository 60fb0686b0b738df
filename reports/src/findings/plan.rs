//! Findings that come from the plan: slips in the assignment, published results and deviations.

use super::Finding;
use crate::{
    PublishedResult, Report, Unassigned,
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
    (!named.is_empty()).then(|| Finding {
        section: "participants".to_owned(),
        lead: format!(
            "Every comparison of conditions lacks {} without a known condition.",
            counted(report.unassigned.len(), "participant")
        ),
        detail: format!(
            "As the condition, the participants’ table gives {}. Correct it, or exclude them with a reason.",
            listed(&named)
        ),
    })
}

pub(super) fn reassigned(report: &Report) -> Option<Finding> {
    (!report.reassignments.is_empty()).then(|| Finding {
        section: "methods".to_owned(),
        lead: "The assignments were changed by hand after the draw.".to_owned(),
        detail: Vec::from_iter(report.reassignments.iter().map(|edit| format!("{edit}."))).join(" "),
    })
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
        (!ratios.is_empty()).then(|| Finding {
            section: "published-confidence".to_owned(),
            lead: format!(
                "For comparison, published counts{}.",
                if report.simulated { " that are not simulated" } else { "" }
            ),
            detail: format!(
                "They give ratios of right to wrong self-assessments of {} ({}).",
                listed(&ratios),
                published.citation
            ),
        })
    })
}

pub(super) fn frozen(report: &Report) -> Option<Finding> {
    let plan = report.plan.as_ref()?;
    let lead = match plan.deviations.len() {
        0 => "The study follows its frozen plan.".to_owned(),
        count => format!("The study has {} from its frozen plan.", counted(count, "deviation")),
    };
    let early = counted(plan.freezes.first()?.submissions, "participant");
    Some(Finding {
        section: "plan".to_owned(),
        lead,
        detail: format!("It was frozen when {early} had handed in a file."),
    })
}
