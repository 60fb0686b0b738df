//! The cells that a part of a formula stands for.

use sheetlab_model::{Area, Position};
use sheetlab_workbook::{
    CellRef, Region, Workbook,
    formula::{Expr, ExprKind, Reference},
};

/// The region of a reference in the formula at `at`.
pub(crate) fn region(book: &Workbook, at: CellRef, node: &Expr) -> Option<Region> {
    let ExprKind::Reference(reference) = &node.kind else { return None };
    match reference {
        Reference::Cells(cells) => {
            let sheet = cells.sheet.as_ref().map_or(Some(at.sheet), |name| book.sheet_named(name))?;
            let anchor = book.cell(at)?.formula.as_ref()?.anchor(at.position);
            Some(Region { sheet, area: cells.area(anchor) })
        }
        Reference::Name { name, .. } => match book.name(name, at.sheet) {
            Some(defined) => {
                let target = defined.formula.tree().ok()?;
                let is_cells = matches!(target.kind, ExprKind::Reference(Reference::Cells(_)));
                is_cells.then(|| region(book, at, target))?
            }
            None => in_table(book, at, name, None, false),
        },
        Reference::Table(table) => {
            let is_one_row = table.rows == sheetlab_workbook::formula::TableRows::ThisRow;
            in_table(book, at, &table.table, table.columns.as_ref(), is_one_row)
        }
        _ => None,
    }
}

fn in_table(
    book: &Workbook,
    at: CellRef,
    name: &str,
    columns: Option<&[String; 2]>,
    is_one_row: bool,
) -> Option<Region> {
    let mut tables = book.sheets().flat_map(|(id, sheet)| sheet.tables.iter().map(move |table| (id, table)));
    let (sheet, table) = tables.find(|(sheet, table)| match name {
        "" => *sheet == at.sheet && table.area.contains(at.position),
        _ => table.name.eq_ignore_ascii_case(name),
    })?;
    let Area { first, last } = table.area;
    let column = |name: &String| {
        Some(first.column + table.columns.iter().position(|own| own.eq_ignore_ascii_case(name))? as u32)
    };
    let [left, right] = match columns {
        Some([left, right]) => [column(left)?, column(right)?],
        None => [first.column, last.column],
    };
    let [top, bottom] = if is_one_row {
        [at.position.row; 2]
    } else {
        [first.row + u32::from(table.has_header), last.row.saturating_sub(table.has_totals.into())]
    };
    Some(Region { sheet, area: Area::new(Position::new(top, left), Position::new(bottom, right)) })
}

/// The filled cells of a region.
pub(crate) fn filled(book: &Workbook, region: Region) -> impl Iterator<Item = CellRef> {
    let cells = book.sheet(region.sheet).cells_in(region.area);
    cells.map(move |cell| CellRef { sheet: region.sheet, position: cell.position })
}

/// A call that searches a row or column.
pub(crate) struct Lookup<'a> {
    pub sought: &'a Expr,
    pub keys: Region,
    pub is_exact: bool,
}

pub(crate) fn lookup<'a>(book: &Workbook, at: CellRef, node: &'a Expr) -> Option<Lookup<'a>> {
    let ExprKind::Call(name, arguments) = &node.kind else { return None };
    let (mode, exact_by_default) = match name.as_str() {
        "VLOOKUP" | "HLOOKUP" => (3, false),
        "MATCH" => (2, false),
        "LOOKUP" => (usize::MAX, false),
        "XMATCH" => (2, true),
        "XLOOKUP" => (4, true),
        _ => return None,
    };
    let mut keys = region(book, at, arguments.get(1)?)?;
    if name == "HLOOKUP" || (name != "VLOOKUP" && keys.area.width() > keys.area.height()) {
        keys.area.last.row = keys.area.first.row;
    } else {
        keys.area.last.column = keys.area.first.column;
    }
    let is_exact = arguments.get(mode).map_or(exact_by_default, |mode| match &mode.kind {
        ExprKind::Constant(value) => *value == false.into() || *value == 0.0.into(),
        ExprKind::Call(name, _) => name == "FALSE",
        other => *other == ExprKind::Omitted,
    });
    Some(Lookup { sought: &arguments[0], keys, is_exact })
}
