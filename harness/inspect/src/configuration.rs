//! What an inspection checks.

use serde::{Deserialize, Serialize};
use sheetlab_model::Finding;
use sheetlab_workbook::Workbook;

use crate::{Anchors, Baseline, Rules, Scenario, Validation, scenario};

/// The checks of one inspection. The default checks nothing.
///
/// Handouts store it as JSON. A kind of check that this version does not know is refused, not skipped.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Configuration {
    /// The static rules.
    pub rules: Rules,
    /// The test scenarios.
    pub scenarios: Vec<Scenario>,
    /// What the scenarios were written for. Without it, no input counts as added since.
    pub baseline: Option<Baseline>,
    /// The validation rules.
    pub validations: Vec<Validation>,
    /// Whether the live page diagnoses failing scenarios. It is stored only if set.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub diagnosis: bool,
}

impl Configuration {
    /// An inspection with static rules alone.
    pub fn of_rules(rules: Rules) -> Self {
        Self { rules, ..Self::default() }
    }

    /// An inspection with test scenarios alone.
    pub fn of_scenarios(scenarios: Vec<Scenario>, baseline: Option<Baseline>) -> Self {
        Self { scenarios, baseline, ..Self::default() }
    }
}

/// The findings in the order of their cells. The scenarios' cells are found by the workbook's hidden names.
///
/// Scenarios that the workbook's users [wrote themselves](crate::authored) run with every configuration.
pub fn inspect(book: &Workbook, configuration: &Configuration) -> Vec<Finding> {
    inspect_at(book, configuration, &Anchors::planted_in(book))
}

/// Like [`inspect`], for a caller that knows where the scenarios' cells are.
pub fn inspect_at(book: &Workbook, configuration: &Configuration, anchors: &Anchors) -> Vec<Finding> {
    let Configuration { rules, scenarios, baseline, validations, diagnosis: _ } = configuration;
    let mut findings = scenario::check(book, anchors, scenarios, baseline.as_ref());
    findings.extend(crate::authored::findings(book));
    let calculation = book.without_scenario_sheets();
    findings.extend(rules.check(&calculation));
    findings.extend(validations.iter().flat_map(|validation| validation.check(&calculation)));
    findings.sort_by_cached_key(|finding| (book.find(&finding.cell), finding.rule));
    findings
}
