//! Pairs labels that have the same words.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    context::Contexts,
    outline::{Axis, Id, Outline},
    pairing::{Pairing, Reason},
};

/// The labels with each key, on our side and on theirs, in reading order.
fn groups<K: Hash + Eq>(
    ours: impl Iterator<Item = (Id, K)>,
    theirs: impl Iterator<Item = (Id, K)>,
) -> impl Iterator<Item = [Vec<Id>; 2]> {
    let mut groups: FxHashMap<K, [Vec<Id>; 2]> = FxHashMap::default();
    for (id, key) in ours {
        groups.entry(key).or_default()[0].push(id);
    }
    for (id, key) in theirs {
        if let Some(group) = groups.get_mut(&key) {
            group[1].push(id);
        }
    }
    groups.into_values()
}

/// The label and those around it, without words that the other sheet lacks, as an added column has.
/// `shared` has a number for each item whose words both sheets have.
fn qualified(outline: &Outline, contexts: &Contexts, label: Id, shared: &[Option<Id>]) -> Option<Vec<Id>> {
    let mut record = outline.record(label).peekable();
    let has_record = record.peek().is_some();
    let mut key = Vec::with_capacity(16);
    key.extend(record.filter_map(|id| shared[id]));
    // A record whose other labels are all foreign is another record, and a foreign title starts another block.
    if has_record && key.is_empty() {
        return None;
    }
    for (id, _) in contexts.beyond_record(label) {
        key.push(shared[id]?);
    }
    key.sort_unstable();
    key.push(shared[label]?);
    (key.len() > 1).then_some(key)
}

impl Pairing<'_> {
    /// Pairs labels whose words occur once on each sheet.
    pub fn pair_unique_labels(&mut self) {
        let mut found: FxHashMap<Id, Option<Id>> = FxHashMap::default();
        for (theirs, wording) in self.theirs.labels() {
            match self.sheet.labels.get(wording).map(Vec::as_slice) {
                Some(&[ours]) if self.is_free(theirs) => {
                    found.entry(ours).and_modify(|only| *only = None).or_insert(Some(theirs));
                }
                None if self.sheet.retired.contains(wording) => self.withhold(theirs),
                _ => {}
            }
        }
        for (ours, theirs) in found {
            if let Some(theirs) = theirs
                .filter(|&theirs| !self.is_typed_answer(ours, theirs) && !self.is_other_record(ours, theirs))
            {
                self.pair(ours, theirs, Reason::Wording);
            }
        }
    }

    /// A name typed beside a label, such as that of the cheapest tariff, heads no row.
    pub fn is_typed_answer(&self, ours: Id, theirs: Id) -> bool {
        let follows_label = |outline: &Outline, id| {
            outline.touching(id, Axis::Row, false).next().is_some_and(|left| outline[left].is_label())
        };
        self.ours.heads(ours, Axis::Row)
            && !follows_label(self.ours, ours)
            && follows_label(self.theirs, theirs)
 // The last of several labels is a column's header.
 && self.theirs.touching(theirs, Axis::Row, false).take_while(|&id| self.theirs[id].is_label()).nth(1).is_none()
            && self.theirs.touching(theirs, Axis::Row, true).next().is_none()
            && self
                .theirs
                .span(theirs, Axis::Column)
                .next()
                .is_none_or(|below| self.theirs.near_heading(below, Axis::Row).is_some())
    }

    /// Pairs repeated labels that are unique together with their record and titles.
    pub fn pair_qualified_labels(&mut self, contexts: &[Contexts; 2]) {
        let (ours, theirs) = (self.ours, self.theirs);
        // Words that both sheets have are known by the first of our labels with them.
        let mut shared = [vec![None; ours.len()], vec![None; theirs.len()]];
        let mut wanted = FxHashSet::default();
        for (id, wording) in theirs.labels() {
            let Some(own) = self.sheet.labels.get(wording) else { continue };
            shared[1][id] = Some(own[0]);
            if shared[0][own[0]].is_none() {
                own.iter().for_each(|&label| shared[0][label] = Some(own[0]));
                wanted.extend(own.iter().any(|&label| self.is_open(label)).then_some(own[0]));
            }
        }
        let keyed = |side: usize, outline, id: Id| {
            shared[side][id].filter(|words| wanted.contains(words))?;
            Some((id, qualified(outline, &contexts[side], id, &shared[side])?))
        };
        // For each key, how many labels of each side have it, and the last of them.
        let mut groups: FxHashMap<_, [(usize, Id); 2]> = FxHashMap::default();
        for (id, key) in (0..ours.len()).filter(|&id| self.is_open(id)).filter_map(|id| keyed(0, ours, id)) {
            let [own, _] = groups.entry(key).or_default();
            *own = (own.0 + 1, id);
        }
        for (id, key) in
            (0..theirs.len()).filter(|&id| self.is_free(id)).filter_map(|id| keyed(1, theirs, id))
        {
            if let Some([_, other]) = groups.get_mut(&key) {
                *other = (other.0 + 1, id);
            }
        }
        let unique = groups.into_values().filter(|[ours, theirs]| ours.0 == 1 && theirs.0 == 1);
        self.accept(unique.map(|[ours, theirs]| (ours.1, theirs.1, Reason::Wording)).collect());
    }

    /// Pairs the remaining repeated labels first to first, if nothing on the sheet has changed its order.
    pub fn pair_labels_in_order(&mut self) -> bool {
        let (ours, theirs) = (self.ours, self.theirs);
        let groups = groups(
            ours.labels().filter(|(id, _)| self.is_open(*id)),
            theirs.labels().filter(|(id, _)| self.is_free(*id)),
        );
        let complete = groups.filter(|[ours, theirs]| ours.len() == theirs.len() && ours.len() > 1);
        let proposed: Vec<(Id, Id)> =
            complete.flat_map(|[ours, theirs]| ours.into_iter().zip(theirs)).collect();

        let settled = ours
            .labels()
            .filter(|(id, _)| self.known(*id).old)
            .filter_map(|(id, _)| Some((id, self.image(id)?)));
        let mut all: Vec<_> = settled.chain(proposed.iter().copied()).collect();
        all.sort_unstable();
        let values: Vec<_> = proposed
            .iter()
            .flat_map(|&(a, b)| ours.span(a, Axis::Row).zip(theirs.span(b, Axis::Row)))
            .collect();
        all.is_sorted_by_key(|&(_, theirs)| theirs)
            && !self.looks_sorted(&values)
            && self
                .accept(proposed.into_iter().map(|(ours, theirs)| (ours, theirs, Reason::Wording)).collect())
    }
}
