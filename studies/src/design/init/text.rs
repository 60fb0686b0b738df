//! Writes a draft as tables of a study file.

use std::collections::HashMap;

use sheetlab_model::{ScenarioKind, Value};
use sheetlab_workbook::CellRef;

use super::{
    draft::{Draft, Scenario},
    ids::Ids,
    outputs::HALF_A_CENT,
    quoted,
};
use crate::{
    design::suggested::{day, literal},
    study::Fill,
};

/// A longer list of inputs gets a line for each.
const LONGEST_LINE: usize = 100;
/// Of each kind of omission.
const MOST_RANGES: usize = 40;

const RULES: &str = "\
# A rule fills a whole column. `shift` moves the solution's values up by so many rows, `between` stretches
# them from the smallest to the largest, and `repeat` writes its list over and over.
";

/// `[inputs]`, `[outputs]` and `[[hidden]]`.
pub fn tables(draft: &Draft, scenarios: &[Scenario]) -> String {
    let layout = draft.layout;
    let (mut ids, mut keys) = (Ids::default(), Keys::new());
    let mut text =
        "# The cells that scenarios fill in, at their addresses in the solution.\n[inputs]\n".to_owned();
    for input in &draft.inputs {
        let id = ids.of(layout, &input.cells);
        text += &format!("{id} = {}\n", quoted(&layout.address(&input.cells)));
        keys.insert(input.cells[0], id);
    }
    if !draft.rest_of_record.is_empty() {
        text += "# The rest of the record that a scenario takes away.\n";
    }
    for &cell in &draft.rest_of_record {
        let id = ids.of_record(layout, cell);
        text += &format!("{id} = {}\n", quoted(&layout.address(&[cell])));
        keys.insert(cell, id);
    }

    text += "\n# The cells that are graded. Delete any that your tasks do not ask for, also from any `check` below.\n";
    text += "[outputs]\n";
    for output in &draft.outputs {
        let (id, cell) = (ids.of(layout, &output.cells), quoted(&layout.address(&output.cells)));
        text += &if output.tolerance == HALF_A_CENT {
            format!("{id} = {cell}\n")
        } else {
            format!("{id} = {{ cell = {cell}, tolerance = {} }}\n", output.tolerance.absolute)
        };
        keys.insert(output.cells[0], id);
    }
    for sentence in draft.omissions.sentences(layout, MOST_RANGES) {
        text += &format!("# {sentence}\n");
    }

    text += "\n# Each submission must give the solution's results for these inputs. The values are made up: keep\n";
    text += "# them plausible. An input that a scenario does not name has its value in the solution.\n";
    if scenarios.iter().any(|scenario| !scenario.fills.is_empty()) {
        text += RULES;
    }
    text + &Vec::from_iter(scenarios.iter().map(|scenario| hidden(draft, &keys, scenario))).join("\n")
}

/// The id of each input and output, by its first cell.
type Keys = HashMap<CellRef, String>;

fn hidden(draft: &Draft, keys: &Keys, scenario: &Scenario) -> String {
    let notes = scenario.note.into_iter().flat_map(str::lines);
    let mut text = String::from_iter(notes.map(|line| format!("# {line}\n")));
    text += &format!("[[hidden]]\nname = {}\n", quoted(&scenario.name));
    if scenario.kind == ScenarioKind::Regression {
        text += "kind = \"regression\"\n";
    }
    if scenario.expected.len() < draft.outputs.len() {
        let checked = scenario.expected.keys().filter_map(|first| keys.get(first)).map(|id| quoted(id));
        text += &format!("check = [{}]\n", Vec::from_iter(checked).join(", "));
    }
    let pairs = settings(draft, keys, scenario);
    let line = format!("inputs = {{ {} }}\n", pairs.join(", "));
    if line.len() > LONGEST_LINE {
        text += &format!("[hidden.inputs]\n{}\n", pairs.join("\n"));
    } else if !pairs.is_empty() {
        text += &line;
    }
    text
}

/// `id = value`, in the order of the inputs.
fn settings(draft: &Draft, keys: &Keys, scenario: &Scenario) -> Vec<String> {
    let inputs = draft.inputs.iter().map(|input| &input.cells[..]).chain(draft.rest_of_record.chunks(1));
    let mut pairs = Vec::new();
    for cells in inputs {
        let Some(id) = keys.get(&cells[0]) else { continue };
        let written = |value: &Value| {
            let date = day(draft.layout.book, value).filter(|_| draft.layout.is_date(cells[0]));
            date.unwrap_or_else(|| literal(value))
        };
        let list = |values: &[Value]| Vec::from_iter(values.iter().map(written)).join(", ");
        pairs.extend(scenario.fills.get(&cells[0]).map(|fill| match *fill {
            Fill::Repeat(ref values) => format!("{id} = {{ repeat = [{}] }}", list(values)),
            Fill::Moved { shift, between: None } => format!("{id} = {{ shift = {shift} }}"),
            Fill::Moved { shift, between: Some(ends) } => {
                format!("{id} = {{ shift = {shift}, between = [{}] }}", list(&ends.map(Value::from)))
            }
        }));
        for (cell, number) in cells.iter().zip(1..) {
            if let Some(value) = scenario.values.get(cell) {
                let key = if cells.len() > 1 { format!("\"{id}[{number}]\"") } else { id.clone() };
                pairs.push(format!("{key} = {}", written(value)));
            }
        }
    }
    pairs
}
