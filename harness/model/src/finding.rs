//! What an inspection reports.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Address;

/// The check that a finding comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum RuleId {
    /// A formula is nested deeply or has many operations.
    FormulaComplexity,
    /// A formula holds a constant.
    ConstantInFormula,
    /// A formula reads a cell to its right or below it.
    ReadingDirection,
    /// A formula reads the same cell twice.
    RepeatedReference,
    /// No formula reads a number.
    UnusedValue,
    /// A formula reads an empty cell.
    EmptyReference,
    /// A cell has no neighbour of its type.
    OneAmongOthers,
    /// A text differs only slightly from another.
    SimilarText,
    /// A cell holds an error value.
    ErrorValue,
    /// A cell's content cannot be seen.
    HiddenContent,
    /// A formula or a typed number departs from the formulas of its block.
    BrokenPattern,
    /// A test scenario fails.
    Scenario,
    /// A test scenario no longer fits the workbook. This is no sign of a fault.
    OutdatedScenario,
    /// A test scenario cannot be calculated with certainty. It neither passes nor fails.
    UncheckedScenario,
    /// A row breaks a validation rule.
    Validation,
}

impl RuleId {
    /// The id as study files and results spell it.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::FormulaComplexity => "formula-complexity",
            Self::ConstantInFormula => "constant-in-formula",
            Self::ReadingDirection => "reading-direction",
            Self::RepeatedReference => "repeated-reference",
            Self::UnusedValue => "unused-value",
            Self::EmptyReference => "empty-reference",
            Self::OneAmongOthers => "one-among-others",
            Self::SimilarText => "similar-text",
            Self::ErrorValue => "error-value",
            Self::HiddenContent => "hidden-content",
            Self::BrokenPattern => "broken-pattern",
            Self::Scenario => "scenario",
            Self::OutdatedScenario => "outdated-scenario",
            Self::UncheckedScenario => "unchecked-scenario",
            Self::Validation => "validation",
        }
    }

    /// Whether its findings point to a fault. A scenario that is outdated, or that could not be run, does not.
    pub fn is_alarm(self) -> bool {
        !matches!(self, Self::OutdatedScenario | Self::UncheckedScenario)
    }

    /// Whether the rule needs nothing but the workbook.
    pub fn is_static(self) -> bool {
        !matches!(self, Self::Scenario | Self::OutdatedScenario | Self::UncheckedScenario | Self::Validation)
    }
}

impl fmt::Display for RuleId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

/// How likely a finding is to mean a wrong result, from least to most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// A matter of style or upkeep.
    Note,
    /// A pattern that faults often have.
    Warning,
    /// A result is wrong.
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

/// One complaint about one cell.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Finding {
    /// The check that it comes from.
    pub rule: RuleId,
    /// The cell.
    pub cell: Address,
    /// How serious it is.
    pub severity: Severity,
    /// What is wrong, in a sentence for the workbook's author.
    pub message: String,
    /// What tells it from the rule's other findings on this cell, such as a scenario's name. It holds no address,
    /// so it stays the same when cells move. May be empty.
    pub subject: String,
}

impl Finding {
    /// A finding without a subject.
    pub fn new(rule: RuleId, cell: Address, severity: Severity, message: String) -> Self {
        Self { rule, cell, severity, message, subject: String::new() }
    }
}
