//! Evidence from which cells read which. It only counts where labels and position leave doubt.

use std::{cell::RefCell, collections::BTreeSet, sync::OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};
use sheetlab_model::Role;
use sheetlab_workbook::{CellRef, Region, Workbook};

use super::{
    outline::{Id, Kind},
    pairing::{Pairing, Reason},
    shape::Shape,
};

/// Enough cells of a range to tell whether another formula reads the same data.
const SAMPLE: usize = 24;

/// With more ranges than this, it is quicker to list their cells than to go through them for each cell.
const FEW_RANGES: usize = 100;

/// The regions that the formulas of a workbook name.
#[derive(Default)]
pub(super) struct Reads {
    cells: FxHashSet<CellRef>,
    /// Where the ranges are many, their filled cells stand in for them.
    ranges: FxHashSet<Region>,
    in_ranges: BTreeSet<CellRef>,
    /// Whether each sheet, first, has a formula that reads another.
    pub sheets: FxHashSet<(usize, usize)>,
}

impl Reads {
    pub fn new(book: &Workbook) -> Self {
        let mut reads = Self::default();
        for (cell, _) in book.formulas() {
            for region in book.precedents(cell) {
                reads.sheets.insert((cell.sheet.index(), region.sheet.index()));
                match region.single_cell() {
                    Some(read) => reads.cells.insert(read),
                    None => reads.ranges.insert(region),
                };
            }
        }
        if reads.ranges.len() > FEW_RANGES {
            reads.in_ranges = book.filled_cells(std::mem::take(&mut reads.ranges));
        }
        reads
    }

    /// Whether a formula reads a filled cell or a slot.
    pub fn includes(&self, cell: CellRef) -> bool {
        self.cells.contains(&cell)
            || self.in_ranges.contains(&cell)
            || self.ranges.iter().any(|range| range.contains(cell))
    }

    pub fn names_alone(&self, cell: CellRef) -> bool {
        self.cells.contains(&cell)
    }

    /// Empty cells that a formula names on their own.
    pub fn slots(&self, book: &Workbook) -> FxHashSet<CellRef> {
        self.cells.iter().copied().filter(|&cell| book.cell(cell).is_none()).collect()
    }
}

/// For each cell of the solution, the formulas that name it alone. They are listed when a search first needs them.
#[derive(Default)]
pub(super) struct Readers(OnceLock<FxHashMap<CellRef, Vec<CellRef>>>);

impl Readers {
    fn of(&self, solution: &Workbook, cell: CellRef) -> &[CellRef] {
        let all = self.0.get_or_init(|| {
            let mut all: FxHashMap<_, Vec<_>> = FxHashMap::default();
            for (reader, _) in solution.formulas() {
                for read in solution.precedents(reader).into_iter().filter_map(Region::single_cell) {
                    all.entry(read).or_default().push(reader);
                }
            }
            all
        });
        all.get(&cell).map_or(&[], Vec::as_slice)
    }
}

/// For an output and its image, what they depend on. Each step of a search asks again, and a cone may hold every cell.
pub(super) type Cones = RefCell<FxHashMap<(CellRef, CellRef), [BTreeSet<CellRef>; 2]>>;

/// The pairings of all sheets, between which data flows.
pub(super) struct Flow<'a> {
    pub solution: &'a Workbook,
    pub readers: &'a Readers,
    pub submission: &'a Workbook,
    pub reads: &'a Reads,
    pub pairings: &'a [Pairing<'a>],
    pub cones: &'a Cones,
}

