//! Tables of alarms and of the fates of seeded faults.

use super::{Cell, ResultTable};
use crate::Protection;

pub(super) fn alarms(protection: &Protection) -> ResultTable {
    let mut table = ResultTable::new(
        "alarms",
        "Workbooks in which each inspection or rule finds anything, and more than in the fault-free solution.",
        &["inspection", "authors", "verdict", "n", "any_finding", "beyond_solution"],
    );
    for alarms in protection.inspections.iter().chain(&protection.rules) {
        for group in &alarms.groups {
            for (kind, flagged) in [("wrong", group.wrong), ("strictly correct", group.strictly_correct)] {
                let names = [alarms.name.as_str(), group.condition.as_deref().unwrap_or("everyone"), kind];
                let counts = [flagged.of, flagged.any, flagged.beyond_solution];
                table.push(names.map(Cell::from).into_iter().chain(counts.map(Cell::from)));
            }
        }
    }
    table
}

pub(super) fn fates(protection: &Protection) -> ResultTable {
    let columns = ["fault", "cell", "condition", "fixed", "rewritten", "left", "unknown"];
    let mut table = ResultTable::new(
        "seeded-faults",
        "What became of each seeded fault in the graded workbooks.",
        &columns,
    );
    for fault in &protection.faults {
        for (condition, counts) in &fault.groups {
            let names = [fault.id.clone(), fault.cell.to_string(), condition.clone()];
            table.push(names.map(Cell::from).into_iter().chain(counts.map(Cell::from)));
        }
    }
    table
}
