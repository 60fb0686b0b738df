//! Checks the cells that a person has placed, since a mistyped address must not make a workbook wrong.

use sheetlab_model::{Evidence, Location, Place, Role, Value};
use sheetlab_workbook::{CellRef, Workbook};

use crate::tally::AnswerKey;

/// The location as the workbook spells it, or an uncertain one if the cell cannot be meant.
pub(crate) fn checked(settled: &Location, book: &Workbook, key: &AnswerKey) -> Location {
    let mut own = settled.clone();
    let Some(address) = settled.address() else { return own };
    let found = book.find(address).ok_or("there is no such sheet");
    match found.and_then(|at| objection(settled, at, book, key).map_or(Ok(at), Err)) {
        Ok(at) => own.place = Place::Found(book.address(at)),
        Err(cause) => {
            own.evidence = vec![Evidence(format!("settled as {address}, but {cause}"))];
            own.place = Place::Uncertain(Vec::new());
        }
    }
    own
}

fn objection(settled: &Location, at: CellRef, book: &Workbook, key: &AnswerKey) -> Option<&'static str> {
    let is_calculated = book.formulas().any(|(cell, formula)| {
        cell == at
            || (cell.sheet == at.sheet && formula.area().is_some_and(|area| area.contains(at.position)))
    });
    let value = book.cell(at).map_or(&Value::Empty, |cell| &cell.value);
    let cause = match value {
        _ if is_calculated => return None,
        Value::Empty => "that cell is empty",
        Value::Text(_) => "that cell holds only a text",
        _ => return None,
    };
    let can_be_meant = if settled.role == Role::Input {
        book.formulas().any(|(cell, _)| book.precedents(cell).iter().any(|region| region.contains(at)))
    } else {
        let mut expected = key
            .runs
            .iter()
            .zip(&key.solution.values)
            .flat_map(|(run, values)| run.outputs.iter().zip(values));
        expected.any(|(&output, expected)| {
            key.cells[output].id == settled.cell
                && std::mem::discriminant(expected) == std::mem::discriminant(value)
        })
    };
    (!can_be_meant).then_some(cause)
}
