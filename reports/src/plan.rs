//! What a study's plan adds to its report: exclusions, published results and the frozen plan.

use std::fmt;

use serde::Serialize;
use sheetlab_analysis::{Comparison, ConfidenceTest, EffectSize, Exclusion, SelfAssessment, Stratified};
use sheetlab_model::ParticipantId;

/// A rule that leaves participants out of the whole study.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct AppliedExclusion {
    /// The rule and its reason.
    pub rule: Exclusion,
    /// Those whom it meets.
    pub participants: Vec<ParticipantId>,
}

impl AppliedExclusion {
    /// A rule, and those whom it leaves out.
    pub fn new(rule: Exclusion, participants: Vec<ParticipantId>) -> Self {
        Self { rule, participants }
    }
}

/// Someone who is in none of the study's conditions, and so in no comparison of them.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Unassigned {
    /// Their id.
    pub participant: ParticipantId,
    /// What the participants' table gives as their condition.
    pub given: Option<String>,
}

impl Unassigned {
    /// Someone whose condition is this unknown one, or empty.
    pub fn new(participant: ParticipantId, given: Option<String>) -> Self {
        Self { participant, given }
    }
}

/// A result of another study. It is never simulated.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Published {
    /// Where it is from.
    pub citation: String,
    /// What the researcher says of it.
    pub note: Option<String>,
    /// What it found.
    #[serde(flatten)]
    pub result: PublishedResult,
}

impl Published {
    /// A cited result.
    pub fn new(citation: String, note: Option<String>, result: PublishedResult) -> Self {
        Self { citation, note, result }
    }
}

/// What another study found.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
#[non_exhaustive]
pub enum PublishedResult {
    /// Counts of confidence against correctness.
    Confidence {
        /// The counts, with their ratios recomputed.
        counts: Stratified<Vec<SelfAssessment>>,
        /// This study's tests on them.
        tests: Vec<ConfidenceTest>,
    },
    /// Counts of an outcome of 0 or 1.
    Counts {
        /// The name of the hypothesis that it stands beside.
        hypothesis: String,
        /// The exact test on the counts.
        result: Box<Stratified<Comparison>>,
    },
    /// An effect as it was printed.
    Effect {
        /// The name of the hypothesis that it stands beside.
        hypothesis: String,
        /// The effect and its interval.
        effect: EffectSize,
        /// The sizes of the groups.
        n: Vec<usize>,
    },
}

/// A study's frozen plans, and how it departs from them.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct FrozenPlan {
    /// The first plan and then each amendment.
    pub freezes: Vec<Freeze>,
    /// Every difference from the first plan.
    pub deviations: Vec<Deviation>,
    /// The number of differences from the last plan.
    pub unamended: usize,
}

impl FrozenPlan {
    /// The plans, and the differences from the first and from the last.
    pub fn new(freezes: Vec<Freeze>, deviations: Vec<Deviation>, unamended: usize) -> Self {
        Self { freezes, deviations, unamended }
    }
}

/// One frozen plan.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Freeze {
    /// Its file.
    pub file: String,
    /// Its hash.
    pub sha256: String,
    /// How many participants had handed in a file by then.
    pub submissions: usize,
    /// Why it amends the plan before it.
    pub amendment: Option<String>,
}

impl Freeze {
    /// The plan that a file holds.
    pub fn new(file: String, sha256: String, submissions: usize, amendment: Option<String>) -> Self {
        Self { file, sha256, submissions, amendment }
    }
}

/// One difference between a frozen plan and the study.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Deviation {
    /// What differs, such as a hypothesis.
    pub subject: String,
    /// Which of its properties; `None` if it was added or removed as a whole.
    pub property: Option<String>,
    /// What the plan says, if anything.
    pub frozen: Option<String>,
    /// What the study says, if anything.
    pub now: Option<String>,
}

impl Deviation {
    /// What a subject's property was, and what it is now.
    pub fn new(
        subject: String,
        property: Option<String>,
        frozen: Option<String>,
        now: Option<String>,
    ) -> Self {
        Self { subject, property, frozen, now }
    }
}

impl fmt::Display for Deviation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [frozen, now] = [&self.frozen, &self.now].map(|value| value.as_deref().unwrap_or("none"));
        match &self.property {
            Some(property) => write!(f, "{}, {property}: was {frozen}, is now {now}", self.subject),
            None => {
                write!(f, "{} was {}", self.subject, if self.now.is_some() { "added" } else { "removed" })
            }
        }
    }
}
