//! The `[[condition]]` tables.

use serde::Serialize;
use toml::Spanned;

use super::{Problems, did_you_mean, file, require_distinct};

const RULE_SETS: [&str; 3] = ["guardian", "sif", "all"];

const RULES: [&str; 10] = [
    "formula-complexity",
    "constant-in-formula",
    "reading-direction",
    "repeated-reference",
    "unused-value",
    "empty-reference",
    "one-among-others",
    "similar-text",
    "error-value",
    "broken-pattern",
];

/// What one group of participants is given.
#[derive(Debug, Serialize)]
pub struct Condition {
    pub name: String,
    pub rules: Rules,
    /// Whether it has the visible scenarios.
    pub scenarios: bool,
}

/// The static rules of a condition.
#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum Rules {
    Set(&'static str),
    Listed(Vec<&'static str>),
}

impl Condition {
    /// Whether its participants get any inspection.
    pub fn has_inspection(&self) -> bool {
        self.scenarios || !matches!(&self.rules, Rules::Listed(rules) if rules.is_empty())
    }
}

pub(super) fn read(tables: &[file::Condition], problems: &mut Problems) -> Vec<Condition> {
    require_distinct(tables.iter().map(|table| &table.name), "condition", problems);
    let read = |table: &file::Condition| {
        let name = table.name.get_ref().trim();
        if name.contains(|character: char| character.is_control() || r#"/\:*?"<>|"#.contains(character)) {
            let help = r#"its handout is named after it, so leave out / \ : * ? " < > |"#;
            problems.error(table.name.span(), format!("`{name}` cannot be the name of a file"), help);
        }
        let rules = table.rules.as_ref().and_then(|rules| read_rules(rules, problems));
        Condition {
            name: name.to_owned(),
            rules: rules.unwrap_or(Rules::Listed(Vec::new())),
            scenarios: table.scenarios,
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
            Some(Rules::Listed(rules.iter().filter_map(|rule| find(rule, &RULES, "rule")).collect()))
        }
        set => find(set, &RULE_SETS, "set of rules").map(Rules::Set),
    }
}
