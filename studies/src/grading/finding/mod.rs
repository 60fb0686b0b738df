//! Fault-finding tasks: each person's reported cells against the faults of their own handout.

mod scorer;

use std::{collections::HashMap, iter};

use anyhow::Result;
use indexmap::IndexSet;
use serde::{Deserialize, Serialize};
use sheetlab_analysis::{Table, to_csv};
use sheetlab_fault_seeds::scoring::Answer;
use sheetlab_model::{Detection, Grade, ParticipantId};

pub use self::scorer::Scorer;
use crate::{
    conduct::submissions::Handin,
    files::hash::FileHash,
    grading::grades::Grades,
    study::{FaultFinding, Study, Task, columns},
};

/// What is known of one attempt besides its workbook.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Reported {
    /// The place of its handout among the task's versions.
    pub version: usize,
    /// From the table. With any, the workbook is not read.
    pub answers: Vec<Answer>,
}

/// What the scores rest on, besides the task and the submissions.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct Sources {
    pub answers: Option<FileHash>,
    /// In the order of the grades.
    versions: Vec<Option<usize>>,
    pub warnings: Vec<String>,
}

/// The answers and the version of everybody who attempts a task.
pub struct Answered {
    pub sources: Sources,
    /// `None` where the version is not known.
    by_participant: HashMap<ParticipantId, Option<Reported>>,
}

impl Answered {
    /// `None` unless it is a fault-finding task.
    pub fn read(study: &Study, task: &Task, handins: &[Handin]) -> Result<Option<Self>> {
        let Some(finding) = &task.finding else { return Ok(None) };
        let table = finding.read_answers(study, task)?;
        let mut versions = finding.versions_given(study, task);
        versions.resize(handins.len(), finding.version_called(None));

        let places: HashMap<_, _> =
            handins.iter().map(|own| Table::fold(own.participant.as_str())).zip(0..).collect();
        let (mut answers, mut warnings) =
            (vec![Vec::new(); handins.len()], IndexSet::<_>::from_iter(table.warnings));
        for row in table.rows {
            match places.get(&Table::fold(&row.participant)) {
                Some(&place) => answers[place].extend(row.answers),
                None => {
                    _ = warnings.insert(format!(
                        "The answers of \"{}\" are left out: nobody with that id has this task.",
                        row.participant
                    ))
                }
            }
        }
        let reported = versions
            .iter()
            .zip(answers)
            .map(|(version, answers)| Some(Reported { version: (*version)?, answers }));
        let by_participant = handins.iter().map(|own| own.participant.clone()).zip(reported).collect();
        let sources = Sources { answers: table.file, versions, warnings: warnings.into_iter().collect() };
        Ok(Some(Self { sources, by_participant }))
    }

    /// What to score somebody by, or their grade if their handout is not known.
    pub fn of(&self, participant: &ParticipantId) -> Result<Reported, Box<Grade>> {
        let reason = "it is not known which version they got; fill that in among the participants";
        let reported = self.by_participant.get(participant).cloned().flatten();
        reported.ok_or_else(|| Grade::review(reason.into(), Vec::new()).into())
    }
}

/// A score's values, by their columns in `outcomes.csv`. Those that are not defined are left out.
pub fn outcomes(found: &Detection) -> impl Iterator<Item = (String, String)> {
    let flag = |is_true: bool| f64::from(u8::from(is_true));
    let count = |count: usize| Some(count as f64);
    let values: [_; columns::FINDING.len()] = [
        found.recall(),
        found.precision(),
        found.has_found_all().map(flag),
        count(found.found()),
        count(found.faults.len()),
        count(found.reported()),
        count(found.false_alarms.len()),
    ];
    let each = found.faults.iter().map(move |(id, is_found)| (columns::found(id), Some(flag(*is_found))));
    let all = columns::FINDING.into_iter().map(str::to_owned).zip(values).chain(each);
    all.filter_map(|(column, value)| Some((column, value?.to_string())))
}

/// The lowest and highest value of the outcomes that every score has. Where one is not defined, as the precision of
/// somebody who reported nothing, there is no best or worst case to try.
pub fn ranges(task: &Task) -> Vec<(String, [f64; 2])> {
    let Some(FaultFinding { versions, .. }) = &task.finding else { return Vec::new() };
    let most = versions.iter().map(|version| version.faults.len()).max().unwrap_or(0);
    let mut shares = Vec::new();
    if versions.iter().all(|version| !version.faults.is_empty()) {
        shares.extend([columns::RECALL, columns::FOUND_ALL].map(str::to_owned));
    }
    let in_all =
        versions[0].faults.iter().filter(|id| versions.iter().all(|version| version.faults.contains(id)));
    shares.extend(in_all.map(|id| columns::found(id)));
    let count = (columns::FAULTS_FOUND.to_owned(), [0.0, most as f64]);
    shares.into_iter().map(|column| (column, [0.0, 1.0])).chain([count]).collect()
}

/// Writes `reported.csv`, with a row for each cell that counted. Gives the lines that say so.
pub fn write(task: &Task, grades: &Grades) -> Result<String> {
    if task.finding.is_none() {
        return Ok(String::new());
    }
    let rows = grades.participants.iter().flat_map(|graded| {
        let cells = graded.grade.detection.iter().flat_map(|found| {
            found
                .hits
                .iter()
                .zip(iter::repeat("hit"))
                .chain(found.false_alarms.iter().zip(iter::repeat("false alarm")))
        });
        cells.map(|(cell, result)| [graded.participant.to_string(), cell.to_string(), result.to_owned()])
    });
    let header = [columns::PARTICIPANT, "cell", "result"].map(str::to_owned);
    let path = grades.out.write("reported.csv", &to_csv(iter::once(header).chain(rows)))?;
    Ok(format!("\nThe cells that counted are in {}.", path.display()))
}
