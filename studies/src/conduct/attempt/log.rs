//! The entries of an attempt's log. Their JSON is part of the hosted study's stored format.

use serde::{Deserialize, Serialize};
use sheetlab_model::Address;
use sheetlab_workbook::grid::Change;

use crate::conduct::live::{self, log::Time};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub time: Time,
    #[serde(flatten)]
    pub event: Event,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Event {
    /// It leads to the next revision of the workbook. The handout is revision 0.
    Edit {
        id: String,
        changes: Vec<Change>,
    },
    /// The revision of which the inspection that follows was made. Further edits may have come meanwhile.
    Inspected {
        revision: u32,
        sha256: String,
    },
    /// What a kit's log has too.
    Feedback(live::log::Event),
    /// The inputs of this scenario were put into the sheet for a look. They are no part of the workbook.
    Trial {
        scenario: String,
    },
    Flag {
        cell: Address,
        is_set: bool,
    },
    /// The page is in view and in use. Working time is counted by this.
    Present,
}

impl Entry {
    /// Whether it changes the workbook.
    pub fn is_edit(&self) -> bool {
        matches!(self.event, Event::Edit { .. })
    }
}
