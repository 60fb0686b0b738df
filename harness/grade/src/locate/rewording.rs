//! Pairs labels that are misspelt, reworded or repeated, by the best assignment of all of them at once.

use pathfinding::{kuhn_munkres::kuhn_munkres, matrix::Matrix};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    context::Contexts,
    outline::{Axis, Id, Outline},
    pairing::{Hint, Pairing, Reason},
    wording::{Likeness, Wording, Words},
};

/// Labels less alike than this have nothing to do with each other.
const RELATED: f64 = 0.25;
/// Labels this alike, of which one says all that the other does, mean the same.
const SAME: f64 = 0.5;
/// By how much the best assignment must beat the best one without a pair.
const MARGIN: f64 = 0.3;
/// Beyond these sizes the leftover labels are those of another table, and are left unpaired.
const MOST_COMPARISONS: usize = 250_000;
const LARGEST_CONTEST: usize = 60;

struct Match {
    ours: Id,
    theirs: Id,
    likeness: Likeness,
    weight: f64,
}

impl Pairing<'_> {
    /// Our label and its aliases.
    fn wordings(&self, ours: Id) -> impl Iterator<Item = &Wording> {
        self.ours[ours].wording().into_iter().chain(&self.known(ours).aliases)
    }

    /// The best likeness of their words to our label or one of its aliases.
    fn likeness(&self, ours: Id, theirs: &Wording) -> Likeness {
        best(self.wordings(ours).map(|wording| wording.compare(theirs)))
    }

    /// Returns whether any label was paired. Likenesses too weak to decide become hints.
    pub fn pair_reworded_labels(&mut self, contexts: &[Contexts; 2]) -> bool {
        self.hints.clear();
        let mut proposals = Vec::new();
        for contest in contests(self.matches(contexts)) {
            let winners = winners(&contest);
            for pair in &contest {
                let like_a_sibling = || self.is_like_a_sibling(pair);
                if winners.contains(&(pair.ours, pair.theirs)) {
                    if self.decides(pair, contexts) && !like_a_sibling() {
                        proposals.push((pair.ours, pair.theirs, Reason::Wording));
                    } else {
                        let hint =
                            Hint { labels: vec![pair.theirs], like_a_sibling: like_a_sibling(), tied: false };
                        self.hints.insert(pair.ours, hint);
                    }
                } else if !winners.iter().any(|&(ours, theirs)| ours == pair.ours || theirs == pair.theirs) {
                    let same = pair.likeness.agrees && pair.likeness.score >= SAME;
                    let hint = self.hints.entry(pair.ours).or_insert(Hint {
                        labels: Vec::new(),
                        like_a_sibling: true,
                        tied: false,
                    });
                    hint.labels.push(pair.theirs);
                    hint.tied |= same && hint.labels.len() > 1;
                }
            }
        }
        self.accept(proposals)
    }

    fn matches(&self, contexts: &[Contexts; 2]) -> Vec<Match> {
        let mut open: Vec<_> = self.ours.labels().map(|(id, _)| id).filter(|&id| self.is_open(id)).collect();
        let free = || self.theirs.labels().filter(|(id, _)| self.is_free(*id));
        let few = open.len() * free().count() <= MOST_COMPARISONS;
        if !few {
            let headings = self
                .sheet
                .study_cells
                .iter()
                .flat_map(|&cell| Axis::BOTH.map(|axis| self.ours.heading(cell, axis)));
            let headings: FxHashSet<_> = headings.flatten().collect();
            open.retain(|label| headings.contains(label));
        }
        if open.is_empty() {
            return Vec::new();
        }
        let mut by_wording: FxHashMap<&Wording, Vec<Id>> = FxHashMap::default();
        free().for_each(|(id, wording)| by_wording.entry(wording).or_default().push(id));
        let free = Vec::from_iter(by_wording.into_iter().map(|(wording, labels)| (wording.parts(), labels)));
        // Among many, only a record that is the same all through can stand out.
        let least = if few { RELATED } else { SAME };
        let alike_to = |wordings: &Vec<&Wording>| {
            let own = Vec::from_iter(wordings.iter().map(|wording| wording.parts()));
            let likeness = |theirs: &Words| best(own.iter().map(|own| own.compare(theirs)));
            let all = free.iter().map(|(words, labels)| (likeness(words), labels));
            Vec::from_iter(all.filter(|(likeness, _)| likeness.score >= least))
        };
        let (mut alike, mut matches) = (FxHashMap::default(), Vec::new());
        for ours in open {
            for &(likeness, labels) in
                &*alike.entry(self.wordings(ours).collect()).or_insert_with_key(alike_to)
            {
                for &theirs in labels {
                    if !self.is_typed_answer(ours, theirs)
                        && !self.is_other_record(ours, theirs)
                        && !self.is_on_other_edge(ours, theirs)
                    {
                        let weight = 2.0 * likeness.score + self.support(ours, theirs, contexts);
                        matches.push(Match { ours, theirs, likeness, weight });
                    }
                }
            }
        }
        matches.sort_by_key(|pair| (pair.ours, pair.theirs));
        matches
    }

    fn is_repeated(&self, ours: Id) -> bool {
        self.ours[ours].wording().is_some_and(|wording| self.sheet.labels[wording].len() > 1)
    }

    fn means_the_same(&self, ours: Id, theirs: Id) -> bool {
        match self.image(ours) {
            Some(image) => image == theirs,
            None => self.theirs[theirs].wording().is_some_and(|wording| {
                let likeness = self.likeness(ours, wording);
                likeness.score == 1.0 || (self.is_free(theirs) && likeness.agrees && likeness.score >= SAME)
            }),
        }
    }

    /// "Sedan" in the row of another department is not our "Sedan".
    pub fn is_other_record(&self, ours: Id, theirs: Id) -> bool {
        let left = |outline: &Outline, id| {
            outline.touching(id, Axis::Row, false).next().filter(|&left| outline[left].is_label())
        };
        match (left(self.ours, ours), left(self.theirs, theirs)) {
            (Some(a), Some(b)) if self.ours[a].kind == self.theirs[b].kind => return false,
            (None, _) if !self.is_repeated(ours) => return false,
            _ => {}
        }
        let (our_record, their_record) = (self.ours.record(ours), self.theirs.record(theirs));
        our_record.clone().next().is_some()
            && their_record.clone().next().is_some()
            && !our_record.into_iter().any(|a| {
                their_record
                    .clone()
                    .any(|b| self.ours[a].kind == self.theirs[b].kind || self.means_the_same(a, b))
            })
    }

    /// The "Total" under the rows of a table is not the header of its column "Total revenue".
    fn is_on_other_edge(&self, ours: Id, theirs: Id) -> bool {
        Axis::BOTH.into_iter().any(|axis| {
            let crossing = self
                .ours
                .span(ours, axis)
                .take(8)
                .filter_map(|value| self.image(self.ours.near_heading(value, axis.other())?));
            let crossing = Vec::from_iter(crossing);
            let in_their_line =
                |way: Axis| crossing.iter().all(|&label| self.theirs.same_run(label, theirs, way));
            let is_corner = || crossing.iter().all(|&label| theirs < label);
            crossing.len() > 1 && Axis::BOTH.into_iter().any(in_their_line) && !is_corner()
        })
    }

    /// How much the surroundings speak for a pair.
    fn support(&self, ours: Id, theirs: Id, contexts: &[Contexts; 2]) -> f64 {
        let around = contexts[1].of(theirs);
        let shared = contexts[0]
            .of(ours)
            .into_iter()
            .filter(|&(a, _)| around.iter().any(|&(b, _)| self.means_the_same(a, b)));
        let same_direction = Axis::BOTH
            .into_iter()
            .all(|axis| !self.ours.heads(ours, axis) || self.theirs.heads(theirs, axis));
        let heads_several = |outline: &Outline, label| {
            Axis::BOTH.into_iter().any(|axis| outline.span(label, axis).nth(1).is_some())
        };
        shared.map(|(_, weight)| weight).sum::<f64>()
            + 0.6 * f64::from(heads_several(self.ours, ours) == heads_several(self.theirs, theirs))
            + 0.4 * f64::from(self.is_in_line(ours, theirs))
            + 0.35 * f64::from(same_direction)
            + 0.35 * f64::from(self.ours[ours].value == self.theirs[theirs].value)
    }

    /// Whether their label stands in the same list or header as the neighbours of ours.
    fn is_in_line(&self, ours: Id, theirs: Id) -> bool {
        self.neighbours(ours).any(|(axis, image)| self.theirs.same_run(image, theirs, axis))
    }

    fn neighbours(&self, label: Id) -> impl Iterator<Item = (Axis, Id)> {
        let ways = Axis::BOTH.into_iter().flat_map(|axis| [(axis, false), (axis, true)]);
        ways.filter_map(move |(axis, forwards)| {
            let labels =
                self.ours.touching(label, axis, forwards).take(4).take_while(|&id| self.ours[id].is_label());
            Some((axis, labels.filter_map(|id| self.image(id)).next()?))
        })
    }

    fn decides(&self, pair: &Match, contexts: &[Contexts; 2]) -> bool {
        let Match { ours, theirs, likeness, .. } = *pair;
        // A label of the handout is seldom reworded and moved away at once; a new note with its words is likelier.
        let strayed =
            self.known(ours).old && self.neighbours(ours).next().is_some() && !self.is_in_line(ours, theirs);
        likeness.agrees
            && likeness.score >= SAME
            && (likeness.score == 1.0 || !strayed)
            && !(self.is_repeated(ours) && self.is_in_other_block(ours, theirs, contexts))
    }

    /// Their label stands under the title of another block, and not under its own.
    fn is_in_other_block(&self, ours: Id, theirs: Id, contexts: &[Contexts; 2]) -> bool {
        let (mine, around) = (contexts[0].of(ours), contexts[1].of(theirs));
        let foreign = |&(id, _): &(Id, f64)| {
            self.source(id).is_some_and(|source| mine.iter().all(|&(own, _)| own != source))
        };
        let lost = |&(id, _): &(Id, f64)| {
            !self.is_repeated(id) && !around.iter().any(|&(other, _)| self.means_the_same(id, other))
        };
        around.iter().any(foreign) && mine.iter().any(lost)
    }

    fn is_like_a_sibling(&self, pair: &Match) -> bool {
        let (own, Some(wording)) = (self.ours[pair.ours].wording(), self.theirs[pair.theirs].wording())
        else {
            return false;
        };
        let siblings = Axis::BOTH.into_iter().flat_map(|axis| {
            [false, true].map(|forwards| self.ours.touching(pair.ours, axis, forwards).take(30))
        });
        let mut others =
            siblings.flatten().filter_map(|id| self.ours[id].wording()).filter(|&other| Some(other) != own);
        pair.likeness.score < 1.0
            && others.any(|other| other.compare(wording).score > pair.likeness.score - 0.05)
    }
}

