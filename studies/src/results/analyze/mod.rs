//! From grades to the report: the outcomes, their statistics, and the counts that the page shows.

mod causes;
mod counts;
mod describe;
mod detection;
mod flow;
mod history;
mod inference;
mod left_out;
mod outcomes;
mod patterns;
mod procedure;
mod protection;
mod provenance;
mod published;
mod r_script;
#[cfg(test)]
mod tests;
mod wording;

use std::collections::HashMap;

use anyhow::Result;
use indexmap::IndexSet;
use sheetlab_analysis::Design;
use sheetlab_model::Role;
use sheetlab_reports::{Participant, Report, TaskSummary};

pub use causes::add_causes;
pub use outcomes::Outcomes;
pub use r_script::r_script;

use crate::{
    grading::{
        authoring,
        grades::{GradedAttempt, Grades, StudyGrades},
    },
    results::{freeze, review},
    study::{Study, Task, same_name},
};

/// Everything that the study found. With `[[task]]`, what concerns one task's workbooks is left to [`task_report`].
pub fn report(grades: &StudyGrades, outcomes: &Outcomes) -> Result<Report> {
    let (study, declared) = (grades.study, declared(grades.study));
    let mut report = if study.has_tasks() {
        of_all_tasks(grades, outcomes)?
    } else {
        task_report(grades, outcomes, &study.tasks[0])?
    };
    let forgives = report.forgives;
    report.hypotheses = inference::hypotheses(&study.hypotheses, outcomes, forgives);
    report.confidence = study
        .confidence
        .as_ref()
        .filter(|_| report.has_graded_task())
        .map(|scale| inference::confidence(scale, outcomes, &declared, forgives));
    let published = study.published.iter().map(|other| published::recompute(other, study, &declared));
    report.published = published.collect::<Result<_>>()?;
    published::pool(&mut report);
    report.plan = freeze::account(study)?;
    report.randomisation = study.triage.randomisation();
    report.procedure = procedure::sentences(&report, study);
    report.reassignments = study.triage.edits(&study.conditions);
    report.unassigned = left_out::unassigned(&report, study, &declared);
    describe::fill(&mut report, study, outcomes);
    report.notes = study.triage.account().into_iter().chain(study.hosted.account()).collect();
    report.warnings = warnings(&report, grades, outcomes);
    Ok(report)
}

/// The grades of one task, with what is wrong in its workbooks. It tests nothing.
pub fn task_report(all: &StudyGrades, outcomes: &Outcomes, task: &Task) -> Result<Report> {
    let (mut report, grades) = (Report::new(&task.title), all.at(task));
    report.forgives = !task.workbooks.accepted.is_empty();
    report.outputs = task.cells_with(Role::Output).map(|cell| cell.get_ref().id.clone()).collect();
    report.task = task.name.clone();
    add_attempts(&mut report, all, outcomes, Some(task))?;
    report.fault_finding = detection::summarise(&report, all, outcomes, task);
    if let Some(found) = &report.fault_finding {
        report.outputs.clear();
        report.warnings.extend(grades.basis.finding.iter().flat_map(|sources| sources.warnings.clone()));
        report.warnings.extend(found.confidence_problem.clone());
        return Ok(report);
    }
    report.patterns = patterns::of(&report);
    report.scenario_writing = authoring::summarise(task, grades, &report);
    protection::fill(&mut report, task, grades);
    review::fill(&mut report, task, grades)?;
    Ok(report)
}

fn of_all_tasks(grades: &StudyGrades, outcomes: &Outcomes) -> Result<Report> {
    let mut report = Report::new(&grades.study.title);
    for task in &grades.study.tasks {
        let own = task_report(grades, outcomes, task)?;
        report.forgives |= own.forgives;
        report.warnings.extend(own.warnings.iter().map(|warning| task.labelled(warning)));
        report.tasks.push(TaskSummary::of(&own, format!("{}report.html", task.output_prefix())));
    }
    add_attempts(&mut report, grades, outcomes, None)?;
    Ok(report)
}

fn declared(study: &Study) -> Vec<&str> {
    study.conditions.iter().map(|condition| condition.name.as_str()).collect()
}

