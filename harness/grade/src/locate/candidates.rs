//! The free cells that a value may be once labels and position have not decided.

use std::ops::RangeInclusive;

use super::{
    flow::Flow,
    outline::{Axis, Id, Kind},
    pairing::Pairing,
    shape::Shape,
};

/// With more candidates than this, nothing is chosen.
pub(super) const MOST_CANDIDATES: usize = 200;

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

    pub fn lies_in_other_line(&self, value: Id, theirs: Id) -> bool {
        Axis::BOTH.into_iter().any(|axis| self.is_labelled_otherwise(value, theirs, axis))
    }

    /// Whether their value lies in a line that belongs to something else, without a label to itself.
    fn is_accounted_for(&self, value: Id, theirs: Id) -> bool {
        Axis::BOTH.into_iter().any(|axis| {
            self.is_labelled_otherwise(value, theirs, axis)
                && self.theirs.own_label(theirs, axis.other()).is_none_or(|label| !self.is_free(label))
        })
    }

    pub fn is_unlabelled_entry(&self, theirs: Id) -> bool {
        self.theirs.touching(theirs, Axis::Row, false).next().is_none() && self.is_in_paired_list(theirs)
    }

    pub fn is_new_entry(&self, theirs: Id) -> bool {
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
            let reach = self.reach(anchor, axis);
            let fits = |&id: &Id| {
                reach.contains(&id) && self.could_be(value, id) && !self.is_named_otherwise(value, id)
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
    fn reach(&self, anchor: Id, axis: Axis) -> RangeInclusive<Id> {
        let step = |id: Id| axis.step(self.theirs[id].position);
        let end = |forwards| {
            let mut last = anchor;
            let line = self.theirs.walk(anchor, axis, forwards);
            let near = line.take_while(|&id| step(std::mem::replace(&mut last, id)).abs_diff(step(id)) <= 4);
            near.last().unwrap_or(anchor)
        };
        (if self.theirs[anchor].is_label() { anchor + 1 } else { end(false) })..=end(true)
    }
}
