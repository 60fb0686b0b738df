//! A neighbour's formula as it would be in another cell, and whether it would make sense there.

use sheetlab_model::{Area, Position, Value};
use sheetlab_workbook::{
    CellRef, Region,
    formula::{Coordinate, Expr, ExprKind, Formula, Reference},
};

use super::{
    grid::{Content, Grid},
    line::{Axis, Model},
};
use crate::rules::inspected::is_blank_text;

/// A range is judged by so many of its rows and columns, which keeps the work for one cell bounded.
pub(super) const MAX_SPAN: u32 = 100;

#[derive(Clone)]
pub(super) struct Copied<'a> {
    grid: &'a Grid<'a>,
    pub model: Model,
    pub at: CellRef,
    pub axis: Axis,
    pub formula: &'a Formula,
    pub tree: &'a Expr,
    /// Everything that it would read.
    pub reads: Vec<Region>,
    /// What it would read that the model does not.
    pub inputs: Vec<Region>,
    /// Whether each of these holds something.
    pub has_all_inputs: bool,
}

impl<'a> Copied<'a> {
    /// `None` if the copy would point off the sheet, at itself, at a label or only at empty cells.
    pub fn new(grid: &'a Grid<'a>, model: Model, at: CellRef, axis: Axis) -> Option<Self> {
        let book = grid.inspected.book;
        let formula = book.cell(model.at)?.formula.as_ref()?;
        let tree = formula.tree().ok().filter(|tree| stays_on_sheet(tree, at.position))?;
        let reads = book.regions(tree, at);
        let (mut inputs, mut filled) = (Vec::new(), 0);
        for (&here, there) in reads.iter().zip(book.regions(tree, model.at)) {
            if here.contains(at) {
                return None;
            }
            if here != there {
                let has_text = |region| values(grid, region).any(|value| matches!(value, Value::Text(_)));
                if has_text(here) && !has_text(there) {
                    return None;
                }
                filled += usize::from(values(grid, here).next().is_some());
                inputs.push(here);
            }
        }
        let has_all_inputs = filled == inputs.len();
        (filled > 0).then_some(Self { grid, model, at, axis, formula, tree, reads, inputs, has_all_inputs })
    }

    /// Whether it reads its own line, as a total or a running series does.
    pub fn runs_along(&self) -> bool {
        let own = self.axis.line(self.at.position);
        self.inputs.iter().any(|input| {
            let [first, last] = self.axis.lines(input.area);
            input.sheet == self.at.sheet && (first..=last).contains(&own)
        })
    }

    /// How many cells away the model is.
    pub fn distance(&self) -> u32 {
        let place = |at: CellRef| self.axis.across().line(at.position);
        place(self.at).abs_diff(place(self.model.at))
    }

    fn has_model_at(&self, steps: i32) -> bool {
        let content = self.axis.step(self.at, steps).and_then(|at| self.grid.content(at));
        content == Some(Content::Formula(self.model.pattern))
    }

    /// Whether the cells on both sides hold the model's formula.
    pub fn is_enclosed(&self) -> bool {
        self.has_model_at(-1) && self.has_model_at(1)
    }

    /// Whether the cell touches two copies in succession, which rows that take turns do not.
    pub fn touches_run(&self) -> bool {
        [-1, 1].into_iter().any(|side| self.has_model_at(side) && self.has_model_at(2 * side))
    }

    /// Whether the model is filled across too, and the cell there is like this one. The cell then belongs to
    /// a whole row or column of another kind, such as a row of inputs.
    pub fn is_in_other_line(&self) -> bool {
        let content = |from, side| self.axis.across().step(from, side).and_then(|at| self.grid.content(at));
        [-1, 1].into_iter().any(|side| {
            let is_alike = match (self.grid.content(self.at), content(self.at, side)) {
                (Some(Content::Typed(_)), Some(Content::Typed(_))) => true,
                (own, other) => own == other,
            };
            is_alike && content(self.model.at, side) == Some(Content::Formula(self.model.pattern))
        })
    }

    /// What the neighbours do, and what this cell would be.
    pub fn described(&self) -> String {
        let [there, here] = [self.model.at, self.at].map(|at| self.formula.text_at(at.position));
        let (model, axis) = (self.model.at.position, self.axis.name());
        format!("{model} in the same {axis} has ={there}, which here would be ={here}")
    }
}

/// What the first rows and columns of a region hold.
pub(super) fn values<'a>(grid: &Grid<'a>, Region { sheet, area }: Region) -> impl Iterator<Item = &'a Value> {
    let (inspected, Area { first, last }) = (grid.inspected, area);
    let last = Position::new(last.row.min(first.row + MAX_SPAN), last.column.min(first.column + MAX_SPAN));
    let cells = inspected.book.sheet(sheet).cells_in(Area::new(first, last));
    cells
        .filter_map(move |cell| inspected.value(CellRef { sheet, position: cell.position }))
        .filter(|value| !is_blank_text(value))
}

fn stays_on_sheet(tree: &Expr, at: Position) -> bool {
    let fits = |ends: Option<[Coordinate; 2]>, own: u32| {
        ends.into_iter().flatten().all(|end| match end {
            Coordinate::Relative(distance) => own.checked_add_signed(distance).is_some(),
            Coordinate::Absolute(_) => true,
        })
    };
    tree.nodes().all(|node| match &node.kind {
        ExprKind::Reference(Reference::Cells(cells)) => {
            fits(cells.rows, at.row) && fits(cells.columns, at.column)
        }
        _ => true,
    })
}