/// Lists and counts the attempts at one task, or at all.
fn add_attempts(
    report: &mut Report,
    all: &StudyGrades,
    outcomes: &Outcomes,
    only: Option<&Task>,
) -> Result<()> {
    let (declared, attempts) = (declared(all.study), all.attempts());
    let conditions = outcomes.categories(outcomes.design.condition.as_deref(), Design::NO_CONDITION)?;
    let strata = outcomes.categories(outcomes.design.stratum.as_deref(), Design::NO_STRATUM)?;
    let rows = Vec::from_iter(
        (0..attempts.len()).filter(|&row| only.is_none_or(|task| task.id == attempts[row].task.id)),
    );
    let tasks = || all.tasks().filter(|(task, _)| only.is_none_or(|only| only.id == task.id));
    let labels = HashMap::<_, _>::from_iter(tasks().map(|(task, _)| (task.id.0, crate::task::labels(task))));
    for &row in &rows {
        let GradedAttempt { task, grades, graded, .. } = attempts[row];
        let files: Vec<_> = graded.files.iter().map(|hash| hash.file.as_str()).collect();
        let grade = grades.whole(graded)?;
        let mut participant = Participant::new(graded.participant.clone(), &grade);
        participant.condition = conditions[row].as_ref().map(|name| as_declared(name, &declared));
        participant.reason = labels[&task.id.0].in_text(&grade.reason);
        participant.stratum.clone_from(&strata[row]);
        participant.file = (!files.is_empty()).then(|| files.join(", "));
        match only {
            Some(_) => report.keep_evidence(&participant.id, &grade),
            None => participant.task.clone_from(&task.name),
        }
        report.participants.push(participant);
    }
    report.labels = only.map(|task| labels[&task.id.0].clone()).unwrap_or_default();
    report.simulated = all.study.simulated;
    report.provenance = provenance::of(all, only)?;
    left_out::exclude(report, outcomes, &rows)?;
    counts::fill(report, &declared);
    flow::fill(report);
    tasks().try_for_each(|(task, grades)| left_out::note_unworked(report, task, grades))?;
    history::fill(report, all, outcomes, &Vec::from_iter(rows.iter().map(|&row| attempts[row])));
    Ok(())
}

/// A condition's name as the study file spells it.
fn as_declared(name: &str, declared: &[&str]) -> String {
    declared.iter().copied().find(|known| same_name(known, name)).unwrap_or(name).to_owned()
}

/// All warnings, with those that the report already has. A kind that comes in great numbers goes last, so that
/// it does not push the others off the page.
fn warnings(report: &Report, grades: &StudyGrades, outcomes: &Outcomes) -> Vec<String> {
    const MANY: usize = 10;
    let study = grades.study;
    let of_tasks = |warnings: &dyn Fn(&Task, &Grades) -> Vec<String>| {
        let labelled = |(task, grades)| {
            Vec::from_iter(warnings(task, grades).iter().map(|warning| Task::labelled(task, warning)))
        };
        grades.tasks().flat_map(labelled).collect()
    };
    let of_logs = |task: &Task, own: &Grades| {
        let attempts = grades.attempts();
        let present =
            attempts.iter().filter(|attempt| attempt.task.id == task.id && !attempt.graded.files.is_empty());
        own.basis.logs.warnings(
            task,
            present.filter_map(|attempt| Some((&attempt.graded.participant, attempt.condition()?))),
        )
    };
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
        of_tasks(&|_, grades| grades.basis.strays.iter().map(ToString::to_string).collect()),
        study.confidence.iter().flat_map(|scale| inference::off_scale(scale, outcomes, grades)).collect(),
        of_tasks(&|_, grades| grades.basis.matching.warnings.clone()),
        of_tasks(&of_logs),
        of_tasks(&authoring::warnings),
        study.participants.iter().flat_map(|people| &people.notes).map(|(_, note)| note.clone()).collect(),
        study.triage.warnings.clone(),
        Vec::from_iter(study.hosted.warning()),
        history::warnings(report, grades, outcomes),
        renamed.collect(),
        unassigned.collect(),
        unknown.map(|id| format!("An exclusion names \"{id}\", who is no participant.")).collect(),
        unamended.collect(),
        report.warnings.clone(),
    ];
    kinds.sort_by_key(|kind| kind.len().max(MANY));
    // What concerns a person is met once for each of their attempts.
    IndexSet::<_>::from_iter(kinds.concat()).into_iter().collect()
}
