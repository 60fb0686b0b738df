//! Runs the `sheetlab` binary.

use std::{
    path::Path,
    process::{Child, Command, Stdio},
    sync::atomic::{AtomicBool, Ordering},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

/// A peak that is briefer than this can be missed.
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
    let (started, has_ended) = (Instant::now(), AtomicBool::new(false));
    let child = start(command, study, out)?;
    let root = Pid::from_u32(child.id());
    thread::scope(|scope| {
        let waiter = scope.spawn(|| {
            let time = finish(child).map(|()| started.elapsed());
            has_ended.store(true, Ordering::Relaxed);
            time
        });
        let (mut system, mut peak) = (System::new(), 0);
        while !has_ended.load(Ordering::Relaxed) {
            peak = peak.max(resident_bytes(&mut system, root));
            thread::sleep(SAMPLING);
        }
        Ok((waiter.join().expect("waiting does not panic")?, peak / 1_000_000))
    })
}

fn resident_bytes(system: &mut System, root: Pid) -> u64 {
    let memory = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, memory);
    let is_below_root = |pid| {
        let ancestors = std::iter::successors(Some(pid), |&pid| system.process(pid)?.parent());
        ancestors.take(8).any(|ancestor| ancestor == root)
    };
    system
        .processes()
        .iter()
        .filter(|(pid, _)| is_below_root(**pid))
        .map(|(_, process)| process.memory())
        .sum()
}
