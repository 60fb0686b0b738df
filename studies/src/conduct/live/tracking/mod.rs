//! Gives each finding an id that lasts from save to save, and keeps the marks by these ids.

mod blocks;
mod pairing;
mod rows;
#[cfg(test)]
mod tests;

use std::{
    borrow::Cow,
    collections::{BTreeMap, BTreeSet},
};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use sheetlab_inspect::FailedScenario;
use sheetlab_model::{Address, Finding, RuleId};
use sheetlab_workbook::{CellRef, Workbook, formula::Token};

use self::pairing::{Pairing, Seen};
use super::{cards::checks_behind, log::Event};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct FindingId(pub u32);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mark {
    False,
    Later,
}

/// What a finding says, wherever it is: its rule, its subject and its content.
type Statement<'a> = (RuleId, &'a str, Option<u32>);

/// What the log keeps of a finding.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Trace {
    pub id: FindingId,
    pub rule: RuleId,
    pub cell: Address,
    pub subject: String,
    /// A hash of what a mark passes judgement on: the cell's content, and the value with which it fails a scenario.
    /// A line of format 1 has none.
    content: Option<u32>,
}

impl Trace {
    /// One for each finding. They have no ids until [`Tracker::identify`] gives them.
    pub fn of_all(book: &Workbook, findings: &[Finding], failed: &[FailedScenario]) -> Vec<Self> {
        let traces = findings.iter().zip(checks_behind(findings, failed)).map(|(finding, behind)| {
            let content = book.find(&finding.cell).map(|cell| content(book, cell)).unwrap_or_default();
            let actual = behind.map(|(_, check)| check.shown_actual()).unwrap_or_default();
            let digest = Sha256::digest(format!("{content}\0{actual}"));
            Self {
                id: FindingId::default(),
                rule: finding.rule,
                cell: finding.cell.clone(),
                subject: finding.subject.clone(),
                content: Some(u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])),
            }
        });
        traces.collect()
    }

    fn statement(&self) -> Statement<'_> {
        (self.rule, &self.subject, self.content)
    }

    fn says_the_same_as(&self, later: &Self) -> bool {
        (self.rule, &self.subject) == (later.rule, &later.subject)
            && (self.content.is_none() || self.content == later.content)
    }
}

/// The cell's constant, or its formula without the references. Logs hold hashes of this text, so it must not change.
fn content(book: &Workbook, at: CellRef) -> String {
    let Some(cell) = book.cell(at) else { return String::new() };
    let Some(formula) = &cell.formula else { return cell.value.to_string() };
    if book.tree(at).is_none() {
        return formula.text_at(at.position);
    }
    let word = |token: &Token| match token {
        Token::Function(name, arguments) => format!("{name}/{arguments}"),
        Token::Unary(operator) => format!("{operator:?}"),
        Token::Binary(operator) => format!("{operator:?}"),
        Token::Constant(value) => value.clone(),
        Token::Text(text) => format!("\"{text}\""),
        Token::Reference => "@".to_owned(),
    };
    format!("={}", Vec::from_iter(book.shape(at).tokens().iter().map(word)).join(" "))
}

/// Findings, and the save in which they were last seen.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Sighting {
    sha256: String,
    traces: BTreeMap<FindingId, Trace>,
}

/// The state that a log's events lead to.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Tracker {
    current: Sighting,
    /// Marked findings that are gone, and may come back with an undo. The latest come last.
    dormant: Vec<Sighting>,
    marks: BTreeMap<FindingId, Mark>,
    last_id: FindingId,
}

impl Tracker {
    pub fn apply(&mut self, event: &Event) {
        match event {
            Event::Inspection { sha256, changed, gone, .. } => {
                let gone = gone.iter().filter_map(|id| self.current.traces.remove_entry(id));
                let traces = gone.filter(|(id, _)| self.marks.contains_key(id)).collect();
                let sha256 = std::mem::replace(&mut self.current.sha256, sha256.clone());
                self.dormant.push(Sighting { sha256, traces });
                for trace in changed {
                    self.last_id = self.last_id.max(trace.id);
                    self.current.traces.insert(trace.id, trace.clone());
                }
                for sighting in &mut self.dormant {
                    sighting.traces.retain(|id, _| !self.current.traces.contains_key(id));
                }
                self.dormant.retain(|sighting| !sighting.traces.is_empty());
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
        self.current.traces.contains_key(&id)
    }

    /// The findings of the last inspection.
    pub fn current(&self) -> impl Iterator<Item = &Trace> {
        self.current.traces.values()
    }

    /// The latest first.
    fn sightings(&self) -> impl Iterator<Item = &Sighting> {
        [&self.current].into_iter().chain(self.dormant.iter().rev())
    }

    /// The hashes of the saves in which marked findings were last seen, the latest first.
    pub fn marked_saves(&self) -> Vec<&str> {
        let has_mark = |sighting: &&Sighting| self.marks.keys().any(|id| sighting.traces.contains_key(id));
        self.sightings().filter(has_mark).map(|sighting| sighting.sha256.as_str()).collect()
    }

    /// Gives the findings of a new save their ids, and tells which have changed and which are gone.
    ///
    /// `earlier` gives the workbook of an earlier save by its hash, if it is still at hand.
    pub fn identify<'a>(
        &self,
        book: &Workbook,
        sha256: &str,
        traces: &mut [Trace],
        earlier: impl Fn(&str) -> Option<Cow<'a, Workbook>>,
    ) -> (Vec<Trace>, Vec<FindingId>) {
        let mut pairing = Pairing::new(book, traces);
        for (age, sighting) in self.sightings().enumerate() {
            let seen = if age == 0 { Seen::InLastSave } else { Seen::Earlier };
            let mut old = Vec::from_iter(sighting.traces.values());
            if sighting.sha256 != sha256 {
                // Without a hash, nothing tells the failure that was marked from a new one.
                old.retain(|trace| trace.content.is_some() || trace.rule != RuleId::Scenario);
                if !pairing.may_take_any(&old) {
                    continue;
                }
                if let Some(earlier) = earlier(&sighting.sha256) {
                    pairing.follow(&earlier, &old, seen, |id| self.marks.contains_key(&id));
                    continue;
                }
            }
            // The file is the same, or there is nothing but the address to go by.
            old.iter().for_each(|trace| pairing.pair_at(trace, &trace.cell));
        }

        let (known, mut last) = (pairing.ids, self.last_id.0);
        for (index, trace) in traces.iter_mut().enumerate() {
            trace.id = known.get(&index).copied().unwrap_or_else(|| {
                last = last.saturating_add(1);
                FindingId(last)
            });
        }
        let (kept, current) = (BTreeSet::from_iter(known.into_values()), &self.current.traces);
        let changed = traces.iter().filter(|&trace| current.get(&trace.id) != Some(trace));
        (changed.cloned().collect(), current.keys().copied().filter(|id| !kept.contains(id)).collect())
    }
}
