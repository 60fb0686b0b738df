//! Follows each finding from save to save, so that its mark stays with it when cells move.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    hash::Hash,
};

use serde::{Deserialize, Serialize};
use sheetlab_model::{Address, Finding, RuleId};

use super::{fingerprint::Fingerprint, log::Event};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct FindingId(pub u32);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mark {
    False,
    Later,
}

/// What a finding is known again by.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Trace {
    pub id: FindingId,
    rule: RuleId,
    cell: Address,
    subject: String,
    fingerprint: Fingerprint,
}

impl Trace {
    /// It has no id until [`Tracker::identify`] gives it one.
    pub fn new(finding: &Finding, fingerprint: Fingerprint) -> Self {
        let (cell, subject) = (finding.cell.clone(), finding.subject.clone());
        Self { id: FindingId::default(), rule: finding.rule, cell, subject, fingerprint }
    }
}

/// The state that a log's events lead to.
#[derive(Default)]
pub struct Tracker {
    current: BTreeMap<FindingId, Trace>,
    /// Marked findings that are gone, and may come back with an undo.
    dormant: BTreeMap<FindingId, Trace>,
    marks: BTreeMap<FindingId, Mark>,
    last_id: FindingId,
}

impl Tracker {
    pub fn apply(&mut self, event: &Event) {
        match event {
            Event::Inspection { changed, gone, .. } => {
                let gone = gone.iter().filter_map(|id| self.current.remove_entry(id));
                self.dormant.extend(gone.filter(|(id, _)| self.marks.contains_key(id)));
                for trace in changed {
                    self.last_id = self.last_id.max(trace.id);
                    self.dormant.remove(&trace.id);
                    self.current.insert(trace.id, trace.clone());
                }
            }
            Event::Mark { finding, mark: Some(mark) } => drop(self.marks.insert(*finding, *mark)),
            Event::Mark { finding, mark: None } => drop(self.marks.remove(finding)),
            _ => {}
        }
    }

    pub fn mark(&self, id: FindingId) -> Option<Mark> {
        self.marks.get(&id).copied()
    }

    /// The marks that were set and not taken back, whether or not their findings are still there.
    pub fn count(&self, mark: Mark) -> usize {
        self.marks.values().filter(|&&other| other == mark).count()
    }

    pub fn has(&self, id: FindingId) -> bool {
        self.current.contains_key(&id)
    }

    /// Gives a new inspection's findings their ids, and tells which have changed and which are gone.
    pub fn identify(&self, traces: &mut [Trace]) -> (Vec<Trace>, Vec<FindingId>) {
        let mut pairing = Pairing::new(self.current.values().chain(self.dormant.values()), traces);
        pairing.by(|t| (&t.cell.sheet, t.fingerprint.row, t.fingerprint.labels));
        pairing.by(|t| (&t.cell.sheet, t.fingerprint.labels));
        pairing.by(|t| (t.fingerprint.row, t.fingerprint.labels));
        pairing.by(|t| t.fingerprint.labels);
        // Weaker likeness counts only from one save to the next.
        pairing.old.retain(|old| self.has(old.id));
        pairing.by(|t| t.fingerprint.row);
        pairing.by(|t| t.fingerprint.labels.0);
        pairing.by(|t| (&t.cell, t.fingerprint.labels));
        pairing.by(|t| &t.cell.sheet);
        pairing.by(|_| ());

        let (known, mut last) = (pairing.known, self.last_id.0);
        for (index, trace) in traces.iter_mut().enumerate() {
            trace.id = known.get(&index).copied().unwrap_or_else(|| {
                last = last.saturating_add(1);
                FindingId(last)
            });
        }
        let kept: BTreeSet<_> = known.into_values().collect();
        let changed = traces.iter().filter(|&trace| self.current.get(&trace.id) != Some(trace));
        (changed.cloned().collect(), self.current.keys().copied().filter(|id| !kept.contains(id)).collect())
    }
}

/// The findings that have no partner yet, in reading order.
struct Pairing<'a> {
    old: Vec<&'a Trace>,
    new: Vec<(usize, &'a Trace)>,
    known: HashMap<usize, FindingId>,
}

impl<'a> Pairing<'a> {
    fn new(old: impl Iterator<Item = &'a Trace>, new: &'a [Trace]) -> Self {
        let (mut old, mut new): (Vec<_>, Vec<_>) = (old.collect(), new.iter().enumerate().collect());
        old.sort_by_key(|trace| &trace.cell);
        new.sort_by_key(|(_, trace)| &trace.cell);
        Self { old, new, known: HashMap::new() }
    }

