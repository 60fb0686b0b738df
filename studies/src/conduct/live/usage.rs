//! What the logs among a study's submissions say of each participant.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use sheetlab_model::ParticipantId;

use super::{
    kit,
    log::{self, Entry, Event, Time},
    tracking::{Mark, Tracker},
};
use crate::{
    conduct::submissions::{Roll, Store},
    files::hash::FileHash,
    study::{Task, columns::USAGE, same_name},
};

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Logs {
    pub files: Vec<FileHash>,
    usage: BTreeMap<ParticipantId, Usage>,
    problems: Vec<String>,
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
struct Usage {
    /// From the first start to the last save.
    seconds: Option<i64>,
    inspections_seen: usize,
    marked_false: usize,
    marked_later: usize,
    kits: BTreeSet<String>,
}

impl Usage {
    fn of(entries: &[Entry]) -> Self {
        let (mut usage, mut tracker) = (Self::default(), Tracker::default());
        for Entry { time, event, .. } in entries {
            tracker.apply(event);
            match event {
                Event::Start { kit, .. } => usage.kits.extend(kit.clone()),
                // The first inspection is of the file as it was at the start.
                Event::Inspection { number: 2.., saved, .. } => {
                    usage.worked(entries[0].time, saved.unwrap_or(*time))
                }
                Event::Edit => usage.worked(entries[0].time, *time),
                Event::Seen { .. } => usage.inspections_seen += 1,
                _ => {}
            }
        }
        Self { marked_false: tracker.count(Mark::False), marked_later: tracker.count(Mark::Later), ..usage }
    }

    fn worked(&mut self, start: Time, until: Time) {
        let seconds = (until.0 - start.0).num_seconds();
        self.seconds = self.seconds.max((seconds >= 0).then_some(seconds));
    }
}

impl Logs {
    /// A log belongs to the participant whom its path names, as a workbook does.
    pub fn read(store: &Store, roll: &Roll) -> Self {
        let all = store.names().into_iter().chain(store.hosted.owners().map(|(path, _)| path));
        let names: Vec<_> = all.filter(|name| log::is_log(name)).collect();
        let files =
            names.iter().map(|name| FileHash::of_text(name, store.read(name).ok().as_deref())).collect();
        let mut logs = Self { files, ..Self::default() };
        let mut owned: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for name in names {
            match roll.named_in(name)[..] {
                [owner] => owned.entry(owner).or_default().push(name.to_owned()),
                _ => logs
                    .problems
                    .push(format!("The log {name} is no single participant's; put an id in its path.")),
            }
        }
        for (owner, files) in owned {
            let participant = &roll.handins[owner].participant;
            match logs.longest(store, &files) {
                Ok(entries) => drop(logs.usage.insert(participant.clone(), Usage::of(&entries))),
                Err(error) => logs.problems.push(format!("No log of {participant} is used: {error:#}.")),
            }
        }
        logs
    }

    /// The entries of the longest log, of which any others must be earlier copies.
    fn longest(&mut self, store: &Store, files: &[String]) -> Result<Vec<Entry>> {
        let mut longest = Vec::new();
        for file in files {
            let parsed = store.read(file).map_err(anyhow::Error::from).and_then(|bytes| log::parse(&bytes));
            let (entries, damaged) = parsed.map_err(|error| error.context(file.clone()))?;
            ensure!(!entries.is_empty(), "{file} holds no entry");
            if let Some(first) = damaged.first() {
                let lines = crate::terminal::counted(damaged.len(), "damaged line");
                self.problems.push(format!("The log {file} is read without {lines}, from line {first} on."));
            }
            let agree = entries.iter().zip(&longest).all(|(a, b)| a == b);
            ensure!(agree, "{} differ; keep the one that counts", files.join(" and "));
            if entries.len() > longest.len() {
                longest = entries;
            }
        }
        Ok(longest)
    }

    /// The values of [`USAGE`]; empty without a log.
    pub fn row(&self, participant: &ParticipantId) -> [String; USAGE.len()] {
        let Some(usage) = self.usage.get(participant) else { return Default::default() };
        [
            usage.seconds.map(|seconds| format!("{:.2}", seconds as f64 / 60.0)).unwrap_or_default(),
            usage.inspections_seen.to_string(),
            usage.marked_false.to_string(),
            usage.marked_later.to_string(),
        ]
    }

    /// Who may not have had their condition's treatment. A study without logs has nothing to say on that.
    pub fn warnings<'a>(
        &self,
        task: &Task,
        assigned: impl Iterator<Item = (&'a ParticipantId, &'a str)>,
    ) -> Vec<String> {
        let mut warnings = self.problems.clone();
        let (mut blind, mut unlogged) = (Vec::new(), Vec::new());
        for (id, name) in assigned.filter(|_| !self.files.is_empty()) {
            let Some(condition) = task.conditions.iter().find(|known| same_name(&known.name, name)) else {
                continue;
            };
            let usage = self.usage.get(id);
            let had = |name: &str| usage.is_some_and(|usage| usage.kits.contains(&kit::id(task, name)));
            for other in
                task.conditions.iter().filter(|other| other.name != condition.name && had(&other.name))
            {
                warnings.push(format!("{id} is in \"{name}\", but used the kit of \"{}\".", other.name));
            }
            match usage.map(|usage| usage.inspections_seen) {
                Some(0) if condition.has_inspection() => blind.push(id.as_str()),
                None if condition.has_inspection() => unlogged.push(id.as_str()),
                Some(1..) if !condition.has_inspection() => {
                    warnings.push(format!("{id} saw an inspection, although \"{name}\" has none."));
                }
                _ => {}
            }
        }
        for (ids, what) in [(blind, "saw none"), (unlogged, "without a log to show that they saw any")] {
            if !ids.is_empty() {
                warnings.push(format!("In a condition with inspection, but {what}: {}.", ids.join(", ")));
            }
        }
        warnings
    }
}
