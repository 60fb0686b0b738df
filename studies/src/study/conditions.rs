//! The `[[condition]]` tables.

use serde::Serialize;
use sheetlab_inspect::{Rules, RulesError};
use toml::Spanned;

use super::{Problems, did_you_mean, file, require_distinct};

/// What `all` means in a study file of format 1. A rule that is added later must not change a study's treatment.
const ALL_RULES: &str = "formula-complexity,constant-in-formula,reading-direction,repeated-reference,unused-value,\
    empty-reference,one-among-others,similar-text,error-value,hidden-content,broken-pattern";

/// What one group of participants is given.
#[derive(Debug, Clone, Serialize)]
pub struct Condition {
    pub name: String,
    pub rules: Rules,
    /// Whether it has the visible scenarios.
    pub scenarios: bool,
    /// Whether it has the validation rules.
    pub validations: bool,
    /// Whether its live page diagnoses failing scenarios.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub diagnosis: bool,
}

impl Condition {
    /// Whether its participants get any inspection.
    pub fn has_inspection(&self) -> bool {
        self.scenarios || self.validations || !self.rules.is_empty()
    }
}

pub(super) fn read(tables: &[file::Condition], problems: &mut Problems) -> Vec<Condition> {
    require_distinct(tables.iter().map(|table| &table.name), "condition", problems);
    let read = |table: &file::Condition| {
        let name = table.name.get_ref().trim();
        if let Some(advice) = crate::files::file_name::objection(name) {
            let help = format!("its handout is named after it, so {advice}");
            problems.error(table.name.span(), format!("`{name}` cannot be the name of a file"), help);
        }
        let mut rules =
            table.rules.as_ref().map_or(Some(Rules::default()), |rules| read_rules(rules, problems));
        if let Some(rules) = &mut rules {
            set_options(rules, table, problems);
        }
        let diagnosis = table.diagnosis.as_ref().filter(|key| *key.get_ref());
        if let Some(key) = diagnosis.filter(|_| !table.scenarios) {
            problems.error(key.span(), "a diagnosis needs scenarios that can fail", "add `scenarios = true`");
        }
        Condition {
            name: name.to_owned(),
            rules: rules.unwrap_or_default(),
            scenarios: table.scenarios,
            validations: table.validations,
            diagnosis: diagnosis.is_some(),
        }
    };
    tables.iter().map(read).collect()
}

fn read_rules(written: &Spanned<toml::Value>, problems: &mut Problems) -> Option<Rules> {
    let mut find = |value: &toml::Value, known: &[&'static str], what: &str| {
        let name = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let found = known.iter().copied().find(|known| known.eq_ignore_ascii_case(&name));
        if found.is_none() {
            problems.error(
                written.span(),
                format!("unknown {what} `{name}`"),
                did_you_mean(&name, known.iter().copied()),
            );
        }
        found
    };
    match written.get_ref() {
        toml::Value::Array(rules) => {
            let known: Vec<_> = Rules::IDS.iter().map(|id| id.as_str()).collect();
            rules
                .iter()
                .filter_map(|rule| find(rule, &known, "rule"))
                .collect::<Vec<_>>()
                .join(",")
                .parse()
                .ok()
        }
        set => match find(set, &Rules::SETS, "set of rules")? {
            "all" => ALL_RULES.parse().ok(),
            set => set.parse().ok(),
        },
    }
}

fn set_options(rules: &mut Rules, table: &file::Condition, problems: &mut Problems) {
    for (name, options) in &table.options {
        let Some(&rule) = Rules::IDS.iter().find(|id| id.as_str().eq_ignore_ascii_case(name)) else {
            let help = did_you_mean(name, Rules::IDS.iter().map(|id| id.as_str()));
            let span = options.values().next().map_or(table.name.span(), Spanned::span);
            problems.error(span, format!("unknown rule `{name}`"), help);
            continue;
        };
        for (option, value) in options {
            if let Err(error) = rules.set_option(rule, option, serde_json::json!(value.get_ref())) {
                let help = match error {
                    RulesError::NotChosen(_) => "add it to `rules`, or remove its options",
                    _ => "docs/rules.md lists the options of each rule",
                };
                problems.error(value.span(), error.to_string(), help);
            }
        }
    }
}