fn best(likenesses: impl Iterator<Item = Likeness>) -> Likeness {
    likenesses.max_by(|a, b| a.score.total_cmp(&b.score)).unwrap_or_default()
}

/// Splits the matches into groups that share no label.
fn contests(matches: Vec<Match>) -> Vec<Vec<Match>> {
    let mut contests: Vec<Vec<Match>> = Vec::new();
    let mut contest_of: [FxHashMap<Id, usize>; 2] = Default::default();
    for pair in matches {
        let (first, second) =
            (contest_of[0].get(&pair.ours).copied(), contest_of[1].get(&pair.theirs).copied());
        let index = first.or(second).unwrap_or(contests.len());
        contests.resize_with(contests.len().max(index + 1), Vec::new);
        let merged = second.filter(|&other| other != index).map(|other| std::mem::take(&mut contests[other]));
        for pair in merged.into_iter().flatten().chain([pair]) {
            contest_of[0].insert(pair.ours, index);
            contest_of[1].insert(pair.theirs, index);
            contests[index].push(pair);
        }
    }
    contests.retain(|contest| !contest.is_empty());
    contests
}

/// The pairs of the best assignment that it cannot do without.
fn winners(contest: &[Match]) -> Vec<(Id, Id)> {
    let distinct = |side: fn(&Match) -> Id| {
        Vec::from_iter(contest.iter().map(side).collect::<std::collections::BTreeSet<_>>())
    };
    let (ours, theirs) = (distinct(|pair| pair.ours), distinct(|pair| pair.theirs));
    if ours.len().min(theirs.len()) > LARGEST_CONTEST || ours.len() > 4 * LARGEST_CONTEST {
        return Vec::new();
    }
    let points = |weight: f64| (weight * 1000.0) as i64;
    let mut weights = Matrix::new(ours.len(), theirs.len().max(ours.len()), 0);
    for pair in contest {
        weights
            [(ours.partition_point(|&id| id < pair.ours), theirs.partition_point(|&id| id < pair.theirs))] =
            points(pair.weight);
    }
    let (best, columns) = kuhn_munkres(&weights);
    let mut needed = Vec::new();
    for (row, column) in columns.into_iter().enumerate() {
        let weight = std::mem::take(&mut weights[(row, column)]);
        if weight > 0 && best - kuhn_munkres(&weights).0 >= points(MARGIN) {
            needed.push((ours[row], theirs[column]));
        }
        weights[(row, column)] = weight;
    }
    needed
}
