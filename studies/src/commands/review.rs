//! `sheetlab review`

use std::{num::NonZeroUsize, time::Duration};

use anyhow::Result;
use clap::Args;

use super::{StudyArgs, grade};
use crate::{
    grades::Grades,
    review::{Cases, Page},
    server::{Server, open_browser},
    summary::Summary,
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
                return grade::run(study, out);
            }
            let server = Server::start()?;
            eprintln!("Review at {}\nEach decision is saved at once. End with Finish.", server.address());
            open_browser(&server.address());
            while !page.is_finished {
                server.answer(Duration::from_secs(1), |request| page.answer(request))?;
            }
            grade::run(study, out)
        })
    }
}
