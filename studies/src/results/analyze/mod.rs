//! From grades to the report: the outcomes, their statistics, and the counts that the page shows.

mod counts;
mod describe;
mod inference;
mod left_out;
mod outcomes;
mod protection;
mod provenance;
mod published;
#[cfg(test)]
mod tests;

use anyhow::Result;
use sheetlab_analysis::Design;
use sheetlab_model::Role;
use sheetlab_reports::{Participant, Report};

pub use outcomes::{Outcomes, graded_columns};

use crate::{
    grading::grades::Grades,
    study::{Study, same_name},
};

/// Everything that the study found.
pub fn report(study: &Study, grades: &Grades, outcomes: &Outcomes) -> Result<Report> {
    let declared: Vec<_> = study.conditions.iter().map(|condition| condition.name.as_str()).collect();
    let mut report = Report::new(&study.title);
    report.simulated = study.simulated;
    report.forgives = !study.workbooks.accepted.is_empty();
    report.outputs = study.cells_with(Role::Output).map(|cell| cell.get_ref().id.clone()).collect();
    add_participants(&mut report, grades, outcomes, &declared)?;
    left_out::exclude(&mut report, outcomes)?;
    counts::fill(&mut report, &declared);
    report.scenario_writing = crate::grading::authoring::summarise(study, grades, &report);
    let forgives = report.forgives;
    report.hypotheses = inference::hypotheses(&study.hypotheses, outcomes, forgives);
    report.confidence =
        study.confidence.as_ref().map(|scale| inference::confidence(scale, outcomes, &declared, forgives));
    let published = study.published.iter().map(|other| published::recompute(other, study, &declared));
    report.published = published.collect::<Result<_>>()?;
    published::pool(&mut report);
    report.plan = crate::results::freeze::account(study)?;
    report.randomisation = study.triage.randomisation();
    report.reassignments = study.triage.edits(&study.conditions);
    report.unassigned = left_out::unassigned(&report, study, &declared);
    protection::fill(&mut report, study, grades);
    describe::fill(&mut report, study, outcomes);
    report.provenance = provenance::of(study, grades)?;
    crate::results::review::fill(&mut report, study, grades)?;
    report.warnings = warnings(&report, study, grades, outcomes);
    Ok(report)
}

fn add_participants(
    report: &mut Report,
    grades: &Grades,
    outcomes: &Outcomes,
    declared: &[&str],
) -> Result<()> {
    let conditions = outcomes.categories(outcomes.design.condition.as_deref(), Design::NO_CONDITION)?;
    let strata = outcomes.categories(outcomes.design.stratum.as_deref(), Design::NO_STRATUM)?;
    for ((graded, condition), stratum) in grades.participants.iter().zip(conditions).zip(strata) {
        let files: Vec<_> = graded.files.iter().map(|hash| hash.file.as_str()).collect();
        let grade = grades.whole(graded)?;
        let mut participant = Participant::new(graded.participant.clone(), &grade);
        participant.condition = condition.map(|name| as_declared(&name, declared));
        participant.stratum = stratum;
        participant.file = (!files.is_empty()).then(|| files.join(", "));
        report.keep_evidence(&participant.id, &grade);
        report.participants.push(participant);
    }
    Ok(())
}

/// A condition's name as the study file spells it.
fn as_declared(name: &str, declared: &[&str]) -> String {
    declared.iter().copied().find(|known| same_name(known, name)).unwrap_or(name).to_owned()
}

/// All warnings, with those that the report already has. A kind that comes in great numbers goes last, so that
/// it does not push the others off the page.
fn warnings(report: &Report, study: &Study, grades: &Grades, outcomes: &Outcomes) -> Vec<String> {
    const MANY: usize = 10;
    let present = report.participants.iter().filter(|one| one.file.is_some());
    let assigned = present.filter_map(|one| Some((&one.id, one.condition.as_deref()?)));
    let renamed = outcomes.renamed.iter().map(|(old, new)| {
        format!(
            "The participants' column \"{old}\" is called \"{new}\" in outcomes.csv, because grading fills \"{old}\"."
        )
    });
    let unassigned = report.unassigned.iter().map(|unassigned| {
        let given = match &unassigned.given {
            Some(name) => format!("the unknown condition \"{name}\""),
            None => "no condition".to_owned(),
        };
        let id = &unassigned.participant;
        format!("{id} is in no comparison of conditions, because the participants' table gives {given}.")
    });
    let unknown = left_out::unknown_ids(report, study).into_iter();
    let unamended = report.plan.iter().filter(|plan| plan.unamended > 0).map(|plan| {
        format!(
            "The study has {} since its plan was last frozen. Undo that, or give a reason with `sheetlab freeze --amend`.",
            crate::terminal::counted(plan.unamended, "change")
        )
    });
    let mut kinds: Vec<Vec<String>> = vec![
        grades.basis.strays.iter().map(ToString::to_string).collect(),
        study.confidence.iter().flat_map(|scale| inference::off_scale(scale, outcomes, grades)).collect(),
        grades.basis.matching.warnings.clone(),
        grades.basis.logs.warnings(study, assigned),
        Vec::from_iter(crate::grading::authoring::warnings(study, grades)),
        study.participants.iter().flat_map(|people| &people.notes).map(|(_, note)| note.clone()).collect(),
        study.triage.warnings.iter().cloned().chain(study.triage.account()).collect(),
        renamed.collect(),
        unassigned.collect(),
        unknown.map(|id| format!("An exclusion names \"{id}\", who is no participant.")).collect(),
        unamended.collect(),
        report.warnings.clone(),
    ];
    kinds.sort_by_key(|kind| kind.len().max(MANY));
    kinds.concat()
}
