//! What a proposal does not grade or vary, or may grade too strictly, and why.

use std::collections::{BTreeMap, BTreeSet};

use sheetlab_workbook::CellRef;

use super::layout::{Layout, beside, by_column, is_below};
use crate::terminal::one_line;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Omission {
    Uncalculated,
    PastLimit,
    Pivot,
    Heading,
    Working,
    Scratch,
    HandedOut,
    Repeated,
    Placeholder,
    Wording,
    Unchanged,
    Fixed,
}

impl Omission {
    fn as_str(self) -> &'static str {
        match self {
            Self::Uncalculated => "Not graded, as the solution gives an error or no repeatable value",
            Self::PastLimit => "Left out, as there are too many",
            Self::Pivot => "Not graded, as no scenario can refresh a pivot table",
            Self::Heading => "Not graded, as they are headings or calculate from no value",
            Self::Working => "Graded only through the results that read them",
            Self::Scratch => "Not graded, as they are side calculations that read no input",
            Self::HandedOut => "The handout's own formulas, graded only through the results that read them",
            Self::Repeated => "Not graded, as they repeat an answer where the handout has no place for it",
            Self::Placeholder => {
                "Not tried where an error gives way to a text, since people word that freely"
            }
            Self::Wording => {
                "These must show the solution's own words, so delete them unless the tasks prescribe those"
            }
            Self::Unchanged => "No scenario changes these, so a typed value would pass",
            Self::Fixed => {
                "Not varied, so a submission needs the same numbers (lookup tables, headings, helpers)"
            }
        }
    }
}

#[derive(Default)]
pub struct Omissions(BTreeMap<Omission, BTreeSet<CellRef>>);

impl Omissions {
    pub fn add(&mut self, omission: Omission, cells: impl IntoIterator<Item = CellRef>) {
        self.0.entry(omission).or_default().extend(cells);
    }

    /// A sentence for each kind, which names at most `most` ranges.
    pub fn sentences(&self, layout: &Layout, most: usize) -> Vec<String> {
        let sentence = |(omission, cells): (&Omission, &BTreeSet<CellRef>)| {
            format!("{}: {}.", omission.as_str(), ranges(layout, cells.iter().copied(), most))
        };
        self.0.iter().filter(|(_, cells)| !cells.is_empty()).map(sentence).collect()
    }
}

/// The cells as a list of at most `most` rectangles, with a count of the others.
pub fn ranges(layout: &Layout, cells: impl IntoIterator<Item = CellRef>, most: usize) -> String {
    let cells = by_column(cells);
    let mut rectangles: Vec<[CellRef; 2]> = Vec::new();
    for run in cells.chunk_by(|a, b| is_below(*a, *b)) {
        let (top, bottom) = (run[0], run[run.len() - 1]);
        let ends_before = |[first, last]: &&mut [CellRef; 2]| {
            first.position.row == top.position.row && beside(*last, 0, 1) == Some(bottom)
        };
        match rectangles.iter_mut().rev().find(ends_before) {
            Some([_, last]) => *last = bottom,
            None => rectangles.push([top, bottom]),
        }
    }
    let named =
        Vec::from_iter(rectangles.iter().take(most).map(|corners| layout.address(corners))).join(", ");
    let named = one_line(&named);
    match rectangles.len().saturating_sub(most) {
        0 => named,
        more => format!("{named} and {more} more"),
    }
}
