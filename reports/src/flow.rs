//! Who was assigned, who submitted, who was graded, and why the others dropped out.

use serde::Serialize;

/// A group at each step, and those lost between the steps.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Steps {
    /// `None` for everyone.
    pub condition: Option<String>,
    /// All of the group.
    pub assigned: usize,
    /// Those without a file.
    pub missing: usize,
    /// The others.
    pub submitted: usize,
    /// Those whose file cannot be read.
    pub unreadable: usize,
    /// Those whose file waits for a person.
    pub review: usize,
    /// Those with a grade.
    pub graded: usize,
    /// Of the graded, those whom a rule leaves out.
    pub excluded: usize,
    /// The other graded ones.
    pub analysed: usize,
}

/// Participants who dropped out at the same step for the same reason.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Loss {
    /// Their verdict, or `excluded`.
    pub step: &'static str,
    /// Why.
    pub reason: String,
    /// The [label](crate::Participant::label) of each.
    pub ids: Vec<String>,
}
