//! What a report was made from.

use serde::Serialize;

/// Enough to tell whether two reports rest on the same inputs. It holds no time and no path of a machine.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Provenance {
    /// The study's seed.
    pub seed: u64,
    /// Every file that was read.
    pub inputs: Vec<Input>,
}

/// A file that was read.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Input {
    /// What it is to the study.
    pub role: InputRole,
    /// Its name.
    pub file: String,
    /// Its SHA-256 hash in hexadecimal; `None` if it could not be read.
    pub sha256: Option<String>,
}

impl Input {
    /// A file with its hash.
    pub fn new(role: InputRole, file: String, sha256: Option<String>) -> Self {
        Self { role, file, sha256 }
    }
}

/// What a file is to the study.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(into = "&str")]
#[non_exhaustive]
pub enum InputRole {
    /// The study file.
    Study,
    /// The reference, the solution or an accepted variant.
    Workbook,
    /// The participants' table.
    Participants,
    /// A frozen plan.
    Plan,
    /// The decisions from review.
    Decisions,
    /// A participant's file.
    Submission,
}

impl From<InputRole> for &str {
    fn from(role: InputRole) -> Self {
        match role {
            InputRole::Study => "study",
            InputRole::Workbook => "workbook",
            InputRole::Participants => "participants",
            InputRole::Plan => "plan",
            InputRole::Decisions => "decisions",
            InputRole::Submission => "submission",
        }
    }
}
