//! Groups of participants who failed in the same way.

use serde::Serialize;
use sheetlab_model::{CellId, ParticipantId};

/// The workbooks that have the same outputs wrong.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Pattern {
    /// A, B … Z, AA, as a sheet's columns are named.
    pub name: String,
    /// The wrong outputs.
    pub outputs: Vec<CellId>,
    /// The places of its members in [`Report::participants`](crate::Report::participants).
    pub members: Vec<usize>,
    /// The members in each of the report's conditions.
    pub by_condition: Vec<usize>,
    /// The members, in sets whose failed checks also have the same values. The largest set is first.
    pub alike: Vec<Vec<ParticipantId>>,
}
