//! Evidence from the hidden names that the handout carried. They follow a cell that is moved, but not one that is sorted.

use rustc_hash::FxHashMap;
use sheetlab_model::{Position, Role};
use sheetlab_workbook::{PlantedName, SheetId, Workbook};

use super::{
    outline::{Axis, Id, Kind, Outline},
    pairing::{Pairing, Reason},
    solution::SolutionSheet,
};

/// Where the names of a submission point, on each sheet: a copy of a sheet has them too.
pub(super) struct Planted(FxHashMap<(PlantedName, SheetId), Position>);

impl Planted {
    pub fn new(book: &Workbook) -> Self {
        Self(book.planted_names().map(|(name, _, cell)| ((name, cell.sheet), cell.position)).collect())
    }

    /// Our study cells whose names point at their sheet.
    pub fn on(&self, sheet: &SolutionSheet, theirs: SheetId) -> Vec<(Id, Position)> {
        let position = |&id: &Id| Some((id, *self.0.get(&(sheet.known[id].planted?, theirs))?));
        sheet.study_cells.iter().filter_map(position).collect()
    }
}

impl Pairing<'_> {
    /// Pairs the cells that labels have left open. Where labels have found a cell, they overrule its name.
    pub fn pair_by_names(&mut self, planted: &Planted) -> bool {
        let named = planted.on(self.sheet, self.theirs.sheet);
        let stale = self.stale_names(&named);
        let mut proposals = Vec::new();
        for (value, at) in named {
            // A sort rearranges a whole row or column of cells, so one stale name discredits those in line with it.
            let in_line = |other: &Position| other.row == at.row || other.column == at.column;
            if self.image(value).is_some() || stale.iter().any(in_line) {
                continue;
            }
            match self.theirs.at(at) {
                Some(theirs) if self.is_free(theirs) && self.can_be_named(value, theirs) => {
                    // The label was left behind when the value was cut and pasted.
                    self.blanks.remove(&value);
                    proposals.push((value, theirs, Reason::Name));
                }
                None if self.known(value).role == Some(Role::Input)
                    && self.named_candidates(value).is_empty() =>
                {
                    self.blanks.entry(value).or_insert(at);
                }
                _ => {}
            }
        }
        self.accept(proposals)
    }

    /// The names that labels, or the constants of their records, contradict.
    fn stale_names(&self, named: &[(Id, Position)]) -> Vec<Position> {
        let is_stale = |&&(value, at): &&(Id, Position)| {
            let Some(theirs) = self.theirs.at(at) else { return false };
            match self.image(value) {
                Some(image) => image != theirs,
                None => self.is_named_otherwise(value, theirs) || self.has_other_record(value, theirs),
            }
        };
        named.iter().filter(is_stale).map(|&(_, at)| at).collect()
    }

    fn can_be_named(&self, value: Id, theirs: Id) -> bool {
        let (item, labelled) = (&self.theirs[theirs], self.named_candidates(value));
        !self.is_against_hints(value, theirs)
            && (!item.is_label() || self.known(value).holds_text)
            && (item.kind != Kind::Slot || self.ours[value].kind != Kind::Formula)
            && (labelled.is_empty() || labelled.contains(&theirs))
    }

    /// Whether the fixed numbers beside our value are not those beside theirs, but stand elsewhere in that line.
    fn has_other_record(&self, value: Id, theirs: Id) -> bool {
        Axis::BOTH.into_iter().any(|axis| {
            let beside = |outline: &Outline, id| {
                let items = [false, true]
                    .into_iter()
                    .flat_map(|forwards| outline.touching(id, axis, forwards).take(12));
                Vec::from_iter(items.filter(|&id| outline[id].kind == Kind::Constant))
            };
            let mut fixed = beside(self.ours, value);
            fixed.retain(|&id| self.known(id).role.is_none() && self.known(id).old);
            let holds_record = |id: Id| {
                let there = beside(self.theirs, id);
                fixed
                    .iter()
                    .all(|&ours| there.iter().any(|&other| self.theirs[other].value == self.ours[ours].value))
            };
            !holds_record(theirs) && self.theirs.run(theirs, axis.other()).any(holds_record)
        })
    }
}
