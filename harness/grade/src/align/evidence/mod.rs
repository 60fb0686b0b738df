//! The sources of evidence for a pair of cells, and the one table of their weights.
//!
//! Each source has a file. It may propose cells, and it scores any pair from -1 (against) to 1 (for).

mod address;
pub(super) mod choices;
mod content;
pub(super) mod flow;
pub(super) mod labels;
pub(super) mod neighbours;
pub(super) mod planted;
pub(super) mod record;
pub(super) mod shape;
mod sheet;
#[cfg(test)]
mod trial;

use sheetlab_model::{Evidence, Role};
use sheetlab_workbook::CellRef;

pub(super) use self::sheet::prefer_home;
use super::{
    search::{Offer, Search},
    survey::{Kind, Spot},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Source {
    Labels,
    Title,
    Place,
    Conflict,
    Record,
    Planted,
    Address,
    HandoutAddress,
    Sheet,
    Content,
    SavedValue,
    Choice,
    Shape,
    Neighbours,
    Reads,
    ReadBy,
}

/// The points of each source at a score of 1, and what it says then. The rows are in the order of [`Source`].
const WEIGHTS: [(Source, f32, &str); 16] = [
    (Source::Labels, 6.0, "labelled"),
    (Source::Title, 2.0, "under the same title"),
    (Source::Place, 1.5, "at the same distance from its labels"),
    (Source::Conflict, 8.0, ""),
    (Source::Record, 4.0, "in the record with the same constants"),
    (Source::Planted, 5.0, "has its hidden name"),
    (Source::Address, 1.25, "at the same address"),
    (Source::HandoutAddress, 3.0, "where the handout has it, among its labels"),
    (Source::Sheet, 3.0, ""),
    (Source::Content, 4.0, ""),
    (Source::SavedValue, 1.0, "holds the same constant"),
    (Source::Choice, 3.5, "holds an entry of the same list"),
    (Source::Shape, 2.5, "has a formula of the same build"),
    (Source::Neighbours, 3.0, "in line with its neighbours"),
    (Source::Reads, 2.5, "reads the same cells"),
    (Source::ReadBy, 4.5, "is read by the same formulas"),
];

/// The points that a pair needs to beat calling the cell absent.
pub(super) const FOUND: f32 = 4.0;
/// An assignment that loses fewer points than this against the best is plausible too.
pub(super) const MARGIN: f32 = 1.5;
/// A cell that was given to another may still challenge a failure, if taking it loses fewer points than this.
pub(super) const CHALLENGE_MARGIN: f32 = 8.0;
/// With this many points that rest on no other pair, a cell is not looked for more widely.
pub(super) const SURE: f32 = 8.0;

/// With more wanted cells than this, they are whole tables, and each is only looked for where it is likeliest.
const FEW_WANTED: usize = 200;

/// The least score of [`Source::Labels`] for a cell with nearly the same words, for one that bears the label, and
/// for one whose label is like it.
const SAME_LABEL: f32 = 0.7;
const LABELLED: f32 = 0.55;
const LIKE_LABEL: f32 = 0.3;
/// The points against a cell from which its labels or record say that it is something else.
const CONTRADICTED: f32 = -1.0;
/// A smaller difference in points is none.
const AS_GOOD: f32 = 0.5;
/// A source that gives fewer points is not worth telling of.
const NOTEWORTHY: f32 = 0.7;

/// The sources that rest on other pairs.
const IN_CONTEXT: [Source; 3] = [Source::Neighbours, Source::Reads, Source::ReadBy];
/// The sources by which a reader would name a cell.
const NAMING: [Source; 4] = [Source::Labels, Source::Title, Source::Conflict, Source::Record];
/// The sources that look at formulas.
const FORMULA: [Source; 3] = [Source::Shape, Source::Reads, Source::ReadBy];

/// The sources that each first assignment leaves out. Pairs support one another, so a search keeps to the row or
/// block in which it starts. Starting from other evidence shows whether another would do as well.
pub(super) const STARTS: [&[Source]; 5] = [
    &[],
    &[Source::Record, Source::SavedValue],
    &[Source::Labels, Source::Title, Source::Place],
    &[
        Source::Record,
        Source::SavedValue,
        Source::Address,
        Source::HandoutAddress,
        Source::Planted,
        Source::Place,
    ],
    &[Source::Address, Source::HandoutAddress, Source::Place, Source::Title],
];

/// The score of each source for one pair.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Scores {
    by_source: [f32; WEIGHTS.len()],
    /// The cell has a label that names another of ours. That says more than lacking the right one.
    bears_other_label: bool,
}

impl std::ops::Index<Source> for Scores {
    type Output = f32;

    fn index(&self, source: Source) -> &f32 {
        &self.by_source[source as usize]
    }
}

impl std::ops::IndexMut<Source> for Scores {
    fn index_mut(&mut self, source: Source) -> &mut f32 {
        &mut self.by_source[source as usize]
    }
}

impl Scores {
    fn points(&self, sources: &[Source]) -> f32 {
        sources.iter().map(|&source| self[source] * WEIGHTS[source as usize].1).sum()
    }