    /// Pairs the findings that agree in rule, subject, content and `likeness`, where there are as many as before.
    fn by<K: Hash + Eq>(&mut self, likeness: impl Fn(&'a Trace) -> K) {
        let key = |trace: &'a Trace| (trace.rule, &trace.subject, trace.fingerprint.content, likeness(trace));
        let mut groups: HashMap<_, (Vec<_>, Vec<_>)> = HashMap::new();
        self.old.iter().for_each(|trace| groups.entry(key(trace)).or_default().0.push(trace.id));
        self.new.iter().for_each(|&(index, trace)| groups.entry(key(trace)).or_default().1.push(index));
        for (old, new) in groups.into_values().filter(|(old, new)| old.len() == new.len()) {
            self.known.extend(new.into_iter().zip(old));
        }
        let taken: BTreeSet<_> = self.known.values().collect();
        self.old.retain(|trace| !taken.contains(&trace.id));
        self.new.retain(|(index, _)| !self.known.contains_key(index));
    }
}

#[cfg(test)]
mod tests {
    use sheetlab_model::Severity;
    use sheetlab_workbook::Workbook;

    use super::*;
    use crate::live::fingerprint::Fingerprints;

    /// The ids of the formulas after a save. A row is `label formula`, and every formula has a finding.
    fn save(tracker: &mut Tracker, name: &str, rows: &[&str]) -> Vec<u32> {
        let mut file = rust_xlsxwriter::Workbook::new();
        let sheet = file.add_worksheet().set_name(name).unwrap();
        for (text, row) in rows.iter().zip(0..) {
            if let Some((label, formula)) = text.split_once(' ') {
                sheet.write(row, 0, label).unwrap().write_formula(row, 1, formula).unwrap();
            }
        }
        let book = Workbook::from_bytes(file.save_to_buffer().unwrap()).unwrap();
        let mut fingerprints = Fingerprints::new(&book);
        let trace = |(cell, _)| {
            let finding =
                Finding::new(RuleId::ConstantInFormula, book.address(cell), Severity::Note, "".into());
            Trace::new(&finding, fingerprints.of(&finding.cell))
        };
        let mut traces: Vec<_> = book.formulas().map(trace).collect();
        let (changed, gone) = tracker.identify(&mut traces);
        let sha256 = String::new();
        tracker.apply(&Event::Inspection { number: 1, sha256, saved: None, findings: 0, changed, gone });
        traces.iter().map(|trace| trace.id.0).collect()
    }

    const ROWS: [&str; 3] = ["a =D1*2", "b =D2*2", "c =D3*2"];

    fn after(name: &str, rows: &[&str]) -> Vec<u32> {
        let mut tracker = Tracker::default();
        assert_eq!(save(&mut tracker, "One", &ROWS), [1, 2, 3]);
        save(&mut tracker, name, rows)
    }

    #[test]
    fn findings_keep_their_ids_when_cells_move() {
        assert_eq!(after("One", &["new =D1*2", "a =D2*2", "b =D3*2", "c =D4*2"]), [4, 1, 2, 3]);
        assert_eq!(after("Two", &["c =D1*2", "a =D2*2", "b =D3*2"]), [3, 1, 2]);
        assert_eq!(after("One", &["", "x =D2*2", "y =D3*2", "z =D4*2"]), [1, 2, 3]);
    }

    #[test]
    fn no_id_passes_to_a_neighbour_or_to_another_formula() {
        assert_eq!(after("One", &["a =D1*2", "c =D2*2"]), [1, 3]);
        assert_eq!(after("One", &["a =D1*2", "b =D2*3", "c =D3*2"]), [1, 4, 3]);
    }

    #[test]
    fn a_marked_finding_that_comes_back_has_its_mark() {
        let mut tracker = Tracker::default();
        save(&mut tracker, "One", &ROWS);
        tracker.apply(&Event::Mark { finding: FindingId(2), mark: Some(Mark::False) });
        save(&mut tracker, "One", &ROWS[..1]);
        assert_eq!(save(&mut tracker, "One", &["a =D1*2", "other =D2*2"]), [1, 4]);
        assert_eq!(save(&mut tracker, "One", &ROWS)[1], 2);
        assert_eq!(tracker.mark(FindingId(2)), Some(Mark::False));
    }
}
