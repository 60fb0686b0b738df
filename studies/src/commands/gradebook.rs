//! `sheetlab gradebook`

use anyhow::Result;
use serde_json::json;

use super::for_each_task;
use crate::{
    files::output::Output,
    grading::{
        grades::Grades,
        points::{self, imports},
    },
    study::{Study, Task},
    terminal::{Summary, counted, listed},
};

pub fn run(study: &Study, out: &Output) -> Result<Summary> {
    for_each_task(study, |task| of_task(study, task, &task.output(out)))
}

fn of_task(study: &Study, task: &Task, out: &Output) -> Result<Summary> {
    let grades = Grades::read(study, task, out)?;
    let scores = points::scores(task, &grades)?;
    let most = points::sum(task.points.worth.values());
    let mut header = Vec::from(["participant", "points", "out_of", "percent", "verdict"].map(String::from));
    header.extend(task.points.tasks.iter().map(|(name, _)| format!("task: {name}")));
    header.extend(["charged", "followed_through", "note"].map(String::from));
    let (mut rows, mut notes) = (vec![header], Vec::new());
    for (graded, score) in grades.participants.iter().zip(&scores) {
        let percent = score.total().filter(|_| most > 0.0).map(|total| (total / most * 1e3).round() / 10.0);
        let mut row = vec![graded.participant.to_string()];
        row.extend([score.total(), Some(most), percent].map(points::text));
        row.push(graded.grade.verdict.to_string());
        row.extend(task.points.tasks.iter().map(|(_, outputs)| points::text(score.of(outputs))));
        let wrong = graded.grade.tally.iter().flat_map(|tally| &tally.wrong_outputs).map(|id| id.as_str());
        let (credited, charged): (Vec<_>, Vec<_>) =
            wrong.partition(|&id| score.credited.contains_key(&id.into()));
        row.extend([charged.join("; "), credited.join("; "), score.note.unwrap_or_default().to_owned()]);
        rows.push(row);
        notes.extend(score.note.map(|note| format!("{}: {note}", graded.participant)));
    }
    let path = out.write("gradebook.csv", &sheetlab_analysis::to_csv(rows))?.display().to_string();
    let imports = imports::write(study, task, &scores, out)?;
    let written = String::from_iter(imports.iter().map(|import| format!("\nWrote {import}.")));
    let scored = scores.iter().filter(|score| score.total().is_some()).count();
    let everyone =
        counted(scores.len(), if task.simulated { "simulated participant" } else { "participant" });
    let list = listed(notes.iter().cloned(), "gradebook.csv");
    Ok(Summary {
        text: format!("Gave points, out of {most}, to {scored} of {everyone}.{list}\nWrote {path}.{written}"),
        json: json!({ "simulated": task.simulated, "gradebook": path, "imports": imports, "out_of": most, "scored": scored, "warnings": notes }),
        needs_attention: !notes.is_empty(),
    })
}
