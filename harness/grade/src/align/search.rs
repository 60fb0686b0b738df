//! Collects candidates, scores them and assigns them, until the pairs stay as they are.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use sheetlab_workbook::CellRef;

use super::{
    assignment::assign,
    choice::Assignment,
    evidence::{
        self, FOUND, STARTS, SURE, Scores, Source, choices, labels, neighbours, planted, record, shape,
    },
    original::Original,
    sheets::{Relation, SheetPairs},
    survey::{Kind, Spot, Survey},
};

/// Evidence that rests on other pairs is renewed this often at most.
const MOST_ROUNDS: usize = 4;
/// The first assignment takes pairs on this little evidence, so that others can build on them or refute them.
const TENTATIVE: f32 = 2.0;
/// A candidate this far behind the best on its own evidence cannot catch up, and is dropped unless it has a label.
const OUT_OF_REACH: f32 = 10.0;
/// The same for a cell of the context, which matters less.
const CONTEXT_REACH: f32 = 5.0;

#[derive(Clone, Copy)]
enum Stage {
    /// The first assignment, which leaves out these sources and all that rests on other pairs.
    Start(&'static [Source]),
    InContext,
}

/// A wanted cell that a person has placed, or called absent.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Pin {
    pub wanted: usize,
    pub cell: Option<CellRef>,
}

/// One of their cells that may stand for a sought one.
#[derive(Debug, Clone)]
pub(super) struct Offer {
    pub spot: Rc<Spot>,
    pub scores: Scores,
}

impl Offer {
    pub fn is_labelled(&self) -> bool {
        self.scores.is_labelled()
    }
}

pub(super) struct Search<'a> {
    pub ours: &'a Original,
    pub theirs: &'a Survey<'a>,
    pub sheets: &'a SheetPairs,
    pub labels: labels::Matcher,
    pub records: record::Matches,
    pub names: planted::Names,
    pub shapes: shape::Shapes,
    pub choices: choices::Found,
    /// For each sought cell.
    pub offers: Vec<Vec<Offer>>,
    pub images: Vec<Option<CellRef>>,
    /// How far each pair holds without the others, from 0 to 1.
    pub beliefs: Vec<f32>,
    pub owners: FxHashMap<CellRef, usize>,
    pub pins: FxHashMap<usize, Option<CellRef>>,
}

impl<'a> Search<'a> {
    /// The assignment that all evidence leads to.
    pub fn run(ours: &'a Original, theirs: &'a Survey<'a>, sheets: &'a SheetPairs, pins: &[Pin]) -> Self {
        let mut search = Self::new(ours, theirs, sheets, pins);
        search.assign(Stage::Start(STARTS[0]));
        search.settle();
        search
    }

    /// The plausible assignments that the search ends in from each of its starts, the best first.
    pub fn assignments(
        ours: &'a Original,
        theirs: &'a Survey<'a>,
        sheets: &'a SheetPairs,
        pins: &[Pin],
    ) -> Vec<Assignment> {
        let mut search = Self::new(ours, theirs, sheets, pins);
        let (mut tried, mut found): (Vec<Vec<Option<CellRef>>>, Vec<Assignment>) = Default::default();
        for left_out in STARTS {
            search.assign(Stage::Start(left_out));
            let start = &search.images[..ours.asked];
            let adds_nothing = |other: &Vec<Option<CellRef>>| {
                start.iter().zip(other).all(|(own, other)| own.is_none() || own == other)
            };
            if tried.iter().any(adds_nothing) {
                continue;
            }
            tried.push(start.to_vec());
            search.settle();
            let end = search.images[..ours.asked].to_vec();
            if found.iter().all(|known| known.images != end) {
                found.push(search.assignment());
            }
            tried.push(end);
            if search.is_borne_out_by_labels() {
                break;
            }
        }
        let best = (1..found.len())
            .fold(0, |best, other| if found[other].beats(&found[best]) { other } else { best });
        let best = found.remove(best);
        found.retain(|other| other.is_near(&best));
        [best].into_iter().chain(found).collect()
    }

    /// Whether every wanted cell that was found bears its labels, and nothing speaks against it.
    fn is_borne_out_by_labels(&self) -> bool {
        let mut chosen = (0..self.ours.asked).filter_map(|index| self.chosen(index)).peekable();
        chosen.peek().is_some()
            && chosen.all(|offer| offer.scores.has_same_labels() && !offer.scores.is_opposed())
    }

    fn settle(&mut self) {
        for _ in 0..MOST_ROUNDS {
            self.weigh_in_context();
            if !self.assign(Stage::InContext) {
                break;
            }
        }
    }

