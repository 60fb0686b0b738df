//! `sheetlab grade`

use anyhow::Result;
use serde_json::json;
use sheetlab_model::Verdict;

use super::for_each_task;
use crate::{
    files::output::Output,
    grading::{
        authoring,
        decisions::Decisions,
        finding,
        grades::{Graded, Grades, StudyGrades, Unworked},
        unused_decisions,
    },
    study::{Study, Task},
    terminal::{Summary, counted, listed, warn},
};

const VERDICTS: [Verdict; 5] =
    [Verdict::Correct, Verdict::Wrong, Verdict::Review, Verdict::Unreadable, Verdict::Missing];

const FINDING_VERDICTS: [Verdict; 4] =
    [Verdict::Scored, Verdict::Review, Verdict::Unreadable, Verdict::Missing];

pub fn run(study: &Study, out: &Output) -> Result<Summary> {
    let grades = StudyGrades::make(study, out)?;
    crate::conduct::hosting::training::write(study, out)?;
    let mut summary = for_each_task(study, |task| of_task(task, grades.at(task)))?;
    let place = if study.has_tasks() { " in each task's folder" } else { "" };
    let is_graded = study.tasks.iter().any(|task| task.finding.is_none());
    let details = if is_graded { format!(", with cells.csv and checks.csv{place}") } else { String::new() };
    summary.text += &format!("\nWrote {}{details}.", out.folder().join("grades.csv").display());
    Ok(summary)
}

fn of_task(task: &Task, grades: &Grades) -> Result<Summary> {
    let out = &grades.out;
    let judged = authoring::write(task, grades, out)? + &finding::write(task, grades)?;
    let mut warnings = authoring::warnings(task, grades);
    warnings.extend(unused_decisions::warnings(task, &Decisions::read(task)?, grades));
    warnings.extend(grades.basis.matching.warnings.iter().cloned());
    warnings.extend(grades.basis.strays.iter().map(ToString::to_string));
    warnings.extend(grades.basis.finding.iter().flat_map(|sources| sources.warnings.clone()));
    let unworked = Unworked::among(task, grades)?;
    warnings.extend(unworked.warnings());
    warnings.iter().for_each(|warning| warn(task.labelled(warning)));
    let ids = Vec::from_iter(grades.participants.iter().map(|graded| &graded.participant));
    let removed = crate::conduct::withdrawn::remove(out, &ids)?;
    let undecided = grades.count(Verdict::Review) + grades.count(Verdict::Unreadable);
    let nothing_came = grades.count(Verdict::Missing) == grades.participants.len();
    if nothing_came && task.hosted.is_used {
        warn(task.labelled("nobody has handed anything in yet"));
    } else if nothing_came {
        eprintln!("warning: no participant has a file in {}", task.submissions.get_ref().display());
    }
    Ok(Summary {
        text: text(grades) + &grades.basis.matching.describe() + &judged + &removed,
        json: json(grades, &unworked),
        needs_attention: undecided > 0 || nothing_came || !warnings.is_empty(),
    })
}

fn verdicts(grades: &Grades) -> &'static [Verdict] {
    if grades.basis.finding.is_some() { &FINDING_VERDICTS } else { &VERDICTS }
}

fn text(grades: &Grades) -> String {
    let who = if grades.basis.simulated { "simulated participant" } else { "participant" };
    let counts = Vec::from_iter(
        verdicts(grades).iter().map(|&verdict| format!("{} {verdict}", grades.count(verdict))),
    );
    let mut undecided: Vec<_> = grades
        .participants
        .iter()
        .filter(|graded| graded.grade.tally.is_none() && graded.grade.detection.is_none())
        .collect();
    undecided.sort_by_key(|graded| graded.grade.verdict);
    let reasons = undecided.iter().map(|Graded { participant, grade, .. }| {
        format!("{participant} ({}): {}", grade.verdict, grade.reason)
    });
    format!(
        "Graded {}: {}.{}",
        counted(grades.participants.len(), who),
        counts.join(", "),
        listed(reasons, "grades.csv"),
    )
}

fn json(grades: &Grades, unworked: &Unworked) -> serde_json::Value {
    let counts: serde_json::Value =
        verdicts(grades).iter().map(|&verdict| (verdict.to_string(), grades.count(verdict))).collect();
    let row = |Graded { participant, grade, .. }: &Graded| {
        let wrong_outputs = grade.tally.as_ref().map(|tally| tally.wrong_outputs.len());
        json!({ "participant": participant, "verdict": grade.verdict, "wrong_outputs": wrong_outputs, "reason": grade.reason })
    };
    let rows: Vec<_> = grades.participants.iter().map(row).collect();
    json!({
        "simulated": grades.basis.simulated,
        "counts": counts,
        "grades": rows,
        "strays": grades.basis.strays,
        "untouched": unworked.untouched,
        "identical": unworked.identical,
    })
}
