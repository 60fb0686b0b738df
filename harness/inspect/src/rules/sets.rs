//! The named sets of rules, and choosing rules and options by name.

use std::{fmt, str::FromStr};

use serde_json::{Value, json};
use sheetlab_model::RuleId;

use super::{
    Rules, constant_in_formula::ConstantInFormula, empty_reference::EmptyReference, error_value::ErrorValue,
    formula_complexity::FormulaComplexity, one_among_others::OneAmongOthers,
    reading_direction::ReadingDirection, repeated_reference::RepeatedReference, similar_text::SimilarText,
    unused_value::UnusedValue,
};

/// A choice of rules or options that cannot be followed.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RulesError {
    /// No rule or set has this name.
    #[error(
        "unknown rule `{0}`; give one set ({sets}), or rules with commas between them ({rules})",
        sets = Rules::SETS.join(", "),
        rules = Rules::IDS.iter().map(|id| id.as_str()).collect::<Vec<_>>().join(", "),
    )]
    Unknown(String),
    /// An option was set for a rule that does not run.
    #[error("`{0}` is not among the rules that run")]
    NotChosen(RuleId),
    /// The rule has no such option, or the option cannot have this value.
    #[error("`{option}` of `{rule}` cannot be set: {cause}")]
    Option {
        /// The rule.
        rule: RuleId,
        /// The option's name.
        option: String,
        /// What is wrong.
        cause: String,
    },
}

impl Rules {
    /// The names of the sets.
    pub const SETS: [&str; 3] = ["guardian", "sif", "all"];

    fn sif() -> Self {
        Self {
            formula_complexity: Some(FormulaComplexity::SIF),
            constant_in_formula: Some(ConstantInFormula::SIF),
            reading_direction: Some(ReadingDirection::SIF),
            repeated_reference: Some(RepeatedReference::SIF),
            unused_value: Some(UnusedValue::SIF),
            empty_reference: Some(EmptyReference::SIF),
            one_among_others: Some(OneAmongOthers::SIF),
            similar_text: Some(SimilarText::SIF),
            error_value: Some(ErrorValue::SIF),
            ..Self::default()
        }
    }

    /// What the paper's participants had. A better rule in the control group would change the experiment.
    fn guardian() -> Self {
        let formula_complexity = Some(FormulaComplexity { max_depth: 3, ..FormulaComplexity::SIF });
        Self { formula_complexity, error_value: None, ..Self::sif() }
    }

    /// Changes one option of a rule that runs.
    pub fn set_option(&mut self, rule: RuleId, option: &str, value: Value) -> Result<(), RulesError> {
        let mut stored = json!(self);
        stored.get_mut(rule.as_str()).ok_or(RulesError::NotChosen(rule))?[option] = value;
        *self = serde_json::from_value(stored).map_err(|error| RulesError::Option {
            rule,
            option: option.to_owned(),
            cause: error.to_string(),
        })?;
        Ok(())
    }
}

impl FromStr for Rules {
    type Err = RulesError;

    fn from_str(text: &str) -> Result<Self, RulesError> {
        let id = |name: &str| {
            let id = Self::IDS.iter().find(|id| id.as_str() == name);
            id.copied().ok_or_else(|| RulesError::Unknown(name.to_owned()))
        };
        match text.trim().to_lowercase().as_str() {
            "guardian" => Ok(Self::guardian()),
            "sif" => Ok(Self::sif()),
            "all" => Ok(Self::recommended(Self::IDS)),
            "none" => Ok(Self::default()),
            list => {
                let names = list.split(',').map(str::trim).filter(|name| !name.is_empty());
                Ok(Self::recommended(&names.map(id).collect::<Result<Vec<_>, _>>()?))
            }
        }
    }
}

impl fmt::Display for Rules {
    /// The name of a set that never changes, or else the stored form.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match ["none", "guardian", "sif"].into_iter().find(|name| name.parse().as_ref() == Ok(self)) {
            Some(name) => f.write_str(name),
            None => write!(f, "{}", json!(self)),
        }
    }
}
