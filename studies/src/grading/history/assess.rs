//! What a worker finds out about the workbook of one moment: the grade, cut down to what a history needs.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use sheetlab_model::{CellId, Check, Fate, Grade, Place, Settled, Tally, Value};

use crate::{
    grading::grades::{Examine, Inspector},
    study::Task,
    task::workers::{Answerer, Job},
};

#[derive(Serialize, Deserialize)]
pub struct Assess {
    pub(super) settled: Settled,
}

/// The default is that of a workbook of which nothing is known.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Assessed {
    /// Present if the grade is decided.
    pub(super) tally: Option<Tally>,
    pub(super) places: BTreeMap<CellId, Place>,
    /// For each of [`checks`], if the grade is decided.
    pub(super) results: Vec<CheckResult>,
    /// For each seeded fault, if the grade is decided.
    pub(super) fates: Vec<Fate>,
    is_final: bool,
}

/// One letter each in the cache, which holds them for every edit of every person.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum CheckResult {
    #[serde(rename = "p")]
    Passed,
    #[serde(rename = "f")]
    Failed,
    /// The output is not there yet, or is empty.
    #[serde(rename = "a")]
    Absent,
    #[serde(rename = "u")]
    Unknown,
}

/// Each hidden scenario's name with each output that it checks.
pub(super) fn checks(task: &Task) -> impl Iterator<Item = (&str, &CellId)> {
    let hidden = task.hidden.iter().map(|scenario| scenario.get_ref());
    hidden.flat_map(|scenario| scenario.check.iter().map(|output| (scenario.name.as_str(), output)))
}

fn results(task: &Task, grade: &Grade) -> Vec<CheckResult> {
    let result = |check: &Check| match &check.actual {
        // Which variant is the nearest may change with any edit.
        _ if check.passed || check.strictly_passed => CheckResult::Passed,
        None | Some(Value::Empty) => CheckResult::Absent,
        Some(_) => CheckResult::Failed,
    };
    let made = grade.checks.iter().map(|check| ((check.scenario.as_str(), &check.output), result(check)));
    let made = BTreeMap::from_iter(made);
    checks(task).map(|check| made.get(&check).copied().unwrap_or(CheckResult::Unknown)).collect()
}

impl Job for Assess {
    const NAME: &str = "moments";
    // A new hypothesis must not cost a grade for every edit.
    const READS_ONLY_GRADING_KEYS: bool = true;
    type Greeting = ();
    type Answer = Assessed;

    fn prepare(task: &Task) -> Result<((), Answerer<'_, Self>)> {
        let office = task.limits.office();
        let has_office = office.is_some();
        let grader = crate::task::grader(task, office)?.with_limits(task.limits.of_workbook());
        let (inspector, _) = Inspector::new(task)?;
        Ok((
            (),
            Box::new(move |job: Self, file: &[u8]| {
                let (grade, book) = grader.grade_settled(file, &job.settled);
                let decided = book.filter(|_| grade.tally.is_some());
                Assessed {
                    results: decided.as_ref().map(|_| results(task, &grade)).unwrap_or_default(),
                    fates: decided.map(|book| inspector.fates(&book, &grade)).unwrap_or_default(),
                    is_final: !has_office || Examine::is_final_grade(&grade),
                    places: grade.locations.into_iter().map(|at| (at.cell, at.place)).collect(),
                    tally: grade.tally,
                }
            }),
        ))
    }

    fn is_final(answer: &Assessed) -> bool {
        answer.is_final
    }
}
