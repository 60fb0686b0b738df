//! `sheetlab review`

use std::{num::NonZeroUsize, time::Duration};

use anyhow::{Context, Result};
use clap::Args;

use super::{StudyArgs, analyze, grade};
use crate::{
    files::output::Output,
    grading::grades::Grades,
    results::review::{Cases, Page},
    study::Study,
    terminal::Summary,
    web::{Server, open_browser},
};

#[derive(Args)]
pub struct Review {
    #[command(flatten)]
    study: StudyArgs,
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
            let mut page = Page::new(study, &Grades::make(study, out)?, &cases)?;
            if page.is_empty() {
                eprintln!("There is no file to review.");
                return finish(study, out);
            }
            let server = Server::start()?;
            eprintln!("Review at {}\nEach decision is saved at once. End with Finish.", server.address());
            open_browser(&server.address());
            while !page.is_finished {
                server.answer(Duration::from_secs(1), |request| page.answer(request));
            }
            finish(study, out)
        })
    }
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
