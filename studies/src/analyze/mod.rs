//! From grades to the report: the outcomes, their statistics, and the counts that the page shows.

mod counts;
mod describe;
mod outcomes;
mod provenance;
#[cfg(test)]
mod tests;

use anyhow::Result;
use sheetlab_analysis::{ConfidenceScale, Design, Hypothesis, TableError, compare, self_assessment};
use sheetlab_model::Role;
use sheetlab_reports::{BothWays, ConfidenceResult, HypothesisResult, Participant, Report};

pub use outcomes::{Outcomes, graded_columns};

use crate::{
    grades::Grades,
    study::{Study, same_name},
};

/// Everything that the study found.
pub fn report(study: &Study, grades: &Grades, outcomes: &Outcomes) -> Result<Report> {
    let declared: Vec<_> = study.conditions.iter().map(|condition| condition.name.as_str()).collect();
    let mut report = Report::new(&study.title);
    report.simulated = study.simulated;
    report.forgives = !study.workbooks.accepted.is_empty();
    report.outputs = study.cells_with(Role::Output).map(|cell| cell.get_ref().id.clone()).collect();
    report.participants = participants(grades, outcomes, &declared)?;
    counts::fill(&mut report, &declared);
    let forgives = report.forgives;
    let tested = study.hypotheses.iter().map(|(name, hypothesis)| test(name, hypothesis, outcomes, forgives));
    report.hypotheses = tested.collect();
    report.confidence =
        study.confidence.as_ref().map(|scale| count_confidence(scale, outcomes, &declared, forgives));
    report.warnings = warnings(&report, grades, outcomes, &declared);
    describe::fill(&mut report, study, outcomes);
    report.provenance = provenance::of(study, grades);
    Ok(report)
}

fn participants(grades: &Grades, outcomes: &Outcomes, declared: &[&str]) -> Result<Vec<Participant>> {
    let conditions = outcomes.categories(outcomes.design.condition.as_deref(), Design::NO_CONDITION)?;
    let strata = outcomes.categories(outcomes.design.stratum.as_deref(), Design::NO_STRATUM)?;
    let rows =
        grades.participants.iter().zip(conditions).zip(strata).map(|((graded, condition), stratum)| {
            let files: Vec<_> = graded.files.iter().map(|hash| hash.file.as_str()).collect();
            let mut participant = Participant::new(graded.participant.clone(), graded.grade.clone());
            participant.condition = condition.map(|name| as_declared(&name, declared));
            participant.stratum = stratum;
            participant.file = (!files.is_empty()).then(|| files.join(", "));
            participant
        });
    Ok(rows.collect())
}

fn test(name: &str, hypothesis: &Hypothesis, outcomes: &Outcomes, forgives: bool) -> HypothesisResult {
    let result = both_ways(&hypothesis.outcome, forgives, |outcome| {
        let mut hypothesis = hypothesis.clone();
        hypothesis.outcome = outcome.to_owned();
        compare(&outcomes.table, &outcomes.design, &hypothesis)
    });
    HypothesisResult { name: name.to_owned(), hypothesis: hypothesis.clone(), result }
}

fn count_confidence(
    scale: &ConfidenceScale,
    outcomes: &Outcomes,
    declared: &[&str],
    forgives: bool,
) -> ConfidenceResult {
    let mut scale = scale.clone();
    scale.column = outcomes.given(&scale.column);
    let result = both_ways(outcomes::CORRECT, forgives, |correct| {
        let mut counts = self_assessment(&outcomes.table, &outcomes.design, &scale, correct)?;
        for groups in counts.strata.iter_mut().map(|stratum| &mut stratum.result).chain([&mut counts.pooled])
        {
            groups.iter_mut().for_each(|group| group.condition = as_declared(&group.condition, declared));
            groups.sort_by_key(|group| counts::place(&group.condition, declared));
        }
        Ok(counts)
    });
    ConfidenceResult { scale, result }
}

/// A condition's name as the study file spells it.
fn as_declared(name: &str, declared: &[&str]) -> String {
    declared.iter().copied().find(|known| same_name(known, name)).unwrap_or(name).to_owned()
}

/// A bad column stops only the results that rest on it.
fn both_ways<T>(
    outcome: &str,
    forgives: bool,
    analyse: impl Fn(&str) -> Result<T, TableError>,
) -> Result<BothWays<T>, String> {
    let analyse = |outcome| analyse(outcome).map_err(|error| error.to_string());
    let strict = outcomes::strict_form(outcome).filter(|_| forgives);
    Ok(BothWays { accepted: analyse(outcome)?, strict: strict.map(analyse).transpose()? })
}

fn warnings(report: &Report, grades: &Grades, outcomes: &Outcomes, declared: &[&str]) -> Vec<String> {
    let mut warnings = Vec::new();
    if !grades.strays.is_empty() {
        let files: Vec<_> = grades.strays.iter().map(|stray| stray.file.as_str()).collect();
        warnings.push(format!(
            "Not graded, because they are no single participant's workbook: {}.",
            files.join(", ")
        ));
    }
    for (old, new) in &outcomes.renamed {
        warnings.push(format!(
            "The participants' column \"{old}\" is called \"{new}\" in outcomes.csv, because grading fills \"{old}\"."
        ));
    }
    for name in report.conditions.iter().filter_map(|group| group.condition.as_deref()) {
        let members = report.participants.iter().filter(|p| p.condition.as_deref() == Some(name));
        let ids = members.map(|participant| participant.id.as_str()).collect::<Vec<_>>().join(", ");
        if name == Design::NO_CONDITION {
            warnings.push(format!("The participants' table gives no condition for {ids}."));
        } else if !declared.is_empty() && !declared.contains(&name) {
            warnings.push(format!("The study has no condition \"{name}\", which the table gives for {ids}."));
        }
    }
    warnings
}
