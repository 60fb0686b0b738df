//! A methods paragraph to paste into a paper. It says only what this report did.

use sheetlab_analysis::Alternative;

use crate::{
    ConventionStatus, Report,
    words::{counted, listed, test_name},
};

pub(crate) fn paragraph(report: &Report) -> String {
    let graded =
        report.participants.iter().filter(|one| one.excluded.is_none() && one.tally().is_some()).count();
    let mut sentences = vec![format!(
        "We graded the workbooks of {graded} of {}{} with sheetlab {}, which set the inputs of hidden scenarios in each \
         workbook and compared {} with those of a reference solution.",
        if report.tasks.is_empty() {
            String::new()
        } else {
            format!("{} by ", counted(report.participants.len(), "attempt"))
        },
        counted(report.people(), if report.simulated { "simulated participant" } else { "participant" }),
        env!("CARGO_PKG_VERSION"),
        counted(report.outputs.len() + report.tasks.iter().map(|task| task.outputs).sum::<usize>(), "output"),
    )];
    if !report.has_graded_task() {
        sentences.clear();
    }
    sentences.extend(report.detection_method());
    let mut say = |sentence: &str| sentences.push(sentence.to_owned());
    if let Some(randomisation) = &report.randomisation {
        say(randomisation);
    }
    if !report.reassignments.is_empty() {
        say(&format!(
            "We made {} to the assignments by hand.",
            counted(report.reassignments.len(), "change")
        ));
    }
    if report.forgives {
        say(
            "Workbooks that agreed with an accepted variant counted as correct; we also report strict grades.",
        );
    }
    if !report.review.decisions.is_empty() {
        say(&format!(
            "A rater made {} on cells or verdicts.",
            counted(report.review.decisions.len(), "recorded decision")
        ));
    }
    let decided = report.review.conventions.iter().filter(|one| one.status != ConventionStatus::Recognised);
    let (accepted, refused): (Vec<_>, Vec<_>) =
        decided.partition(|one| one.status == ConventionStatus::Accepted);
    if !accepted.is_empty() || !refused.is_empty() {
        say(&format!(
            "Where a cell had another sign, unit or form than in the solution, a rater decided once for all \
             workbooks, accepting {} and refusing {}.",
            counted(accepted.len(), "such convention"),
            refused.len()
        ));
    }
    if !report.over_time.is_empty() {
        let caps = Vec::from_iter(report.over_time.iter().map(|task| crate::words::number(task.cap_minutes)));
        say(&format!(
            "We also graded each workbook after every edit or upload. Times were capped at {} minutes, and an event \
             that never came counted as the cap.",
            caps.join(" and ")
        ));
    }
    if report.scenario_writing.is_some() {
        say(
            "A scenario that a participant wrote counted as correct if it marked the needed inputs and the dependent \
             outputs, gave reasonable values, and expected what the fault-free workbook calculates.",
        );
    }
    for applied in &report.exclusions {
        say(&format!(
            "We excluded {} by this rule: {}.",
            counted(applied.participants.len(), "participant"),
            applied.rule
        ));
    }
    if report.has_graded_task()
        && report.everyone.graded() + report.everyone.scored < report.everyone.participants
    {
        say(
            "Workbooks that were missing, unreadable or open for review were left out of results on grades, \
             and we report the best and worst case that they allow.",
        );
    }
    for tested in &report.hypotheses {
        let hypothesis = &tested.hypothesis;
        let Some(test) = tested.result.as_ref().ok().and_then(|ways| ways.accepted.pooled.test.as_ref())
        else {
            continue;
        };
        let mut terms = vec![
            if hypothesis.exploratory { "exploratory" } else { "primary" }.to_owned(),
            if hypothesis.direction == Alternative::TwoSided { "two-sided" } else { "one-sided" }.to_owned(),
            format!("α = {}", hypothesis.alpha),
        ];
        terms.extend(
            (!hypothesis.covariates.is_empty())
                .then(|| format!("adjusted for {}", listed(&hypothesis.covariates))),
        );
        terms.extend(hypothesis.exclude.iter().map(|rule| format!("excluding {rule}")));
        say(&format!(
            "We tested “{}” on {} by the {} ({}).",
            tested.name,
            hypothesis.quantity(),
            test_name(test),
            terms.join("; ")
        ));
    }
    let pooled =
        || report.hypotheses.iter().flat_map(|tested| &tested.result).map(|ways| &ways.accepted.pooled);
    if pooled().any(|result| result.repeated.as_ref().is_some_and(|repeated| repeated.mixed.is_some())) {
        say(
            "Mixed models had a random intercept for each participant and fixed effects of condition and of any \
             period, task and stratum. They were fitted by REML to all attempts with a value, with Satterthwaite’s \
             degrees of freedom.",
        );
    }
    if pooled().any(|result| !result.pairs.is_empty()) {
        say("Among more than two conditions, we tested each pair and corrected the pairs by Holm’s method.");
    }
    if report
        .hypotheses
        .iter()
        .flat_map(|tested| &tested.families)
        .any(|family| family.accepted.pooled.is_some())
    {
        say(
            "We pooled our effects with published ones by inverse variance, with a fixed effect and with random \
             effects (REML, with Knapp and Hartung’s interval).",
        );
    }
    let primary = report.hypotheses.iter().filter(|tested| !tested.hypothesis.exploratory).count();
    if primary > 1 {
        say(&format!("The p-values of the {primary} primary hypotheses were corrected by Holm’s method."));
    }
    if !report.hypotheses.is_empty() {
        say("Effects are given with two-sided 95% confidence intervals, which are not corrected.");
    }
    if report.confidence.as_ref().is_some_and(|confidence| confidence.result.is_ok()) {
        say("The analysis of confidence against correctness is exploratory.");
    }
    if let Some((plan, first)) = report.plan.as_ref().and_then(|plan| Some((plan, plan.freezes.first()?))) {
        say(&format!(
            "The plan was frozen (SHA-256 {}) when {} had handed in a file; the study has {} from it.",
            first.sha256,
            counted(first.submissions, "participant"),
            counted(plan.deviations.len(), "deviation")
        ));
    }
    sentences.join(" ")
}
