//! Tables of verdicts and failures.

use super::{Cell, ResultTable};
use crate::{Counts, Report};

/// Each condition, then everyone.
fn pooled(report: &Report) -> impl Iterator<Item = &Counts> {
    report.conditions.iter().chain([&report.everyone])
}

pub(super) fn verdicts(report: &Report) -> ResultTable {
    let counted = ["participants", "correct", "wrong", "review", "unreadable", "missing", "strict_correct"];
    let mut table = ResultTable::new(
        "verdicts",
        "Verdicts of the participants who are not excluded. The share correct is of graded workbooks.",
        &[&["stratum", "condition"], &counted[..], &["share_correct"]].concat(),
    );
    for g in report.strata.iter().chain(pooled(report)) {
        let counts =
            [g.participants, g.correct, g.wrong, g.review, g.unreadable, g.missing, g.strictly_correct];
        let names = [g.stratum.as_deref().into(), g.name().into()];
        table.push(
            names.into_iter().chain(counts.map(Cell::from)).chain([Cell::share(g.correct, g.graded())]),
        );
    }
    table.without_empty("stratum")
}

pub(super) fn wrong_outputs(report: &Report) -> ResultTable {
    let caption = "Graded workbooks by their number of wrong outputs.";
    let mut table =
        ResultTable::new("wrong-outputs", caption, &["condition", "wrong_outputs", "workbooks", "share"]);
    for group in pooled(report) {
        for (wrong, &count) in group.by_wrong_outputs.iter().enumerate().filter(|(_, count)| **count > 0) {
            table.push([group.name().into(), wrong.into(), count.into(), Cell::share(count, group.graded())]);
        }
    }
    table
}

pub(super) fn failures(report: &Report) -> ResultTable {
    let caption = "Graded workbooks in which each output is wrong.";
    let mut table =
        ResultTable::new("failures-by-output", caption, &["output", "condition", "wrong", "graded", "share"]);
    for (at, output) in report.outputs.iter().enumerate() {
        for group in pooled(report) {
            let (wrong, graded) = (group.by_output.get(at).copied().unwrap_or(0), group.graded());
            let share = Cell::share(wrong, graded);
            table.push([output.as_str().into(), group.name().into(), wrong.into(), graded.into(), share]);
        }
    }
    table
}

pub(super) fn patterns(report: &Report) -> ResultTable {
    let mut table = ResultTable::new(
        "failure-patterns",
        "Workbooks of one pattern have the same outputs wrong. Those of one row also have the same wrong values.",
        &["pattern", "which_outputs", "workbooks", "participants"],
    );
    for pattern in &report.patterns {
        for ids in &pattern.alike {
            let ids = Vec::from_iter(ids.iter().map(|id| id.as_str()));
            let outputs = Vec::from_iter(pattern.outputs.iter().map(|id| id.as_str())).join(", ");
            let name = pattern.name.as_str();
            table.push([name.into(), outputs.into(), ids.len().into(), ids.join(", ").into()]);
        }
    }
    table
}
