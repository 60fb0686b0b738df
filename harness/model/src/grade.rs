//! The grade of one submission, with everything that it rests on.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{CellConvention, CellId, Detection, Location, ScenarioKind, Value};

/// The outcome of grading one participant.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// Every check passed.
    Correct,
    /// At least one output is wrong or absent.
    Wrong,
    /// In a fault-finding task, the reported cells were scored.
    Scored,
    /// A cell or a value is not certain, so a person must look.
    Review,
    /// The file is damaged, encrypted or past a limit.
    Unreadable,
    /// No file was handed in.
    Missing,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Correct => "correct",
            Self::Wrong => "wrong",
            Self::Scored => "scored",
            Self::Review => "review",
            Self::Unreadable => "unreadable",
            Self::Missing => "missing",
        })
    }
}

/// The program whose values a grade rests on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum CalculatedBy {
    /// sheetlab's own calculation.
    Sheetlab,
    /// LibreOffice, the second grader.
    LibreOffice,
    /// A person, who overrode the verdict in review.
    Rater,
}

impl fmt::Display for CalculatedBy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Sheetlab => "sheetlab",
            Self::LibreOffice => "libreoffice",
            Self::Rater => "rater",
        })
    }
}

/// One output under one hidden scenario.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Check {
    /// The scenario's name.
    pub scenario: String,
    /// The scenario's kind.
    pub kind: ScenarioKind,
    /// The output.
    pub output: CellId,
    /// The value in the variant that was used.
    pub expected: Value,
    /// The value in the submission; `None` if the output is absent.
    pub actual: Option<Value>,
    /// Whether it counts as the expected value.
    pub passed: bool,
    /// Whether it counts as the solution's value.
    pub strictly_passed: bool,
}

impl Check {
    /// A check against the solution, so that it passes strictly if it passes.
    pub fn new(
        scenario: String,
        kind: ScenarioKind,
        output: CellId,
        expected: Value,
        actual: Option<Value>,
        passed: bool,
    ) -> Self {
        Self { scenario, kind, output, expected, actual, passed, strictly_passed: passed }
    }
}

/// The counts of a decided grade. Each counts distinct outputs, not checks.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tally {
    /// Outputs that are wrong in at least one scenario, in the study's order.
    pub wrong_outputs: Vec<CellId>,
    /// The same count against the solution alone.
    pub strict_wrong_outputs: usize,
    /// Outputs that are wrong in a regression scenario.
    pub regression_failures: usize,
    /// Outputs that are wrong in a scenario of the kind `new`.
    pub new_failures: usize,
    /// The name of the variant with the fewest wrong outputs; the solution wins a tie.
    pub variant: String,
    /// The program that calculated the values.
    pub calculated_by: CalculatedBy,
}

impl Tally {
    /// The counts where the solution is the only variant and every scenario has the default kind, `new`.
    /// Set the fields that differ.
    pub fn new(wrong_outputs: Vec<CellId>, calculated_by: CalculatedBy) -> Self {
        Self {
            strict_wrong_outputs: wrong_outputs.len(),
            regression_failures: 0,
            new_failures: wrong_outputs.len(),
            wrong_outputs,
            variant: "solution".into(),
            calculated_by,
        }
    }
}

/// The grade of one submission.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Grade {
    /// The outcome.
    pub verdict: Verdict,
    /// Why there is no decided grade, or what a reader should know about one. May be empty.
    pub reason: String,
    /// The counts; present exactly when the verdict is `correct` or `wrong`.
    pub tally: Option<Tally>,
    /// Where each input and output was found; empty if the file could not be read.
    pub locations: Vec<Location>,
    /// Every check; empty without a tally.
    pub checks: Vec<Check>,
    /// With a tally, the conventions that it rests on. In review, those that a person must accept or refuse.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub conventions: Vec<CellConvention>,
    /// The faults that were found; present exactly when the verdict is `scored`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detection: Option<Detection>,
}

impl Grade {
    /// The grade that follows from these counts.
    pub fn decided(tally: Tally, locations: Vec<Location>, checks: Vec<Check>, remark: String) -> Self {
        let verdict = if tally.wrong_outputs.is_empty() { Verdict::Correct } else { Verdict::Wrong };
        Self {
            verdict,
            reason: remark,
            tally: Some(tally),
            locations,
            checks,
            conventions: Vec::new(),
            detection: None,
        }
    }

    /// The grade of somebody who reported faulty cells.
    pub fn scored(detection: Detection, remark: String) -> Self {
        Self { verdict: Verdict::Scored, detection: Some(detection), ..Self::review(remark, Vec::new()) }
    }

    /// The grade of a file that a person must look at.
    pub fn review(reason: String, locations: Vec<Location>) -> Self {
        Self {
            verdict: Verdict::Review,
            reason,
            tally: None,
            locations,
            checks: Vec::new(),
            conventions: Vec::new(),
            detection: None,
        }
    }

    /// The grade of a file that cannot be read.
    pub fn unreadable(reason: String) -> Self {
        Self { verdict: Verdict::Unreadable, ..Self::review(reason, Vec::new()) }
    }

    /// The grade of a participant without a file.
    pub fn missing(reason: String) -> Self {
        Self { verdict: Verdict::Missing, ..Self::review(reason, Vec::new()) }
    }
}
