//! `sheetlab feedback`

use anyhow::Result;
use clap::Args;
use serde_json::json;
use sheetlab_fault_seeds::Fault;
use sheetlab_model::Verdict;
use sheetlab_reports::Feedback as Page;

use super::{StudyArgs, for_each_task};
use crate::{
    conduct::withdrawn,
    files::output::Output,
    grading::{grades::Grades, points},
    study::{Study, Task, without_spans},
    terminal::{Summary, counted},
};

#[derive(Args)]
pub struct Feedback {
    #[command(flatten)]
    study: StudyArgs,
    /// Show the hidden inputs and the expected values of each failed check
    #[arg(long)]
    with_values: bool,
}

impl Feedback {
    pub fn run(self) -> Result<Summary> {
        self.study.with_study(|study, out| run(study, out, self.with_values))
    }
}

fn run(study: &Study, out: &Output, with_values: bool) -> Result<Summary> {
    for_each_task(study, |task| of_task(study, task, &task.output(out), with_values))
}

fn of_task(study: &Study, task: &Task, out: &Output, with_values: bool) -> Result<Summary> {
    let grades = Grades::read(study, task, out)?;
    // Apart, so that a page with the values is never sent in place of one without.
    let folder = withdrawn::FEEDBACK[usize::from(with_values)];
    let (hidden, faults) = (without_spans(&task.hidden), without_spans(&task.faults));
    let ids = Vec::from_iter(grades.participants.iter().map(|graded| &graded.participant));
    let removed = withdrawn::remove(out, &ids)?;
    let cells = task.cells.iter().map(|cell| cell.get_ref().id.clone());
    let outputs =
        Vec::from_iter(cells.filter(|id| hidden.iter().any(|scenario| scenario.check.contains(id))));
    let labels = crate::task::labels(task);
    let scored = grades.participants.iter().zip(points::scores(task, &grades)?);
    let explained = scored.zip(crate::grading::causes::of(task, &grades)?);
    for (((graded, score), causes), name) in explained.zip(withdrawn::page_names(&ids)) {
        let grade = grades.whole(graded)?;
        let mut page = Page::new(&task.title, &graded.participant, &grade, &outputs, &labels);
        page.simulated = task.simulated;
        page.hidden = with_values.then_some(&hidden);
        let total = score.total().filter(|_| task.points.is_stated);
        page.points = total.map(|total| [total, points::sum(task.points.worth.values())]);
        page.follows = score.credited;
        page.causes = causes;
        let missed = |fault: &&Fault| {
            grade.detection.as_ref().is_some_and(|own| own.has_found(&fault.id) == Some(false))
        };
        page.missed = faults.iter().filter(missed).map(|fault| &fault.cell).collect();
        out.write(format!("{folder}/{name}"), page.render()?.as_bytes())?;
    }
    let (pages, open) = (grades.participants.len(), grades.count(Verdict::Review));
    if open > 0 {
        eprintln!("warning: {} still open, and those pages give no result", counted(open, "review"));
    }
    let folder = out.folder().join(folder).display().to_string();
    let how = if with_values { "with" } else { "without" };
    Ok(Summary {
        text: format!("Wrote {} to {folder}, {how} the hidden values.{removed}", counted(pages, "page")),
        json: json!({ "simulated": task.simulated, "folder": folder, "pages": pages, "with_values": with_values }),
        needs_attention: open > 0,
    })
}