impl Flow<'_> {
    fn image(&self, cell: CellRef) -> Option<CellRef> {
        let pairing = self.pairings.iter().find(|pairing| pairing.ours.sheet == cell.sheet)?;
        Some(pairing.theirs.cell(pairing.image(pairing.ours.at(cell.position)?)?))
    }

    /// The share of the paired cells that our formula reads which theirs reads too; `None` if none is paired.
    pub fn shared_data(&self, ours: CellRef, theirs: CellRef) -> Option<f64> {
        let regions = self.submission.precedents(theirs);
        let mut images = Vec::new();
        for region in self.solution.precedents(ours) {
            let cells = self.solution.sheet(region.sheet).cells_in(region.area).take(SAMPLE);
            images.extend(
                cells.filter_map(|cell| self.image(CellRef { sheet: region.sheet, position: cell.position })),
            );
        }
        let read =
            images.iter().filter(|&&image| regions.iter().any(|region| region.contains(image))).count();
        (!images.is_empty()).then(|| read as f64 / images.len() as f64)
    }

    /// How well the outputs that their cell feeds agree with those that ours feeds; `None` if it feeds none.
    pub fn shared_outputs(&self, ours: CellRef, theirs: CellRef) -> Option<f64> {
        // An empty cell is in no cone, but the formulas that read it are.
        let feeds = |cone: &BTreeSet<CellRef>| {
            let reads = |&cell: &CellRef| {
                self.submission.precedents(cell).iter().any(|region| region.contains(theirs))
            };
            cone.contains(&theirs) || (self.submission.cell(theirs).is_none() && cone.iter().any(reads))
        };
        let mut cones = self.cones.borrow_mut();
        let fed = Vec::from_iter(self.found(Role::Output).map(|pair @ (output, image)| {
            let [a, b] = cones
                .entry(pair)
                .or_insert_with(|| [self.solution.cone([output]), self.submission.cone([image])]);
            (a.contains(&ours), feeds(b))
        }));
        let count = |test: fn(bool, bool) -> bool| fed.iter().filter(|&&(a, b)| test(a, b)).count() as f64;
        (count(|_, fed| fed) > 0.0).then(|| count(|a, b| a && b) / count(|a, b| a || b))
    }

    /// Whether our formula depends on an input that theirs cannot reach.
    pub fn misses_an_input(&self, ours: CellRef, theirs: CellRef) -> bool {
        let (needed, reached) = (self.solution.cone([ours]), self.submission.cone([theirs]));
        let reaches_anywhere =
            || reached.iter().any(|&cell| Shape::of(self.submission, cell).computes_references());
        let mut inputs = self
            .found(Role::Input)
            .filter(|(ours, theirs)| needed.contains(ours) && self.submission.cell(*theirs).is_some());
        inputs.any(|(_, theirs)| !reached.contains(&theirs)) && !reaches_anywhere()
    }

    /// The inputs or outputs found so far, in the solution and in the submission.
    fn found(&self, role: Role) -> impl Iterator<Item = (CellRef, CellRef)> {
        self.pairings.iter().flat_map(move |pairing| {
            let cells =
                pairing.sheet.study_cells.iter().filter(move |&&id| pairing.known(id).role == Some(role));
            cells.filter_map(|&id| Some((pairing.ours.cell(id), pairing.theirs.cell(pairing.image(id)?))))
        })
    }

    /// References follow a cell wherever it is moved, so a formula that is still built as in the handout shows where
    /// the cells that it reads have gone.
    pub fn by_readers(&self, target: &Pairing) -> Vec<(Id, Id, Reason)> {
        let open = target.ours.values().filter(|&id| target.is_open(id));
        let readers = open.flat_map(|id| self.readers.of(self.solution, target.ours.cell(id)));
        let mut by_sheet: FxHashMap<_, BTreeSet<_>> = FxHashMap::default();
        readers.for_each(|reader| _ = by_sheet.entry(reader.sheet).or_default().insert(reader.position));
        let mut proposals = Vec::new();
        for pairing in self.pairings {
            let readers = by_sheet.get(&pairing.ours.sheet).into_iter().flatten();
            for formula in readers
                .filter_map(|&position| pairing.ours.at(position))
                .filter(|&id| pairing.ours[id].kind == Kind::Formula && pairing.known(id).old)
            {
                let Some(image) = pairing.image(formula) else { continue };
                let (ours, theirs) = (pairing.ours.cell(formula), pairing.theirs.cell(image));
                let (our_reads, their_reads) =
                    (self.solution.precedents(ours), self.submission.precedents(theirs));
                let read = our_reads
                    .iter()
                    .zip(&their_reads)
                    .filter_map(|(a, b)| Some((a.single_cell()?, b.single_cell()?)));
                let mut open = read
                    .clone()
                    .filter(|(a, b)| a.sheet == target.ours.sheet && b.sheet == target.theirs.sheet)
                    .filter_map(|(a, b)| Some((target.ours.at(a.position)?, target.theirs.at(b.position)?)))
                    .filter(|&(a, b)| {
                        target.is_open(a) && !target.ours[a].is_label() && target.could_be(a, b)
                    })
                    .peekable();
                // A task may add a term anywhere in a formula, so one that reads a new cell proves nothing.
                let is_old = |cell: CellRef| {
                    self.pairings.iter().any(|p| {
                        p.ours.sheet == cell.sheet
                            && p.ours.at(cell.position).is_some_and(|id| p.known(id).old)
                    })
                };
                if open.peek().is_some()
                    && our_reads.len() == their_reads.len()
                    && read.clone().all(|(a, b)| is_old(a) && self.image(a).is_none_or(|image| image == b))
                    && Shape::of(self.solution, ours) == Shape::of(self.submission, theirs)
                {
                    proposals.extend(open.map(|(a, b)| (a, b, Reason::ReadBy(theirs))));
                }
            }
        }
        proposals.retain(|&(ours, theirs, _)| !target.is_named_otherwise(ours, theirs));
        proposals
    }

    /// Formulas of the handout whose shape occurs once on each sheet: a start where no label is left.
    pub fn by_unique_shapes(&self, pairing: &Pairing) -> Vec<(Id, Id, Reason)> {
        let is_wanted =
            |id: Id| pairing.ours[id].kind == Kind::Formula && pairing.known(id).old && pairing.is_open(id);
        if !pairing.ours.values().any(is_wanted) {
            return Vec::new();
        }
        let mut shapes: FxHashMap<Shape, [Vec<Id>; 2]> = FxHashMap::default();
        for (side, book, outline) in [(0, self.solution, pairing.ours), (1, self.submission, pairing.theirs)]
        {
            for id in outline.values().filter(|&id| outline[id].kind == Kind::Formula) {
                shapes.entry(Shape::of(book, outline.cell(id))).or_default()[side].push(id);
            }
        }
        let unique =
            shapes.into_iter().filter_map(|(shape, [ours, theirs])| match (&ours[..], &theirs[..]) {
                (&[ours], &[theirs]) if shape.calculates() => Some((ours, theirs, Reason::Shape)),
                _ => None,
            });
        unique
            .filter(|&(ours, theirs, _)| {
                // Choosing by formula between cells that have its label would be choosing the better answer.
                let labelled = || pairing.named_candidates(ours).into_iter().any(|other| other != theirs);
                is_wanted(ours) && !pairing.is_named_otherwise(ours, theirs) && !labelled()
            })
            .collect()
    }
}
