//! What keeps a value from being called found or absent.

use sheetlab_model::Role;

use super::{
    candidates::{MOST_CANDIDATES, Standing},
    flow::Flow,
    headings::only,
    outline::{Axis, Id, Kind},
    pairing::Pairing,
    shape::Shape,
};

impl Pairing<'_> {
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
        let gaps = self.even_gaps(value);
        let mut rated: Vec<_> = candidates
            .into_iter()
            .take(MOST_CANDIDATES)
            .map(|(id, standing)| (id, self.rate(value, id, standing, &gaps, flow).score))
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
