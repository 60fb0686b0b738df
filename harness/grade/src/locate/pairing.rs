//! What is known so far about how one sheet of the solution corresponds to one of a submission.

use rustc_hash::{FxHashMap, FxHashSet};
use sheetlab_model::{Position, Role};
use sheetlab_workbook::CellRef;

use super::{
    outline::{Axis, Id, Kind, Known, Outline},
    solution::SolutionSheet,
};

/// Why two items were paired.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Reason {
    /// Two labels say the same.
    Wording,
    /// The values stand under the same labels.
    Labels,
    /// The hidden name from the handout points at it.
    Name,
    /// Their rows hold the same constants.
    Record,
    /// This formula of the submission reads it where the solution's reads the cell.
    ReadBy(CellRef),
    /// It lies between the same neighbours.
    Neighbours,
    /// The whole sheet has the same layout.
    Layout,
    /// Its formula is built like the solution's.
    Shape,
    /// It is the one new constant that feeds the outputs.
    Feeds,
}

/// A pairing only grows, from the strongest evidence to the weakest. "Ours" is the solution, "theirs" the submission.
pub(super) struct Pairing<'a> {
    pub sheet: &'a SolutionSheet,
    pub ours: &'a Outline,
    pub theirs: &'a Outline,
    images: Vec<Option<(Id, Reason)>>,
    sources: Vec<Option<Id>>,
    taken: Vec<bool>,
    /// For a label of ours, their labels that may mean the same.
    pub hints: FxHashMap<Id, Hint>,
    /// Inputs whose labels were found beside an empty cell.
    pub blanks: FxHashMap<Id, Position>,
    /// Values that were found on another sheet.
    given_up: FxHashSet<Id>,
}

#[derive(Debug, Clone)]
pub(super) struct Hint {
    pub labels: Vec<Id>,
    /// The label is as much like another of ours, as "Cost per day" is like the cost per month and per year.
    pub like_a_sibling: bool,
    /// Several labels say the same, and nothing tells them apart.
    pub tied: bool,
}

impl<'a> Pairing<'a> {
    pub fn new(sheet: &'a SolutionSheet, theirs: &'a Outline) -> Self {
        Self {
            sheet,
            ours: &sheet.outline,
            theirs,
            images: vec![None; sheet.outline.len()],
            sources: vec![None; theirs.len()],
            taken: vec![false; theirs.len()],
            hints: FxHashMap::default(),
            blanks: FxHashMap::default(),
            given_up: FxHashSet::default(),
        }
    }

    pub fn known(&self, ours: Id) -> &'a Known {
        &self.sheet.known[ours]
    }

    pub fn image(&self, ours: Id) -> Option<Id> {
        self.images[ours].map(|(theirs, _)| theirs)
    }

    pub fn reason(&self, ours: Id) -> Option<Reason> {
        self.images[ours].map(|(_, reason)| reason)
    }

    pub fn source(&self, theirs: Id) -> Option<Id> {
        self.sources[theirs]
    }

    pub fn is_open(&self, ours: Id) -> bool {
        self.images[ours].is_none() && !self.blanks.contains_key(&ours) && !self.given_up.contains(&ours)
    }

    pub fn is_free(&self, theirs: Id) -> bool {
        !self.taken[theirs]
    }

    /// Withholds an item that is accounted for otherwise.
    pub fn withhold(&mut self, theirs: Id) {
        self.taken[theirs] = true;
    }

    /// Withholds all that another pairing with the same sheet of theirs has taken.
    pub fn leave_to(&mut self, other: &Self) {
        if other.theirs.sheet == self.theirs.sheet {
            self.taken.iter_mut().zip(&other.taken).for_each(|(own, taken)| *own |= taken);
        }
    }

    pub fn give_up(&mut self, ours: Id) {
        self.given_up.insert(ours);
    }

    pub fn is_complete(&self) -> bool {
        self.sheet.study_cells.iter().all(|&id| !self.is_open(id))
    }

    /// Pairs the items of each proposal that no other proposal contests. Returns whether any was paired.
    pub fn accept(&mut self, mut proposals: Vec<(Id, Id, Reason)>) -> bool {
        proposals.sort_by_key(|&(ours, theirs, _)| (ours, theirs));
        proposals.dedup_by_key(|&mut (ours, theirs, _)| (ours, theirs));
        let mut claims = [vec![0_u8; self.ours.len()], vec![0; self.theirs.len()]];
        for &(ours, theirs, _) in &proposals {
            claims[0][ours] = claims[0][ours].saturating_add(1);
            claims[1][theirs] = claims[1][theirs].saturating_add(1);
        }
        proposals.retain(|&(ours, theirs, _)| claims[0][ours] == 1 && claims[1][theirs] == 1);
        proposals.into_iter().fold(false, |any, (ours, theirs, reason)| self.pair(ours, theirs, reason) | any)
    }

    pub fn pair(&mut self, ours: Id, theirs: Id, reason: Reason) -> bool {
        let possible = self.is_open(ours) && self.is_free(theirs);
        if possible {
            self.images[ours] = Some((theirs, reason));
            self.sources[theirs] = Some(ours);
            self.taken[theirs] = true;
        }
        possible
    }

    /// Whether their item is free and of a kind that our value could be, when no label says that it is.
    pub fn could_be(&self, ours: Id, theirs: Id) -> bool {
        let known = self.known(ours);
        self.is_free(theirs)
            && match self.theirs[theirs].kind {
                Kind::Label(_) => {
                    known.holds_text
                        && Axis::BOTH.into_iter().any(|axis| self.theirs.near_heading(theirs, axis).is_some())
                        && !self.theirs.heads(theirs, Axis::Row)
                }
                Kind::Constant => true,
                Kind::Formula => self.ours[ours].kind == Kind::Formula || known.role == Some(Role::Output),
                Kind::Slot => self.ours[ours].kind != Kind::Formula,
            }
    }

    /// Whether pairing these items would put constants out of place that a sort has moved.
    pub fn looks_sorted(&self, pairs: &[(Id, Id)]) -> bool {
        let fixed = |id: Id| self.ours[id].kind == Kind::Constant && self.known(id).role.is_none();
        let offered: FxHashSet<_> = pairs
            .iter()
            .filter(|&&(ours, theirs)| self.ours[ours].value != self.theirs[theirs].value)
            .map(|&(_, theirs)| self.theirs[theirs].value.to_string())
            .collect();
        pairs.iter().any(|&(ours, theirs)| {
            let value = &self.ours[ours].value;
            fixed(ours) && *value != self.theirs[theirs].value && offered.contains(&value.to_string())
        })
    }
}
