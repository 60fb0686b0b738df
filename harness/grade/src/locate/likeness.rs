//! The choice among a value's candidates, by data flow and formula shape.

use rustc_hash::FxHashMap;
use sheetlab_model::Role;

use super::{
    candidates::{MOST_CANDIDATES, Standing},
    flow::Flow,
    outline::{Axis, Id, Kind},
    pairing::{Pairing, Reason},
    position::Gap,
    shape::Shape,
};

/// By how much the best candidate must beat the next, on a scale from 0 to 2.
const MARGIN: f64 = 0.15;

impl Pairing<'_> {
    /// Chooses for each value the candidate that is clearly likeliest, if something beyond elimination speaks for it.
    pub fn by_likeness(&self, open: &[Id], standing: Standing, flow: &Flow) -> Vec<(Id, Id, Reason)> {
        let mut rated: Vec<(Id, Id, Rating)> = Vec::new();
        for &value in open {
            let candidates = self.candidates(value, flow);
            let tied = self.hints_of(value).any(|hint| hint.tied);
            let best = candidates.iter().map(|&(_, standing)| standing).min();
            // Choosing by formula between two cells with the right label would be choosing the better answer.
            let may_choose = !tied && candidates.len() <= MOST_CANDIDATES;
            // Nor may a scratch formula without a label win by its shape over one that was given a label.
            let is_labelled = |id: Id| {
                Axis::BOTH
                    .into_iter()
                    .any(|axis| self.theirs.heading(id, axis) >= Some(self.theirs.stretch_ends(id, axis)[0]))
            };
            let labelled_rival = self.ours[value].kind == Kind::Formula
                && candidates.iter().any(|&(id, _)| {
                    is_labelled(id)
                        && self.theirs.is_listed(id)
                        && flow
                            .shared_data(self.ours.cell(value), self.theirs.cell(id))
                            .is_some_and(|share| share > 0.0)
                });
            let gaps = if candidates.is_empty() { Vec::new() } else { self.even_gaps(value) };
            for (id, own) in candidates {
                let mut rating = self.rate(value, id, own, &gaps, flow);
                rating.supported &= own != Standing::Loose || !labelled_rival || is_labelled(id);
                rating.supported &= may_choose
                    && own <= standing
                    && (best != Some(Standing::Named) || own == Standing::Named || !self.is_named(value));
                rated.push((value, id, rating));
            }
        }
        let mut scores: [FxHashMap<Id, Vec<f64>>; 2] = Default::default();
        for (value, id, rating) in &rated {
            scores[0].entry(*value).or_default().push(rating.score);
            scores[1].entry(*id).or_default().push(rating.score);
        }
        let stands_out =
            |scores: &[f64], own: f64| scores.iter().filter(|&&score| score > own - MARGIN).count() == 1;
        let clear = rated.into_iter().filter(|(value, id, rating)| {
            rating.supported
                && stands_out(&scores[0][value], rating.score)
                && stands_out(&scores[1][id], rating.score)
        });
        clear
            .map(|(value, id, _)| {
                (
                    value,
                    id,
                    if self.ours[value].kind == Kind::Formula { Reason::Shape } else { Reason::Feeds },
                )
            })
            .collect()
    }

    fn hints_of(&self, value: Id) -> impl Iterator<Item = &super::pairing::Hint> {
        Axis::BOTH.into_iter().filter_map(move |axis| self.hints.get(&self.ours.near_heading(value, axis)?))
    }

    /// Whether the value's own labels were paired, so that only cells under them can be it.
    fn is_named(&self, value: Id) -> bool {
        self.hints_of(value).next().is_none()
    }

    /// The value's gaps that hold as many values on their side as on ours.
    pub fn even_gaps(&self, value: Id) -> Vec<Gap> {
        let gaps = Axis::BOTH.into_iter().filter_map(|axis| self.gap(value, axis));
        gaps.filter(|gap| gap.ours.len() == gap.theirs.len()).collect()
    }

    /// `gaps` are the value's [even gaps](Self::even_gaps).
    pub fn rate(&self, value: Id, theirs: Id, standing: Standing, gaps: &[Gap], flow: &Flow) -> Rating {
        let (ours, cell) = (self.ours.cell(value), self.theirs.cell(theirs));
        // Among old and new values the order is the participant's choice, and says nothing.
        let in_place = gaps.iter().any(|gap| {
            gap.ours.binary_search(&value).is_ok_and(|place| gap.theirs[place] == theirs)
                && (gap.ours.len() == 1 || self.ours[value].kind == Kind::Formula)
                && gap.ours.iter().all(|&id| self.known(id).old == self.known(value).old)
        });
        let bonus = [0.6, 0.2, 0.0][standing as usize];
        let placed = standing != Standing::Loose;
        if self.ours[value].kind != Kind::Formula {
            let fed = flow.shared_outputs(ours, cell);
            let is_input = self.known(value).role == Some(Role::Input);
            // One that feeds nothing cannot change a grade; one that feeds other outputs is something else.
            let supported = fed.map_or(
                placed && (standing == Standing::Named || self.ours.is_listed(value) || !is_input),
                |share| share >= 0.5,
            );
            // The rows of a table all feed the same outputs, so that says nothing about which row this is.
            let in_range = !flow.reads.names_alone(cell) && flow.reads.includes(cell);
            let record = in_range && self.known(value).old && standing != Standing::Named;
            return Rating {
                score: bonus + fed.unwrap_or(0.3) + 0.2 * f64::from(in_place),
                supported: supported && self.theirs[theirs].kind != Kind::Formula && !record,
            };
        }
        let (shape, other) = (Shape::of(flow.solution, ours), Shape::of(flow.submission, cell));
        let data = flow.shared_data(ours, cell);
        let (same_data, other_data) = (data.is_some_and(|share| share > 0.0), data == Some(0.0));
        let kept = shape.is_kept_in(&other);
        let typed = self.theirs[theirs].kind != Kind::Formula;
        let like_neighbours = || {
            let mates = Axis::BOTH.into_iter().filter_map(|axis| self.line_mate(value, axis));
            mates.into_iter().any(|mate| {
                Shape::of(flow.solution, self.ours.cell(self.source(mate).unwrap_or(value))) == shape
                    && Shape::of(flow.submission, self.theirs.cell(mate)) == other
            })
        };
        let supported = if !placed {
            // A cell of a table is not found outside the table.
            kept && same_data
                && (self.ours.is_listed(value)
                    || Axis::BOTH.into_iter().all(|axis| self.line(value, axis).is_none()))
        } else if self.hints_of(value).any(|hint| hint.like_a_sibling) {
            (kept && (shape.calculates() || !other_data)) || like_neighbours()
        } else {
            (kept && (shape.calculates() || same_data))
                || (shape.overlaps(&other) && same_data)
                || like_neighbours()
                || (typed && standing == Standing::Named && !self.lies_in_other_line(value, theirs))
        };
        let likeness = if typed { 0.0 } else { shape.likeness(&other) };
        // Position only breaks a tie: it must not outweigh a formula that is more like another value's.
        let rival_fits_better = in_place
            && gaps.iter().flat_map(|gap| gap.theirs.iter().take(MOST_CANDIDATES)).any(|&id| {
                shape.likeness(&Shape::of(flow.submission, self.theirs.cell(id))) > likeness + 1e-9
            });
        Rating {
            score: bonus
                + likeness
                + 0.5 * data.unwrap_or(0.0)
                + 0.3 * f64::from(in_place && !rival_fits_better),
            supported,
        }
    }
}

pub(super) struct Rating {
    pub score: f64,
    /// Something besides elimination speaks for the pair.
    supported: bool,
}
