//! A process and all that it has started, such as a worker and its LibreOffice.

use std::{collections::HashMap, time::Duration};

use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessesToUpdate, System};

/// The processes as they were when they were looked at.
pub struct Family {
    system: System,
    head: Pid,
}

impl Family {
    pub fn of(process: u32) -> Self {
        let mut system = System::new();
        let facts = ProcessRefreshKind::nothing().with_memory().with_cpu().without_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::All, true, facts);
        Self { system, head: Pid::from_u32(process) }
    }

    /// The head comes first.
    fn members(&self) -> Vec<&Process> {
        let mut members = Vec::from_iter(self.system.process(self.head));
        let mut next = 0;
        while let Some(&parent) = members.get(next) {
            // Windows keeps the id of a parent that has ended, and gives it to another process.
            let children = self.system.processes().values().filter(|process| {
                process.parent() == Some(parent.pid())
                    && process.start_time() >= parent.start_time()
                    && process.pid() != self.head
            });
            members.extend(children);
            next += 1;
        }
        members
    }

    /// The resident memory of all together.
    pub fn memory_mb(&self) -> u64 {
        self.members().iter().map(|process| process.memory()).sum::<u64>() / 1_000_000
    }

    /// Ends all but the head.
    pub fn end_descendants(&self) {
        for process in self.members().iter().skip(1) {
            process.kill();
        }
    }
}

/// The processor time that a family has taken for one job. Other work on the machine adds nothing to it.
#[derive(Default)]
pub struct ProcessorTime {
    /// The milliseconds that the head had taken at the first look, nearly all for earlier jobs.
    earlier: Option<u64>,
    /// The milliseconds of each member when it was last seen, so that one that has ended still counts.
    members: HashMap<Pid, u64>,
}

impl ProcessorTime {
    /// Takes another look, and gives the time so far.
    pub fn after(&mut self, family: &Family) -> Duration {
        let members = family.members().into_iter();
        self.members.extend(members.map(|process| (process.pid(), process.accumulated_cpu_time())));
        let earlier = *self.earlier.get_or_insert(self.members.get(&family.head).copied().unwrap_or(0));
        Duration::from_millis(self.members.values().sum::<u64>().saturating_sub(earlier))
    }
}
