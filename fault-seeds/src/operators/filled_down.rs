//! Makes one slip in a formula and fills it down over the copies below.

use sheetlab_model::Position;
use sheetlab_workbook::{CellRef, Workbook};

use super::{Site, lost_dollar};
use crate::{Operator, mutants};

pub const DESCRIPTION: &str = "Makes one slip in a formula and fills it down over the copies below";

/// The cell and the copies of its formula right below it.
pub fn block(book: &Workbook, cell: CellRef) -> Vec<Position> {
    let below = Site::new(book, cell).map(|site| site.copies(1, 0).collect::<Vec<_>>());
    [cell.position].into_iter().chain(below.into_iter().flatten()).collect()
}

/// The wrong formulas for the first cell of a block.
pub fn formulas(book: &Workbook, cell: CellRef) -> Vec<String> {
    let is_first = |site: &Site| site.copies(-1, 0).next().is_none() && site.copies(1, 0).next().is_some();
    let Some(site) = Site::new(book, cell).filter(is_first) else { return Vec::new() };
    // A `$` that was lost further left is not this column's slip.
    let slips = mutants(book, cell).into_iter();
    let slips = slips.filter(|mutant| mutant.formula().is_some() && mutant.operator != Operator::LostDollar);
    let all = lost_dollar::drifted(&site, true, 0).into_iter().chain(slips.map(|mutant| mutant.content));
    all.map(|content| content.formula_text()).collect()
}
