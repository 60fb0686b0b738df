//! The `[[scenario]]` and `[[hidden]]` tables.

use std::collections::{BTreeMap, HashSet};

use serde::Serialize;
use sheetlab_model::{Address, Area, CellId, HiddenScenario, Role, Value};
use sheetlab_workbook::{CellRef, Workbook};
use toml::Spanned;

use super::{
    Fill, Problems, Workbooks,
    cells::Cells,
    expectation::{self, Expectation},
    file::{self, Text, Values},
    require_distinct,
};

use crate::terminal::counted;

/// A scenario that participants may get to see.
#[derive(Debug, Clone, Serialize)]
pub struct VisibleScenario {
    pub name: String,
    pub inputs: BTreeMap<CellId, Value>,
    pub check: Vec<CellId>,
    /// The values that the researcher gave. Those of the other checked outputs come from the reference.
    pub expected: BTreeMap<CellId, Expectation>,
    /// Cells on the way to the outputs, by their address in the reference.
    pub intermediates: BTreeMap<Address, Expectation>,
    /// Whether it names no outputs, and so checks those that the reference has.
    #[serde(skip)]
    pub checks_all: bool,
}

pub(super) fn read_hidden(
    file: &file::StudyFile,
    cells: &Cells,
    workbooks: &Workbooks,
    is_draft: bool,
    problems: &mut Problems,
) -> Vec<Spanned<HiddenScenario>> {
    let tables = &file.hidden;
    if tables.is_empty() && file.scenario_writing.is_some() {
        // The workbooks themselves are a side issue there, and are graded on the solution's own values.
        let (name, kind) = ("the solution's values".to_owned(), sheetlab_model::ScenarioKind::Regression);
        let scenario = HiddenScenario::new(name, kind, BTreeMap::new(), cells.outputs());
        return vec![Spanned::new(workbooks.solution.span.clone(), scenario)];
    } else if tables.is_empty() && !is_draft && file.fault_finding.is_none() {
        let help = "run `sheetlab suggest`, or add `[[hidden]]` with a `name`; without `inputs`, it uses the solution's values";
        problems.error(0..0, "the study has no hidden scenario to grade with", help);
    }
    require_distinct(tables.iter().map(|table| &table.name), "hidden scenario", problems);
    let read = |table: &file::Hidden| {
        let scenario = HiddenScenario::new(
            table.name.to_string(),
            table.kind,
            read_inputs(&table.inputs, cells, &workbooks.solution.book, workbooks, problems),
            read_check(table.check.as_ref(), cells, problems),
        );
        Spanned::new(table.name.span(), scenario)
    };
    tables.iter().map(read).collect()
}

pub(super) fn read_visible(
    tables: &[file::Scenario],
    cells: &Cells,
    workbooks: &Workbooks,
    problems: &mut Problems,
) -> Vec<Spanned<VisibleScenario>> {
    require_distinct(tables.iter().map(|table| &table.name), "visible scenario", problems);
    let book = &workbooks.reference.as_ref().unwrap_or(&workbooks.solution).book;
    let read = |table: &file::Scenario| {
        let expected = read_values(&table.expected, Role::Output, cells, problems, |_, item| {
            expectation::read(item, book)
        });
        let checks_all = table.check.is_none() && expected.is_empty();
        let mut check = if table.check.is_none() && !expected.is_empty() {
            Vec::new()
        } else {
            read_check(table.check.as_ref(), cells, problems)
        };
        let unlisted: Vec<_> = expected.keys().filter(|id| !check.contains(id)).cloned().collect();
        check.extend(unlisted);
        let inputs = read_inputs(&table.inputs, cells, book, workbooks, problems);
        let intermediates = read_intermediates(&table.intermediates, workbooks, problems);
        Spanned::new(
            table.name.span(),
            VisibleScenario {
                name: table.name.to_string(),
                inputs,
                check,
                expected,
                intermediates,
                checks_all,
            },
        )
    };
    tables.iter().map(read).collect()
}

fn read_check(names: Option<&Spanned<Vec<Text>>>, cells: &Cells, problems: &mut Problems) -> Vec<CellId> {
    let Some(names) = names else { return cells.outputs() };
    if names.get_ref().is_empty() {
        problems.error(
            names.span(),
            "the scenario checks nothing",
            "leave `check` out to check every output",
        );
    }
    let mut seen = HashSet::new();
    let ids = names.get_ref().iter().flat_map(|name| cells.named(name, Role::Output, problems));
    ids.filter(|&id| seen.insert(id)).cloned().collect()
}

fn read_intermediates(
    table: &Values,
    workbooks: &Workbooks,
    problems: &mut Problems,
) -> BTreeMap<Address, Expectation> {
    let reference = workbooks.reference.as_ref().unwrap_or(&workbooks.solution);
    let read = |(key, written): (&Text, &Spanned<toml::Value>)| {
        let address: Address =
            key.get_ref().parse().map_err(|error| problems.error(key.span(), error, "")).ok()?;
        let cell = CellRef {
            sheet: reference.sheet(&address.sheet, key.span(), problems)?,
            position: address.position,
        };
        if reference.book.cell(cell).is_none_or(|content| content.formula.is_none()) {
            let message = format!("{address} holds no formula in {}", reference.name);
            problems.error(
                key.span(),
                message,
                "an intermediate cell is a formula, at its address in the reference",
            );
        }
        let expectation = expectation::read(written.get_ref(), &reference.book)
            .map_err(|(message, help)| problems.error(written.span(), message, help));
        Some((reference.book.address(cell), expectation.ok()?))
    };
    table.iter().filter_map(read).collect()
}

