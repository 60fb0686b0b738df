//! The tasks of a study in which a participant has several attempts.

use serde::Serialize;

use crate::{Counts, Report};

/// One task's grades, and where its own page is.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct TaskSummary {
    /// Its name.
    pub name: String,
    /// The path of its page, relative to the study's.
    pub page: String,
    /// How many outputs it has.
    pub outputs: usize,
    /// The grades of each condition, and last of everyone.
    pub groups: Vec<Counts>,
    /// What people found, if it is a fault-finding task.
    pub fault_finding: Option<crate::FaultFinding>,
}

impl TaskSummary {
    /// From the task's own report.
    pub fn of(report: &Report, page: String) -> Self {
        let groups = report.conditions.iter().chain([&report.everyone]).cloned().collect();
        Self {
            name: report.task.clone().unwrap_or_default(),
            page,
            outputs: report.outputs.len(),
            groups,
            fault_finding: report.fault_finding.clone(),
        }
    }
}
