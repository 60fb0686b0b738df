//! The order in which evidence is tried: labels and planted names, then position, then data flow and formula shape.

use rustc_hash::FxHashMap;
use sheetlab_model::Role;
use sheetlab_workbook::{CellRef, SheetId, Workbook};

use super::{
    candidates::Standing,
    context::Contexts,
    flow::{Cones, Flow, Reads},
    outline::{Id, Kind, Outline},
    pairing::Pairing,
    planted::Planted,
    resemblance::Resemblances,
    settled::{Pin, choose_copy},
    sheets::{Correspondence, correspond},
    solution::Solution,
};

/// With more open values than this on a sheet, only the study's own are weighed one by one.
const MOST_OPEN: usize = 400;
/// Each round pairs at least one value, and real workbooks need a handful.
const MOST_ROUNDS: usize = 200;

pub(super) struct Search<'a> {
    pub solution: &'a Solution,
    pub book: &'a Workbook,
    pub outlines: &'a [Outline],
    reads: Option<&'a Reads>,
    planted: Planted,
    cones: Cones,
    pub sheets: Vec<Correspondence>,
    /// One for each of the solution's sheets that has exactly one counterpart.
    pub pairings: Vec<Pairing<'a>>,
    /// Pairings of added sheets with the other sheets, and the sheet of each output that only they found.
    pub annexes: Vec<Pairing<'a>>,
    pub annexed: FxHashMap<CellRef, SheetId>,
}

impl<'a> Search<'a> {
    /// Without `reads`, no formula of the submission needs to be parsed, and only labels can be used.
    /// The search starts from the settled cells in `pins`.
    pub fn new(
        solution: &'a Solution,
        book: &'a Workbook,
        outlines: &'a [Outline],
        resemblances: &Resemblances,
        reads: Option<&'a Reads>,
        pins: &[Pin],
    ) -> Self {
        let planted = Planted::new(book);
        let mut sheets = correspond(solution, book, outlines, resemblances, reads, &planted);
        for (sheet, found) in solution.sheets.iter().zip(&mut sheets) {
            choose_copy(found, &sheet.outline, outlines, pins);
        }
        let mut pairings: Vec<_> = solution
            .sheets
            .iter()
            .zip(&sheets)
            .filter_map(|(sheet, found)| match found.sheets[..] {
                [theirs] => Some(Pairing::new(sheet, &outlines[theirs])),
                _ => None,
            })
            .collect();
        pairings.iter_mut().for_each(|pairing| pairing.pin(pins));
        // Where two of our sheets share one of theirs, the handout's takes its cells first.
        pairings.sort_by_key(|pairing| (pairing.sheet.handed_out.is_none(), !pairing.sheet.is_read));
        Self {
            solution,
            book,
            outlines,
            reads,
            planted,
            cones: Cones::default(),
            sheets,
            pairings,
            annexes: Vec::new(),
            annexed: FxHashMap::default(),
        }
    }

    /// Whether labels with the very same words find every input and output, each plainly of its kind.
    pub fn pair_by_exact_labels(&mut self) -> bool {
        let mut complete = self
            .solution
            .sheets
            .iter()
            .zip(&self.sheets)
            .all(|(sheet, found)| sheet.study_cells.is_empty() || found.sheets.len() == 1);
        for pairing in self.pairings.iter_mut().filter(|pairing| !pairing.sheet.study_cells.is_empty()) {
            pairing.pair_unique_labels();
            pairing.pair_by_headings(pairing.sheet.study_cells.iter().copied());
            // An empty input is only seen through the formulas that read it, so its neighbour must not be taken for it.
            let is_plain = |&id: &Id| {
                pairing.image(id).is_some_and(|image| {
                    pairing.known(id).role != Some(Role::Input)
                        || (pairing.theirs[image].kind == Kind::Constant && pairing.is_anchored(id, image))
                })
            };
            complete &= pairing.sheet.study_cells.iter().all(is_plain);
        }
        complete
    }

    /// Pairs until every input and output is found, or the evidence runs out.
    pub fn pair_study_cells(&mut self) {
        self.pair(|pairing| !pairing.is_complete());
    }

    pub fn pair_everything(&mut self) {
        self.pair(|_| true);
    }

