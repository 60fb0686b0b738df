//! A study's grades: made from the submissions, stored in `grades.json`, and refused once they are stale.

mod grading;
mod inspected;
mod tables;

use std::fs;

use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use sheetlab_model::{Grade, ParticipantId, Verdict};

pub use inspected::{FindingCounts, Inspected, Inspection};
pub use tables::COLUMNS;

use crate::{
    live::usage::Logs,
    output::Output,
    review::Decisions,
    study::{Study, without_spans},
    submissions::{Handin, Store, Stray, Submissions},
};

const FILE_NAME: &str = "grades.json";
const FORMAT: u32 = 1;
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Every participant's grade, and what it was made from.
#[derive(Debug, Serialize, Deserialize)]
pub struct Grades {
    format: u32,
    /// The version that graded.
    pub sheetlab: String,
    pub simulated: bool,
    /// The hash of the inputs, outputs, faults, scenarios and inspections. The rest of the study changes nothing here.
    pub task_sha256: String,
    /// The reference, the solution and the accepted variants.
    pub workbooks: Vec<FileHash>,
    /// What was applied to every workbook.
    pub inspections: Vec<Inspection>,
    /// In the order of the participants' file, or else by id.
    pub participants: Vec<Graded>,
    /// Files that belong to nobody, or to more than one person.
    pub strays: Vec<Stray>,
    #[serde(default)]
    pub matching: crate::submissions::Matching,
    /// The logs of live inspection among the submissions.
    #[serde(default)]
    pub logs: Logs,
    /// The decisions file, if there is one.
    pub decisions: Option<FileHash>,
}

/// One participant's grade.
#[derive(Debug, Serialize, Deserialize)]
pub struct Graded {
    pub participant: ParticipantId,
    /// The files that bear the participant's id.
    pub files: Vec<FileHash>,
    /// Whether the first of the files was graded as theirs.
    #[serde(default)]
    is_attributed: bool,
    pub grade: Grade,
    /// The scenarios that they wrote, if the study asks for any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub authorship: Option<sheetlab_model::Authorship>,
    pub inspected: Option<Inspected>,
    /// The second rater's verdict. It changes no grade.
    pub second_verdict: Option<Verdict>,
}

impl Graded {
    /// The name and hash of the file that was graded.
    pub fn counted(&self) -> Option<(&str, &str)> {
        let first = self.files.first().filter(|_| self.is_attributed)?;
        Some((&first.file, first.sha256.as_deref()?))
    }
}

/// A file as it was when it was graded.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileHash {
    pub file: String,
    /// `None` if it could not be read.
    pub sha256: Option<String>,
}

/// The SHA-256 hash in hexadecimal.
pub fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

impl FileHash {
    pub fn new(file: &str, bytes: Option<&[u8]>) -> Self {
        Self { file: file.to_owned(), sha256: bytes.map(sha256) }
    }

    fn of_handin(handin: &Handin, store: &Store) -> Vec<Self> {
        let files = handin.files.iter().chain(&handin.contested);
        files.map(|file| Self::new(file, store.read(file).ok().as_deref())).collect()
    }

    fn of_workbooks(study: &Study) -> Vec<Self> {
        let workbooks = study.workbooks.reference.iter().chain(study.workbooks.variants());
        workbooks.map(|file| Self::new(&file.name, Some(&file.bytes))).collect()
    }
}

fn task_hash(study: &Study) -> Result<String> {
    let faults: Vec<_> = study
        .faults
        .iter()
        .map(|fault| fault.get_ref())
        .map(|fault| {
            let operator = fault.operator.map(|operator| format!(" by {operator}")).unwrap_or_default();
            (&fault.cell, format!("{}{operator}", fault.formula))
        })
        .collect();
    // Judgements name the faults that a scenario reveals.
    let ids = Vec::from_iter(study.faults.iter().map(|fault| &fault.get_ref().id));
    let writing = study.writing.as_ref().map(|writing| (writing, ids));
    let inspections = (&study.conditions, without_spans(&study.visible), without_spans(&study.validations));
    Ok(sha256(&serde_json::to_vec(&(
        without_spans(&study.cells),
        faults,
        without_spans(&study.hidden),
        writing,
        inspections,
    ))?))
}

impl Grades {
    /// The number of participants with this verdict.
    pub fn count(&self, verdict: Verdict) -> usize {
        self.participants.iter().filter(|graded| graded.grade.verdict == verdict).count()
    }

    /// Writes the three tables and `grades.json`.
    pub fn write(&self, out: &Output) -> Result<()> {
        out.write("grades.csv", &sheetlab_analysis::to_csv(self.rows()))?;
        out.write("cells.csv", &sheetlab_analysis::to_csv(self.cell_rows()))?;
        out.write("checks.csv", &sheetlab_analysis::to_csv(self.check_rows()))?;
        // Last, so that it is never newer than a table that could not be written.
        out.write(FILE_NAME, &serde_json::to_vec(self)?)?;
        Ok(())
    }

    /// The stored grades, if grading now would start from the same files.
    pub fn read(study: &Study, out: &Output) -> Result<Self> {
        let path = out.folder().join(FILE_NAME);
        let advice = |cause: &str| format!("{} {cause}; run `sheetlab grade`", path.display());
        let bytes = fs::read(&path).with_context(|| advice("cannot be opened"))?;
        let grades: Self =
            serde_json::from_slice(&bytes).with_context(|| advice("is damaged or from another version"))?;
        ensure!(grades.format == FORMAT && grades.sheetlab == VERSION, advice("is from another version"));
        if let Some(changed) = grades.changed_since(study)? {
            bail!(advice(&format!("is out of date, because {changed} changed")));
        }
        Ok(grades)
    }

    fn changed_since(&self, study: &Study) -> Result<Option<String>> {
        if self.task_sha256 != task_hash(study)? || self.simulated != study.simulated {
            return Ok(Some("the study file".into()));
        }
        if self.decisions != Decisions::read(study)?.file {
            return Ok(Some(Decisions::name(study)));
        }
        if self.workbooks != FileHash::of_workbooks(study) {
            return Ok(Some("the reference, the solution or an accepted variant".into()));
        }
        let Submissions { store, roll } = Submissions::open(study)?;
        let ids = self.participants.iter().map(|graded| &graded.participant);
        if !ids.eq(roll.handins.iter().map(|handin| &handin.participant)) {
            return Ok(Some("the list of participants".into()));
        }
        if self.strays != roll.strays || self.matching != roll.matching {
            return Ok(Some("the list of submissions".into()));
        }
        if self.logs != Logs::read(&store, &roll) {
            return Ok(Some("a log of live inspection".into()));
        }
        let pairs = self.participants.par_iter().zip(&roll.handins);
        let changed =
            pairs.find_first(|(graded, handin)| graded.files != FileHash::of_handin(handin, &store));
        Ok(changed.map(|(graded, _)| format!("the submission of {}", graded.participant)))
    }
}
