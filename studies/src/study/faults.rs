//! The `[[fault]]` tables and `[drawn_faults]`.

use std::path::Path;

use sheetlab_fault_seeds::{Fault, FaultSeverity, Operator, Wish, draw};
use sheetlab_model::Address;
use sheetlab_workbook::CellRef;
use toml::Spanned;

use super::{
    Problems, Span, StudyWorkbook, Task,
    file::{self, StudyFile, Text},
    pinned::Pinned,
    require_distinct, without_spans,
};

/// A fault whose formula the study leaves open.
struct Open {
    wish: Wish,
    severity: Option<FaultSeverity>,
    span: Span,
}

/// The faults in the file's order, and then those of `[drawn_faults]`.
pub(super) fn read(
    file: &StudyFile,
    task: &Task,
    problems: &mut Problems,
) -> (Vec<Spanned<Fault>>, Option<Pinned>) {
    let counted = file.drawn_faults.iter().flat_map(|table| {
        (1..=*table.count.get_ref()).map(|number| Spanned::new(table.count.span(), format!("drawn-{number}")))
    });
    let counted: Vec<_> = counted.collect();
    let ids = Vec::from_iter(file.fault.iter().map(|table| &table.id).chain(&counted));
    require_distinct(ids.iter().copied(), "fault", problems);
    let Some(reference) = &task.workbooks.reference else {
        for id in ids {
            let help = "add `reference` to `[workbooks]`";
            problems.error(id.span(), format!("the fault `{id}` has no reference to be seeded into"), help);
        }
        return (Vec::new(), None);
    };
    let (known_problems, mut faults, mut open) = (problems.len(), Vec::new(), Vec::new());
    for table in &file.fault {
        read_one(table, reference, &mut faults, &mut open, problems);
    }
    let named = file.drawn_faults.iter().flat_map(|table| &table.operators);
    let mut operators: Vec<_> = named.filter_map(|name| operator(name, problems)).collect();
    if operators.is_empty() {
        operators = Operator::ALL.into();
    }
    open.extend(counted.iter().map(|id| Open {
        wish: Wish::new(id.to_string(), operators.clone(), None),
        severity: None,
        span: id.span(),
    }));
    if open.is_empty() || problems.len() > known_problems {
        return (faults, None);
    }
    let pinned = settle(task, reference, &without_spans(&faults), &open, problems);
    for (mut fault, open) in pinned.iter().flat_map(Pinned::faults).zip(&open) {
        fault.severity = open.severity;
        faults.push(Spanned::new(open.span.clone(), fault));
    }
    faults.sort_by_key(|fault| ids.iter().position(|id| *id.get_ref() == fault.get_ref().id));
    (faults, pinned)
}

/// The cell and the formula of each fault that is written or pinned, before any workbook is read.
pub(super) fn texts(file: &StudyFile, folder: &Path, stem: &str) -> Vec<String> {
    let written = file.fault.iter().flat_map(|fault| fault.cell.iter().chain(&fault.formula));
    written.map(|text| text.get_ref().clone()).chain(Pinned::texts(folder, stem)).collect()
}

fn operator(name: &Text, problems: &mut Problems) -> Option<Operator> {
    name.get_ref().parse().map_err(|error| problems.error(name.span(), error, "")).ok()
}

fn read_one(
    table: &file::Fault,
    reference: &StudyWorkbook,
    faults: &mut Vec<Spanned<Fault>>,
    open: &mut Vec<Open>,
    problems: &mut Problems,
) -> Option<()> {
    let id = &table.id;
    let operator = match &table.operator {
        Some(name) => Some(operator(name, problems)?),
        None => None,
    };
    let cell = match &table.cell {
        Some(cell) => {
            let address: Address =
                cell.get_ref().parse().map_err(|error| problems.error(cell.span(), error, "")).ok()?;
            let sheet = reference.sheet(&address.sheet, cell.span(), problems)?;
            Some((CellRef { sheet, position: address.position }, address))
        }
        None => None,
    };
    match (cell, &table.formula, operator) {
        (Some((_, address)), Some(formula), _) => {
            let mut fault = Fault::formula(id.to_string(), address, formula.to_string());
            (fault.operator, fault.severity) = (operator, table.severity);
            faults.push(Spanned::new(id.span(), fault));
        }
        (cell, None, Some(operator)) => {
            let wish = Wish::new(id.to_string(), vec![operator], cell.map(|(cell, _)| cell));
            open.push(Open { wish, severity: table.severity, span: id.span() });
        }
        _ => {
            let help = "add lines like `cell = \"Sheet1!B9\"` and `formula = \"=SUM(B2:B7)\"`, or only an `operator`";
            problems.error(id.span(), format!("the fault `{id}` needs a `cell` and a `formula`"), help);
        }
    }
    Some(())
}

/// The faults that were pinned, or else a new draw.
fn settle(
    task: &Task,
    reference: &StudyWorkbook,
    given: &[Fault],
    open: &[Open],
    problems: &mut Problems,
) -> Option<Pinned> {
    let wishes: Vec<_> = open.iter().map(|open| open.wish.clone()).collect();
    match Pinned::open(task, &reference.book, &wishes) {
        Ok(None) => {}
        Ok(pinned) => return pinned,
        Err(error) => {
            let help = "undo the change or, if no handout is out yet, delete that file to draw again";
            problems.error(open[0].span.clone(), format!("{error:#}"), help);
            return None;
        }
    }
    let placed = task.in_reference().unwrap_or_else(|| task.placed(&reference.book, &[]));
    match draw(&placed, &without_spans(&task.hidden), given, &wishes, task.seed) {
        Ok(faults) => Some(Pinned::new(task.seed, &reference.book, &faults)),
        Err(error) => {
            let span = open.iter().find(|open| open.wish.id == error.id).map(|open| open.span.clone());
            let help =
                "ask for fewer faults, allow other operators or cells, or add outputs and hidden scenarios";
            problems.error(span.unwrap_or_default(), error, help);
            None
        }
    }
}
