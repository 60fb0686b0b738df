//! Tables of who took part, and of the files that were read.

use super::{Cell, ResultTable};
use crate::Report;

pub(super) fn flow(report: &Report) -> ResultTable {
    let mut table = ResultTable::new(
        "flow",
        "Participants from assignment to analysis. Excluded counts those who have a grade.",
        &[
            "condition",
            "assigned",
            "missing",
            "submitted",
            "unreadable",
            "review",
            "graded",
            "excluded",
            "analysed",
        ],
    );
    for s in &report.flow {
        let counts =
            [s.assigned, s.missing, s.submitted, s.unreadable, s.review, s.graded, s.excluded, s.analysed];
        table.push(
            [s.condition.as_deref().unwrap_or("everyone").into()].into_iter().chain(counts.map(Cell::from)),
        );
    }
    table
}

pub(super) fn left_out(report: &Report) -> ResultTable {
    let caption = "Participants who have no grade or are excluded, and why.";
    let mut table = ResultTable::new("left-out", caption, &["participant", "status", "reason"]);
    for loss in &report.losses {
        for id in &loss.ids {
            table.push([id.as_str(), loss.step, &loss.reason].map(Cell::from));
        }
    }
    table
}

pub(super) fn inputs(report: &Report) -> ResultTable {
    let caption = "Every file that the results rest on, with its SHA-256 hash.";
    let mut table = ResultTable::new("inputs", caption, &["role", "file", "sha256"]);
    for input in &report.provenance.inputs {
        table.push(
            [Some(input.role.into()), Some(input.file.as_str()), input.sha256.as_deref()].map(Cell::from),
        );
    }
    table
}
