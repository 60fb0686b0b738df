//! Which cells a person meant, by pointing at them or by typing an address or a name.

use sheetlab_model::{Area, AreaAddress, Position};
use sheetlab_workbook::{
    CellRef, Region, SheetId, Workbook,
    formula::{Expr, ExprKind, Formula, Reference, UnaryOp},
};

/// The most cells that one mark may cover.
const MAX_CELLS: u64 = 200;

const HOW: &str = "type = and click on the cell";

/// The cells that the formula in `at` points at.
pub(super) fn pointed(book: &Workbook, at: CellRef, formula: &Formula) -> Result<Vec<CellRef>, String> {
    fn is_reference(tree: &Expr) -> bool {
        match &tree.kind {
            ExprKind::Unary(UnaryOp::Plus | UnaryOp::ImplicitIntersection, inner) => is_reference(inner),
            kind => matches!(kind, ExprKind::Reference(_)),
        }
    }
    let text = formula.text_at(at.position);
    match book.precedents(at)[..] {
        [region] if formula.tree().is_ok_and(is_reference) => cells(book, region),
        _ if text.contains("#REF!") => Err(format!("the marked cell was deleted; {HOW}")),
        _ => Err(format!("={text} is more than a cell; {HOW}")),
    }
}

/// The cells of `Sheet!B2`, of LibreOffice's `$Sheet.B2`, of a defined name, or of `B2` if there is only one sheet.
pub(super) fn typed(book: &Workbook, text: &str) -> Result<Vec<CellRef>, String> {
    let text = text.trim().trim_start_matches('=');
    if let Some(region) = named(book, text) {
        return cells(book, region);
    }
    if let Ok(area) = text.parse::<Area>() {
        let visible = book.sheets().filter(|(_, sheet)| !sheet.hidden && sheet.extent().is_some());
        return match visible.map(|(id, _)| id).filter(|&id| is_calculation(book, id)).collect::<Vec<_>>()[..]
        {
            [sheet] => cells(book, Region { sheet, area }),
            _ => Err(format!("{text} does not say on which sheet it is; {HOW}")),
        };
    }
    let address = text.parse::<AreaAddress>().ok().or_else(|| {
        let (sheet, area) = text.trim_start_matches('$').rsplit_once('.')?;
        format!("{sheet}!{area}").parse().ok()
    });
    let AreaAddress { sheet, area } = address.ok_or_else(|| format!("\"{text}\" is no address; {HOW}"))?;
    let id = book.sheet_named(&sheet).or_else(|| book.sheet_named(sheet.trim()));
    cells(book, Region { sheet: id.ok_or_else(|| format!("there is no sheet \"{sheet}\"; {HOW}"))?, area })
}

/// The cells that a defined name stands for.
pub(super) fn named(book: &Workbook, name: &str) -> Option<Region> {
    let mut names = book.names().iter().filter(|defined| defined.name.eq_ignore_ascii_case(name));
    let defined = names
        .clone()
        .find(|defined| defined.scope.is_none())
        .or_else(|| names.next().filter(|_| names.count() == 0))?;
    let ExprKind::Reference(Reference::Cells(cells)) = &defined.formula.tree().ok()?.kind else {
        return None;
    };
    Some(Region { sheet: book.sheet_named(cells.sheet.as_ref()?)?, area: cells.area(Position::default()) })
}

fn is_calculation(book: &Workbook, id: SheetId) -> bool {
    id.index() < book.sheets().len() && book.scenario_sheets().all(|sheet| sheet.id != id)
}

fn cells(book: &Workbook, Region { sheet, area }: Region) -> Result<Vec<CellRef>, String> {
    if !is_calculation(book, sheet) {
        return Err(
            "the marked cell is on no sheet of the calculation; after typing =, go to its sheet first".into(),
        );
    }
    if u64::from(area.height()) * u64::from(area.width()) > MAX_CELLS {
        return Err(format!("{area} has more than {MAX_CELLS} cells; mark one cell in each row"));
    }
    let merged = book.sheet(sheet).merged.iter().find(|merged| merged.intersection(area) == Some(area));
    let area = merged.map_or(area, |merged| merged.first.into());
    Ok(area.positions().map(|position| CellRef { sheet, position }).collect())
}
