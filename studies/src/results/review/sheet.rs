//! The part of a submission that the review page draws, with names and ids masked.

use std::collections::HashMap;

use serde_json::{Value, json};
use sheetlab_model::{Address, Position};
use sheetlab_workbook::{
    Workbook,
    formula::{Wording, reworded},
};

use super::cases::Case;
use crate::web::{Marker, PART, Query, SheetView};

/// Empty if the cell has none.
pub fn formula(case: &Case, book: &Workbook, at: &Address) -> String {
    let Some(formula) = book.find(at).and_then(|at| book.cell(at)?.formula.as_ref()) else {
        return String::new();
    };
    let text = formula.text_at(at.position);
    let masked = reworded(text.trim_start_matches('='), &mut |kind, word| match kind {
        Wording::Sheet => case.tab(book, word),
        Wording::Other => case.mask(word),
    });
    format!("={masked}")
}

/// The part that the query names, or else the one with the first of the `marked` cells.
///
/// With `follow`, the query names only where the rater was: they stay there unless a cell is marked.
pub fn shown(case: &Case, book: &Workbook, marked: &[Address], query: Query) -> Option<Value> {
    // A worksheet for scenarios tells the condition.
    let plain = book.without_scenario_sheets();
    let is_shown = |name: &str| plain.sheet_named(name).is_some_and(|id| !plain.sheet(id).cells().is_empty());
    let tabs: Vec<_> = book.sheets().filter(|(_, sheet)| is_shown(&sheet.name)).collect();
    let named = Some(query).filter(|query| marked.is_empty() || query.get::<bool>("follow").is_none());
    let likeliest =
        || tabs.iter().position(|(_, sheet)| marked.first().is_some_and(|at| at.sheet == sheet.name));
    let tab = named.and_then(|query| query.get("sheet")).or_else(likeliest).unwrap_or(0_usize);
    let &(id, sheet) = tabs.get(tab)?;
    let here: Vec<_> = marked.iter().filter(|at| at.sheet == sheet.name).map(|at| at.position).collect();
    let corner = named.and_then(|query| Some(Position::new(query.get("row")?, query.get("column")?)));
    let around = corner.or(here.first().copied()).unwrap_or_default();

    let is_near = |at: &Position| {
        at.row.abs_diff(around.row) < PART.row && at.column.abs_diff(around.column) < PART.column
    };
    let positions =
        sheet.cells().iter().map(|cell| cell.position).filter(is_near).chain(here.iter().copied());
    let name = case.tab(book, &sheet.name);
    let (mut markers, mut buttons) = (HashMap::new(), Vec::new());
    for (position, key) in positions.zip(0..) {
        let at = Address { sheet: sheet.name.clone(), position };
        let number = marked.iter().position(|one| *one == at).map(|index| index + 1);
        let tone = if number.is_some() { "warning" } else { "plain" };
        markers.insert(
            position,
            Marker { key, tone, title: formula(case, book, &at), is_chosen: number.is_some() },
        );
        buttons.push(json!({ "at": Address { sheet: name.clone(), position }, "number": number }));
    }
    let mut view = SheetView::new(book, &book.formats().unwrap_or_default(), id, around, &markers);
    view.reword(|text| case.mask(text));
    Some(json!({
        "name": name,
        "part": format!("&sheet={tab}&row={}&column={}", view.first.row, view.first.column),
        "view": view,
        "buttons": buttons,
        "tabs": Vec::from_iter(tabs.iter().map(|(_, sheet)| case.tab(book, &sheet.name))),
        "tab": tab,
    }))
}
