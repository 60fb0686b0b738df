//! What a grid cannot show of a workbook, or calculates in another way.

use std::collections::{BTreeMap, btree_map::Entry};

use sheetlab_model::{Area, Position, Value};

use crate::{
    CellRef, ReadError, Region, Sheet, Workbook,
    formula::{BinaryOp, CALL_IN_PLACE, Expr, ExprKind, FormulaKind, Reference},
    xml::Xml,
};

/// One kind of thing that differs in a grid.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Loss {
    /// What becomes of it, such as "pivot tables keep their values, and are not refreshed".
    pub effect: String,
    /// The first sheet or cell that has it, unless it concerns the whole workbook.
    pub place: Option<String>,
    /// Whether cells may show other values than in Excel.
    pub changes_values: bool,
}

#[derive(Default)]
struct Losses(BTreeMap<String, Loss>);

impl Losses {
    fn add(&mut self, effect: &str, place: impl FnOnce() -> Option<String>, changes_values: bool) {
        if let Entry::Vacant(entry) = self.0.entry(effect.to_owned()) {
            entry.insert(Loss { effect: effect.to_owned(), place: place(), changes_values });
        }
    }
}

/// Each kind once. `has_function` tells whether the grid knows a function, given in capitals.
pub fn losses(book: &Workbook, has_function: impl Fn(&str) -> bool) -> Result<Vec<Loss>, ReadError> {
    let mut losses = Losses::default();
    if book.settings.has_macros {
        losses.add("macros do not run", || None, true);
    }
    if book.settings.precision_as_displayed {
        losses.add("numbers are not rounded to the precision as displayed", || None, true);
    }
    for (_, sheet) in book.sheets().filter(|(_, sheet)| !sheet.part.is_empty()) {
        for effect in unshown(book, sheet)? {
            losses.add(effect, || Some(sheet.name.clone()), false);
        }
    }
    for (at, formula) in book.formulas() {
        let effects = match (formula.kind(), formula.tree()) {
            (FormulaKind::DataTable(_), _) => {
                vec!["data tables keep their values, and are not calculated".into()]
            }
            (_, Ok(tree)) => {
                tree.nodes().filter_map(|node| miscalculated(book, at, node, &has_function)).collect()
            }
            (_, Err(_)) => Vec::new(),
        };
        effects.iter().for_each(|effect| losses.add(effect, || Some(book.address(at).to_string()), true));
    }
    Ok(losses.0.into_values().collect())
}

fn unshown(book: &Workbook, sheet: &Sheet) -> Result<Vec<&'static str>, ReadError> {
    let links = book.package.relationships(&sheet.part)?;
    let mut effects = Vec::from_iter(links.iter().filter_map(|link| match link.kind.as_str() {
        "drawing" => Some("charts, pictures and shapes are not shown"),
        "comments" => Some("notes and comments are not shown"),
        "ctrlProp" | "control" => Some("buttons and other controls are not shown"),
        "pivotTable" => Some("pivot tables keep their values, and are not refreshed"),
        "table" => Some("tables have no style, and do not grow when someone types below them"),
        _ => None,
    }));
    let text = book.package.text(&sheet.part)?;
    let mut xml = Xml::new(&sheet.part, &text);
    while let Some(tag) = xml.next_tag()? {
        match tag.name() {
            "sheetData" => xml.skip(&tag)?,
            "autoFilter" => effects.push("filters cannot be changed"),
            "hyperlink" => effects.push("hyperlinks are plain text"),
            "sheetProtection" if tag.flag("sheet") == Some(true) => {
                effects.push("protected cells can be changed")
            }
            "iconSet" | "sparkline" => effects.push("icons and sparklines are not shown"),
            "cfRule" if tag.get("id").is_some() && tag.text_of("type") != "dataBar" => {
                effects.push("conditional formats that read another sheet are not shown");
            }
            _ => {}
        }
    }
    Ok(effects)
}

fn miscalculated(
    book: &Workbook,
    at: CellRef,
    node: &Expr,
    has_function: impl Fn(&str) -> bool,
) -> Option<String> {
    let is_link = |sheet: &Option<String>| sheet.as_ref().is_some_and(|sheet| sheet.contains('['));
    Some(match &node.kind {
        ExprKind::Reference(Reference::Cells(cells)) if is_link(&cells.sheet) => {
            "links to other workbooks give errors".into()
        }
        ExprKind::Call(name, _) if name == "ANCHORARRAY" => "references such as A1# may give errors".into(),
        ExprKind::Binary(BinaryOp::Union | BinaryOp::Intersection, ..) => {
            "ranges that are joined by a comma or a space give errors".into()
        }
        ExprKind::Call(name, _)
            if name != CALL_IN_PLACE && !has_function(name) && book.name(name, at.sheet).is_none() =>
        {
            format!("the function {name} gives #NAME?")
        }
        ExprKind::Call(name, arguments) if searches_unsorted(book, at, name, arguments) => {
            "a lookup for the nearest match in an unsorted list may find another row than in Excel".into()
        }
        _ => return None,
    })
}

/// Programs search such a list in different ways.
fn searches_unsorted(book: &Workbook, at: CellRef, function: &str, arguments: &[Expr]) -> bool {
    let (list, mode) = match (function, arguments) {
        ("VLOOKUP" | "HLOOKUP", [_, list, _, mode @ ..]) | ("MATCH", [_, list, mode @ ..]) => {
            (list, mode.first())
        }
        _ => return false,
    };
    let is_nearest = mode.is_none_or(|mode| match &mode.kind {
        ExprKind::Constant(value) => [true.into(), 1.0.into()].contains(value),
        kind => matches!(kind, ExprKind::Call(name, _) if name == "TRUE"),
    });
    is_nearest
        && book.regions(list, at).into_iter().any(|Region { sheet, area: Area { first, last } }| {
            let is_across = function == "HLOOKUP" || (function == "MATCH" && first.row == last.row);
            let end = if is_across {
                Position { row: first.row, ..last }
            } else {
                Position { column: first.column, ..last }
            };
            let keys = book.sheet(sheet).cells_in(Area::new(first, end)).map(|cell| &cell.value);
            !keys.is_sorted_by(|a, b| match (a, b) {
                (Value::Number(a), Value::Number(b)) => a <= b,
                (Value::Text(a), Value::Text(b)) => a.to_lowercase() <= b.to_lowercase(),
                _ => true,
            })
        })
}
