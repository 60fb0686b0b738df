//! Makes a lookup read a stale index from a cell with a white font.

use sheetlab_model::Position;
use sheetlab_workbook::{CellRef, Workbook};

use super::{Site, stale_index};

pub const DESCRIPTION: &str = "Makes a lookup read a stale index from a cell with a white font";

/// An index on its way into a cell of its own.
pub struct Hidden {
    pub cell: CellRef,
    pub index: f64,
    /// The lookup, which reads that cell.
    pub formula: String,
}

/// Moves the stale index of `faulty` to the first free cell of its row that is clear of the sheet's contents.
pub fn hide(
    book: &Workbook,
    cell: CellRef,
    faulty: &str,
    is_taken: impl Fn(CellRef) -> bool,
) -> Option<Hidden> {
    let site = Site::new(book, cell)?;
    let original = book.cell(cell)?.formula.as_ref()?;
    let wanted = original.retyped(faulty, cell.position);
    let (part, index) = stale_index::indices(&site).into_iter().find(|(part, index)| {
        let text = site.replace(part.expr.token(), &index.to_string()).formula_text();
        original.retyped(&text, cell.position).tree() == wanted.tree()
    })?;
    let read: Vec<_> = book.formulas().flat_map(|(formula, _)| book.precedents(formula)).collect();
    let sheet = book.sheet(cell.sheet);
    let columns = sheet.extent()?.last.column + 2..=Position::LAST.column;
    let mut row =
        columns.map(|column| CellRef { position: Position::new(cell.position.row, column), ..cell });
    let free = row.find(|&free| {
        !is_taken(free)
            && !read.iter().any(|region| region.contains(free))
            && !sheet.merged.iter().any(|area| area.contains(free.position))
    })?;
    let formula = site.replace(part.expr.token(), &free.position.to_string()).formula_text();
    Some(Hidden { cell: free, index, formula })
}
