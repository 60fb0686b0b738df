//! `sheetlab review`

use std::{num::NonZeroUsize, time::Duration};

use anyhow::{Context, Result};
use clap::Args;

use super::{StudyArgs, analyze, grade};
use crate::{
    files::output::Output,
    grading::grades::StudyGrades,
    results::review::{Cases, Page},
    study::{Study, Task},
    terminal::Summary,
    web::{Server, open_browser},
};

#[derive(Args)]
pub struct Review {
    #[command(flatten)]
    study: StudyArgs,
    /// Review only this task [default: one task after the other]
    #[arg(long, value_name = "NAME")]
    task: Option<String>,
    /// Open this participant's file, even if its grade is decided
    #[arg(long, value_name = "ID")]
    participant: Option<String>,
    /// Grade a blind random sample of N files as the second rater
    #[arg(long, value_name = "N", conflicts_with = "participant")]
    second_rater: Option<NonZeroUsize>,
}

impl Review {
    pub fn run(self) -> Result<Summary> {
        let sample = self.second_rater.map(|size| Cases::Sample(size.get()));
        let cases = sample.or(self.participant.map(Cases::Of)).unwrap_or(Cases::Open);
        self.study.with_study(|study, out| {
            let grades = StudyGrades::make(study, out)?;
            let only = self.task.as_deref().map(|name| study.task_named(Some(name))).transpose()?;
            let mut tasks =
                Vec::from_iter(grades.tasks().filter(|(task, _)| only.is_none_or(|only| only.id == task.id)));
            // Someone who dropped out has files in some tasks only.
            if tasks.iter().any(|(_, grades)| !cases.lacks_file(grades)) {
                tasks.retain(|(_, grades)| !cases.lacks_file(grades));
            }
            for (task, grades) in tasks {
                if task.finding.is_some() {
                    eprintln!(
                        "{}",
                        task.labelled(
                            "Open questions of a fault-finding task are settled in its table of answers."
                        )
                    );
                    continue;
                }
                show(task, Page::new(study, task, grades, &cases)?)?;
            }
            finish(study, out)
        })
    }
}

/// Serves the page of one task until the rater has finished it.
fn show(task: &Task, mut page: Page) -> Result<()> {
    if page.is_empty() {
        eprintln!("{}", task.labelled("There is no file to review."));
        return Ok(());
    }
    let server = Server::start()?;
    let address = server.address();
    eprintln!(
        "{}",
        task.labelled(format!("Review at {address}\nEach decision is saved at once. End with Finish."))
    );
    open_browser(&address);
    while !page.is_finished {
        server.answer(Duration::from_secs(1), |request| page.answer(request));
    }
    Ok(())
}

/// Grades again and renews the report. The JSON is that of `grade`, with that of `analyze` under its name.
fn finish(study: &Study, out: &Output) -> Result<Summary> {
    let mut summary = grade::run(study, out)?;
    let report = analyze::run(study, out)
        .context("the decisions and the grades are saved, but the report cannot be renewed")?;
    summary.text = format!("{}\n{}", summary.text, report.text);
    summary.json["analyze"] = report.json;
    summary.needs_attention |= report.needs_attention;
    Ok(summary)
}