    pub fn total(&self) -> f32 {
        self.by_source.iter().zip(WEIGHTS).map(|(score, (_, weight, _))| score * weight).sum()
    }

    /// The points that rest on no other pair, without those of some sources.
    pub fn own_without(&self, sources: &[Source]) -> f32 {
        self.own() - self.points(sources)
    }

    /// The points that rest on no other pair.
    pub fn own(&self) -> f32 {
        self.total() - self.points(&IN_CONTEXT)
    }

    /// The points from labels, titles and the record.
    pub fn naming(&self) -> f32 {
        self.points(&NAMING)
    }

    /// The points from where it stands, whatever it calculates and whatever reads it.
    fn layout(&self) -> f32 {
        self.total() - self.points(&FORMULA)
    }

    /// Whether a reader who looks at no formula would take this cell rather than the other.
    pub fn looks_better_than(&self, other: &Self) -> bool {
        self.layout() > other.layout() + AS_GOOD
    }

    /// Whether its place speaks for it, whatever its formula.
    pub fn is_placed(&self) -> bool {
        self.has_like_label() || self.layout() >= FOUND - MARGIN
    }

    /// Whether a label, its record or a hidden name says which cell it is.
    pub fn is_named(&self) -> bool {
        self.naming() + self.points(&[Source::Planted]) >= FOUND - MARGIN
    }

    pub fn has_whole_record(&self) -> bool {
        self[Source::Record] >= 1.0
    }

    /// Whether it is built like the cell that it may be, and reads what that reads.
    pub fn has_same_formula(&self) -> bool {
        self[Source::Shape] >= 0.75 && self[Source::Reads] >= 0.75
    }

    /// Whether it is a label or an entry of a list, where a text that is picked from that list is sought.
    pub fn is_no_choice(&self) -> bool {
        self[Source::Choice] < 0.0
    }

    /// Whether its labels and its record alone would make it the cell.
    pub fn is_copy(&self) -> bool {
        self.naming() >= FOUND - AS_GOOD && self.has_fitting_content() && !self.is_named_otherwise()
    }

    /// Whether it holds the right kind of thing, such as a number where a number belongs.
    pub fn has_fitting_content(&self) -> bool {
        self[Source::Content] > -0.5 && !self.is_no_choice()
    }

    /// Whether any other pair speaks for it.
    pub fn has_context(&self) -> bool {
        self.points(&IN_CONTEXT) >= NOTEWORTHY
    }

    pub fn has_like_formula(&self) -> bool {
        self.points(&FORMULA) >= NOTEWORTHY
    }

    /// Whether the formulas that should read it name it, and not only a range round it.
    pub fn is_read_alone(&self) -> bool {
        self[Source::ReadBy] > flow::IN_RANGE
    }

    pub fn is_read_more_than(&self, other: &Self) -> bool {
        self.points(&[Source::ReadBy]) >= other.points(&[Source::ReadBy]) + AS_GOOD
    }

    pub fn has_same_labels(&self) -> bool {
        self[Source::Labels] >= SAME_LABEL
    }

    pub fn is_labelled(&self) -> bool {
        self[Source::Labels] >= LABELLED
    }

    pub fn has_like_label(&self) -> bool {
        self[Source::Labels] >= LIKE_LABEL
    }

    /// Whether its labels or its title are those of another cell.
    pub fn is_named_otherwise(&self) -> bool {
        (self.bears_other_label && self.is_against(&[Source::Labels]))
            || self.is_against(&[Source::Title, Source::Conflict])
    }

    fn is_against(&self, sources: &[Source]) -> bool {
        sources.iter().any(|&source| self.points(&[source]) <= CONTRADICTED)
    }

    /// Whether its labels, its record or its sheet speak against it.
    pub fn is_opposed(&self) -> bool {
        self.is_against(&NAMING) || self.is_against(&[Source::Sheet])
    }

    /// Whether it stands where the handout asked for it, or has the handout's hidden name.
    pub fn is_prescribed(&self) -> bool {
        self[Source::HandoutAddress] > 0.0 || self[Source::Planted] > 0.0
    }

    /// Whether only the number or period in its label keeps it from being the cell, for its formula fits.
    pub fn may_be_mislabelled(&self) -> bool {
        self[Source::Conflict] < 0.0 && self[Source::Shape] >= 0.75 && self[Source::Reads] >= 0.5
    }

    /// What speaks for a cell with these labels, strongest first.
    pub fn reasons(&self, caption: &str) -> Vec<Evidence> {
        let points = |source| self.points(&[source]);
        let told =
            WEIGHTS.iter().filter(|&&(source, _, words)| points(source) >= NOTEWORTHY && !words.is_empty());
        let mut told = Vec::from_iter(told);
        told.sort_by(|a, b| points(b.0).total_cmp(&points(a.0)));
        let phrase = |&(source, _, words): &(Source, f32, &str)| match source {
            Source::Labels if !caption.is_empty() => Evidence(format!("{words} {caption}")),
            _ => Evidence(words.into()),
        };
        told.into_iter().map(phrase).collect()
    }
}

