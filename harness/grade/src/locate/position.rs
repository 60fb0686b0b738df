//! Pairs values that no label names, by where they lie among their neighbours.

use rustc_hash::FxHashSet;
use sheetlab_model::Role;

use super::{
    headings::only,
    outline::{Axis, Id, Kind, Outline},
    pairing::{Pairing, Reason},
};

/// Unpaired values in one line between the same neighbours, on our side and on theirs.
pub(super) struct Gap {
    pub ours: Vec<Id>,
    pub theirs: Vec<Id>,
}

impl Pairing<'_> {
    /// Their item whose run is the line of our value: the image of its heading, or of a value beside it.
    pub fn line(&self, value: Id, axis: Axis) -> Option<Id> {
        let heading = self.paired_heading(value, axis).map(|(_, image)| image);
        let near = self.ours.near_heading(value, axis).is_some();
        heading
            .filter(|_| near)
            .or_else(|| self.line_mate(value, axis))
            .or(heading.filter(|_| !self.ours.is_listed(value)))
    }

    /// Whether their value stands under a label that belongs to something else than our value.
    pub fn is_labelled_otherwise(&self, value: Id, theirs: Id, axis: Axis) -> bool {
        let Some(heading) = self.theirs.near_heading(theirs, axis) else { return false };
        let own = |label: Id| {
            Axis::BOTH.into_iter().any(|axis| {
                std::iter::successors(self.ours.heading(value, axis), |&id| self.ours.heading(id, axis))
                    .take(20)
                    .any(|id| id == label)
            })
        };
        match self.source(heading) {
            // Typed text that was paired as a value is no label.
            Some(label) => self.ours[label].is_label() && !own(label),
            None => !self.is_free(heading),
        }
    }

    /// Whether the labels that are alike, but not enough to decide, point elsewhere.
    pub fn is_against_hints(&self, value: Id, theirs: Id) -> bool {
        Axis::BOTH.into_iter().any(|axis| {
            let (Some(ours), Some(heading)) =
                (self.ours.near_heading(value, axis), self.theirs.near_heading(theirs, axis))
            else {
                return false;
            };
            let hinted =
                |label: &Id| self.hints.get(label).is_some_and(|hint| hint.labels.contains(&heading));
            let taken = self.hints.iter().any(|(_, hint)| hint.labels == [heading]);
            self.image(ours) != Some(heading) && !hinted(&ours) && taken
        })
    }

    /// Pairs a value whose row and column are both known through the values beside it.
    pub fn pair_by_lines(&mut self, open: &[Id]) -> bool {
        let at_crossing = |&value: &Id| {
            let [row, column] = Axis::BOTH.map(|axis| self.line(value, axis));
            let (row, column) = (row?, column?);
            let id = self
                .theirs
                .at(Axis::Row.position(self.theirs[row].position.row, self.theirs[column].position.column))?;
            let fits = self.could_be(value, id)
                && self.theirs.same_run(row, id, Axis::Row)
                && self.theirs.same_run(column, id, Axis::Column)
                && Axis::BOTH.into_iter().all(|axis| {
                    self.ours.near_heading(value, axis).is_none()
                        || !self.is_labelled_otherwise(value, id, axis)
                });
            fits.then_some((value, id, Reason::Neighbours))
        };
        let proposals = open.iter().filter_map(at_crossing).collect();
        self.accept(proposals)
    }

    /// Pairs a value whose row holds constants, such as a date and an id, that only one of their rows holds too.
    pub fn pair_by_record(&mut self, open: &[Id]) -> bool {
        let in_record = |value: Id, axis: Axis| {
            let fixed = |&id: &Id| {
                self.known(id).role.is_none()
                    && self.known(id).old
                    && !matches!(self.ours[id].kind, Kind::Formula | Kind::Slot)
            };
            let record: Vec<_> = stretch(self.ours, value, axis).filter(fixed).take(12).collect();
            let in_table = self
                .ours
                .touching(value, axis.other(), true)
                .chain(self.ours.touching(value, axis.other(), false))
                .next()
                .is_some();
            if !in_table || !record.iter().any(|&id| self.ours[id].kind == Kind::Constant) {
                return None;
            }
            let holds = |outline: &Outline, id: Id| {
                record.iter().all(|&ours| {
                    stretch(outline, id, axis).any(|other| outline[other].value == self.ours[ours].value)
                })
            };
            only(self.ours.run(value, axis.other()).filter(|&id| holds(self.ours, id)))?;
            let line = self.theirs.run(self.line(value, axis.other())?, axis.other());
            let found = only(line.filter(|&id| self.could_be(value, id) && holds(self.theirs, id)))?;
            (!self.is_labelled_otherwise(value, found, axis)).then_some((value, found, Reason::Record))
        };
        let study_cells = open.iter().filter(|&&id| self.known(id).role.is_some());
        let proposals =
            study_cells.flat_map(|&value| Axis::BOTH.map(|axis| in_record(value, axis))).flatten().collect();
        self.accept(proposals)
    }

    /// Our value and the unpaired ones that touch it in its line, in reading order.
    fn open_stretch(&self, value: Id, axis: Axis) -> Vec<Id> {
        let open = |&id: &Id| !self.ours[id].is_label() && self.is_open(id);
        let [mut ours, after] = [false, true]
            .map(|forwards| Vec::from_iter(self.ours.touching(value, axis, forwards).take_while(open)));
        ours.reverse();
        ours.push(value);
        ours.extend(after);
        ours
    }

    pub fn gap(&self, value: Id, axis: Axis) -> Option<Gap> {
        let ours = self.open_stretch(value, axis);
        let from = |end: Id, forwards: bool| {
            let neighbour = self
                .ours
                .touching(end, axis, !forwards)
                .next()
                .or(self.ours.near_heading(end, axis).filter(|_| forwards))?;
            Some(self.free_values(self.image(neighbour)?, axis, forwards, value))
        };
        let theirs = match (from(ours[0], true), from(ours[ours.len() - 1], false)) {
            (Some(a), Some(b)) if a != b => return None,
            (a, b) => a.or(b)?,
        };
        Some(Gap { ours, theirs })
    }

    /// The free values that follow one of their items, in reading order. Empty lines may have been inserted.
    fn free_values(&self, from: Id, axis: Axis, forwards: bool, value: Id) -> Vec<Id> {
        let free = |&id: &Id| {
            self.is_free(id)
                && self.theirs.same_run(from, id, axis)
                && (!self.theirs[id].is_label() || self.could_be(value, id))
        };
        let Some(first) = self.theirs.walk(from, axis, forwards).next().filter(free) else {
            return Vec::new();
        };
        let mut values = Vec::from_iter(
            [first].into_iter().chain(self.theirs.touching(first, axis, forwards).take_while(free)),
        );
        values.sort_unstable();
        values
    }

    /// Pairs values of the handout where as many of theirs lie between the same neighbours.
    pub fn pair_by_gaps(&mut self, open: &[Id]) -> bool {
        let mut proposals = Vec::new();
        for axis in Axis::BOTH {
            let (mut seen, mut in_vain) = (FxHashSet::default(), FxHashSet::default());
            for &value in open {
                // The values of a stretch have the same gap, but that one which holds text may also be a label.
                let holds_text = self.known(value).holds_text;
                if seen.contains(&value) || in_vain.contains(&(value, holds_text)) {
                    continue;
                }
                let Some(mut gap) = self.gap(value, axis) else {
                    in_vain.extend(self.open_stretch(value, axis).into_iter().map(|id| (id, holds_text)));
                    continue;
                };
                seen.extend(gap.ours.iter().copied());
                // Where a task adds a cell, people choose its place, so only the old cells keep an order.
                gap.ours.retain(|&id| self.known(id).old);
                let pairs: Vec<_> = gap.ours.iter().copied().zip(gap.theirs.iter().copied()).collect();
                let fits = |&(ours, theirs): &(Id, Id)| {
                    self.could_be(ours, theirs)
                        && !self.is_against_hints(ours, theirs)
                        && (self.ours.near_heading(ours, axis.other()).is_none()
                            || !self.is_labelled_otherwise(ours, theirs, axis.other()))
                };
                if gap.ours.len() == gap.theirs.len()
                    && pairs.iter().all(fits)
                    && !self.is_other_data(&pairs, axis)
                {
                    proposals
                        .extend(pairs.into_iter().map(|(ours, theirs)| (ours, theirs, Reason::Neighbours)));
                }
            }
        }
        self.accept(proposals)
    }

    /// Whether the constants in and beside these pairs show that the lines were sorted or replaced.
    fn is_other_data(&self, pairs: &[(Id, Id)], axis: Axis) -> bool {
        let across = |&(ours, theirs): &(Id, Id)| {
            [false, true].into_iter().flat_map(move |forwards| {
                self.ours
                    .touching(ours, axis.other(), forwards)
                    .zip(self.theirs.touching(theirs, axis.other(), forwards))
                    .take(4)
            })
        };
        let all: Vec<_> =
            pairs.iter().copied().chain(pairs.iter().flat_map(across).filter(|_| pairs.len() > 1)).collect();
        let fixed = || {
            pairs.iter().filter(|&&(ours, _)| {
                self.ours[ours].kind == Kind::Constant && self.known(ours).role.is_none()
            })
        };
        let changed =
            fixed().filter(|&&(ours, theirs)| self.ours[ours].value != self.theirs[theirs].value).count();
        let moved_label = |&(ours, theirs): &(Id, Id)| {
            let wording = self.theirs[theirs].wording().filter(|_| self.ours[ours].is_label());
            wording.is_some_and(|wording| {
                self.ours[ours].wording() != Some(wording) && self.sheet.labels.contains_key(wording)
            })
        };
        self.looks_sorted(&all)
            || all.iter().any(moved_label)
            || (changed >= 2 && 2 * changed > fixed().count())
    }

    /// Pairs everything by position if the sheet has the layout of the solution or handout, as after a translation.
    pub fn pair_by_layout(&mut self) -> bool {
        let theirs = self.theirs.packed();
        let fits = |layout: &&Vec<(sheetlab_model::Position, Option<Id>)>| {
            layout.iter().map(|&(at, _)| at).eq(theirs.iter().copied())
        };
        let Some(layout) = self.sheet.layouts.iter().find(fits) else { return false };
        let pairs: Vec<_> =
            layout.iter().enumerate().filter_map(|(theirs, &(_, ours))| Some((ours?, theirs))).collect();
        let agrees = |&(ours, theirs): &(Id, Id)| {
            let wording = self.theirs[theirs].wording();
            self.image(ours).map_or(self.is_free(theirs), |image| image == theirs)
                && (self.ours[ours].is_label() == wording.is_some() || self.known(ours).holds_text)
                && wording.is_none_or(|wording| {
                    self.ours[ours]
                        .wording()
                        .is_none_or(|own| own == wording || !self.sheet.labels.contains_key(wording))
                })
                && (self.known(ours).role != Some(Role::Input) || self.theirs[theirs].kind != Kind::Formula)
        };
        // An added line in another place than the solution's gives the same layout, with other cells in it.
        let only_old = pairs.iter().all(|&(ours, _)| self.known(ours).old || !self.is_open(ours));
        only_old
            && pairs.iter().all(agrees)
            && !self.is_other_data(&pairs, Axis::Row)
            && self.accept(pairs.into_iter().map(|(ours, theirs)| (ours, theirs, Reason::Layout)).collect())
    }

    /// Pairs the labels of values that were paired without them, so that the rest of their lines follows.
    pub fn pair_labels_of_values(&mut self, values: &[Id]) {
        let mut proposals = Vec::new();
        for (&value, axis) in values.iter().flat_map(|value| Axis::BOTH.map(|axis| (value, axis))) {
            let theirs = self.image(value).and_then(|image| self.theirs.near_heading(image, axis));
            if let (Some(ours), Some(theirs)) = (self.ours.near_heading(value, axis), theirs)
                && self.ours.own_label(value, axis).is_some()
                    == self.image(value).is_some_and(|image| self.theirs.own_label(image, axis).is_some())
            {
                proposals.push((ours, theirs, Reason::Neighbours));
            }
        }
        self.accept(proposals);
    }
}

/// The other items of a row or column, up to the empty cells on both sides.
fn stretch(outline: &Outline, id: Id, axis: Axis) -> impl Iterator<Item = Id> {
    [false, true].into_iter().flat_map(move |forwards| outline.touching(id, axis, forwards).take(40))
}
