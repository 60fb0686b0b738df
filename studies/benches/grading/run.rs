//! Runs the `sheetlab` binary.

use std::{
    path::Path,
    process::{Child, Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};

use crate::memory::peak_megabytes;

const SAMPLING: Duration = Duration::from_millis(20);

fn start(command: &str, study: &Path, out: &Path) -> Result<Child> {
    let mut sheetlab = Command::new(env!("CARGO_BIN_EXE_sheetlab"));
    // What sheetlab cannot calculate itself must show as undecided.
    sheetlab.arg(command).arg(study).arg("--out").arg(out).env("SHEETLAB_SOFFICE", "none");
    Ok(sheetlab.stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?)
}

fn finish(child: Child) -> Result<()> {
    let output = child.wait_with_output()?;
    let message = String::from_utf8_lossy(&output.stderr);
    ensure!(matches!(output.status.code(), Some(0 | 1)), "sheetlab ended with {}: {message}", output.status);
    Ok(())
}

/// The time from the start of the process to its end.
pub fn timed(command: &str, study: &Path, out: &Path) -> Result<Duration> {
    let started = Instant::now();
    finish(start(command, study, out)?)?;
    Ok(started.elapsed())
}

/// The time, and the most megabytes that the process and all below it held at once.
pub fn watched(command: &str, study: &Path, out: &Path) -> Result<(Duration, u64)> {
    let started = Instant::now();
    let child = start(command, study, out)?;
    let process = child.id();
    let waiter = thread::spawn(move || finish(child).map(|()| started.elapsed()));
    let peak = peak_megabytes(process, SAMPLING, || waiter.is_finished());
    Ok((waiter.join().expect("waiting does not panic")?, peak))
}
