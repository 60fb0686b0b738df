//! The state behind the page. Whatever changes it goes through the log, so a restart loses nothing.

use std::{borrow::Cow, path::PathBuf, time::SystemTime};

use anyhow::Result;
use serde::Deserialize;

use super::{
    cards,
    copies::Copies,
    debugger::{Asked, Debugger, Reply},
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
    /// A suspect's place in the list.
    Suspect(usize),
    /// These hold the number of the diagnosis that the page showed, so that a second click answers nothing.
    Right(u32),
    Wrong(u32),
    Unknown(u32),
    Retract(u32),
}

pub struct Session {
    log: Log,
    copies: Copies,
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
    /// Only in a condition with diagnosis.
    pub debugger: Option<Debugger>,
    /// Those given since the last inspection.
    pub answers: Vec<(Asked, Reply)>,
}

impl Session {
    pub fn start(log: PathBuf, kit: Option<String>, debugger: Option<Debugger>) -> Result<Self> {
        let copies = Copies::beside(log.clone());
        let (log, entries) = Log::open(log)?;
        let mut session = Self {
            log,
            copies,
            started: SystemTime::now(),
            tracker: Tracker::default(),
            inspected: None,
            number: 0,
            sha256: String::new(),
            last_seen: 0,
            problem: None,
            version: 0,
            debugger,
            answers: Vec::new(),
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
            Event::Inspection { number, sha256, .. } => {
                (self.number, self.sha256) = (number, sha256);
                self.answers.clear();
            }
            Event::Answer { question, answer } => self.answers.push((question, answer)),
            Event::Retract => drop(self.answers.pop()),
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
        let earlier = |sha256: &str| match &self.inspected {
            Some(last) if last.sha256 == sha256 => Some(Cow::Borrowed(&last.book)),
            _ => self.copies.open(sha256).map(Cow::Owned),
        };
        let (changed, gone) =
            self.tracker.identify(&inspected.book, &inspected.sha256, &mut inspected.traces, earlier);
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
        let inspected = self.inspected.insert(inspected);
        self.copies.keep(&self.tracker.marked_saves(), inspected);
        if let Some(debugger) = &mut self.debugger {
            debugger.start(inspected)?;
            debugger.update(&self.answers);
        }
        Ok(())
    }

    /// Takes in a diagnosis that has become ready.
    pub fn collect_diagnosis(&mut self) {
        let Some(panel) = self.debugger.as_mut().and_then(Debugger::collect) else { return };
        let suspects = panel.suspects.iter().map(|suspect| suspect.cell.clone()).collect();
        let question = panel.question.as_ref().map(|question| question.asked.clone());
        if let Err(error) = self.record(Event::Diagnosis { inspection: self.number, suspects, question }) {
            self.problem = Some(format!("{error:#}"));
        }
        self.version += 1;
    }

    /// `None` takes back the last answer.
    fn answer(&mut self, round: u32, answer: Option<Reply>) -> Result<()> {
        let Some(panel) = self.debugger.as_ref().and_then(|debugger| debugger.panel_of(round)) else {
            return Ok(());
        };
        let event = match (answer, &panel.question) {
            (Some(answer), Some(question)) => Event::Answer { question: question.asked.clone(), answer },
            (None, _) if !self.answers.is_empty() => Event::Retract,
            _ => return Ok(()),
        };
        self.record(event)?;
        self.version += 1;
        self.debugger.iter_mut().for_each(|debugger| debugger.update(&self.answers));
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
            Action::Suspect(place) => {
                let suspect = self.debugger.as_ref().and_then(|debugger| debugger.suspects().get(place));
                let cell = suspect.map(|suspect| suspect.cell.clone());
                return cell.map_or(Ok(()), |cell| self.record(Event::Suspect { cell }));
            }
            Action::Right(round) => return self.answer(round, Some(Reply::Right)),
            Action::Wrong(round) => return self.answer(round, Some(Reply::Wrong)),
            Action::Unknown(round) => return self.answer(round, Some(Reply::Unknown)),
            Action::Retract(round) => return self.answer(round, None),
            Action::False(finding) => (finding, Some(Mark::False)),
            Action::Later(finding) => (finding, Some(Mark::Later)),
            Action::Undo(finding) => (finding, None),
        };
        let Some(inspected) = &self.inspected else { return Ok(()) };
        for finding in cards::sharing_a_card(inspected, finding) {
            if self.tracker.mark(finding) != mark {
                self.record(Event::Mark { finding, mark })?;
                self.version += 1;
            }
        }
        if let Some(inspected) = &self.inspected {
            self.copies.keep(&self.tracker.marked_saves(), inspected);
        }
        Ok(())
    }
}
