//! The memory of a process and of all below it.

use std::{thread, time::Duration};

use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

/// The most megabytes that they hold at once until `has_ended`. A peak that is briefer than `sampling` can be missed.
pub fn peak_megabytes(process: u32, sampling: Duration, has_ended: impl Fn() -> bool) -> u64 {
    let (mut system, mut peak) = (System::new(), 0);
    while !has_ended() {
        peak = peak.max(resident_bytes(&mut system, Pid::from_u32(process)));
        thread::sleep(sampling);
    }
    peak / 1_000_000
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
