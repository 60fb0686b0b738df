//! The faults that a participant made, as far as the hidden scenarios show them.

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};
use sheetlab_model::{CellId, Fate};

use super::{
    Time,
    assess::{Assessed, CheckResult, checks},
};
use crate::study::Task;

/// An edit or upload after which checks failed that had not before.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct MadeFault {
    /// When it showed.
    pub made: Time,
    /// Earlier than that if the grade was not decided just before.
    pub made_earliest: Time,
    pub outputs: Vec<CellId>,
    /// When the last of those checks passed.
    pub mended: Option<Time>,
}

pub(super) struct Faults<'a> {
    task: &'a Task,
    /// Each check's last known result.
    results: Vec<CheckResult>,
    undecided_since: Option<Time>,
    /// Each with those of its checks that have not passed since.
    faults: Vec<(MadeFault, Vec<usize>)>,
}

impl<'a> Faults<'a> {
    pub fn new(task: &'a Task) -> Self {
        let results = checks(task).map(|_| CheckResult::Unknown).collect();
        Self { task, results, undecided_since: None, faults: Vec::new() }
    }

    /// Takes the next moment.
    pub fn note(&mut self, time: Time, now: &Assessed) {
        use CheckResult::{Absent, Failed, Passed, Unknown};
        if now.tally.is_none() {
            self.undecided_since.get_or_insert(time);
            return;
        }
        let mut broken = Vec::new();
        // A new output may be wrong only because it reads a seeded fault.
        let is_sound = now.fates.iter().all(|fate| *fate == Fate::Fixed);
        for (check, (before, &result)) in self.results.iter_mut().zip(&now.results).enumerate() {
            let is_broken = match (*before, result) {
                (_, Unknown) => continue,
                (Passed, Failed | Absent) => true,
                (Absent, Failed) => is_sound && !self.faults.iter().any(|(_, open)| open.contains(&check)),
                _ => false,
            };
            broken.extend(is_broken.then_some(check));
            *before = result;
        }
        for (fault, open) in self.faults.iter_mut().filter(|(fault, _)| fault.mended.is_none()) {
            open.retain(|&check| self.results[check] != Passed);
            fault.mended = open.is_empty().then_some(time);
        }
        let made_earliest = self.undecided_since.take().unwrap_or(time);
        if !broken.is_empty() {
            let outputs =
                checks(self.task).enumerate().filter(|(check, _)| broken.binary_search(check).is_ok());
            let outputs = IndexSet::<_>::from_iter(outputs.map(|(_, (_, output))| output.clone()));
            let fault =
                MadeFault { made: time, made_earliest, outputs: Vec::from_iter(outputs), mended: None };
            self.faults.push((fault, broken));
        }
    }

    pub fn made(self) -> Vec<MadeFault> {
        self.faults.into_iter().map(|(fault, _)| fault).collect()
    }
}
