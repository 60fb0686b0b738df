//! Which cell of an edited workbook stands for which of the original.
//!
//! Sources of [`evidence`] propose cells and score them, and one [`assignment`] over the workbook picks the pairs.
//! Some evidence rests on other pairs, so the [`search`] repeats until they stay. No result of a formula is compared.

mod assignment;
mod captions;
mod choice;
mod evidence;
mod flow;
mod glossary;
mod headings;
mod original;
mod outline;
mod search;
mod sheets;
mod survey;
mod wording;

use rustc_hash::FxHashMap;
use sheetlab_model::Role;
use sheetlab_workbook::{CellRef, Workbook};

pub use self::captions::{Captioned, captions};
pub(crate) use self::{
    choice::{Assignment, Candidate, Choice, Rival},
    original::Wanted,
    search::Pin,
    survey::Kind,
    wording::Wording,
};
use self::{original::Original, search::Search, sheets::SheetPairs, survey::Survey};

/// Pairs every filled cell of `original` with the cell that it has become in `edited`.
///
/// To follow only some cells, or the same cells into many workbooks, an [`Aligner`] is quicker.
pub fn align(original: &Workbook, edited: &Workbook) -> Alignment {
    let filled = original.sheets().flat_map(|(sheet, content)| {
        content.cells().iter().map(move |cell| CellRef { sheet, position: cell.position })
    });
    Aligner::new(original, filled, Some(original)).align(edited)
}

/// The pairs of cells that are beyond doubt.
#[derive(Debug, Clone, Default)]
pub struct Alignment {
    images: FxHashMap<CellRef, CellRef>,
    sources: FxHashMap<CellRef, CellRef>,
}

impl Alignment {
    /// What a cell of the original has become; `None` if it is gone, or if that is not certain.
    pub fn image(&self, original: CellRef) -> Option<CellRef> {
        self.images.get(&original).copied()
    }

    /// The cell of the original that an edited one stands for.
    pub fn source(&self, edited: CellRef) -> Option<CellRef> {
        self.sources.get(&edited).copied()
    }
}

impl FromIterator<(CellRef, CellRef)> for Alignment {
    /// Takes pairs of an original and an edited cell. A pair is left out if an earlier one has either of its cells.
    fn from_iter<T: IntoIterator<Item = (CellRef, CellRef)>>(pairs: T) -> Self {
        let mut alignment = Self::default();
        for (original, edited) in pairs {
            if alignment.image(original).is_none() && alignment.source(edited).is_none() {
                alignment.images.insert(original, edited);
                alignment.sources.insert(edited, original);
            }
        }
        alignment
    }
}

/// Follows some cells of one workbook into any number of others, from any number of threads.
pub struct Aligner {
    original: Original,
}

impl Aligner {
    /// Prepares the search for `cells` of `original`.
    ///
    /// `handout` is the workbook that people started from, which may be the original itself. It tells which cells
    /// they were given and where, and which hidden names these carry.
    pub fn new(
        original: &Workbook,
        cells: impl IntoIterator<Item = CellRef>,
        handout: Option<&Workbook>,
    ) -> Self {
        let wanted = |cell| {
            let is_formula = original.cell(cell).is_some_and(|content| content.formula.is_some());
            Wanted { cell, role: if is_formula { Role::Output } else { Role::Input }, aliases: Vec::new() }
        };
        Self::of_wanted(original, &Vec::from_iter(cells.into_iter().map(wanted)), handout)
    }

    pub(crate) fn of_wanted(original: &Workbook, wanted: &[Wanted], handout: Option<&Workbook>) -> Self {
        Self { original: Original::new(original, wanted, handout) }
    }

    /// Pairs the cells with those of `edited`. Where it has rival copies of a sheet, the likeliest counts.
    pub fn align(&self, edited: &Workbook) -> Alignment {
        let choices = self.assignments(edited, &[]).swap_remove(0).choices;
        let pairs = self.original.asked().zip(choices).filter(|(_, choice)| choice.is_certain());
        pairs.filter_map(|(sought, choice)| Some((sought.spot.cell, choice.cell()?))).collect()
    }

    /// An assignment for each block, record or copy of a sheet that may be the one that counts, the likeliest first.
    pub(crate) fn assignments(&self, edited: &Workbook, pins: &[Pin]) -> Vec<Assignment> {
        let edited = edited.without_scenario_sheets();
        let theirs = Survey::new(&edited);
        let pairings = SheetPairs::all(&self.original, &theirs, pins);
        let by_copy = Vec::from_iter(
            pairings.iter().map(|sheets| Search::assignments(&self.original, &theirs, sheets, pins)),
        );
        let is_backup =
            Vec::from_iter(by_copy.iter().map(|own| by_copy.iter().any(|other| own[0].is_behind(&other[0]))));
        // Cells that are missing on either side can make each of several copies seem behind another.
        let keeps_all = is_backup.iter().all(|&is_backup| is_backup);
        let kept = by_copy.into_iter().zip(is_backup).filter(|(_, is_backup)| keeps_all || !is_backup);
        let mut distinct: Vec<Assignment> = Vec::new();
        for assignment in kept.flat_map(|(assignments, _)| assignments) {
            if distinct.iter().all(|known| known.images != assignment.images) {
                distinct.push(assignment);
            }
        }
        distinct
    }

    /// Whether the handout has a formula in the wanted cell with this index.
    pub(crate) fn was_handed_out_as_formula(&self, wanted: usize) -> bool {
        self.original.sought[wanted].handed_out.as_ref().is_some_and(|spot| spot.kind == Kind::Formula)
    }

    /// The words of the labels that name the wanted cell with this index.
    pub(crate) fn labels(&self, wanted: usize) -> Vec<Wording> {
        self.original.sought[wanted].spot.nearest_labels().map(|label| label.wording.clone()).collect()
    }
}
