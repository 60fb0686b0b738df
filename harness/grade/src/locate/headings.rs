//! Pairs values by the labels of their row and column. Neither formulas nor results are looked at.

use sheetlab_model::{Position, Role};

use super::{
    outline::{Axis, Id, Kind},
    pairing::{Pairing, Reason},
};

impl Pairing<'_> {
    /// Pairs those of these values that stand under paired labels. Returns whether any was paired.
    pub fn pair_by_headings(&mut self, values: impl Iterator<Item = Id>) -> bool {
        let open = values.filter(|&id| self.is_open(id));
        let proposals = open.filter_map(|id| Some((id, self.under_headings(id)?, Reason::Labels))).collect();
        self.accept(proposals)
    }

    /// Our heading that names the value on this axis, with its image. A word that many records share, such as a
    /// unit or a status, is passed over when it is not paired.
    pub fn paired_heading(&self, value: Id, axis: Axis) -> Option<(Id, Id)> {
        let mut label = self.ours.heading(value, axis)?;
        for _ in 0..20 {
            if let Some(image) = self.image(label) {
                return Some((label, image));
            }
            let repeated = self.sheet.labels[self.ours[label].wording()?].len() > 1;
            let further = self.ours.near_heading(label, axis).filter(|_| repeated)?;
            // Only a label that is unique can stand for the whole record.
            if self.image(further).is_some() && self.sheet.labels[self.ours[further].wording()?].len() > 1 {
                return None;
            }
            // Beyond other values it may head a neighbouring list or block.
            if self.ours.touching(label, axis, false).next() != Some(further) {
                return None;
            }
            label = further;
        }
        None
    }

    fn under_headings(&self, value: Id) -> Option<Id> {
        let [row, column] = Axis::BOTH.map(|axis| self.paired_heading(value, axis));
        let near = Axis::BOTH.map(|axis| self.ours.near_heading(value, axis).is_some());
        let crossing = || {
            let (row, column) = (row?, column?);
            let in_table = || {
                self.in_same_table(Axis::Row, row, column)
                    .or_else(|| self.in_same_table(Axis::Column, column, row))
            };
            self.crossing(row.1, column.1).or_else(in_table).filter(|&id| self.can_hold(value, id))
        };
        // Where each label has one value, a far heading may be that of another block, and only breaks a tie.
        let in_span = |axis: Axis| {
            let (_, image) = [row, column][axis as usize].filter(|_| near[axis as usize])?;
            let alone = self.ours.own_label(value, axis).is_some();
            (alone || !near[axis.other() as usize]).then(|| self.in_span(value, axis, image))?
        };
        let listed = || match Axis::BOTH.map(in_span) {
            [Some(a), Some(b)] if a != b => None,
            [a, b] => a.or(b),
        };
        let found = if near == [true, true] || !self.ours.is_listed(value) {
            // Both labels are there and cross in an empty cell: what stands elsewhere in the line is something else.
            let under_other = |id: Id| {
                Axis::BOTH.into_iter().any(|axis| {
                    let heading =
                        [row, column][axis as usize].map(|(_, image)| image).filter(|_| near[axis as usize]);
                    heading.zip(self.theirs.near_heading(id, axis)).is_some_and(|(own, other)| {
                        !self.theirs.same_run(own, other, axis)
                            && self.theirs.heads(own, axis)
                            && !self.theirs.is_listed(id)
                    })
                })
            };
            crossing()
                .or_else(|| self.empty_crossing(value).is_none().then(listed)?.filter(|&id| !under_other(id)))
        } else {
            listed().or_else(crossing)
        };
        found.or_else(|| self.under_alias(value))
    }

    /// For a cell that has no label in the solution.
    fn under_alias(&self, value: Id) -> Option<Id> {
        let aliases = &self.known(value).aliases;
        if aliases.is_empty() {
            return None;
        }
        let labels =
            self.theirs.labels().filter(|(id, wording)| self.is_free(*id) && aliases.contains(wording));
        only(labels.flat_map(|(label, _)| self.beside(value, Axis::Row, label)))
    }

    fn can_hold(&self, value: Id, theirs: Id) -> bool {
        self.is_free(theirs)
            && (self.theirs[theirs].kind != Kind::Slot || self.ours[value].kind != Kind::Formula)
    }

    /// The item in the row of one label and the column of the other, either way round.
    pub fn crossing(&self, a: Id, b: Id) -> Option<Id> {
        [(a, b), (b, a)].into_iter().find_map(|(row, column)| {
            let id = self.theirs.at(self.crossing_position(row, column)?)?;
            // Typed text after an empty cell starts a run of its own, but still belongs to the labels.
            let reaches = |label, axis| {
                let before = self.theirs.walk(id, axis, false).next().filter(|_| self.theirs[id].is_label());
                self.theirs.same_run(label, before.unwrap_or(id), axis)
            };
            (reaches(row, Axis::Row) && reaches(column, Axis::Column)).then_some(id)
        })
    }

    /// The crossing in a table whose columns were reordered, so that a value may stand before the name of its record.
    fn in_same_table(
        &self,
        axis: Axis,
        (label, image): (Id, Id),
        (header, header_image): (Id, Id),
    ) -> Option<Id> {
        let first = self.ours.stretch_ends(label, axis.other())[0];
        let [first, own, header_line] = [first, label, header].map(|id| axis.line(self.ours[id].position));
        let top = axis.position(header_line, axis.step(self.ours[label].position));
        let top = (first..own).contains(&header_line).then(|| self.ours.at(top))??;
        let [top, name, header] = [self.image(top)?, image, header_image].map(|id| self.theirs[id].position);
        let id = self.theirs.at(axis.position(axis.line(name), axis.step(header)))?;
        let same_table = axis.line(top) == axis.line(header) && axis.step(top) == axis.step(name);
        (same_table && self.theirs.same_run(header_image, id, axis.other())).then_some(id)
    }

    fn crossing_position(&self, row_label: Id, column_label: Id) -> Option<Position> {
        let (left, top) = (self.theirs[row_label].position, self.theirs[column_label].position);
        (top.column > left.column && left.row > top.row).then_some(Position::new(left.row, top.column))
    }

    fn empty_crossing(&self, value: Id) -> Option<Position> {
        let [row, column] = Axis::BOTH.map(|axis| self.paired_heading(value, axis));
        let (row, column) = (row?.1, column?.1);
        let at = self.crossing_position(row, column)?;
        // A block that was moved away crosses the other label's line too, but not within its run.
        let within = |label, axis: Axis| {
            self.theirs
                .next_run(label, axis)
                .is_none_or(|next| axis.step(self.theirs[next].position) >= axis.step(at))
        };
        let empty = self.theirs.at(at).is_none_or(|id| self.theirs[id].kind == Kind::Slot);
        let in_table = !self.ours.is_listed(value)
            || self.theirs.heads(column, Axis::Column)
                && self.theirs.heads(row, Axis::Row)
                && self
                    .theirs
                    .span(row, Axis::Row)
                    .all(|id| self.theirs.near_heading(id, Axis::Column).is_some());
        (empty && in_table && within(row, Axis::Row) && within(column, Axis::Column)).then_some(at)
    }

    /// The value at the same place among as many values after their label.
    fn in_span(&self, value: Id, axis: Axis, label: Id) -> Option<Id> {
        let ours: Vec<_> =
            self.ours.span(self.ours.heading(value, axis)?, axis).take(LONGEST_SPAN + 1).collect();
        if ours.len() > LONGEST_SPAN {
            return None;
        }
        let mut theirs = self.beside(value, axis, label);
        if ours.len() == 1 && theirs.len() > 1 && self.known(value).role == Some(Role::Input) {
            theirs.retain(|&id| self.theirs[id].kind != Kind::Formula);
        }
        let pairs: Vec<_> = ours.iter().copied().zip(theirs.iter().copied()).collect();
        // Far headings still tell the values of a span apart, once they are paired.
        let crossed = pairs.len() > 1
            && pairs.iter().any(|&(a, b)| {
                let theirs = self.theirs.heading(b, axis.other()).and_then(|heading| self.source(heading));
                let ours = self.ours.heading(a, axis.other());
                theirs.is_some_and(|source| {
                    Some(source) != ours
                        && pairs
                            .iter()
                            .any(|&(other, _)| self.ours.heading(other, axis.other()) == Some(source))
                })
            });
        let mixed = pairs.iter().any(|&(a, _)| self.known(a).old != self.known(value).old);
        if ours.len() != theirs.len() || crossed || mixed || self.looks_sorted(&pairs) {
            return None;
        }
        pairs
            .into_iter()
            .find(|&(ours, theirs)| ours == value && self.can_hold(value, theirs))
            .map(|(_, theirs)| theirs)
    }

    /// The values that their label names. They may have been put under it rather than beside it, or before it.
    pub fn beside(&self, value: Id, axis: Axis, label: Id) -> Vec<Id> {
        let theirs = self.theirs;
        let spare_text = |id: Id| theirs[id].is_label() && self.is_free(id);
        let unlabelled = |id: Id, axis: Axis| {
            theirs
                .near_heading(id, axis)
                .is_none_or(|heading| self.source(heading).is_none() && !theirs.is_listed(id))
        };
        let next = theirs
            .walk(label, axis, true)
            .next()
            .filter(|&id| spare_text(id) && !self.names_a_value(id, axis.other()));
        let typed =
            next.filter(|&id| axis.step(theirs[id].position) - axis.step(theirs[label].position) <= 3);
        if let Some(text) = typed.filter(|_| self.known(value).holds_text) {
            return vec![text];
        }
        // A remark or a unit may stand between the label and its values.
        let last = theirs.touching(label, axis, true).take_while(|&id| spare_text(id)).last();
        let mut values: Vec<_> = theirs.span(last.unwrap_or(label), axis).take(LONGEST_SPAN + 1).collect();
        if values.is_empty() && self.ours.is_listed(value) {
            values = theirs
                .span(label, axis.other())
                .take_while(|&id| theirs.own_label(id, axis).is_none())
                .take(2)
                .collect();
            if values.is_empty() {
                let before = theirs.touching(label, axis, false).next();
                values.extend(
                    before.filter(|&id| !theirs[id].is_label() && unlabelled(id, axis)).or(last.and(typed)),
                );
            }
        }
        values
    }

    fn names_a_value(&self, label: Id, axis: Axis) -> bool {
        self.theirs
            .span(label, axis)
            .next()
            .is_some_and(|id| self.theirs.near_heading(id, axis.other()).is_none())
    }

    /// Settles inputs whose labels are there, with nothing typed in and no formula that points at the cell.
    pub fn settle_blank_inputs(&mut self) {
        for &input in &self.sheet.study_cells {
            if self.is_open(input) && self.known(input).role == Some(Role::Input) {
                let blank = self
                    .empty_crossing(input)
                    .or_else(|| Axis::BOTH.into_iter().find_map(|axis| self.blank_beside(input, axis)));
                self.blanks.extend(blank.map(|position| (input, position)));
            }
        }
    }

    fn blank_beside(&self, input: Id, axis: Axis) -> Option<Position> {
        let label = self.ours.own_label(input, axis)?;
        let image = self.image(label).filter(|&image| self.beside(input, axis, image).is_empty())?;
        let at = self.theirs[image].position;
        let header = self
            .paired_heading(input, axis.other())
            .map(|(_, header)| axis.step(self.theirs[header].position));
        if header.is_some_and(|step| step < axis.step(at))
            || self
                .theirs
                .touching(image, axis, false)
                .next()
                .is_some_and(|id| !self.theirs[id].is_label() && self.is_free(id))
        {
            return None;
        }
        let in_same_list = |&id: &Id| {
            self.theirs
                .heading(id, axis)
                .is_some_and(|other| axis.step(self.theirs[other].position) == axis.step(at))
        };
        let step = match self.line_mate(input, axis.other()).filter(in_same_list) {
            Some(mate) => axis.step(self.theirs[mate].position),
            None => axis.step(at) + 1,
        };
        axis.position(axis.line(at), step).offset(0, 0).filter(|&blank| self.theirs.at(blank).is_none())
    }

    /// The image of the nearest value that touches ours along this axis, with no label between.
    pub fn line_mate(&self, value: Id, axis: Axis) -> Option<Id> {
        let nearest = |forwards| {
            let values =
                self.ours.touching(value, axis, forwards).take_while(|&id| !self.ours[id].is_label());
            values.take(LONGEST_SPAN).enumerate().find_map(|(distance, id)| Some((distance, self.image(id)?)))
        };
        [false, true].into_iter().filter_map(nearest).min().map(|(_, image)| image)
    }
}

/// Longer lines of unlabelled values are paired as a whole, by their neighbours.
const LONGEST_SPAN: usize = 40;

/// The item, if there is exactly one.
pub(super) fn only<T>(items: impl IntoIterator<Item = T>) -> Option<T> {
    let mut items = items.into_iter();
    items.next().filter(|_| items.next().is_none())
}
