//! An attempt as it was at each moment.

use anyhow::Result;
use indexmap::IndexSet;
use sheetlab_model::Address;
use sheetlab_workbook::grid::Grid;

use super::{Entry, Event};
use crate::conduct::live::feedback::Feedback;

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
    pub fn new(grid: Grid) -> Self {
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
}
