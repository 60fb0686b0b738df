//! What participants are told about each kind of finding.

use serde::Serialize;
use sheetlab_model::RuleId;

/// A rule in the words of someone who works on a spreadsheet.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Guide {
    /// A heading of a few words.
    pub title: &'static str,
    /// Why it matters.
    pub explanation: &'static str,
    /// What to do.
    pub advice: &'static str,
}

impl Guide {
    /// The guide to any rule, static or not.
    pub fn of(rule: RuleId) -> Self {
        super::static_guide(rule).unwrap_or(match rule {
            RuleId::Scenario => Self {
                title: "Test scenario fails",
                explanation: "With the scenario's inputs, this cell does not give the result that was expected.",
                advice: "Check this cell's formula, and then the cells that it reads.",
            },
            RuleId::OutdatedScenario => Self {
                title: "Test scenario is outdated",
                explanation: "The workbook has changed, and the scenario no longer fits it. This is no sign of a fault.",
                advice: "Check this result yourself, since the scenario no longer does.",
            },
            RuleId::UncheckedScenario => Self {
                title: "Test scenario was not run",
                explanation: "The scenario neither passes nor fails, so it says nothing about the workbook yet.",
                advice: "If the scenario is your own, complete or correct it. Otherwise check this result yourself.",
            },
            _ => Self {
                title: "Entry breaks a rule",
                explanation: "The workbook's author has set rules for what these rows may hold.",
                advice: "Correct the entry, or the other cells of its row that the rule depends on.",
            },
        })
    }
}
