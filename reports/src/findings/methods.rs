//! A methods paragraph to paste into a paper. It says only what this report did.

use sheetlab_analysis::{Alternative, Comparison, Criterion, Exclusion};

use crate::{
    ConventionStatus, HypothesisResult, Report, in_words,
    words::{by_condition, counted, listed, nonzero, outcome, test_name},
};

pub(crate) fn paragraph(report: &Report) -> String {
    [
        sample(report),
        report.procedure.clone(),
        grading(report),
        left_out(report),
        tests(report),
        models(report),
    ]
    .concat()
    .join(" ")
}

fn sample(report: &Report) -> Vec<String> {
    let people =
        counted(report.people(), if report.simulated { "simulated participant" } else { "participant" });
    let conditions = Vec::from_iter(
        report
            .flow
            .iter()
            .filter_map(|steps| Some((steps.assigned.to_string(), steps.condition.as_deref()?))),
    );
    let split = if conditions.len() > 1 { format!(", {}", by_condition(conditions)) } else { String::new() };
    let mut sentences = vec![match report.tasks.len() {
        0 => format!("The study had {people}{split}."),
        tasks => {
            let attempts = counted(report.participants.len(), "attempt");
            format!("The study had {people}, who were set {attempts} at {}{split}.", counted(tasks, "task"))
        }
    }];
    sentences.extend(report.notes.iter().chain(&report.randomisation).cloned());
    if !report.reassignments.is_empty() {
        sentences.push(format!(
            "We made {} to the assignments by hand.",
            counted(report.reassignments.len(), "change")
        ));
    }
    sentences
}

fn grading(report: &Report) -> Vec<String> {
    let (mut sentences, version) = (Vec::new(), env!("CARGO_PKG_VERSION"));
    if report.has_graded_task() {
        let outputs = if report.tasks.is_empty() {
            counted(report.outputs.len(), "output")
        } else {
            "its outputs".to_owned()
        };
        sentences.push(format!(
            "We graded the workbooks with sheetlab {version}, which entered hidden test cases into each one and compared \
             {outputs} with those of a reference solution. A workbook counted as correct if they agreed in every case."
        ));
    }
    if report.fault_finding.is_some() || report.tasks.iter().any(|task| task.fault_finding.is_some()) {
        sentences.push(format!(
            "With sheetlab {version}, we scored the cells that each participant reported against the faults seeded into \
             their workbook. Recall is the share of these faults that they found, and precision the share of their \
             reported cells that were faulty."
        ));
    }
    let mut say = |sentence: &str| sentences.push(sentence.to_owned());
    if report.forgives {
        say(
            "We forgave some deviations from the solution by also accepting variants of it, and report the results both with and without that allowance.",
        );
    }
    if !report.review.decisions.is_empty() {
        say(&format!(
            "A rater made {} on cells or verdicts.",
            counted(report.review.decisions.len(), "recorded decision")
        ));
    }
    let decided = |status| report.review.conventions.iter().filter(|one| one.status == status).count();
    let (accepted, refused) = (decided(ConventionStatus::Accepted), decided(ConventionStatus::Refused));
    if accepted + refused > 0 {
        say(&format!(
            "Where a cell had another sign, unit or form than in the solution, a rater decided once for all workbooks ({}).",
            nonzero([(accepted, "accepted"), (refused, "refused")])
        ));
    }
    let is_timed =
        |outcome: &str| ["capped_", "reached_"].iter().any(|part| outcome.to_lowercase().contains(part));
    if !report.over_time.is_empty() && report.hypotheses.iter().any(|own| is_timed(&own.hypothesis.outcome)) {
        let caps = Vec::from_iter(report.over_time.iter().map(|task| crate::words::number(task.cap_minutes)));
        say(&format!(
            "We also graded each workbook after every edit or upload. In the analysis, times were capped at {} \
             minutes, and an event that never came counted as the cap.",
            listed(&caps)
        ));
    }
    if report.scenario_writing.is_some() {
        say(
            "A scenario that a participant wrote counted as correct if it marked the needed inputs and the dependent \
             outputs, gave reasonable values, and expected what the fault-free workbook calculates.",
        );
    }
    sentences
}

fn left_out(report: &Report) -> Vec<String> {
    let applied = report.exclusions.iter().filter(|applied| !applied.participants.is_empty());
    let excluded = Vec::from_iter(applied.map(|applied| {
        format!("{}{}", counted(applied.participants.len(), "participant"), whom(&applied.rule))
    }));
    let mut sentences = Vec::from_iter(match excluded[..] {
        [] => report.exclusions.first().map(|_| "Nobody met the criteria for exclusion.".to_owned()),
        _ => Some(format!("We excluded {}.", listed(&excluded))),
    });
    let all = &report.everyone;
    if all.ungraded() > 0 {
        let why = nonzero([
            (all.missing, "missing"),
            (all.unreadable, "unreadable"),
            (all.review, "awaiting review"),
        ]);
        let has_extremes = pooled(report).any(|result| result.extremes.is_some());
        let checked = if has_extremes {
            ", and checked whether the best or worst case would change a conclusion"
        } else {
            ""
        };
        let them = if all.ungraded() == 1 { "it" } else { "them" };
        sentences.push(format!(
            "We could not grade {} ({why}), so we left {them} out of the results on grades{checked}.",
            counted(all.ungraded(), "submission")
        ));
    }
    sentences
}

