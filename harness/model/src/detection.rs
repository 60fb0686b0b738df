//! What somebody found who was asked to report faulty cells.

use serde::{Deserialize, Serialize};

use crate::Address;

/// One person's reported cells, against the faults of their own handout. Addresses are the handout's.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Detection {
    /// The id of each fault in the handout, and whether any of its cells was reported.
    pub faults: Vec<(String, bool)>,
    /// Reported cells that are faulty.
    pub hits: Vec<Address>,
    /// Reported cells that are sound.
    pub false_alarms: Vec<Address>,
}

impl Detection {
    /// The number of faults that were found.
    pub fn found(&self) -> usize {
        self.faults.iter().filter(|(_, is_found)| *is_found).count()
    }

    /// Whether a fault was found; `None` if the handout did not have it.
    pub fn has_found(&self, fault: &str) -> Option<bool> {
        self.faults.iter().find(|(id, _)| id == fault).map(|(_, is_found)| *is_found)
    }

    /// Whether every fault was found; `None` if the handout had none.
    pub fn has_found_all(&self) -> Option<bool> {
        (!self.faults.is_empty()).then(|| self.found() == self.faults.len())
    }

    /// The number of reported cells.
    pub fn reported(&self) -> usize {
        self.hits.len() + self.false_alarms.len()
    }

    /// The share of the reported cells that are faulty; `None` if none was reported.
    pub fn precision(&self) -> Option<f64> {
        (self.reported() > 0).then(|| self.hits.len() as f64 / self.reported() as f64)
    }

    /// The share of the faults that were found; `None` if the handout had none.
    pub fn recall(&self) -> Option<f64> {
        (!self.faults.is_empty()).then(|| self.found() as f64 / self.faults.len() as f64)
    }
}
