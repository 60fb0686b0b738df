//! A scenario for counts, which no other value changes: it takes a record away.

use std::collections::BTreeSet;

use sheetlab_model::Value;
use sheetlab_workbook::CellRef;

use super::draft::{Draft, Scenario};

const EMPTIED: &str = "Only a missing record changes a count.";
const SPOILT: &str = "A formula counts even in an empty record, so a text makes this one fail.\n\
                      That is unfair to COUNTA or ROWS of the formulas: delete the scenario if you accept those.";

/// Scenarios without the last record of a table. Each checks only the outputs that it alone changes.
pub fn without_a_record(draft: &mut Draft, chosen: &mut Vec<Scenario>) {
    let layout = draft.layout;
    let ends = Vec::from_iter(draft.columns().filter_map(|column| column.cells.last().copied()));
    let mut tried = BTreeSet::new();
    for end in ends {
        if !tried.insert((end.sheet, end.position.row)) {
            continue;
        }
        // People count any column of a table, so the whole record must go.
        let record = BTreeSet::from_iter(layout.record(end).chain([end]));
        let typed = Vec::from_iter(record.iter().copied().filter(|&cell| !layout.is_formula(cell)));
        let emptied = Scenario {
            values: typed.iter().map(|&cell| (cell, Value::Empty)).collect(),
            note: Some(EMPTIED),
            ..Scenario::named("one record fewer")
        };
        let spoilt = typed.iter().rev().filter(|&&cell| layout.number(cell).is_some()).map(|&cell| {
            let mut scenario = Scenario { note: Some(SPOILT), ..emptied.clone() };
            scenario.values.insert(cell, "n/a".into());
            scenario
        });
        for candidate in [emptied.clone()].into_iter().chain(spoilt) {
            if add_if_telling(draft, chosen, candidate, &record) {
                let known = BTreeSet::from_iter(draft.input_cells());
                draft.rest_of_record.extend(typed.iter().filter(|cell| !known.contains(cell)));
            }
        }
    }
}

fn add_if_telling(
    draft: &Draft,
    chosen: &mut Vec<Scenario>,
    candidate: Scenario,
    record: &BTreeSet<CellRef>,
) -> bool {
    // What an empty record shows in its own row is a matter of taste.
    let elsewhere =
        draft.outputs.iter().filter(|output| !output.cells.iter().any(|cell| record.contains(cell)));
    let unchanged = Vec::from_iter(elsewhere.filter(|output| !output.changes(chosen).contains(&true)));
    if unchanged.is_empty() {
        return false;
    }
    chosen.push(draft.calculated(candidate));
    let changed = unchanged.iter().filter(|output| output.changes(chosen).contains(&true));
    let changed = BTreeSet::from_iter(changed.map(|output| output.cells[0]));
    if let Some(mut scenario) = chosen.pop().filter(|_| !changed.is_empty()) {
        scenario.expected.retain(|first, _| changed.contains(first));
        chosen.push(scenario);
    }
    !changed.is_empty()
}