/// Words that follow `participants`. A paper names nobody, so a list of ids leaves only its reason.
fn whom(rule: &Exclusion) -> String {
    let column = in_words(&rule.column);
    let criterion = match &rule.criterion {
        Criterion::Is(values) => format!(" with “{column}” recorded as {}", values.join(" or ")),
        Criterion::IsNot(values) => format!(" with “{column}” other than {}", values.join(" or ")),
        Criterion::Below(limit) => format!(" with “{column}” below {limit}"),
        Criterion::Above(limit) => format!(" with “{column}” above {limit}"),
        Criterion::Empty => format!(" without a value for “{column}”"),
        _ => String::new(),
    };
    format!("{criterion} ({})", rule.reason)
}

fn pooled(report: &Report) -> impl Iterator<Item = &Comparison> {
    report.hypotheses.iter().flat_map(|tested| &tested.result).map(|ways| &ways.accepted.pooled)
}

/// `a and b with the … test, and c with the … test`: outcomes that share a test share a clause.
fn tested_with<'a>(hypotheses: impl Iterator<Item = &'a HypothesisResult>) -> Option<String> {
    let mut tests: Vec<(String, Vec<String>)> = Vec::new();
    for tested in hypotheses {
        let hypothesis = &tested.hypothesis;
        let Some(test) = tested.result.as_ref().ok().and_then(|ways| ways.accepted.pooled.test.as_ref())
        else {
            continue;
        };
        let sided = if hypothesis.direction == Alternative::TwoSided { "two-sided" } else { "one-sided" };
        let mut how = format!("a {sided} {}", test_name(test));
        if !hypothesis.covariates.is_empty() {
            let covariates = Vec::from_iter(hypothesis.covariates.iter().map(|column| in_words(column)));
            how += &format!(", adjusted for {}", listed(&covariates));
        }
        how.extend(hypothesis.exclude.iter().map(|rule| format!(", leaving out participants{}", whom(rule))));
        let what = outcome(hypothesis);
        match tests.iter_mut().find(|(known, _)| *known == how) {
            Some((_, outcomes)) if outcomes.contains(&what) => {}
            Some((_, outcomes)) => outcomes.push(what),
            None => tests.push((how, vec![what])),
        }
    }
    let clauses =
        Vec::from_iter(tests.iter().map(|(how, outcomes)| format!("{} with {how}", listed(outcomes))));
    let (last, others) = clauses.split_last()?;
    Some(match others {
        [] => last.clone(),
        [only] => format!("{only}, and {last}"),
        _ => format!("{}; and {last}", others.join("; ")),
    })
}

fn tests(report: &Report) -> Vec<String> {
    let mut sentences =
        Vec::from_iter(tested_with(report.primary_hypotheses()).map(|tests| format!("We tested {tests}.")));
    let primary = report.primary_hypotheses().count();
    if primary > 1 {
        sentences
            .push(format!("We corrected the p-values of the {primary} primary hypotheses by Holm’s method."));
    }
    let exploratory = report.hypotheses.iter().filter(|tested| tested.hypothesis.exploratory);
    sentences.extend(
        tested_with(exploratory)
            .map(|tests| format!("In exploratory analyses, without correction, we tested {tests}.")),
    );
    if report.confidence.as_ref().is_some_and(|confidence| confidence.result.is_ok()) {
        sentences.push(
            "We also explored how well participants’ confidence matched the correctness of their workbooks."
                .to_owned(),
        );
    }
    if let Some(alpha) =
        report.primary_hypotheses().chain(&report.hypotheses).next().map(|first| first.hypothesis.alpha)
    {
        let others = report.hypotheses.iter().filter(|tested| tested.hypothesis.alpha != alpha);
        let others =
            Vec::from_iter(others.map(|tested| format!("{} for “{}”", tested.hypothesis.alpha, tested.name)));
        let others = if others.is_empty() { String::new() } else { format!(" ({})", listed(&others)) };
        sentences.push(format!(
            "The level of significance was {alpha}{others}, and we give effects with uncorrected two-sided 95% confidence intervals."
        ));
    }
    sentences
}

fn models(report: &Report) -> Vec<String> {
    let mut sentences = Vec::new();
    let mut say = |sentence: &str| sentences.push(sentence.to_owned());
    if pooled(report).any(|result| result.repeated.as_ref().is_some_and(|repeated| repeated.mixed.is_some()))
    {
        say(
            "Mixed models had a random intercept for each participant and fixed effects of condition and of any \
             period, task and stratum. They were fitted by REML to all attempts with a value, with Satterthwaite’s \
             degrees of freedom.",
        );
    }
    if pooled(report).any(|result| !result.pairs.is_empty()) {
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
    if let Some((plan, first)) = report.plan.as_ref().and_then(|plan| Some((plan, plan.freezes.first()?))) {
        let kept = match plan.deviations.len() {
            0 => "did not deviate from it".to_owned(),
            count => format!("deviated from it in {}", counted(count, "point")),
        };
        say(&format!(
            "We fixed the plan of the analysis {} (SHA-256 {:.12}…), and {kept}.",
            super::plan::when(first),
            first.sha256
        ));
    }
    sentences
}
