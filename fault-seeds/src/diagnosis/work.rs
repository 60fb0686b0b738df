//! Bounds the search by a count, since a clock would make results differ from run to run.
//!
//! At the bound, single cells that were not examined stay unconfirmed. Diagnoses of several faults, and repairs,
//! may be missing.

use std::cell::Cell;

#[derive(Default)]
pub struct Work {
    spent: Cell<u64>,
    limit: Cell<u64>,
}

impl Work {
    /// Adds to what is left. A step that overran is not charged to the next.
    pub fn allow(&self, more: u64) {
        self.limit.set(self.limit.get().max(self.spent.get()).saturating_add(more));
    }

    pub fn spend(&self, units: usize) {
        self.spent.set(self.spent.get() + units as u64);
    }

    pub fn spent(&self) -> u64 {
        self.spent.get()
    }

    pub fn is_spent(&self) -> bool {
        self.spent.get() >= self.limit.get()
    }
}
