//! An attempt as it was at each moment.

use std::sync::Arc;

use anyhow::Result;
use indexmap::IndexSet;
use serde_json::{Value, json};
use sheetlab_inspect::Guide;
use sheetlab_model::Address;
use sheetlab_workbook::grid::Grid;

use super::{Entry, Event, Setup};
use crate::conduct::live::{
    self,
    feedback::Feedback,
    tracking::{Mark, Trace},
};

/// The state that the entries so far lead to.
pub struct Replay {
    pub(super) grid: Grid,
    /// The number of entries.
    pub(super) entries: u32,
    /// The number of edits.
    pub(super) revision: u32,
    pub(super) last_edit: Option<String>,
    pub(super) feedback: Feedback,
    pub(super) flags: IndexSet<Address>,
}

impl Replay {
    pub fn new(setup: Arc<Setup>) -> Self {
        Self::at_start(&setup)
    }

    fn at_start(setup: &Setup) -> Self {
        let grid = setup.grid.clone();
        Self {
            grid,
            entries: 0,
            revision: 0,
            last_edit: None,
            feedback: Feedback::default(),
            flags: IndexSet::new(),
        }
    }

    pub fn apply(&mut self, entry: &Entry) {
        self.entries += 1;
        match &entry.event {
            Event::Edit { id, changes } => {
                // An edit is stored only once each of its changes has been made, on this very grid.
                changes.iter().for_each(|change| drop(self.grid.apply(change)));
                (self.revision, self.last_edit) = (self.revision + 1, Some(id.clone()));
            }
            Event::Feedback(event) => self.feedback.apply(event),
            Event::Flag { cell, is_set: true } => drop(self.flags.insert(cell.clone())),
            Event::Flag { cell, is_set: false } => drop(self.flags.shift_remove(cell)),
            Event::Inspected { .. } | Event::Trial { .. } | Event::Present => {}
        }
    }

    /// Takes in an edit that has been made on a copy of the grid.
    pub(super) fn advance(&mut self, grid: Grid, id: String) {
        self.entries += 1;
        (self.grid, self.revision, self.last_edit) = (grid, self.revision + 1, Some(id));
    }

    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    pub fn xlsx(&self) -> Result<Vec<u8>> {
        Ok(self.grid.xlsx()?)
    }

    /// What a rater is told of an entry that has just been applied, if it is a step of its own.
    fn caption(&self, event: &Event) -> Option<String> {
        let finding = |id| self.feedback.tracker.current().find(|trace| trace.id == id).map(title);
        Some(match event {
            Event::Edit { .. } => "Edited".into(),
            Event::Trial { scenario } => format!("Tried the inputs of \"{scenario}\""),
            Event::Flag { cell, is_set: true } => format!("Flagged {cell}"),
            Event::Flag { cell, is_set: false } => format!("Took the flag off {cell}"),
            Event::Feedback(live::log::Event::Start { .. }) => "Opened the task".into(),
            Event::Feedback(live::log::Event::Open { finding: id }) => format!("Read: {}", finding(*id)?),
            Event::Feedback(live::log::Event::Mark { finding: id, mark }) => match mark {
                Some(Mark::False) => format!("Called a false alarm: {}", finding(*id)?),
                Some(Mark::Later) => format!("Left for later: {}", finding(*id)?),
                None => format!("Opened again: {}", finding(*id)?),
            },
            Event::Feedback(event) if event.is_answer() => "Answered the diagnosis".into(),
            Event::Feedback(_) | Event::Inspected { .. } | Event::Present => return None,
        })
    }

    /// The findings and flags that the participant had on screen.
    fn markers(&self) -> Vec<Value> {
        let tracker = &self.feedback.tracker;
        let shown = tracker.current().filter(|trace| tracker.mark(trace.id) != Some(Mark::False));
        let findings = shown.map(|trace| match tracker.mark(trace.id) {
            Some(_) => (&trace.cell, "muted", title(trace)),
            None => (&trace.cell, if trace.rule.is_static() { "warning" } else { "error" }, title(trace)),
        });
        let flags = self.flags.iter().map(|cell| (cell, "error", format!("Flag at {cell}")));
        findings
            .chain(flags)
            .map(|(cell, tone, title)| json!({ "cell": cell, "tone": tone, "title": title }))
            .collect()
    }
}

fn title(trace: &Trace) -> String {
    format!("{} at {}", Guide::of(trace.rule).title, trace.cell)
}

/// The JSON from which a rater's page replays an attempt: the handout, and a step for each thing that was done.
pub fn recording(setup: &Setup, log: &[Entry]) -> Result<String> {
    let (mut replay, mut steps, mut markers) = (Replay::at_start(setup), Vec::<Value>::new(), Vec::new());
    for entry in log {
        replay.apply(entry);
        if let Some(caption) = replay.caption(&entry.event) {
            let mut step =
                json!({ "seconds": (entry.time.0 - log[0].time.0).num_seconds(), "caption": caption });
            if let Event::Edit { changes, .. } = &entry.event {
                (step["changes"], step["tables"]) = (json!(changes), json!(replay.grid.tables()));
            }
            steps.push(step);
        }
        // An inspection belongs to the step that led to it.
        let now = replay.markers();
        if let Some(step) = steps.last_mut().filter(|_| now != markers) {
            (step["markers"], markers) = (json!(now), now);
        }
    }
    let Setup { grid, options, .. } = setup;
    Ok(json!({ "book": grid, "tables": grid.tables(), "options": options, "steps": steps }).to_string())
}
