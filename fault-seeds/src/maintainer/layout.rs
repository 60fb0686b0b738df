//! Where a sheet's cells go when rows and columns are inserted and blocks are moved.

use sheetlab_model::{Area, Position};

#[derive(Debug, Clone, Copy)]
pub(super) enum Step {
    Rows { before: u32, count: u32 },
    Columns { before: u32, count: u32 },
    Move { block: Area, to: Position },
}

/// The steps, in the order in which they were taken.
#[derive(Debug, Clone, Default)]
pub(super) struct Layout(pub Vec<Step>);

impl Layout {
    pub fn position(&self, at: Position) -> Position {
        self.area(at.into()).first
    }

    /// A range grows with what is inserted into it, and follows a block that holds all of it.
    pub fn area(&self, area: Area) -> Area {
        self.0.iter().fold(area, |area, step| {
            let corner = |Position { mut row, mut column }| {
                match *step {
                    Step::Rows { before, count } if row >= before => row += count,
                    Step::Columns { before, count } if column >= before => column += count,
                    Step::Move { block, to } if block.intersection(area) == Some(area) => {
                        row = row - block.first.row + to.row;
                        column = column - block.first.column + to.column;
                    }
                    _ => {}
                }
                Position::new(row.min(Position::LAST.row), column.min(Position::LAST.column))
            };
            Area::new(corner(area.first), corner(area.last))
        })
    }
}
