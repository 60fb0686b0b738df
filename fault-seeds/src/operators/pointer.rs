//! The references of a formula, and their near neighbours.

use std::{mem::discriminant, ops::Range};

use sheetlab_model::Position;
use sheetlab_workbook::{
    CellRef, Region,
    formula::{CellsReference, Coordinate, Expr, ExprKind, Formula, Reference, TableRows},
};

use super::site::{Part, Site};
use crate::Content;

/// Rows and columns: up, down, left and right.
pub const STEPS: [(i32, i32); 4] = [(-1, 0), (1, 0), (0, -1), (0, 1)];

/// A reference. A name or part of a table counts as the address that it stands for.
pub struct Pointer<'a> {
    pub part: Part<'a>,
    pub region: Region,
    pub cells: CellsReference,
    /// The sheet with its `!`, as written.
    prefix: String,
    at: Position,
}

impl Site<'_> {
    /// The references, from left to right.
    pub fn pointers(&self) -> Vec<Pointer<'_>> {
        self.parts().into_iter().filter_map(|part| self.pointer(part)).collect()
    }

    /// The references to one cell, from left to right.
    pub fn cell_pointers(&self) -> Vec<(Pointer<'_>, CellRef)> {
        let single = self.pointers().into_iter().filter(|pointer| !pointer.cells.is_range);
        single.filter_map(|pointer| pointer.region.single_cell().map(|cell| (pointer, cell))).collect()
    }

    fn pointer<'a>(&self, part: Part<'a>) -> Option<Pointer<'a>> {
        let ExprKind::Reference(reference) = &part.expr.kind else { return None };
        let (region, at) = (*self.book.regions(part.expr, self.cell).first()?, self.cell.position);
        let dollar = match reference {
            Reference::Cells(cells) => {
                let written = &self.text[part.expr.token()];
                let prefix = written[..written.rfind('!').map_or(0, |mark| mark + 1)].to_owned();
                return Some(Pointer { part, region, cells: cells.clone(), prefix, at });
            }
            Reference::Name { sheet, name } => {
                let scope =
                    sheet.as_ref().map_or(Some(self.cell.sheet), |name| self.book.sheet_named(name))?;
                if let Some(defined) = self.book.name(name, scope) {
                    cells_of(defined.formula.tree().ok()?).filter(|cells| cells.last_sheet.is_none())?;
                }
                "$"
            }
            Reference::Table(table) if table.rows == TableRows::ThisRow => "",
            _ => "$",
        };
        let corner = |at: Position| format!("${}{dollar}{}", at.column_letters(), at.row + 1);
        let mut address = corner(region.area.first);
        if region.single_cell().is_none() {
            address = format!("{address}:{}", corner(region.area.last));
        }
        let cells = cells_of(Formula::new(&address, at).tree().ok()?)?.clone();
        let prefix = if region.sheet == self.cell.sheet {
            String::new()
        } else {
            format!("'{}'!", self.book.sheet(region.sheet).name.replace('\'', "''"))
        };
        Some(Pointer { part, region, cells, prefix, at })
    }

    /// The formula with the first and last corner of a reference each moved by rows and columns.
    pub fn moved(&self, pointer: &Pointer, first: (i32, i32), last: (i32, i32)) -> Option<Content> {
        Some(self.replace(pointer.token(), &pointer.moved(first, last)?))
    }

    /// The cells next to one that hold the same kind of value, each with the step to it.
    pub fn alike_neighbours(&self, cell: CellRef) -> Vec<((i32, i32), CellRef)> {
        let kind = discriminant(&self.value(cell));
        let neighbours = STEPS.into_iter().filter_map(|step| {
            Some((step, CellRef { position: cell.position.offset(step.0, step.1)?, ..cell }))
        });
        neighbours.filter(|&(_, other)| discriminant(&self.value(other)) == kind).collect()
    }
}

fn cells_of(expr: &Expr) -> Option<&CellsReference> {
    match &expr.kind {
        ExprKind::Reference(Reference::Cells(cells)) => Some(cells),
        _ => None,
    }
}

impl Pointer<'_> {
    pub fn token(&self) -> Range<usize> {
        self.part.expr.token()
    }

    /// Other cells on its sheet, as text.
    pub fn spell(&self, cells: &CellsReference) -> String {
        format!("{}{}", self.prefix, cells.a1(self.at))
    }

    /// Its text with the corners moved, unless they would cross or leave the sheet.
    pub fn moved(&self, first: (i32, i32), last: (i32, i32)) -> Option<String> {
        let area = self.region.area;
        let (from, to) = (area.first.offset(first.0, first.1)?, area.last.offset(last.0, last.1)?);
        if from.row > to.row || from.column > to.column {
            return None;
        }
        let shift = |ends: &mut Option<[Coordinate; 2]>, by: [i32; 2]| {
            for (end, by) in ends.iter_mut().flatten().zip(by) {
                *end = match *end {
                    Coordinate::Absolute(index) => Coordinate::Absolute(index.saturating_add_signed(by)),
                    Coordinate::Relative(distance) => Coordinate::Relative(distance + by),
                };
            }
        };
        let mut cells = self.cells.clone();
        shift(&mut cells.rows, [first.0, last.0]);
        shift(&mut cells.columns, [first.1, last.1]);
        Some(self.spell(&cells))
    }
}
