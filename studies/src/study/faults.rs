//! The `[[fault]]` tables.

use sheetlab_fault_seeds::Fault;
use sheetlab_model::Address;
use toml::Spanned;

use super::{Problems, Workbooks, file, require_distinct};

pub(super) fn read(
    tables: &[file::Fault],
    workbooks: &Workbooks,
    problems: &mut Problems,
) -> Vec<Spanned<Fault>> {
    require_distinct(tables.iter().map(|table| &table.id), "fault", problems);
    tables.iter().filter_map(|table| read_one(table, workbooks, problems)).collect()
}

fn read_one(table: &file::Fault, workbooks: &Workbooks, problems: &mut Problems) -> Option<Spanned<Fault>> {
    let id = &table.id;
    if let Some(operator) = &table.operator {
        let message = "this version of sheetlab cannot seed a fault by operator";
        problems.error(operator.span(), message, "give the `cell` and its faulty `formula` instead");
        return None;
    }
    let (Some(cell), Some(formula)) = (&table.cell, &table.formula) else {
        let help = "add lines like `cell = \"Sheet1!B9\"` and `formula = \"=SUM(B2:B7)\"`";
        problems.error(id.span(), format!("the fault `{id}` needs a `cell` and a `formula`"), help);
        return None;
    };
    let Some(reference) = &workbooks.reference else {
        let help = "add `reference` to `[workbooks]`";
        problems.error(id.span(), format!("the fault `{id}` has no reference to be seeded into"), help);
        return None;
    };
    let address: Address =
        cell.get_ref().parse().map_err(|error| problems.error(cell.span(), error, "")).ok()?;
    reference.sheet(&address.sheet, cell.span(), problems)?;
    Some(Spanned::new(id.span(), Fault::formula(id.to_string(), address, formula.to_string())))
}
