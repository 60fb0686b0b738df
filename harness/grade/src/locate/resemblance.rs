//! How much each sheet of the solution has in common with each sheet of a submission.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    outline::Outline,
    solution::{Solution, SolutionSheet},
    wording::{Wording, Words},
};

/// Larger sheets are told apart by their exact labels alone.
const MOST_COMPARISONS: usize = 5_000;
/// With more pairs of sheets than this, reworded labels only count between a sheet and its likeliest counterparts.
const MOST_PAIRS: usize = 400;
const LIKELIEST: usize = 4;

pub(super) type Vocabulary = FxHashSet<Wording>;

/// The solution's labels over all of its sheets.
#[derive(Default)]
pub(super) struct Lexicon {
    /// The sheets that have a label, each with whether it is one that a counterpart is expected to have.
    sheets: FxHashMap<Wording, Vec<(usize, bool)>>,
    /// How many such labels each sheet has.
    expected: Vec<usize>,
}

impl Lexicon {
    pub fn new(sheets: &[SolutionSheet]) -> Self {
        let mut lexicon = Self::default();
        for (index, sheet) in sheets.iter().enumerate() {
            // A backup lacks what the tasks add, and must still be seen as a copy.
            let is_old = |ids: &Vec<usize>| ids.iter().any(|&id| sheet.known[id].old);
            let old = sheet.labels.values().filter(|ids| is_old(ids)).count();
            lexicon.expected.push(if old == 0 { sheet.labels.len() } else { old });
            for (wording, ids) in &sheet.labels {
                lexicon.sheets.entry(wording.clone()).or_default().push((index, old == 0 || is_old(ids)));
            }
        }
        lexicon
    }
}

/// One of our sheets and one of theirs.
pub(super) struct Resemblance {
    pub ours: usize,
    pub theirs: usize,
    /// The share of our labels that their sheet has.
    pub content: f64,
    /// The share of their labels that our sheet has.
    precision: f64,
    name: f64,
    /// Our labels that they have, and those among them that they are expected to have.
    found: [f64; 2],
}

impl Resemblance {
    /// The name of an empty sheet says nothing.
    pub fn total(&self, outlines: &[Outline]) -> f64 {
        let name = if outlines[self.theirs].len() == 0 { 0.0 } else { self.name * self.name };
        0.7 * self.content + 0.3 * self.precision + 0.3 * name
    }
}

pub(super) struct Resemblances {
    /// The labels of each of their sheets.
    pub vocabularies: Vec<Vocabulary>,
    /// By our sheet, and then by theirs.
    pub pairs: Vec<Resemblance>,
}

impl Resemblances {
    pub fn new(solution: &Solution, outlines: &[Outline]) -> Self {
        let vocabulary = |outline: &Outline| outline.labels().map(|(_, wording)| wording.clone()).collect();
        let mut all = Self { vocabularies: outlines.iter().map(vocabulary).collect(), pairs: Vec::new() };
        let names = Vec::from_iter(outlines.iter().map(|outline| Wording::new(&outline.name)));
        let names = Vec::from_iter(names.iter().map(|name| name.as_ref().map(Wording::parts)));
        for (ours, sheet) in solution.sheets.iter().enumerate() {
            let own = Wording::new(&sheet.outline.name);
            let own = own.as_ref().map(Wording::parts);
            all.pairs.extend(names.iter().enumerate().map(|(theirs, name)| {
                let name = own.as_ref().zip(name.as_ref()).map_or(0.0, |(a, b)| a.compare(b).score);
                Resemblance { ours, theirs, content: 0.0, precision: 0.0, name, found: [0.0; 2] }
            }));
        }
        for (theirs, vocabulary) in all.vocabularies.iter().enumerate() {
            for &(ours, is_expected) in
                vocabulary.iter().filter_map(|label| solution.lexicon.sheets.get(label)).flatten()
            {
                let found = &mut all.pairs[ours * outlines.len() + theirs].found;
                *found = [found[0] + 1.0, found[1] + f64::from(is_expected)];
            }
        }
        all.share_out(solution);
        for index in all.likeliest(outlines) {
            all.credit_reworded_labels(solution, index);
        }
        all.share_out(solution);
        all
    }

    fn share_out(&mut self, solution: &Solution) {
        for pair in &mut self.pairs {
            pair.content = pair.found[1] / solution.lexicon.expected[pair.ours].max(1) as f64;
            pair.precision = (pair.found[0] / self.vocabularies[pair.theirs].len().max(1) as f64).min(1.0);
        }
    }

    fn likeliest(&self, outlines: &[Outline]) -> Vec<usize> {
        let mut places = Vec::from_iter(0..self.pairs.len());
        if places.len() > MOST_PAIRS {
            places.sort_by(|&a, &b| self.pairs[b].total(outlines).total_cmp(&self.pairs[a].total(outlines)));
            let (mut of_ours, mut of_theirs) =
                (vec![0; places.len() / outlines.len()], vec![0; outlines.len()]);
            places.retain(|&index| {
                let Resemblance { ours, theirs, .. } = self.pairs[index];
                of_ours[ours] += 1;
                of_theirs[theirs] += 1;
                of_ours[ours].min(of_theirs[theirs]) <= LIKELIEST
            });
        }
        places
    }

    fn credit_reworded_labels(&mut self, solution: &Solution, index: usize) {
        let pair = &mut self.pairs[index];
        let (ours, theirs) = (&solution.sheets[pair.ours].labels, &self.vocabularies[pair.theirs]);
        if ours.len() * theirs.len() > MOST_COMPARISONS || pair.found[0] == ours.len() as f64 {
            return;
        }
        let parts = Vec::from_iter(theirs.iter().map(Wording::parts));
        for label in ours.keys().filter(|label| !theirs.contains(*label) && has_alike(&parts, label)) {
            let is_expected = solution.lexicon.sheets[label].contains(&(pair.ours, true));
            pair.found = [pair.found[0] + 0.75, pair.found[1] + 0.75 * f64::from(is_expected)];
        }
    }
}

pub(super) fn has_alike(labels: &[Words], wording: &Wording) -> bool {
    let own = wording.parts();
    labels.iter().map(|other| own.compare(other)).any(|likeness| likeness.agrees && likeness.score >= 0.6)
}
