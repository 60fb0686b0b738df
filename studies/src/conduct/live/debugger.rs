//! The diagnosis on the live page. It runs on a thread of its own, so that the findings never wait for it.

use std::{
    panic::{self, AssertUnwindSafe},
    sync::mpsc::{self, Receiver, Sender},
    thread,
};

use anyhow::Result;
use sheetlab_fault_seeds::{
    diagnosis::Problem,
    interview::{Interview, Kinds},
};
use sheetlab_inspect::{Configuration, Scenario};
use sheetlab_workbook::Workbook;

use super::{
    diagnosis::{self, Asked, Diagnosis, Panel, Reply},
    watcher::Inspected,
};
use crate::STACK_BYTES;

/// The way to the thread that diagnoses, and back from it with the round that a panel answers.
type Worker = (Sender<Job>, Receiver<(u32, Panel)>);

/// The round, and all answers since the save.
type Job = (u32, Vec<(Asked, Reply)>);

#[derive(Default)]
pub struct Debugger {
    scenarios: Vec<Scenario>,
    /// For the last save, if a scenario fails in it.
    worker: Option<Worker>,
    diagnosis: Diagnosis,
}

impl Debugger {
    pub fn new(configuration: &Configuration) -> Self {
        Self { scenarios: configuration.scenarios.clone(), ..Self::default() }
    }

    /// `None` unless a scenario fails.
    pub fn diagnosis(&self) -> Option<&Diagnosis> {
        self.worker.as_ref().map(|_| &self.diagnosis)
    }

    /// Leaves the last save's diagnosis, and starts on this one's.
    pub fn start(&mut self, inspected: &Inspected) -> Result<()> {
        (self.worker, self.diagnosis.panel) = (None, None);
        let scenarios = diagnosis::usable(&self.scenarios, &inspected.listing.findings);
        if scenarios.is_empty() {
            return Ok(());
        }
        let (book, problem) = (inspected.book.clone(), diagnosis::problem(&scenarios, &inspected.anchors));
        let ((to_worker, jobs), (panels, from_worker)) = (mpsc::channel(), mpsc::channel());
        thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn(move || work(&book, &problem, &jobs, &panels))?;
        self.worker = Some((to_worker, from_worker));
        Ok(())
    }

    /// Asks for the diagnosis after these answers.
    pub fn update(&mut self, answers: &[(Asked, Reply)]) {
        self.diagnosis.round += 1;
        let job = (self.diagnosis.round, answers.to_vec());
        self.diagnosis.is_busy = self.worker.as_ref().is_some_and(|(jobs, _)| jobs.send(job).is_ok());
    }

    /// The diagnosis that was asked for last, once, when it is ready.
    pub fn collect(&mut self) -> Option<&Panel> {
        let (_, panel) =
            self.worker.as_ref()?.1.try_iter().find(|(round, _)| *round == self.diagnosis.round)?;
        self.diagnosis.is_busy = false;
        Some(self.diagnosis.panel.insert(panel))
    }
}

/// Ends when the next save drops the channels.
fn work(book: &Workbook, problem: &Problem, jobs: &Receiver<Job>, panels: &Sender<(u32, Panel)>) {
    let mut interview = None;
    for (round, answers) in jobs {
        let panel = panic::catch_unwind(AssertUnwindSafe(|| {
            let interview =
                interview.get_or_insert_with(|| Interview::new(book, problem.clone(), Kinds::Both));
            Panel::after(book, interview, &answers)
        }));
        if panels.send((round, panel.unwrap_or_else(|_| Panel::failed()))).is_err() {
            return;
        }
    }
}
