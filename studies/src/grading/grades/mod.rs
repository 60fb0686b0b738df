//! A study's grades: made from the submissions, stored in the output folder, and refused once they are stale.

mod attempts;
mod examine;
mod grading;
mod inspected;
mod stored;
mod tables;
mod unworked;

use std::{fs::File, sync::Mutex};

use anyhow::{Result, anyhow, bail, ensure};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use sheetlab_model::{Detection, ParticipantId, Tally, Verdict};

pub use attempts::{GradedAttempt, StudyGrades};
pub use examine::{Examine, Examined};
pub use inspected::{FindingCounts, Inspected, Inspection, Inspector};
pub use unworked::Unworked;

use crate::{
    conduct::{
        live::usage::Logs,
        submissions::{Handin, Matching, Store, Stray, Submissions},
    },
    files::{
        hash::{FileHash, sha256},
        output::Output,
    },
    grading::{
        decisions::{Decisions, Involvement},
        finding::{Answered, Sources},
    },
    study::{Study, Task},
};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The grades of one task, and what it was made from.
pub struct Grades {
    pub basis: Basis,
    /// In the order of the participants' file, or else by id.
    pub participants: Vec<Graded>,
    /// Where they are stored.
    pub out: Output,
    file: Mutex<File>,
}

/// What all grades rest on.
#[derive(Default, Serialize, Deserialize)]
pub struct Basis {
    /// The version that graded.
    pub sheetlab: String,
    pub simulated: bool,
    /// The hash of the inputs, outputs, faults, scenarios, inspections and limits. The rest of the study changes nothing here.
    pub task_sha256: String,
    /// The reference, the solution and the accepted variants.
    pub workbooks: Vec<FileHash>,
    /// What was applied to every workbook.
    pub inspections: Vec<Inspection>,
    /// Files that belong to nobody, or to more than one person.
    pub strays: Vec<Stray>,
    pub matching: Matching,
    /// The logs of live inspection among the submissions.
    pub logs: Logs,
    /// The decisions file, if there is one.
    pub decisions: Option<FileHash>,
    /// Present in a fault-finding task.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub finding: Option<Sources>,
}

/// A grade without its cells and checks, which [`Grades::whole`] gives.
#[derive(Deserialize)]
pub struct Brief {
    pub verdict: Verdict,
    pub reason: String,
    pub tally: Option<Tally>,
    pub detection: Option<Detection>,
}

/// One participant's grade.
#[derive(Serialize, Deserialize)]
pub struct Graded<G = Brief> {
    pub participant: ParticipantId,
    /// The files that bear the participant's id.
    pub files: Vec<FileHash>,
    /// Whether the first of the files was graded as theirs.
    is_attributed: bool,
    /// Whether cells were looked for in it.
    pub was_read: bool,
    /// Whether it is the handout.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_untouched: bool,
    pub grade: G,
    /// The scenarios that they wrote, if the study asks for any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub authorship: Option<sheetlab_model::Authorship>,
    pub inspected: Option<Inspected>,
    #[serde(default)]
    pub review: Involvement,
    /// The second rater's verdict. It changes no grade.
    pub second_verdict: Option<Verdict>,
    /// Where its line starts in the stored file.
    #[serde(skip)]
    offset: u64,
}

impl Graded {
    /// The name and hash of the file that was graded.
    pub fn counted(&self) -> Option<(&str, &str)> {
        let first = self.files.first().filter(|_| self.is_attributed)?;
        Some((&first.file, first.sha256.as_deref()?))
    }

    /// The bytes and hash of the file that was graded.
    pub fn reread(&self, store: &Store) -> Result<Option<(Vec<u8>, &str)>> {
        let Some((file, hash)) = self.counted() else { return Ok(None) };
        let bytes = store.read(file).ok().filter(|bytes| sha256(bytes) == hash);
        ensure!(bytes.is_some(), "{file} changed while this command ran; run `sheetlab grade`");
        Ok(bytes.zip(Some(hash)))
    }
}

impl FileHash {
    fn of_submission(file: &str, store: &Store) -> Self {
        Self::new(file, store.read(file).ok().as_deref())
    }

    fn of_handin(handin: &Handin, store: &Store) -> Vec<Self> {
        let files = handin.files.iter().chain(&handin.contested);
        files.map(|file| Self::of_submission(file, store)).collect()
    }
}

impl Grades {
    /// The number of participants with this verdict.
    pub fn count(&self, verdict: Verdict) -> usize {
        self.participants.iter().filter(|graded| graded.grade.verdict == verdict).count()
    }

    /// The stored grades, if grading now would start from the same files.
    pub fn read(study: &Study, task: &Task, out: &Output) -> Result<Self> {
        let path = out.folder().join(stored::FILE_NAME);
        let advice = |cause: &str| format!("{} {cause}; run `sheetlab grade`", path.display());
        let grades = Self::load(out).map_err(|cause| anyhow!(advice(&cause.to_string())))?;
        if let Some(changed) = grades.changed_since(study, task)? {
            bail!(advice(&format!("is out of date, because {changed} changed")));
        }
        Ok(grades)
    }

    fn changed_since(&self, study: &Study, task: &Task) -> Result<Option<String>> {
        if self.basis.task_sha256 != task.hash()? || self.basis.simulated != study.simulated {
            return Ok(Some("the study file".into()));
        }
        if self.basis.decisions != Decisions::read(task)?.file {
            return Ok(Some(Decisions::name(task)));
        }
        if self.basis.workbooks != task.workbook_hashes() {
            return Ok(Some("the reference, the solution or an accepted variant".into()));
        }
        let Submissions { store, roll } = Submissions::open(study, task)?;
        let ids = self.participants.iter().map(|graded| &graded.participant);
        if !ids.eq(roll.handins.iter().map(|handin| &handin.participant)) {
            return Ok(Some("the list of participants".into()));
        }
        if self.basis.strays != roll.strays || self.basis.matching != roll.matching {
            return Ok(Some("the list of submissions".into()));
        }
        if self.basis.finding != Answered::read(study, task, &roll.handins)?.map(|answered| answered.sources)
        {
            return Ok(Some("the table of answers, or somebody's version".into()));
        }
        if self.basis.logs != Logs::read(&store, &roll) {
            return Ok(Some("a log of live inspection".into()));
        }
        let pairs = self.participants.par_iter().zip(&roll.handins);
        let changed =
            pairs.find_first(|(graded, handin)| graded.files != FileHash::of_handin(handin, &store));
        Ok(changed.map(|(graded, _)| format!("the submission of {}", graded.participant)))
    }
}