/// The cells that are most likely.
pub(super) fn propose(search: &Search, index: usize) -> Vec<CellRef> {
    let sought = &search.ours.sought[index];
    let mut cells = labels::propose(search, index);
    cells.extend(address::propose(search, sought));
    cells.extend(search.names.cells(index));
    cells.extend(record::propose(search, index));
    cells.extend(choices::propose(search, index));
    cells
}

/// More cells, for when none of those is convincing.
pub(super) fn propose_widely(search: &Search, index: usize) -> Vec<CellRef> {
    let mut cells = labels::propose_widely(search, index);
    cells.extend(record::propose_widely(search, index));
    cells.extend(shape::propose(search, index));
    cells
}

/// Whether a cell of the context may be paired with this one. Another record than the wanted ones must be found by
/// its constants: by position alone it would only push those aside.
pub(super) fn suits_context(search: &Search, index: usize, scores: &Scores) -> bool {
    !record::is_other_record(search, index)
        || scores[Source::Record] >= LIKE_LABEL
        || scores.has_same_labels()
}

/// The cells that other pairs point to.
pub(super) fn propose_from_context(search: &Search, index: usize) -> Vec<CellRef> {
    let mut cells = neighbours::propose(search, index);
    cells.extend(flow::propose(search, index));
    cells.extend(content::propose(search, index));
    cells
}

/// The scores that rest on no other pair.
pub(super) fn weigh(search: &Search, index: usize, spot: &Spot) -> Scores {
    let sought = &search.ours.sought[index];
    let mut scores = Scores::default();
    labels::weigh(search, index, spot, &mut scores);
    scores.bears_other_label =
        scores[Source::Labels] < 0.0 && labels::bears_other_label(search, sought, spot);
    scores[Source::Record] = record::weigh(search, index, spot);
    let is_fetched_label =
        sought.spot.kind == Kind::Formula && sought.terms.is_empty() && sought.spot.wording.is_some();
    if is_fetched_label && spot.kind == Kind::Formula && spot.wording == sought.spot.wording {
        // A label that is fetched from another cell names its own row.
        scores[Source::Record] = 1.0;
    }
    if scores[Source::Record] < 0.0 && labels::names_its_row(search, sought, spot) {
        // The data may have slipped against its labels. That is a fault, and does not rename the row.
        scores[Source::Record] = 0.0;
    }
    scores[Source::Planted] = planted::weigh(search, index, spot);
    scores[Source::Address] = address::weigh(search, sought, spot);
    scores[Source::HandoutAddress] = address::weigh_in_handout(search, sought, spot);
    scores[Source::Sheet] = sheet::weigh(search, sought, spot);
    scores[Source::Choice] = choices::weigh(search, sought, spot);
    scores[Source::Content] = content::weigh(search, index, spot);
    scores[Source::SavedValue] = content::weigh_saved_value(search, sought, spot);
    scores[Source::Shape] = shape::weigh(search, sought, spot.cell);
    scores
}

/// Renews the scores that rest on other pairs, for all candidates of one cell.
pub(super) fn weigh_in_context(search: &Search, index: usize, offers: &mut [Offer]) {
    let (mates, read_by) = (neighbours::paired_mates(search, index), flow::read_by(search, index));
    for Offer { spot, scores } in offers {
        scores[Source::Neighbours] = neighbours::weigh(search, &mates, spot);
        scores[Source::Reads] = flow::weigh_reads(search, index, spot);
        if scores.has_same_labels()
            && spot.own_axis().is_some()
            && !search.ours.sought[index].naming.is_repeated
        {
            // Under a label of its own, a formula that reads other cells is a wrong answer, and not another one.
            scores[Source::Reads] = scores[Source::Reads].max(0.0);
        }
        scores[Source::ReadBy] = read_by(spot.cell);
    }
}

/// Whether a wanted input is paired with a cell that some of the formulas which should read it do not.
pub(super) fn is_unread_input(search: &Search, index: usize) -> bool {
    index < search.ours.asked
        && search.ours.sought[index].role == Role::Input
        && search.images[index].is_some_and(|cell| flow::is_missed_by_a_reader(search, index, cell))
}

/// Whether a second cell bears the label as much as the first, under a label cell of its own.
///
/// The place that the handout prescribes tells them apart, and so does a hidden name. Being nearer does not.
pub(super) fn are_twins(first: &Offer, second: &Offer) -> bool {
    let identity = |scores: &Scores| scores.naming() + scores.points(&[Source::Sheet]);
    let label_cells = |offer: &Offer| {
        Vec::from_iter(offer.spot.nearest_labels().map(|label| (offer.spot.cell.sheet, label.position)))
    };
    let is_typed_answer = second.spot.kind == Kind::Number
        && second.spot.own_axis().is_some()
        && second.spot.cell.sheet == first.spot.cell.sheet;
    !first.scores.is_prescribed()
        && second.scores.has_same_labels()
        && (second.spot.kind == first.spot.kind || second.spot.kind == Kind::Formula || is_typed_answer)
        && !second.scores.is_no_choice()
        && second.scores[Source::Content] > content::UNFIT / 2.0
        && identity(&second.scores) > identity(&first.scores) - AS_GOOD
        && label_cells(first) != label_cells(second)
}
