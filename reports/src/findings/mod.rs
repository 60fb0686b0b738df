//! What was found, in sentences.

mod attention;
mod confidence;
mod hypothesis;
pub(crate) mod methods;
mod plan;
mod protection;

use std::fmt;

use serde::Serialize;

use crate::{
    Report,
    words::{by_condition, share, some_of},
};

/// Where on the page a finding stands.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Rank {
    /// It answers the study's question.
    Main,
    /// Somebody should see to it before the results are used.
    Attention,
    /// It is the result of an exploratory hypothesis.
    Exploratory,
    Further,
}

#[derive(Serialize)]
pub(crate) struct Finding {
    pub rank: Rank,
    /// The part of the page that has the details.
    pub section: String,
    /// The name of its hypothesis.
    pub subject: Option<String>,
    /// The finding in one sentence.
    pub lead: String,
    /// The numbers behind it.
    pub detail: String,
}

impl Finding {
    pub fn new(section: &str, lead: String, detail: String) -> Self {
        Self { rank: Rank::Further, section: section.to_owned(), subject: None, lead, detail }
    }

    fn ranked(self, rank: Rank) -> Self {
        Self { rank, ..self }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(subject) = &self.subject {
            write!(f, "{subject}{} — ", if self.rank == Rank::Exploratory { " (exploratory)" } else { "" })?;
        }
        f.write_str(format!("{} {}", self.lead, self.detail).trim_end())
    }
}

/// So many descriptive findings open the page of a study without a primary hypothesis.
const MOST_IN_THEIR_PLACE: usize = 3;

/// The main findings, what needs attention, and then the rest.
pub(crate) fn all(report: &Report) -> Vec<Finding> {
    let mut described = Vec::from_iter(report.has_graded_task().then(|| grades(report)));
    described.extend(report.detection_findings());
    described.extend(report.scenario_writing.as_ref().map(crate::ScenarioWriting::finding));
    described.extend(commonest_failure(report));
    described.extend(report.causes.as_ref().and_then(|causes| causes.finding(report)));
    if report.primary_hypotheses().next().is_none() {
        described.iter_mut().take(MOST_IN_THEIR_PLACE).for_each(|finding| finding.rank = Rank::Main);
    }
    let tested =
        report.hypotheses.iter().zip(1..).map(|(result, number)| hypothesis::finding(result, number));
    let mut findings = Vec::from_iter(tested.chain(described));
    findings.extend(attention::all(report));
    findings.extend(report.confidence.as_ref().map(confidence::finding));
    findings.extend(plan::published(report));
    findings.extend(protection::finding(&report.protection));
    findings.extend(protection::unknown_fates(report));
    findings.extend(plan::frozen(report));
    findings.sort_by_key(|finding| finding.rank as u8);
    findings
}

/// `is` or `are`.
fn is(count: usize) -> &'static str {
    if count == 1 { "is" } else { "are" }
}

fn grades(report: &Report) -> Finding {
    let all = &report.everyone;
    let lead = match all.graded() {
        0 if all.participants == 0 => "The study has no participants yet.".to_owned(),
        0 => "No workbook has a grade.".to_owned(),
        1 => format!("The only graded workbook is {}.", if all.correct == 1 { "correct" } else { "wrong" }),
        graded => {
            format!("Of the graded workbooks, {} {} correct.", share(all.correct, graded), is(all.correct))
        }
    };
    let mut detail = Vec::new();
    if report.conditions.len() > 1 && all.graded() > 0 {
        let parts =
            report.conditions.iter().map(|group| (share(group.correct, group.graded()), group.name()));
        detail.push(format!("That is {}.", by_condition(parts)));
    }
    if report.forgives && all.graded() > 0 {
        let strict = share(all.strictly_correct, all.graded());
        detail.push(format!(
            "This forgives a fault; with none forgiven, {strict} {} correct.",
            is(all.strictly_correct)
        ));
    }
    if all.ungraded() > 0 && all.graded() > 0 {
        let [worst, best] =
            [0, all.ungraded()].map(|more| share(all.correct + more, all.graded() + all.ungraded()));
        detail.push(format!("With those that have no grade, it is {worst} at worst and {best} at best."));
    }
    Finding::new("grades", lead, detail.join(" "))
}

fn commonest_failure(report: &Report) -> Option<Finding> {
    const NAMED: usize = 3;
    let all = &report.everyone;
    let most = all.by_output.iter().copied().max().filter(|&most| most > 0)?;
    let worst = report.outputs.iter().zip(&all.by_output).filter(|(_, count)| **count == most);
    let worst = Vec::from_iter(worst.map(|(output, _)| format!("“{}”", report.labels.of(output))));
    let (subject, each) = if worst.len() == 1 {
        ("output that fails most often is", "It")
    } else {
        ("outputs that fail most often are", "Each")
    };
    let forgiving = if report.forgives { ", with a fault forgiven" } else { "" };
    Some(Finding::new(
        "outputs",
        format!("The {subject} {}.", some_of(&worst, NAMED)),
        format!("{each} is wrong in {} of the graded workbooks{forgiving}.", share(most, all.graded())),
    ))
}