    fn new(ours: &'a Original, theirs: &'a Survey<'a>, sheets: &'a SheetPairs, pins: &[Pin]) -> Self {
        let count = ours.sought.len();
        let mut search = Self {
            ours,
            theirs,
            sheets,
            labels: labels::Matcher::default(),
            records: record::Matches::new(&ours.records, theirs),
            names: planted::Names::new(ours, theirs),
            shapes: shape::Shapes::default(),
            choices: choices::Found::default(),
            offers: vec![Vec::new(); count],
            images: vec![None; count],
            beliefs: vec![0.0; count],
            owners: FxHashMap::default(),
            pins: pins.iter().map(|pin| (pin.wanted, pin.cell)).collect(),
        };
        search.names.stale = planted::stale(&search);
        for index in 0..count {
            search.consider(index, evidence::propose(&search, index));
            if !search.is_sure(index) {
                search.consider(index, evidence::propose_widely(&search, index));
            }
            evidence::prefer_home(&mut search.offers[index], sheets, &ours.sought[index].spot);
            let best = search.offers[index].iter().map(|offer| offer.scores.total()).fold(0.0, f32::max);
            let is_asked = index < ours.asked;
            search.offers[index].retain(|offer| {
                let behind = best - offer.scores.total();
                if is_asked {
                    behind < OUT_OF_REACH || offer.scores.has_like_label()
                } else {
                    behind < CONTEXT_REACH
                }
            });
        }
        search
    }

    pub fn chosen(&self, index: usize) -> Option<&Offer> {
        self.offers[index].iter().find(|offer| Some(offer.spot.cell) == self.images[index])
    }

    /// Whether a filled cell has so much evidence of its own that no wider search is needed.
    fn is_sure(&self, index: usize) -> bool {
        self.offers[index].iter().any(|Offer { spot, scores }| {
            spot.kind != Kind::Empty && scores.own() >= SURE && !scores.is_named_otherwise()
        })
    }

    fn consider(&mut self, index: usize, mut cells: Vec<CellRef>) {
        let sheet = self.ours.sought[index].spot.cell.sheet;
        cells.extend(self.pins.get(&index).copied().flatten());
        cells.sort_unstable();
        cells.dedup();
        cells.retain(|&cell| {
            let is_barred = self.sheets.relation(sheet, cell.sheet) == Relation::Backup;
            self.theirs.has(cell)
                && !is_barred
                && self.offers[index].iter().all(|known| known.spot.cell != cell)
        });
        for cell in cells {
            let spot = self.theirs.spot(cell);
            let scores = evidence::weigh(self, index, &spot);
            if evidence::suits_context(self, index, &scores) {
                self.offers[index].push(Offer { spot, scores });
            }
        }
    }

    fn weigh_in_context(&mut self) {
        for index in 0..self.offers.len() {
            // A wanted input is looked for among what the formulas read even if its label leaves no doubt.
            if !self.is_sure(index) || self.images[index].is_none() || evidence::is_unread_input(self, index)
            {
                self.consider(index, evidence::propose_from_context(self, index));
            }
            if index < self.ours.asked {
                self.consider(index, neighbours::around(self, index));
            }
            let mut offers = std::mem::take(&mut self.offers[index]);
            evidence::weigh_in_context(self, index, &mut offers);
            self.offers[index] = offers;
        }
    }

    /// Returns whether any pair has changed.
    fn assign(&mut self, stage: Stage) -> bool {
        let pinned = rustc_hash::FxHashSet::from_iter(self.pins.values().flatten().copied());
        let bids = self.offers.iter().enumerate().map(|(index, offers)| {
            if let Some(pin) = self.pins.get(&index) {
                return Vec::from_iter(pin.map(|cell| (cell, 1.0)));
            }
            let home = self.ours.sought[index].spot.cell.position;
            let open = offers.iter().filter(|offer| {
                !pinned.contains(&offer.spot.cell) && !self.theirs.is_in_pivot_table(offer.spot.cell)
            });
            Vec::from_iter(open.map(|offer| {
                // Between equals, the order is kept. The square does that, where the plain distance would not.
                let at = offer.spot.cell.position;
                let distance = [at.row.abs_diff(home.row), at.column.abs_diff(home.column)]
                    .map(|steps| f64::from(steps.min(1_000)).powi(2));
                let tie_breaker = 1e-8 * (distance[0] + distance[1]);
                let gain = match stage {
                    Stage::Start(left_out) => offer.scores.own_without(left_out) - TENTATIVE,
                    Stage::InContext => offer.scores.total() - FOUND,
                };
                (offer.spot.cell, f64::from(gain) - tie_breaker)
            }))
        });
        let images = assign(&Vec::from_iter(bids));
        let has_changed = images != self.images;
        self.images = images;
        self.owners =
            self.images.iter().enumerate().filter_map(|(index, image)| Some(((*image)?, index))).collect();
        let belief = |index| {
            let own = self.chosen(index).map_or(0.0, |offer| offer.scores.own() / FOUND);
            if self.pins.contains_key(&index) { 1.0 } else { own.clamp(0.0, 1.0) }
        };
        self.beliefs = (0..self.images.len()).map(belief).collect();
        has_changed
    }
}
