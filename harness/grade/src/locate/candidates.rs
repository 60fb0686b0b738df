//! The free cells that a value may be once labels and position have not decided, and the choice among them.

use rustc_hash::FxHashMap;
use sheetlab_model::Role;

use super::{
    flow::Flow,
    headings::only,
    outline::{Axis, Id, Kind},
    pairing::{Pairing, Reason},
    shape::Shape,
};

/// By how much the best candidate must beat the next, on a scale from 0 to 2.
const MARGIN: f64 = 0.15;
/// With more candidates than this, nothing is chosen.
const MOST_CANDIDATES: usize = 200;

/// Why a cell is a candidate, strongest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Standing {
    /// Its label is the one looked for, or like it.
    Named,
    /// It lies in the right row or column.
    InLine,
    /// Nothing else accounts for it.
    Loose,
}

impl Pairing<'_> {
    /// Their labels that are, or may be, the heading of our value.
    fn possible_headings(&self, value: Id, axis: Axis) -> Vec<Id> {
        match self.paired_heading(value, axis) {
            Some((_, image)) => vec![image],
            None => self
                .ours
                .heading(value, axis)
                .and_then(|label| self.hints.get(&label))
                .map_or(Vec::new(), |hint| hint.labels.clone()),
        }
    }

    pub fn named_candidates(&self, value: Id) -> Vec<Id> {
        let [rows, columns] = Axis::BOTH.map(|axis| self.possible_headings(value, axis));
        let mut found: Vec<_> = rows
            .iter()
            .flat_map(|&row| columns.iter().filter_map(move |&column| self.crossing(row, column)))
            .collect();
        for (axis, labels) in [(Axis::Row, rows), (Axis::Column, columns)] {
            if self.ours.own_label(value, axis).is_some() {
                let uncrossed = labels
                    .into_iter()
                    .filter(|&label| !found.iter().any(|&id| self.theirs.same_run(label, id, axis)));
                found.extend(uncrossed.flat_map(|label| self.beside(value, axis, label)).collect::<Vec<_>>());
            }
        }
        found.retain(|&id| {
            self.is_free(id) && (self.could_be(value, id) || self.theirs[id].kind == Kind::Formula)
        });
        found.sort_unstable();
        found.dedup();
        found
    }

    /// Whether their value has a label of its own kind that belongs to another of our values.
    pub fn is_named_otherwise(&self, value: Id, theirs: Id) -> bool {
        Axis::BOTH.into_iter().any(|axis| {
            let named = if self.ours.is_listed(value) {
                self.ours.own_label(value, axis)
            } else {
                self.ours.near_heading(value, axis)
            };
            named.is_some() && self.is_labelled_otherwise(value, theirs, axis)
        })
    }

    fn lies_in_other_line(&self, value: Id, theirs: Id) -> bool {
        Axis::BOTH.into_iter().any(|axis| self.is_labelled_otherwise(value, theirs, axis))
    }

    /// Whether their value lies in a line that belongs to something else, without a label to itself.
    fn is_accounted_for(&self, value: Id, theirs: Id) -> bool {
        Axis::BOTH.into_iter().any(|axis| {
            self.is_labelled_otherwise(value, theirs, axis)
                && self.theirs.own_label(theirs, axis.other()).is_none_or(|label| !self.is_free(label))
        })
    }

    fn is_unlabelled_entry(&self, theirs: Id) -> bool {
        self.theirs.touching(theirs, Axis::Row, false).next().is_none() && self.is_in_paired_list(theirs)
    }

    fn is_new_entry(&self, theirs: Id) -> bool {
        self.theirs.own_label(theirs, Axis::Row).is_some_and(|label| self.is_free(label))
            && self.is_in_paired_list(theirs)
    }

    /// Whether their value touches a paired one that has a label to itself.
    fn is_in_paired_list(&self, theirs: Id) -> bool {
        let mut neighbours = [false, true]
            .into_iter()
            .filter_map(|forwards| self.theirs.touching(theirs, Axis::Column, forwards).next());
        neighbours.any(|id| self.theirs.is_listed(id) && self.source(id).is_some())
    }

    /// Every free cell that our value may be.
    pub fn candidates(&self, value: Id, flow: &Flow) -> Vec<(Id, Standing)> {
        let mut found: Vec<_> =
            self.named_candidates(value).into_iter().map(|id| (id, Standing::Named)).collect();
        for axis in Axis::BOTH {
            let Some(anchor) = self.line(value, axis) else { continue };
            // The table may have been built the other way round.
            let turned = !self.theirs.heads(anchor, axis)
                && self.theirs[anchor].is_label()
                && self.theirs.heads(anchor, axis.other())
                && !self.ours.is_listed(value);
            let axis = if turned { axis.other() } else { axis };
            let fits = |&id: &Id| {
                self.could_be(value, id)
                    && !self.is_named_otherwise(value, id)
                    && self.is_within_reach(anchor, id, axis)
            };
            found.extend(
                self.theirs
                    .run(anchor, axis)
                    .filter(fits)
                    .take(MOST_CANDIDATES + 1)
                    .map(|id| (id, Standing::InLine)),
            );
        }
        let shape = Shape::of(flow.solution, self.ours.cell(value));
        let is_loose = |&id: &Id| {
            let cell = self.theirs.cell(id);
            let unaccounted = || !self.is_accounted_for(value, id) || self.is_unlabelled_entry(id);
            match (&self.ours[value].kind, &self.theirs[id].kind) {
                (Kind::Formula, Kind::Formula) => {
                    let same_data =
                        || flow.shared_data(self.ours.cell(value), cell).is_some_and(|share| share > 0.0);
                    let in_table = !self.ours.is_listed(value)
                        && Axis::BOTH.into_iter().any(|axis| self.line(value, axis).is_some());
                    (unaccounted() && (!in_table || same_data()))
                        || (shape.calculates()
                            && shape.is_kept_in(&Shape::of(flow.submission, cell))
                            && same_data())
                }
                (Kind::Formula, _) => {
                    self.ours.is_listed(value)
                        && (self.theirs.is_listed(id) || self.is_unlabelled_entry(id))
                        && unaccounted()
                        && !flow.reads.includes(cell)
                }
                _ => {
                    let stands_apart = || {
                        self.theirs.touching(id, Axis::Row, false).next().is_none()
                            && flow.reads.names_alone(cell)
                    };
                    (unaccounted() || stands_apart()) && flow.reads.includes(cell)
                }
            }
        };
        let loose = (0..self.theirs.len()).filter(|&id| self.could_be(value, id)).filter(is_loose);
        found.extend(loose.take(MOST_CANDIDATES + 1).map(|id| (id, Standing::Loose)));
        found.sort_unstable();
        found.dedup_by_key(|&mut (id, _)| id);
        found
    }

    /// A run goes on across gaps, but a block further along it that has other labels is not the same line.
    fn is_within_reach(&self, anchor: Id, id: Id, axis: Axis) -> bool {
        let forwards = id > anchor;
        let between = self.theirs.walk(anchor, axis, forwards).take_while(|&other| other != id);
        let mut steps =
            [anchor].into_iter().chain(between).chain([id]).map(|id| axis.step(self.theirs[id].position));
        let mut last = steps.next().unwrap_or_default();
        (forwards || !self.theirs[anchor].is_label())
            && steps.all(|step| std::mem::replace(&mut last, step).abs_diff(step) <= 4)
    }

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
                self.theirs
                    .touching(id, Axis::Row, false)
                    .chain(self.theirs.touching(id, Axis::Column, false))
                    .any(|label| self.theirs[label].is_label())
            };
            let labelled_rival = self.ours[value].kind == Kind::Formula
                && candidates.iter().any(|&(id, _)| {
                    is_labelled(id)
                        && self.theirs.is_listed(id)
                        && flow
                            .shared_data(self.ours.cell(value), self.theirs.cell(id))
                            .is_some_and(|share| share > 0.0)
                });
            for (id, own) in candidates {
                let mut rating = self.rate(value, id, own, flow);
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

    fn rate(&self, value: Id, theirs: Id, standing: Standing, flow: &Flow) -> Rating {
        let (ours, cell) = (self.ours.cell(value), self.theirs.cell(theirs));
        let gap_of = |axis| self.gap(value, axis).filter(|gap| gap.ours.len() == gap.theirs.len());
        // Among old and new values the order is the participant's choice, and says nothing.
        let in_place = Axis::BOTH.into_iter().filter_map(gap_of).any(|gap| {
            gap.ours.iter().all(|&id| self.known(id).old == self.known(value).old)
                && (gap.ours.len() == 1 || self.ours[value].kind == Kind::Formula)
                && gap.ours.iter().zip(&gap.theirs).any(|pair| pair == (&value, &theirs))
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
            && Axis::BOTH
                .into_iter()
                .filter_map(gap_of)
                .flat_map(|gap| gap.theirs.into_iter().take(MOST_CANDIDATES))
                .any(|id| {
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

    /// Another constant under the label of an input, which formulas read while they ignore the one that was found.
    pub fn twin_in_use(&self, value: Id, flow: &Flow) -> Option<Id> {
        let is_read = |id| flow.reads.includes(self.theirs.cell(id));
        let label = |id| {
            Axis::BOTH.into_iter().find_map(|axis| self.theirs[self.theirs.own_label(id, axis)?].wording())
        };
        let image = self
            .image(value)
            .filter(|&image| self.known(value).role == Some(Role::Input) && !is_read(image))?;
        let own = label(image)?;
        let is_twin = |&id: &Id| {
            self.is_free(id) && self.theirs[id].kind != Kind::Formula && label(id) == Some(own) && is_read(id)
        };
        self.theirs.values().find(is_twin)
    }

    /// The candidates that keep a value from being called absent, likeliest first.
    pub fn doubts(&self, value: Id, flow: &Flow) -> Vec<Id> {
        let mut candidates = self.candidates(value, flow);
        if self.is_in_replaced_table(value) {
            return Vec::new();
        }
        if self.ours[value].kind == Kind::Formula {
            // Many typed numbers are data, not answers.
            let typed = |&(id, standing): &(Id, Standing)| {
                self.theirs[id].kind != Kind::Formula
                    && (standing != Standing::Named || self.lies_in_other_line(value, id))
            };
            if candidates.iter().filter(|candidate| typed(candidate)).count()
                > 2 * self.sheet.study_cells.len() + 10
            {
                candidates.retain(|candidate| !typed(candidate));
            }
            // Out of place, under another name, built otherwise and blind to an input, a formula is a side calculation.
            let (ours, shape) = (self.ours.cell(value), Shape::of(flow.solution, self.ours.cell(value)));
            candidates.retain(|&(id, standing)| {
                let cell = self.theirs.cell(id);
                standing != Standing::Loose
                    || self.theirs[id].kind != Kind::Formula
                    || !self.theirs.is_listed(id)
                    || self.is_unlabelled_entry(id)
                    || shape.overlaps(&Shape::of(flow.submission, cell))
                    || !flow.misses_an_input(ours, cell)
            });
        }
        // People seldom delete an input that they were given, and calling it absent would fail a right workbook.
        let was_given = self.known(value).old || self.sheet.handed_out.is_none();
        if candidates.is_empty() && self.known(value).role == Some(Role::Input) {
            let may_be = |&id: &Id| {
                let (cell, item) = (self.theirs.cell(id), &self.theirs[id]);
                self.is_free(id)
                    && (item.kind == Kind::Constant || (item.is_label() && self.known(value).holds_text))
                    && if was_given {
                        flow.reads.includes(cell)
                    } else {
                        flow.reads.names_alone(cell) || self.is_new_entry(id)
                    }
            };
            candidates.extend((0..self.theirs.len()).filter(may_be).map(|id| (id, Standing::Loose)));
        }
        let mut rated: Vec<_> = candidates
            .into_iter()
            .take(MOST_CANDIDATES)
            .map(|(id, standing)| (id, self.rate(value, id, standing, flow).score))
            .collect();
        rated.sort_by(|a, b| b.1.total_cmp(&a.1));
        rated.into_iter().map(|(id, _)| id).collect()
    }

    /// Whether the value's table is there with other records in it: other labels and other numbers.
    pub fn is_in_replaced_table(&self, value: Id) -> bool {
        let replaced = |axis: Axis| {
            let (label, image) = self.paired_heading(value, axis)?;
            let ours: Vec<_> = self
                .ours
                .span(label, axis)
                .filter(|&id| self.known(id).role.is_none() && self.ours[id].kind == Kind::Constant)
                .collect();
            let mut theirs: Vec<_> = self.theirs.span(image, axis).map(|id| &self.theirs[id].value).collect();
            let found = ours.iter().filter(|&&id| !self.is_open(id)).count();
            let take = |&&id: &&Id| {
                theirs
                    .iter()
                    .position(|value| **value == self.ours[id].value)
                    .map(|index| theirs.swap_remove(index))
                    .is_some()
            };
            let same_numbers = ours.iter().take(500).filter(take).count();
            Some(ours.len() >= 10 && 4 * found < ours.len() && 5 * same_numbers < 4 * ours.len().min(500))
        };
        self.ours[value].kind != Kind::Formula
            && self.named_candidates(value).is_empty()
            && only(Axis::BOTH.into_iter().filter(|&axis| replaced(axis) == Some(true))).is_some()
    }
}

struct Rating {
    score: f64,
    /// Something besides elimination speaks for the pair.
    supported: bool,
}
