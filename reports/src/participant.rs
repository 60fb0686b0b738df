//! What the report keeps of each participant. It is small, since a study can have tens of thousands.

use std::collections::{HashMap, HashSet};

use serde::Serialize;
use sha2::{Digest, Sha256};
use sheetlab_model::{CalculatedBy, CellId, Fate, Grade, ParticipantId, Place, Tally, Value, Verdict};

use crate::LikelyCause;

/// One participant, and their grade without its checks and locations.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Participant {
    /// Their id.
    pub id: ParticipantId,
    /// The task of this attempt, in a report that has several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub task: Option<String>,
    /// Their condition.
    pub condition: Option<String>,
    /// Their stratum.
    pub stratum: Option<String>,
    /// The file that was graded.
    pub file: Option<String>,
    /// Why the study leaves them out of every result, if it does.
    pub excluded: Option<String>,
    /// What became of each seeded fault, by its id.
    pub faults: Vec<(String, Fate)>,
    /// Why the workbook is likely wrong, likeliest first: empty if nothing is known, `None` if it was not asked.
    pub causes: Option<Vec<LikelyCause>>,
    /// What they found in a fault-finding task.
    pub detection: Option<sheetlab_model::Detection>,
    verdict: Verdict,
    /// Why they have this verdict, if that needs saying.
    pub reason: String,
    tally: Option<Tally>,
    /// The number of checks.
    checks: usize,
    /// For each of the tally's wrong outputs.
    #[serde(skip)]
    failures: Vec<Failure>,
    /// The same for two participants exactly if the same checks failed with the same values.
    #[serde(skip)]
    pub failed_values: [u8; 32],
}

/// How an output is wrong.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Failure {
    Sometimes,
    Always,
    Absent,
}

impl Participant {
    /// A participant without condition, stratum or file.
    /// For the page to show their checks and cells, also call [`Report::keep_evidence`](crate::Report::keep_evidence).
    pub fn new(id: ParticipantId, grade: &Grade) -> Self {
        Self {
            failed_values: failed_values(&id, grade),
            id,
            task: None,
            condition: None,
            stratum: None,
            file: None,
            excluded: None,
            faults: Vec::new(),
            causes: None,
            detection: grade.detection.clone(),
            verdict: grade.verdict,
            reason: grade.reason.clone(),
            tally: grade.tally.clone(),
            checks: grade.checks.len(),
            failures: failures(grade),
        }
    }

    /// Their id and, in a report of several tasks, the task of this attempt.
    pub fn label(&self) -> String {
        self.task.as_ref().map_or(self.id.to_string(), |task| format!("{} ({task})", self.id))
    }

    /// The verdict of their grade.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// The counts of their grade, if it is decided.
    pub fn tally(&self) -> Option<&Tally> {
        self.tally.as_ref()
    }

    /// None without a decided grade.
    pub fn wrong_outputs(&self) -> &[CellId] {
        self.tally.as_ref().map_or(&[], |tally| &tally.wrong_outputs)
    }

    /// How each wrong output is wrong.
    pub(crate) fn failures(&self) -> HashMap<&CellId, Failure> {
        self.wrong_outputs().iter().zip(self.failures.iter().copied()).collect()
    }
}

fn failures(grade: &Grade) -> Vec<Failure> {
    let absent = grade.locations.iter().filter(|location| location.place == Place::Absent);
    let absent: HashSet<_> = absent.map(|location| &location.cell).collect();
    let passed: HashSet<_> =
        grade.checks.iter().filter(|check| check.passed).map(|check| &check.output).collect();
    let failure = |output| match (absent.contains(output), passed.contains(output)) {
        (true, _) => Failure::Absent,
        (false, true) => Failure::Sometimes,
        (false, false) => Failure::Always,
    };
    grade.tally.iter().flat_map(|tally| &tally.wrong_outputs).map(failure).collect()
}

fn failed_values(id: &ParticipantId, grade: &Grade) -> [u8; 32] {
    let mut digest = Sha256::new();
    // Where only a rater says that an output is wrong, there are no values to share with anybody.
    let has_failed =
        |output: &CellId| grade.checks.iter().any(|check| check.output == *output && !check.passed);
    let rated = grade.tally.as_ref().filter(|tally| tally.calculated_by == CalculatedBy::Rater);
    if rated.is_some_and(|tally| !tally.wrong_outputs.iter().all(has_failed)) {
        digest.update(id.as_str());
    }
    for check in grade.checks.iter().filter(|check| !check.passed) {
        let actual = match &check.actual {
            // Nine digits hide the noise of adding in another order.
            Some(Value::Number(number)) => format!("{:.8e}", number + 0.0),
            other => format!("{other:?}"),
        };
        for part in [&check.scenario, check.output.as_str(), &actual] {
            digest.update(part.len().to_le_bytes());
            digest.update(part);
        }
    }
    digest.finalize().into()
}
