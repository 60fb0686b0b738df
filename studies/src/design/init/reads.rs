//! The ways in which formulas read cells. They tell a form from a table of data, and both from a lookup table.

use std::collections::{BTreeSet, HashSet};

use sheetlab_workbook::{CellRef, Region, formula::ExprKind};

use super::layout::Layout;

pub const LOOKUPS: [&str; 7] = ["VLOOKUP", "HLOOKUP", "LOOKUP", "XLOOKUP", "MATCH", "XMATCH", "INDEX"];

/// A cell that only lookups read is in none of these, or only among the keys.
#[derive(Default)]
pub struct Reads {
    /// By its own address, or within one row.
    pub singly: HashSet<CellRef>,
    /// By a formula that is filled down alongside it.
    pub by_row: HashSet<CellRef>,
    /// Those of them whose formula also searches or sums a range, so that they may say what to look for.
    pub as_criterion: HashSet<CellRef>,
    /// In a range of several rows, as by a sum.
    pub in_range: BTreeSet<CellRef>,
    /// In the first column of a range that is looked up in.
    pub keys: BTreeSet<CellRef>,
}

impl Reads {
    pub fn of(layout: &Layout, formulas: &[CellRef]) -> Self {
        let book = layout.book;
        let tables = Vec::from_iter(formulas.iter().map(|&at| lookup_tables(layout, at)));
        let first_columns = tables.iter().flatten().copied().map(|mut table| {
            table.area.last.column = table.area.first.column;
            table
        });
        let mut reads = Self { keys: book.filled_cells(first_columns), ..Self::default() };
        let mut ranges = Vec::new();
        for (&at, tables) in formulas.iter().zip(&tables) {
            // A formula that joins texts into a key is part of its lookup table.
            if reads.keys.contains(&at) && layout.text(at).is_some() {
                continue;
            }
            let regions = book.precedents(at);
            let searches = regions.iter().any(|region| region.area.height() > 1);
            let of_copy = layout.copy_of(at).map(|copy| book.precedents(copy));
            for &region in &regions {
                let count = |all: &[Region]| all.iter().filter(|other| **other == region).count();
                if count(tables) >= count(&regions) {
                    continue;
                }
                if region.area.height() > 1 {
                    ranges.push(region);
                } else if of_copy.as_ref().is_some_and(|others| !others.contains(&region)) {
                    let cells = book.filled_cells([region]);
                    reads.as_criterion.extend(cells.iter().filter(|_| searches));
                    reads.by_row.extend(cells);
                } else {
                    reads.singly.extend(book.filled_cells([region]));
                }
            }
        }
        reads.in_range = book.filled_cells(ranges);
        reads
    }

    /// Whether it is read as one of many in its column.
    pub fn is_data(&self, cell: CellRef) -> bool {
        self.by_row.contains(&cell) || self.in_range.contains(&cell)
    }
}

/// The ranges that the formula looks something up in.
fn lookup_tables(layout: &Layout, at: CellRef) -> Vec<Region> {
    let mut tables = Vec::new();
    for node in layout.tree(at).into_iter().flat_map(|tree| tree.nodes()) {
        if let ExprKind::Call(name, arguments) = &node.kind
            && LOOKUPS.contains(&name.as_str())
        {
            let references = arguments.iter().filter(|part| matches!(part.kind, ExprKind::Reference(_)));
            let regions = references.flat_map(|part| layout.book.regions(part, at));
            tables.extend(regions.filter(|region| region.single_cell().is_none()));
        }
    }
    tables
}
