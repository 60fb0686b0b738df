//! Writes a formula's references anew.

use sheetlab_model::{Area, Position};
use sheetlab_workbook::{
    CellRef, Region, SheetId, Workbook,
    formula::{CellsReference, Coordinate, ExprKind, Formula, Reference},
};

/// The text of `book`'s formula at `at`, with each reference where `moved` puts it and each sheet that it names
/// called as `name` says. Names, tables and references across sheets stay as they are.
pub(super) fn rewritten(
    book: &Workbook,
    formula: &Formula,
    at: CellRef,
    moved: impl Fn(Region) -> Area,
    name: impl Fn(SheetId) -> String,
) -> String {
    let anchor = formula.anchor(at.position);
    let mut text = formula.text_at(at.position);
    let has_references = |formula: &Formula| {
        formula.tree().is_ok_and(|tree| tree.nodes().any(|node| matches!(node.kind, ExprKind::Reference(_))))
    };
    if !has_references(formula) {
        return text;
    }
    // Tokens count in the text as this very cell shows it.
    let own = Formula::new(&text, anchor);
    let nodes: Vec<_> = own.tree().into_iter().flat_map(|tree| tree.nodes()).collect();
    let sheet_named = |name: &str| book.sheet_named(name).filter(|id| id.index() < book.sheets().len());
    let prefix = |sheet| format!("{}!", quoted(&name(sheet)));
    for node in nodes.into_iter().rev() {
        let new = match &node.kind {
            ExprKind::Reference(Reference::Cells(cells)) if cells.last_sheet.is_none() => {
                let Some(sheet) = cells.sheet.as_deref().map_or(Some(at.sheet), sheet_named) else {
                    continue;
                };
                let area = moved(Region { sheet, area: cells.area(anchor) });
                cells.sheet.as_ref().map(|_| prefix(sheet)).unwrap_or_default() + &a1(cells, area)
            }
            ExprKind::Reference(Reference::Name { sheet: Some(sheet), name }) => {
                let Some(sheet) = sheet_named(sheet) else { continue };
                prefix(sheet) + name
            }
            _ => continue,
        };
        text.replace_range(node.token(), &new);
    }
    text
}

pub(super) fn quoted(sheet: &str) -> String {
    let is_word = sheet.len() > 2 && sheet.chars().all(|letter| letter.is_ascii_alphabetic());
    if is_word { sheet.to_owned() } else { format!("'{}'", sheet.replace('\'', "''")) }
}

/// `area` in the manner of `like`: with its `$` signs, and as whole rows or columns if it is.
fn a1(like: &CellsReference, area: Area) -> String {
    let dollar = |coordinate| if matches!(coordinate, Coordinate::Absolute(_)) { "$" } else { "" };
    let corner = |end: usize, at: Position| {
        let column = like.columns.map(|ends| format!("{}{}", dollar(ends[end]), at.column_letters()));
        let row = like.rows.map(|ends| format!("{}{}", dollar(ends[end]), at.row + 1));
        column.unwrap_or_default() + &row.unwrap_or_default()
    };
    let first = corner(0, area.first);
    if like.is_range { format!("{first}:{}", corner(1, area.last)) } else { first }
}
