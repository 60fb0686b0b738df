//! The state behind the page. Whatever changes it goes through the log, so a restart loses nothing.

use std::{borrow::Cow, path::PathBuf, time::SystemTime};

use anyhow::Result;

use super::{
    copies::Copies,
    debugger::Debugger,
    diagnosis::Diagnosis,
    feedback::{Action, Feedback},
    log::{Event, Log},
    watcher::Inspected,
};

pub struct Session {
    log: Log,
    copies: Copies,
    started: SystemTime,
    pub feedback: Feedback,
    pub inspected: Option<Inspected>,
    /// Why the last save was not inspected.
    pub problem: Option<String>,
    /// Grows whenever the page has something new to show.
    pub version: u32,
    /// Only in a condition with diagnosis.
    debugger: Option<Debugger>,
}

impl Session {
    pub fn start(log: PathBuf, kit: Option<String>, debugger: Option<Debugger>) -> Result<Self> {
        let copies = Copies::beside(log.clone());
        let (log, entries) = Log::open(log)?;
        let mut session = Self {
            log,
            copies,
            started: SystemTime::now(),
            feedback: Feedback::default(),
            inspected: None,
            problem: None,
            version: 0,
            debugger,
        };
        entries.iter().for_each(|entry| session.feedback.apply(&entry.event));
        session.record(Event::Start { sheetlab: env!("CARGO_PKG_VERSION").to_owned(), kit })?;
        Ok(session)
    }

    pub fn end(mut self) -> Result<()> {
        self.record(Event::End)
    }

    fn record(&mut self, event: Event) -> Result<()> {
        self.log.append(event).map(|event| self.feedback.apply(&event))
    }

    pub fn diagnosis(&self) -> Option<&Diagnosis> {
        self.debugger.as_ref()?.diagnosis()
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
        let Inspected { book, sha256, saved, listing, .. } = &mut inspected;
        let changes = self.feedback.tracker.identify(book, sha256, &mut listing.traces, earlier);
        let is_older = self.inspected.is_none() && *saved < self.started;
        if let Some(event) =
            self.feedback.inspection(sha256, is_older.then(|| (*saved).into()), listing, changes)
        {
            self.record(event)?;
        }
        let inspected = self.inspected.insert(inspected);
        self.copies.keep(&self.feedback.tracker.marked_saves(), inspected);
        if let Some(debugger) = &mut self.debugger {
            debugger.start(inspected)?;
            debugger.update(&self.feedback.answers);
        }
        Ok(())
    }

    /// Takes in a diagnosis that has become ready.
    pub fn collect_diagnosis(&mut self) {
        let Some(panel) = self.debugger.as_mut().and_then(Debugger::collect) else { return };
        let event = panel.event(self.feedback.number);
        if let Err(error) = self.record(event) {
            self.problem = Some(format!("{error:#}"));
        }
        self.version += 1;
    }

    pub fn act(&mut self, action: Action) -> Result<()> {
        let listing = self.inspected.as_ref().map(|inspected| &inspected.listing);
        for event in self.feedback.events(action, listing, self.diagnosis()) {
            let (is_answer, is_mark) = (event.is_answer(), matches!(event, Event::Mark { .. }));
            self.record(event)?;
            self.version += u32::from(is_answer || is_mark);
            if is_answer && let Some(debugger) = &mut self.debugger {
                debugger.update(&self.feedback.answers);
            }
            if is_mark && let Some(inspected) = &self.inspected {
                self.copies.keep(&self.feedback.tracker.marked_saves(), inspected);
            }
        }
        Ok(())
    }
}
