//! The `sheetlab` command.

mod analyze;
mod check;
mod commands;
mod freeze;
mod grades;
mod inspection;
mod output;
mod study;
mod submissions;
mod summary;

use std::process::ExitCode;

use clap::Parser;

use crate::commands::Command;

/// Calculating follows formulas by recursion, and a main thread has only 1 MB on Windows.
const STACK_BYTES: usize = 16 << 20;

/// Experiments on spreadsheet quality: seed faults, grade what comes back, report the statistics.
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit status: 0 done; 1 done, and something needs attention; 2 could not run."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print the result as one JSON value
    #[arg(long, global = true)]
    json: bool,
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    let result = match rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build() {
        Ok(threads) => threads.install(|| cli.command.run()),
        Err(error) => Err(error.into()),
    };
    summary::print(result, cli.json)
}
