//! What raters decided, and how far a second rater agrees.

use serde::Serialize;
use sheetlab_analysis::Effect;
use sheetlab_model::{ParticipantId, Verdict};

/// The part that people had in the grades.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Review {
    /// The decisions that entered the grades.
    pub decisions: Vec<ReviewDecision>,
    /// The workbooks that have both a decided grade and a second rating.
    pub ratings: Vec<SecondRating>,
    /// The number of those with the same verdict.
    pub agreed: usize,
    /// Cohen's kappa of the verdicts, where it is defined.
    pub kappa: Option<Effect>,
}

/// A settled cell or an overridden verdict.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct ReviewDecision {
    /// Whose workbook it is about.
    pub participant: ParticipantId,
    /// What was decided, in words.
    pub decision: String,
    /// The rater's reason; may be empty for a cell.
    pub reason: String,
}

impl ReviewDecision {
    /// A decision on one participant's workbook.
    pub fn new(participant: ParticipantId, decision: String, reason: String) -> Self {
        Self { participant, decision, reason }
    }
}

/// Two verdicts on one workbook.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct SecondRating {
    /// Whose workbook it is.
    pub participant: ParticipantId,
    /// The verdict that counts.
    pub verdict: Verdict,
    /// The second rater's.
    pub second: Verdict,
}

impl SecondRating {
    /// The verdict that counts, and the second rater's.
    pub fn new(participant: ParticipantId, verdict: Verdict, second: Verdict) -> Self {
        Self { participant, verdict, second }
    }
}
