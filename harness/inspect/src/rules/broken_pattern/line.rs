//! Rows and columns, cut into blocks.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use sheetlab_model::{Area, Position};
use sheetlab_workbook::CellRef;

use super::grid::{Content, Grid, Pattern};
use crate::rules::inspected::beside;

/// The most empty cells inside a block.
const MAX_GAP: u32 = 2;
/// How many different formulas to each side a cell is compared with. It keeps the work linear.
const NEAREST: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Axis {
    Column,
    Row,
}

impl Axis {
    pub fn across(self) -> Self {
        match self {
            Self::Column => Self::Row,
            Self::Row => Self::Column,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Column => "column",
            Self::Row => "row",
        }
    }

    /// Which column or row holds the position.
    pub fn line(self, at: Position) -> u32 {
        match self {
            Self::Column => at.column,
            Self::Row => at.row,
        }
    }

    /// The first and last of the columns or rows that an area covers.
    pub fn lines(self, area: Area) -> [u32; 2] {
        [self.line(area.first), self.line(area.last)]
    }

    /// The cell so many steps further along the column or row.
    pub fn step(self, at: CellRef, steps: i32) -> Option<CellRef> {
        beside(at, if self == Self::Column { (steps, 0) } else { (0, steps) })
    }

    pub fn neighbours(self, at: CellRef) -> impl Iterator<Item = CellRef> {
        [-1, 1].into_iter().filter_map(move |steps| self.step(at, steps))
    }
}

/// A formula or typed number of a line.
#[derive(Debug, Clone, Copy)]
pub(super) struct Member {
    pub at: CellRef,
    pub content: Content,
    /// Its index in [`Line::blocks`].
    pub block: usize,
}

/// The counts of a stretch without a label or a wide gap.
#[derive(Debug, Default)]
pub(super) struct Block {
    copies: FxHashMap<Pattern, usize>,
    pub formulas: usize,
    pub typed: usize,
}

impl Block {
    pub fn copies(&self, pattern: Pattern) -> usize {
        self.copies.get(&pattern).copied().unwrap_or(0)
    }
}

/// A formula that a cell is compared with.
#[derive(Debug, Clone, Copy)]
pub(super) struct Model {
    pub at: CellRef,
    pub pattern: Pattern,
    pub block: usize,
}

/// A column or row that holds a formula.
pub(super) struct Line {
    pub axis: Axis,
    members: Vec<Member>,
    pub blocks: Vec<Block>,
}

impl Line {
    pub fn all(grid: &Grid) -> Vec<Self> {
        let mut lines: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (at, _) in grid.inspected.values() {
            let Some(content) = grid.content(at) else { continue };
            for axis in [Axis::Column, Axis::Row] {
                lines.entry((axis, at.sheet, axis.line(at.position))).or_default().push((at, content));
            }
        }
        let lines = lines.into_iter().map(|((axis, ..), cells)| Self::new(axis, &cells));
        lines.filter(|line| line.blocks.iter().any(|block| block.formulas > 0)).collect()
    }

    fn new(axis: Axis, cells: &[(CellRef, Content)]) -> Self {
        let place = |at: CellRef| axis.across().line(at.position);
        let stretches = cells
            .split(|(_, content)| *content == Content::Other)
            .flat_map(|cells| cells.chunk_by(|a, b| place(b.0) - place(a.0) <= MAX_GAP + 1));
        let (mut members, mut blocks) = (Vec::new(), Vec::new());
        for stretch in stretches {
            let mut block = Block::default();
            for &(at, content) in stretch {
                members.push(Member { at, content, block: blocks.len() });
                if let Content::Formula(pattern) = content {
                    *block.copies.entry(pattern).or_default() += 1;
                    block.formulas += 1;
                } else {
                    block.typed += 1;
                }
            }
            blocks.push(block);
        }
        Self { axis, members, blocks }
    }

    /// Each member with the nearest formulas of other patterns than its own, nearest first.
    pub fn comparisons(&self) -> impl Iterator<Item = (Member, Vec<Model>)> {
        let before = latest(self.members.iter());
        let after = latest(self.members.iter().rev()).into_iter().rev();
        let place = |at: CellRef| self.axis.across().line(at.position);
        self.members.iter().zip(before.into_iter().zip(after)).map(move |(&member, (before, after))| {
            let mut near: Vec<_> = before.into_iter().chain(after).flatten().collect();
            near.sort_by_key(|model| {
                (model.block != member.block, place(model.at).abs_diff(place(member.at)))
            });
            let mut seen = vec![member.content];
            near.retain(|model| {
                let is_new = !seen.contains(&Content::Formula(model.pattern));
                seen.push(Content::Formula(model.pattern));
                is_new
            });
            (member, near)
        })
    }
}

/// For each member, the last few different formulas that came before it.
fn latest<'a>(members: impl Iterator<Item = &'a Member>) -> Vec<[Option<Model>; NEAREST]> {
    let mut recent = [None::<Model>; NEAREST];
    let note = |&Member { at, content, block }: &Member| {
        let before = recent;
        if let Content::Formula(pattern) = content {
            let same = recent.iter().position(|model| model.is_some_and(|model| model.pattern == pattern));
            recent[..=same.unwrap_or(NEAREST - 1)].rotate_right(1);
            recent[0] = Some(Model { at, pattern, block });
        }
        before
    };
    members.map(note).collect()
}
