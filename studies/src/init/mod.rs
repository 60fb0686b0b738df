//! Proposes the cells and hidden scenarios of a new study, as text for its file.

mod cells;
mod ids;
mod scenarios;

use sheetlab_grade::Captioned;
use sheetlab_model::{Area, Value};
use sheetlab_workbook::Workbook;

use self::{ids::Ids, scenarios::Scenario};
use crate::summary::counted;

/// The JSON schema of the study file.
pub const SCHEMA: &str = include_str!("../../study.schema.json");

/// With more outputs than this, a column of them is written as one range.
const MOST_SINGLE_OUTPUTS: usize = 20;

pub struct Proposal {
    /// `[inputs]`, `[outputs]` and `[[hidden]]`.
    pub tables: String,
    pub summary: String,
}

pub fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}

/// `None` if no formula calculates anything from a number.
pub fn propose(book: &Workbook) -> Option<Proposal> {
    let choice = cells::choose(book);
    choice.outputs.first()?;
    let scenarios = scenarios::propose(book, &choice);
    let mut ids = Ids::default();
    let address = |first: &Captioned, last: &Captioned| {
        let (sheet, area) =
            (&book.sheet(first.cell.sheet).name, Area::new(first.cell.position, last.cell.position));
        quoted(&if area.first == area.last {
            format!("{sheet}!{}", area.first)
        } else {
            format!("{sheet}!{area}")
        })
    };

    let mut tables =
        "# The cells that scenarios fill in, at their addresses in the solution.\n[inputs]\n".to_owned();
    if choice.inputs.iter().any(|input| input.extremes.is_some()) {
        tables +=
            "# Only a sample of each long column is here. In its other rows, a typed result would pass.\n";
    }
    let mut inputs = Vec::new();
    for cells::Input { at, extremes, .. } in &choice.inputs {
        let id = if extremes.is_some() { ids.of_record(at) } else { ids.of_cell(at) };
        tables += &format!("{id} = {}\n", address(at, at));
        inputs.push(id);
    }

    tables += "\n# The cells that are graded. Delete any that your tasks do not ask for.\n[outputs]\n";
    let as_ranges = choice.outputs.len() > MOST_SINGLE_OUTPUTS;
    let joins = |a: &Captioned, b: &Captioned| {
        as_ranges && cells::is_below(a, b) && !b.is_listed && a.column.is_some() && a.column == b.column
    };
    let mut start = 0;
    for run in choice.outputs.chunk_by(joins) {
        let members = start..start + run.len();
        start = members.end;
        let id = if run.len() > 1 { ids.of_column(&run[0]) } else { ids.of_cell(&run[0]) };
        let cell = address(&run[0], &run[run.len() - 1]);
        let results: Vec<_> = scenarios.iter().map(|scenario| &scenario.results[members.clone()]).collect();
        let entry = if are_shares(&results.concat()) {
            format!("{{ cell = {cell}, tolerance = 0.00005 }}")
        } else {
            cell
        };
        let is_fixed = results.iter().all(|other| *other == results[0]);
        let note = if is_fixed { " # No scenario changes it yet, so a typed value would pass." } else { "" };
        tables += &format!("{id} = {entry}{note}\n");
    }

    tables += "\n# Each submission must give the solution's results for these inputs.\n";
    tables += "# The values are made up: keep them plausible, and add the edges of your rules.\n";
    for Scenario { name, values, .. } in &scenarios {
        let pairs: Vec<_> =
            inputs.iter().zip(values).map(|(id, value)| format!("{id} = {}", number(*value))).collect();
        tables += &format!("[[hidden]]\nname = {}\ninputs = {{ {} }}\n\n", quoted(name), pairs.join(", "));
    }

    let mut summary = format!(
        "Proposed {}, {} and {}.",
        counted(inputs.len(), "input"),
        counted(choice.outputs.len(), "output"),
        counted(scenarios.len(), "hidden scenario")
    );
    if choice.left_out > 0 {
        let count = counted(choice.left_out, "result");
        summary += &format!(" Left out {count} with an error, without a number to vary, or past the limit.");
    }
    Some(Proposal { tables, summary })
}

/// Half a cent would be half a percentage point for these.
fn are_shares(results: &[Option<Value>]) -> bool {
    let numbers = || {
        results.iter().filter_map(|result| if let Some(Value::Number(n)) = result { Some(*n) } else { None })
    };
    numbers().all(|number| number.abs() <= 1.0) && numbers().any(|number| number.fract() != 0.0)
}

/// TOML's integers have 64 bits.
fn number(value: f64) -> String {
    if value.abs() < 1e15 { value.to_string() } else { format!("{value:e}") }
}
