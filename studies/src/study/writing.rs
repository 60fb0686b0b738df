//! The `[scenario_writing]` table.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use sheetlab_model::{CellId, Role};
use toml::Spanned;

use super::{
    Problems,
    cells::Cells,
    did_you_mean,
    file::{StudyFile, Text},
    same_name,
};

/// The fewest digits of a hash that identify a file.
const MIN_HASH_DIGITS: usize = 12;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WritingTable {
    conditions: Option<Vec<Text>>,
    #[serde(default)]
    tested: Vec<Text>,
    #[serde(default)]
    plausible: IndexMap<Text, Spanned<Vec<f64>>>,
    #[serde(default)]
    ruling: Vec<Spanned<Ruling>>,
}

/// A person's decision on whether the values of one scenario are reasonable.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ruling {
    pub participant: String,
    pub scenario: String,
    /// The hash of the submission, or its first digits.
    pub sha256: String,
    pub reasonable: bool,
    pub reason: String,
}

/// How the scenarios that participants write are asked for and judged.
#[derive(Serialize)]
pub struct Writing {
    /// Those whose handout has the worksheet; `None` for all. It changes no judgement.
    #[serde(skip)]
    pub conditions: Option<Vec<String>>,
    /// The outputs that the task asks to test; empty if participants choose.
    pub tested: Vec<CellId>,
    /// The lowest and highest reasonable value of inputs.
    pub plausible: BTreeMap<CellId, [f64; 2]>,
    pub rulings: Vec<Ruling>,
}

impl Writing {
    /// Whether this condition's handout has the worksheet.
    pub fn is_asked_of(&self, condition: &str) -> bool {
        self.conditions.as_ref().is_none_or(|names| names.iter().any(|name| same_name(name, condition)))
    }
}

pub(super) fn read(
    file: &StudyFile,
    conditions: &[super::Condition],
    cells: &Cells,
    problems: &mut Problems,
) -> Option<Writing> {
    let table = file.scenario_writing.as_ref()?;
    let known = || conditions.iter().map(|condition| condition.name.as_str());
    for name in table.conditions.iter().flatten() {
        if !known().any(|known| same_name(known, name.get_ref())) {
            problems.error(
                name.span(),
                format!("unknown condition `{name}`"),
                did_you_mean(name.get_ref(), known()),
            );
        }
    }
    let mut plausible = BTreeMap::new();
    for (name, range) in &table.plausible {
        let ids = cells.named(name, Role::Input, problems);
        match range.get_ref()[..] {
            [low, high] if low <= high => plausible.extend(ids.iter().map(|id| (id.clone(), [low, high]))),
            _ => problems.error(
                range.span(),
                "the lowest and the highest value are needed here",
                "write `[0, 500]`",
            ),
        }
    }
    for (at, written) in table.ruling.iter().enumerate() {
        let ruling = written.get_ref();
        let is_same = |other: &Ruling| {
            same_name(&other.participant, &ruling.participant) && same_name(&other.scenario, &ruling.scenario)
        };
        if ruling.sha256.len() < MIN_HASH_DIGITS {
            let help = format!("copy at least {MIN_HASH_DIGITS} digits from scenarios.csv");
            problems.error(written.span(), "the ruling's `sha256` is too short", help);
        } else if table.ruling[..at].iter().any(|other| is_same(other.get_ref())) {
            problems.error(written.span(), "this scenario already has a ruling", "keep one");
        }
    }
    Some(Writing {
        conditions: table.conditions.as_ref().map(|names| names.iter().map(ToString::to_string).collect()),
        tested: table
            .tested
            .iter()
            .flat_map(|name| cells.named(name, Role::Output, problems))
            .cloned()
            .collect(),
        plausible,
        rulings: super::without_spans(&table.ruling),
    })
}
