//! The `sheetlab` command.

mod commands;
mod conduct;
mod demo;
mod design;
mod files;
mod grading;
mod results;
mod study;
mod task;
mod terminal;
mod web;

use std::{
    env,
    ffi::OsString,
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Context, Result, bail};
use clap::Parser;
use sheetlab_workbook::Scratch;

use crate::{
    commands::Command,
    conduct::{attempt, live},
    grading::{causes, grades, history, points},
    study::Study,
    task::workers::{self, Job},
    terminal::Summary,
};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Calculating follows formulas by recursion, and a main thread has only 1 MB on Windows.
const STACK_BYTES: usize = 16 << 20;

/// Experiments on spreadsheet quality: seed faults, grade what comes back, report the statistics.
#[derive(Parser)]
#[command(version, help_template = commands::help_template(), after_help = commands::AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print the result as one JSON value
    #[arg(long, global = true, display_order = 100)]
    json: bool,
}

enum Start {
    Command(Box<Cli>),
    /// A double-click in a participant's kit.
    Kit(PathBuf),
    Worker {
        job: OsString,
        study: PathBuf,
        task: OsString,
    },
    /// A worker of `serve`.
    Inspector,
}

impl Start {
    fn read() -> Self {
        match &Vec::from_iter(env::args_os())[..] {
            [_, first, job, study, task] if first == workers::ARGUMENT => {
                Self::Worker { job: job.clone(), study: study.into(), task: task.clone() }
            }
            [_, first, job] if first == workers::ARGUMENT && job == attempt::JOB => Self::Inspector,
            _ => live::launch::kit_folder().map_or_else(|| Self::Command(Cli::parse().into()), Self::Kit),
        }
    }
}

fn work(job: &OsString, study: &Path, task: &OsString) -> Result<Summary> {
    let study = Study::open(study)?;
    let place = task.to_str().and_then(|place| place.parse::<usize>().ok());
    let task = place.and_then(|place| study.tasks.get(place)).context("the study has no such task")?;
    match job.to_str() {
        Some(grades::Examine::NAME) => workers::serve::<grades::Examine>(task),
        Some(causes::Explain::NAME) => workers::serve::<causes::Explain>(task),
        Some(history::Assess::NAME) => workers::serve::<history::Assess>(task),
        Some(points::FollowThrough::NAME) => workers::serve::<points::FollowThrough>(task),
        _ => bail!("a worker has no job {}", job.display()),
    }
    .map(|never| match never {})
}

fn main() -> ExitCode {
    let start = Start::read();
    let as_json = matches!(&start, Start::Command(cli) if cli.json);
    let result = match rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build() {
        Ok(threads) => threads.install(|| match start {
            Start::Command(cli) => {
                Scratch::remove_abandoned(&env::temp_dir());
                cli.command.run(as_json)
            }
            Start::Kit(folder) => live::launch::run(&folder),
            Start::Worker { job, study, task } => work(&job, &study, &task),
            Start::Inspector => workers::serve_on_call(attempt::inspect).map(|never| match never {}),
        }),
        Err(error) => Err(error.into()),
    };
    commands::print(result, as_json)
}
