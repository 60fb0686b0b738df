//! The judgement of the scenarios that a participant wrote.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{CellId, Value, Verdict};

/// One of the four criteria of a correct scenario.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Criterion {
    /// Whether the scenario meets it; `None` if that is not certain.
    pub met: Option<bool>,
    /// Why.
    pub reason: String,
}

/// A correct scenario in the study's ids, as a later handout can carry it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Plantable {
    /// The values of its inputs.
    pub inputs: BTreeMap<CellId, Value>,
    /// The outputs that it checks.
    pub check: Vec<CellId>,
}

/// One scenario of a participant.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct JudgedScenario {
    /// The participant's name for it.
    pub name: String,
    /// `wrong` if it misses a criterion, otherwise `review` if one is not certain, otherwise `correct`.
    pub verdict: Verdict,
    /// Needed inputs marked, dependent outputs marked, reasonable values, right expected values.
    pub criteria: [Criterion; 4],
    /// The fault-free workbook that it was judged against.
    pub against: String,
    /// The seeded faults that it reveals; `None` if that is not known.
    pub reveals: Option<Vec<String>>,
    /// Present if it is correct, and can be written in the study's ids.
    pub plantable: Option<Plantable>,
}

/// How the cells that a participant marked compare with the relevant ones.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Marking {
    /// The cells that should be marked.
    pub relevant: usize,
    /// The cells that are marked.
    pub marked: usize,
    /// The cells that are both.
    pub hits: usize,
}

impl Marking {
    /// The share of the relevant cells that are marked.
    pub fn completeness(self) -> Option<f64> {
        (self.relevant > 0).then(|| self.hits as f64 / self.relevant as f64)
    }

    /// The share of the marked cells that are relevant.
    pub fn correctness(self) -> Option<f64> {
        (self.marked > 0).then(|| self.hits as f64 / self.marked as f64)
    }
}

/// What one participant wrote.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Authorship {
    /// Their scenarios; `None` if there is no file or worksheet to read them from.
    pub scenarios: Option<Vec<JudgedScenario>>,
    /// The marking of the inputs; `None` if a marked cell is not certain.
    pub inputs: Option<Marking>,
    /// The same for the outputs.
    pub outputs: Option<Marking>,
    /// Why something above is missing. May be empty.
    pub remark: String,
}

impl JudgedScenario {
    /// A scenario of which nothing is known but its criteria.
    pub fn new(name: String, verdict: Verdict, criteria: [Criterion; 4]) -> Self {
        Self { name, verdict, criteria, against: String::new(), reveals: None, plantable: None }
    }

    /// Whether it is correct and reveals a seeded fault; `None` if that is not certain.
    pub fn is_effective(&self) -> Option<bool> {
        match (self.verdict, self.reveals.as_deref()) {
            (Verdict::Wrong, _) | (_, Some([])) => Some(false),
            (Verdict::Correct, Some(_)) => Some(true),
            _ => None,
        }
    }

    /// Whether it is correct; `None` if that is not certain.
    pub fn is_correct(&self) -> Option<bool> {
        (self.verdict != Verdict::Review).then_some(self.verdict == Verdict::Correct)
    }
}

impl Authorship {
    /// These scenarios, with no marking measured.
    pub fn of(scenarios: Vec<JudgedScenario>) -> Self {
        Self { scenarios: Some(scenarios), ..Self::default() }
    }

    /// No scenarios to judge, for this reason.
    pub fn unknown(remark: String) -> Self {
        Self { remark, ..Self::default() }
    }

    /// Whether one of the scenarios passes the test; `None` if that is not certain.
    pub fn any(&self, test: fn(&JudgedScenario) -> Option<bool>) -> Option<bool> {
        let answers: Vec<_> = self.scenarios.as_ref()?.iter().map(test).collect();
        if answers.contains(&Some(true)) { Some(true) } else { (!answers.contains(&None)).then_some(false) }
    }
}
