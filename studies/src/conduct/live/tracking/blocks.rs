//! Blocks of copied formulas. Many rules report such a block once, at its first cell.

use sheetlab_workbook::{CellRef, Workbook};

/// The neighbour with the same formula: in the column if there is one, and otherwise in the row.
fn copy_beside(book: &Workbook, cell: CellRef, step: i32) -> Option<CellRef> {
    let tree = book.tree(cell)?;
    let beside =
        [(step, 0), (0, step)].into_iter().filter_map(|(rows, columns)| cell.position.offset(rows, columns));
    beside.map(|position| CellRef { position, ..cell }).find(|&other| book.tree(other) == Some(tree))
}

/// The first cell of the block that the cell is in.
pub fn first_copy(book: &Workbook, cell: CellRef) -> CellRef {
    std::iter::successors(Some(cell), |&cell| copy_beside(book, cell, -1)).last().unwrap_or(cell)
}

/// The second cell of the block that begins at this one.
pub fn second_copy(book: &Workbook, first: CellRef) -> Option<CellRef> {
    copy_beside(book, first, 1).filter(|_| copy_beside(book, first, -1).is_none())
}