    fn pair(&mut self, is_wanted: fn(&Pairing) -> bool) {
        for with_study_cells in [true, false] {
            for index in 0..self.pairings.len() {
                let (earlier, rest) = self.pairings.split_at_mut(index);
                let pairing = &mut rest[0];
                if pairing.sheet.study_cells.is_empty() != with_study_cells {
                    earlier.iter().for_each(|other| pairing.leave_to(other));
                    pairing.pair_by_labels();
                    if pairing.pair_by_names(&self.planted) {
                        pairing.pair_labels_of_values(&pairing.sheet.study_cells);
                        pairing.pair_by_labels();
                    }
                }
            }
            let all_placed = self
                .solution
                .sheets
                .iter()
                .zip(&self.sheets)
                .all(|(sheet, found)| sheet.study_cells.is_empty() || !found.sheets.is_empty());
            if all_placed && !self.pairings.iter().any(is_wanted) {
                return;
            }
        }
        self.pair_annexes();
        for _ in 0..MOST_ROUNDS {
            let wanted: Vec<_> =
                (0..self.pairings.len()).filter(|&index| is_wanted(&self.pairings[index])).collect();
            if !wanted.into_iter().fold(false, |any, index| self.infer(index) | any) {
                break;
            }
        }
    }

    pub fn flow(&self) -> Option<Flow<'_>> {
        Some(Flow {
            solution: &self.solution.book,
            readers: &self.solution.readers,
            submission: self.book,
            reads: self.reads?,
            pairings: &self.pairings,
            cones: &self.cones,
        })
    }

    /// Takes one step with the strongest evidence that pairs anything on this sheet.
    fn infer(&mut self, index: usize) -> bool {
        let pairing = &self.pairings[index];
        let all: Vec<_> = pairing.ours.values().filter(|&id| pairing.is_open(id)).collect();
        let few: Vec<_> = all
            .iter()
            .copied()
            .filter(|&id| all.len() <= MOST_OPEN || pairing.known(id).role.is_some())
            .collect();
        let progress = !all.is_empty()
            && (self.pairings[index].pair_by_lines(&few)
                || self.pairings[index].pair_by_record(&few)
                || self.try_flow(index, |flow, pairing| flow.by_readers(pairing))
                || self.pairings[index].pair_by_layout()
                || self.pairings[index].pair_by_gaps(&all)
                || [Standing::Named, Standing::InLine].into_iter().any(|standing| {
                    self.try_flow(index, |flow, pairing| pairing.by_likeness(&few, standing, flow))
                })
                || self.try_flow(index, |flow, pairing| flow.by_unique_shapes(pairing))
                || self.try_flow(index, |flow, pairing| pairing.by_likeness(&few, Standing::Loose, flow)));
        if progress {
            self.pairings[index].pair_labels_of_values(&all);
            self.pairings[index].pair_by_labels();
        }
        progress
    }

    fn try_flow(
        &mut self,
        index: usize,
        propose: impl Fn(&Flow, &Pairing) -> Vec<(Id, Id, super::pairing::Reason)>,
    ) -> bool {
        let proposals = self.flow().map(|flow| propose(&flow, &self.pairings[index])).unwrap_or_default();
        self.pairings[index].accept(proposals)
    }
}

impl Pairing<'_> {
    pub fn pair_by_labels(&mut self) {
        let contexts = [Contexts::new(self.ours), Contexts::new(self.theirs)];
        self.pair_unique_labels();
        self.pair_qualified_labels(&contexts);
        while self.pair_reworded_labels(&contexts) || self.pair_labels_in_order() {}
        self.pair_by_headings(self.ours.values());
        self.settle_blank_inputs();
    }

    /// Whether their value has the same paired labels as ours, with no empty cell after the only one.
    fn is_anchored(&self, ours: Id, theirs: Id) -> bool {
        use super::outline::Axis;
        Axis::BOTH.into_iter().all(|axis| {
            self.paired_heading(ours, axis).is_some() && self.ours.near_heading(ours, axis).is_some()
        }) || Axis::BOTH.into_iter().any(|axis| {
            self.paired_heading(ours, axis)
                .is_some_and(|(_, label)| self.theirs.touching(label, axis, true).next() == Some(theirs))
        })
    }
}