fn read_inputs(
    table: &Values,
    cells: &Cells,
    book: &Workbook,
    workbooks: &Workbooks,
    problems: &mut Problems,
) -> BTreeMap<CellId, Value> {
    let solution = &workbooks.solution.book;
    let holds_number = |id: &CellId| {
        let cell = cells.address(id).and_then(|address| solution.cell(solution.find(address)?));
        cell.is_some_and(|cell| matches!(cell.value, Value::Number(_)))
    };
    let (rules, listed): (Values, Values) =
        table.clone().into_iter().partition(|(_, written)| written.get_ref().is_table());
    let mut values = read_fills(&rules, cells, book, solution, problems);
    // A cell that is set by itself is an exception to its range's rule.
    values.extend(read_values(&listed, Role::Input, cells, problems, |id, item| match item.as_str() {
        Some(text) if looks_like_number(text) && holds_number(id) => {
            let help = "write it with a decimal point, and without quotes, units or thousands separators";
            text.trim()
                .parse()
                .map(Value::Number)
                .map_err(|_| (format!("`{id}` needs a number, and gets {item}"), help))
        }
        _ => cell_value(item, book),
    }));
    values
}

/// The values of the inputs that get a rule, such as `{ shift = 3 }`.
fn read_fills(
    rules: &Values,
    cells: &Cells,
    book: &Workbook,
    solution: &Workbook,
    problems: &mut Problems,
) -> BTreeMap<CellId, Value> {
    let mut values = BTreeMap::new();
    for (name, written) in rules {
        let ids = cells.named(name, Role::Input, problems);
        let Some(rule) = written.get_ref().as_table() else { continue };
        match Fill::read(rule, book) {
            Ok(fill) => {
                values.extend(ids.iter().cloned().zip(fill.values(&own_values(ids, cells, solution))))
            }
            Err((message, help)) => problems.error(written.span(), message, help),
        }
    }
    values
}

/// What the solution holds in the cells of one name, which fill a rectangle row by row.
fn own_values(ids: &[CellId], cells: &Cells, solution: &Workbook) -> Vec<Value> {
    let corners = [ids.first(), ids.last()].map(|id| solution.find(cells.address(id?)?));
    let [Some(first), Some(last)] = corners else { return Vec::new() };
    let own = |position| solution.cell(CellRef { position, ..first }).map(|cell| cell.value.clone());
    Area::new(first.position, last.position).positions().map(|at| own(at).unwrap_or_default()).collect()
}

/// As text, it would be skipped by a sum without a word.
fn looks_like_number(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit()) && !text.contains(char::is_alphabetic)
}

/// What is wrong with a value, and what to do.
pub type Refusal = (String, &'static str);

fn read_values<T>(
    table: &Values,
    role: Role,
    cells: &Cells,
    problems: &mut Problems,
    read: impl Fn(&CellId, &toml::Value) -> Result<T, Refusal>,
) -> BTreeMap<CellId, T> {
    let mut values = BTreeMap::new();
    for (name, written) in table {
        let ids = cells.named(name, role, problems);
        let items = flattened(written.get_ref());
        if !ids.is_empty() && items.len() != ids.len() {
            let message = format!(
                "`{name}` has {}, and gets {}",
                counted(ids.len(), "cell"),
                counted(items.len(), "value")
            );
            problems.error(
                written.span(),
                message,
                "a range takes a list with a value for each cell, row by row, or a rule such as `{ repeat = [1, 2] }`",
            );
            continue;
        }
        for (id, item) in ids.iter().zip(items) {
            let Ok(value) =
                read(id, item).map_err(|(message, help)| problems.error(written.span(), message, help))
            else {
                continue;
            };
            if values.insert(id.clone(), value).is_some() {
                problems.error(
                    name.span(),
                    format!("`{id}` gets two values"),
                    "set the range or its cells, not both",
                );
            }
        }
    }
    values
}

/// A range may be given as one list, or as a list of rows.
fn flattened(value: &toml::Value) -> Vec<&toml::Value> {
    value.as_array().map_or_else(|| vec![value], |items| items.iter().flat_map(flattened).collect())
}

pub fn cell_value(value: &toml::Value, book: &Workbook) -> Result<Value, Refusal> {
    let read = match value {
        toml::Value::Integer(number) => Some(Value::Number(*number as f64)),
        toml::Value::Float(number) if number.is_finite() => Some(Value::Number(*number)),
        // TOML has no null, and typing nothing leaves a cell empty.
        toml::Value::String(text) if text.is_empty() => Some(Value::Empty),
        toml::Value::String(text) => Some(text.as_str().into()),
        toml::Value::Boolean(flag) => Some(Value::Bool(*flag)),
        toml::Value::Datetime(moment) if moment.offset.is_none() => {
            let mut moment = *moment;
            if let Some(time) = &mut moment.time {
                time.second.get_or_insert(0);
            }
            book.serial_date(&moment.to_string()).filter(|serial| *serial >= 0.0).map(Value::Number)
        }
        _ => None,
    };
    let help = "write a number, text, true, false, or a date or time without a time zone";
    read.ok_or_else(|| (format!("a cell cannot hold `{value}`"), help))
}
