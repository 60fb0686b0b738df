//! What was found, in sentences.

mod hypothesis;
pub(crate) mod methods;
mod plan;
mod protection;

use serde::Serialize;
use sheetlab_analysis::SelfAssessment;

use crate::{
    ConfidenceResult, Counts, Report,
    words::{counted, effect, listed, share},
};

#[derive(Serialize)]
pub(crate) struct Finding {
    /// The part of the page that has the details.
    pub section: String,
    /// The finding in one sentence.
    pub lead: String,
    /// The numbers behind it.
    pub detail: String,
}

pub(crate) fn all(report: &Report) -> Vec<Finding> {
    let mut findings = Vec::from_iter(report.has_graded_task().then(|| grades(report)));
    findings.extend(report.detection_findings());
    findings.extend(report.scenario_writing.as_ref().map(crate::ScenarioWriting::finding));
    findings.extend(plan::unassigned(report));
    findings.extend(plan::reassigned(report));
    findings.extend(plan::frozen(report));
    findings.extend(
        report.hypotheses.iter().zip(1..).map(|(result, number)| hypothesis::finding(result, number)),
    );
    findings.extend(report.confidence.as_ref().map(confidence));
    findings.extend(plan::published(report));
    findings.extend(protection::unknown_fates(report));
    findings.extend(protection::finding(&report.protection));
    findings.extend(commonest_failure(report));
    findings.extend(crate::causes::Causes::of(report).and_then(|causes| causes.finding(report)));
    findings
}

fn grades(report: &Report) -> Finding {
    let all = &report.everyone;
    let is = |count| if count == 1 { "is" } else { "are" };
    let lead = match all.graded() {
        0 => "No workbook has a grade.".to_owned(),
        1 => format!("The only graded workbook is {}.", if all.correct == 1 { "correct" } else { "wrong" }),
        graded => {
            format!("Of the graded workbooks, {} {} correct.", share(all.correct, graded), is(all.correct))
        }
    };
    let mut detail = Vec::new();
    if report.conditions.len() > 1 && all.graded() > 0 {
        let part = |group: &Counts| format!("{} in {}", share(group.correct, group.graded()), group.name());
        detail.push(format!("That is {}.", listed(&report.conditions.iter().map(part).collect::<Vec<_>>())));
    }
    if report.forgives && all.graded() > 0 {
        let strict = share(all.strictly_correct, all.graded());
        detail.push(format!("With no fault forgiven, {strict} {} correct.", is(all.strictly_correct)));
    }
    let ungraded =
        [(all.review, "open for review"), (all.unreadable, "unreadable"), (all.missing, "missing")];
    let ungraded = ungraded.iter().filter(|(count, _)| *count > 0);
    let ungraded: Vec<_> = ungraded.map(|(count, what)| format!("{count} {} {what}", is(*count))).collect();
    detail.push(match ungraded[..] {
        [] if all.participants == 0 => "The study has no participants yet.".to_owned(),
        [] => format!("Every {} has a grade.", report.unit()),
        _ => format!("Of {} expected, {}.", counted(all.participants, "file"), listed(&ungraded)),
    });
    let unknown = all.review + all.unreadable + all.missing;
    if unknown > 0 && all.graded() > 0 {
        let [worst, best] = [0, unknown].map(|more| share(all.correct + more, all.graded() + unknown));
        detail.push(format!("The correct ones are thus {worst} at worst and {best} at best."));
    }
    Finding { section: "grades".to_owned(), lead, detail: detail.join(" ") }
}

fn confidence(confidence: &ConfidenceResult) -> Finding {
    let section = "confidence".to_owned();
    let result = match &confidence.result {
        Ok(result) => result,
        Err(problem) => {
            return Finding {
                section,
                lead: "Confidence was not counted.".to_owned(),
                detail: problem.clone(),
            };
        }
    };
    let groups = &result.accepted.pooled;
    let per_group = |groups: &[SelfAssessment], text: &dyn Fn(&SelfAssessment) -> String| {
        let named = |group: &SelfAssessment| match groups.len() {
            1 => text(group),
            _ => format!("{} in {}", text(group), group.condition),
        };
        listed(&groups.iter().map(named).collect::<Vec<_>>())
    };
    let among_wrong = |g: &SelfAssessment| share(g.confident_among_wrong.count, g.confident_among_wrong.of);
    let among_correct =
        |g: &SelfAssessment| share(g.confident_among_correct.count, g.confident_among_correct.of);
    let lead = if groups.iter().all(|group| group.confident_among_wrong.of == 0) {
        "No author of a wrong workbook gave a clear answer on confidence.".to_owned()
    } else {
        format!("Among the authors of wrong workbooks, {} were confident.", per_group(groups, &among_wrong))
    };
    let mut detail = format!(
        "Among the authors of correct ones, it was {}. Unsure answers are left out: {}.",
        per_group(groups, &among_correct),
        per_group(groups, &|group| group.unsure.to_string()),
    );
    let everyone = confidence.calibration.as_ref().and_then(|ways| ways.accepted.separation.last());
    if let Some(auc) = everyone.and_then(|everyone| everyone.auc) {
        detail += &format!(
            " Confidence tells correct from wrong with an AUC of {}, where 0.5 is chance.",
            effect(auc)
        );
    }
    if let Some(strict) = &result.strict {
        let shares = per_group(&strict.pooled, &among_wrong);
        detail += &format!(" With no fault forgiven, the confident among the wrong are {shares}.");
    }
    Finding { section, lead, detail }
}

fn commonest_failure(report: &Report) -> Option<Finding> {
    const NAMED: usize = 4;
    let all = &report.everyone;
    let most = all.by_output.iter().copied().max().filter(|&most| most > 0)?;
    let worst = report.outputs.iter().zip(&all.by_output).filter(|(_, count)| **count == most);
    let mut worst: Vec<_> = worst.map(|(output, _)| output.to_string()).collect();
    let (subject, each) = if worst.len() == 1 {
        ("output that fails most often is", "It")
    } else {
        ("outputs that fail most often are", "Each")
    };
    if worst.len() > NAMED + 1 {
        let others = worst.split_off(NAMED).len();
        worst.push(counted(others, "other"));
    }
    Some(Finding {
        section: "outputs".to_owned(),
        lead: format!("The {subject} {}.", listed(&worst)),
        detail: format!("{each} is wrong in {} of the graded workbooks.", share(most, all.graded())),
    })
}
