//! Findings against known faults. `docs/scoring.md` describes the measures.

mod flagged;
mod read;
mod tables;
mod tally;

pub use flagged::{Flagged, WorkbookName, sheet_key};
pub use read::read;
pub use tables::{text, write};
pub use tally::Scores;
