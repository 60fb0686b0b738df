//! The state behind the page. Whatever changes it goes through the log, so a restart loses nothing.

use std::{path::PathBuf, time::SystemTime};

use anyhow::Result;
use serde::Deserialize;

use super::{
    log::{Event, Log},
    tracking::{FindingId, Mark, Tracker},
    watcher::Inspected,
};

/// What the page reports.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Seen(u32),
    Open(FindingId),
    False(FindingId),
    Later(FindingId),
    Undo(FindingId),
}

pub struct Session {
    log: Log,
    started: SystemTime,
    pub tracker: Tracker,
    pub inspected: Option<Inspected>,
    /// The number of the last inspection, counted over all starts.
    pub number: u32,
    sha256: String,
    last_seen: u32,
    /// Why the last save was not inspected.
    pub problem: Option<String>,
    /// Grows whenever the page has something new to show.
    pub version: u32,
}

impl Session {
    pub fn start(log: PathBuf, kit: Option<String>) -> Result<Self> {
        let (log, entries) = Log::open(log)?;
        let mut session = Self {
            log,
            started: SystemTime::now(),
            tracker: Tracker::default(),
            inspected: None,
            number: 0,
            sha256: String::new(),
            last_seen: 0,
            problem: None,
            version: 0,
        };
        entries.into_iter().for_each(|entry| session.apply(entry.event));
        session.record(Event::Start { sheetlab: env!("CARGO_PKG_VERSION").to_owned(), kit })?;
        Ok(session)
    }

    pub fn end(mut self) -> Result<()> {
        self.record(Event::End)
    }

    fn record(&mut self, event: Event) -> Result<()> {
        self.log.append(event).map(|event| self.apply(event))
    }

    fn apply(&mut self, event: Event) {
        self.tracker.apply(&event);
        match event {
            Event::Inspection { number, sha256, .. } => (self.number, self.sha256) = (number, sha256),
            Event::Seen { inspection } => self.last_seen = inspection,
            _ => {}
        }
    }

    /// Takes in what the watcher found.
    pub fn update(&mut self, result: Result<Inspected>) {
        let recorded = match result {
            Ok(inspected) => self.show(inspected),
            Err(error) => self.record(Event::Unreadable { reason: format!("{error:#}") }).and(Err(error)),
        };
        self.problem = recorded.err().map(|error| format!("{error:#}"));
        self.version += 1;
    }

    fn show(&mut self, mut inspected: Inspected) -> Result<()> {
        let (changed, gone) = self.tracker.identify(&mut inspected.traces);
        // A restart on the same file is no new inspection.
        if inspected.sha256 != self.sha256 || !changed.is_empty() || !gone.is_empty() {
            let is_older = self.inspected.is_none() && inspected.saved < self.started;
            self.record(Event::Inspection {
                number: self.number.saturating_add(1),
                sha256: inspected.sha256.clone(),
                saved: is_older.then(|| inspected.saved.into()),
                findings: inspected.findings.len(),
                changed,
                gone,
            })?;
        }
        self.inspected = Some(inspected);
        Ok(())
    }

    /// Ignores what is out of date or changes nothing, such as a second click.
    pub fn act(&mut self, action: Action) -> Result<()> {
        let (finding, mark) = match action {
            Action::Seen(inspection) if inspection > self.last_seen && inspection <= self.number => {
                return self.record(Event::Seen { inspection });
            }
            Action::Open(finding) if self.tracker.has(finding) => {
                return self.record(Event::Open { finding });
            }
            Action::Seen(_) | Action::Open(_) => return Ok(()),
            Action::False(finding) => (finding, Some(Mark::False)),
            Action::Later(finding) => (finding, Some(Mark::Later)),
            Action::Undo(finding) => (finding, None),
        };
        if self.tracker.has(finding) && self.tracker.mark(finding) != mark {
            self.record(Event::Mark { finding, mark })?;
            self.version += 1;
        }
        Ok(())
    }
}
