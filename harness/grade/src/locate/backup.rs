//! Of a sheet and its copies, the one that the participant worked on.

use rustc_hash::FxHashSet;
use sheetlab_workbook::{CellRef, Workbook};

use super::{
    flow::Reads,
    headings::only,
    outline::{Kind, Outline},
    shape::Shape,
    solution::{Solution, SolutionSheet},
    wording::Wording,
};

pub(super) struct Copies<'a> {
    pub solution: &'a Solution,
    pub sheet: &'a SolutionSheet,
    pub book: &'a Workbook,
    pub outlines: &'a [Outline],
    pub reads: &'a Reads,
    /// The copies, the one most like the solution in name and labels first.
    pub sheets: &'a [usize],
}

impl Copies<'_> {
    /// `None` if the signs disagree. Which copy is nearer to being right is never one of them.
    pub fn worked_on(&self) -> Option<usize> {
        let all = || self.sheets.iter().copied();
        let is_live = |&sheet: &usize| {
            self.reads.sheets.iter().any(|&(reader, read)| read == sheet && !self.sheets.contains(&reader))
        };
        let live = only(all().filter(is_live)).filter(|_| self.sheet.is_read);
        let edited = only(all().filter(|&sheet| !self.is_as_handed_out(sheet)));
        let added: Vec<_> = all().map(|sheet| self.added_labels(sheet)).collect();
        let is_furthest = |&index: &usize| {
            added.iter().enumerate().all(|(other, labels)| {
                other == index || (labels.len() < added[index].len() && labels.is_subset(&added[index]))
            })
        };
        let furthest = (0..added.len()).find(is_furthest).map(|index| self.sheets[index]);
        let first = &self.outlines[self.sheets[0]];
        match (live, edited, furthest) {
            // What the formulas read is what scenarios must set, whatever else a copy of the data holds.
            (Some(live), ..) if self.has_no_outputs() => Some(live),
            (Some(live), edited, furthest) if edited.or(furthest).is_none_or(|sheet| sheet == live) => {
                Some(live)
            }
            (Some(_), ..) => None,
            (None, Some(edited), _) => Some(edited),
            (None, None, Some(furthest)) => Some(furthest),
            (None, None, None) => all()
                .all(|sheet| is_same(self.book, first, self.book, &self.outlines[sheet], true))
                .then(|| self.original()),
        }
    }

    /// Of identical sheets, one whose name is not that of another with something added, as a copy's is.
    fn original(&self) -> usize {
        let name = |sheet: usize| self.outlines[sheet].name.to_lowercase();
        let is_copy =
            |sheet| self.sheets.iter().any(|&other| other != sheet && name(sheet).contains(&name(other)));
        self.sheets.iter().copied().find(|&sheet| !is_copy(sheet)).unwrap_or(self.sheets[0])
    }

    fn has_no_outputs(&self) -> bool {
        self.sheet.study_cells.iter().all(|&id| self.sheet.outline[id].kind != Kind::Formula)
    }

    fn is_as_handed_out(&self, sheet: usize) -> bool {
        let handout = self.solution.handout.as_ref().zip(self.sheet.handed_out.as_ref());
        handout.is_some_and(|(handout, outline)| {
            is_same(handout, outline, self.book, &self.outlines[sheet], false)
        })
    }

    fn added_labels(&self, sheet: usize) -> FxHashSet<&Wording> {
        let old: FxHashSet<_> = self
            .sheet
            .handed_out
            .iter()
            .flat_map(|outline| outline.labels().map(|(_, wording)| wording))
            .collect();
        self.outlines[sheet]
            .labels()
            .map(|(_, wording)| wording)
            .filter(|wording| !old.contains(wording))
            .collect()
    }
}

/// References to other sheets follow edits made there, even in a backup, so they only count within one workbook.
fn is_same(a: &Workbook, a_outline: &Outline, b: &Workbook, b_outline: &Outline, one_workbook: bool) -> bool {
    let reads = |book: &Workbook, cell: CellRef| {
        let regions =
            book.precedents(cell).into_iter().filter(|region| one_workbook || region.sheet == cell.sheet);
        Vec::from_iter(
            regions.map(|region| ((region.sheet != cell.sheet).then_some(region.sheet), region.area)),
        )
    };
    let (ours, theirs) = (a.sheet(a_outline.sheet).cells(), b.sheet(b_outline.sheet).cells());
    ours.len() == theirs.len()
        && ours.iter().zip(theirs).all(|(x, y)| {
            let (p, q) = (
                CellRef { sheet: a_outline.sheet, position: x.position },
                CellRef { sheet: b_outline.sheet, position: y.position },
            );
            x.position == y.position
                && match (&x.formula, &y.formula) {
                    (None, None) => x.value == y.value,
                    (Some(_), Some(_)) => Shape::of(a, p) == Shape::of(b, q) && reads(a, p) == reads(b, q),
                    _ => false,
                }
        })
}
