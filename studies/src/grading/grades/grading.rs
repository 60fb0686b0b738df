//! Grades every participant, and writes the grades as they come.

use std::ops::RangeInclusive;

use anyhow::Result;
use sheetlab_model::{Authorship, Grade, Verdict};

use super::{
    Basis, Examine, FileHash, Graded, Grades,
    examine::Examined,
    stored::{Lines, Writer},
};
use crate::{
    conduct::{
        live::usage::Logs,
        submissions::{Handin, Store, Submissions},
    },
    files::output::Output,
    grading::{
        authoring,
        decisions::{Decisions, Involvement, Rated, Raters},
        finding::Answered,
    },
    study::{Study, Task},
    task::workers::Workers,
};

/// What the whole grades that wait to be written may take. They are graded in batches, to keep their order.
const BATCH_BYTES: usize = 16_000_000;
const BATCH_FILES: RangeInclusive<usize> = 8..=128;

/// The file that counts.
#[derive(Default)]
struct Counted {
    bytes: Vec<u8>,
    hash: String,
}

struct Grading<'a> {
    task: &'a Task,
    store: &'a Store,
    raters: Raters<'a>,
    answered: Option<Answered>,
    workers: &'a Workers<'a, Examine>,
}

impl Grades {
    /// Grades a task's submissions into its own `out`. A terminal shows the progress.
    pub fn make(study: &Study, task: &Task, out: &Output) -> Result<Self> {
        let Submissions { store, roll } = Submissions::open(study, task)?;
        let decisions = Decisions::read(task)?;
        let mut answered = Answered::read(study, task, &roll.handins)?;
        let (workers, inspections) = Workers::start(task, out, roll.handins.len())?;
        let basis = Basis {
            sheetlab: super::VERSION.to_owned(),
            simulated: task.simulated,
            task_sha256: task.hash()?,
            workbooks: task.workbook_hashes(),
            inspections,
            logs: Logs::read(&store, &roll),
            decisions: decisions.file.clone(),
            finding: answered.as_mut().map(|answered| std::mem::take(&mut answered.sources)),
            strays: roll.strays,
            matching: roll.matching,
        };
        let mut writer = Writer::new(&basis, out)?;
        let grading = Grading {
            task,
            store: &store,
            raters: Raters::new(task, &decisions)?,
            answered,
            workers: &workers,
        };
        let progress = crate::terminal::progress("Grading", roll.handins.len())?;
        let lines = |handin: &Handin| Lines::of(grading.grade(handin)?).inspect(|_| progress.inc(1));
        let (mut rest, mut size, mut largest) = (&roll.handins[..], *BATCH_FILES.start(), 1);
        while let Some(batch) = rest.split_off(..size.min(rest.len())).filter(|batch| !batch.is_empty()) {
            for lines in workers.map(batch, lines)? {
                largest = largest.max(lines.bytes());
                writer.add(lines)?;
            }
            size = (BATCH_BYTES / largest).clamp(*BATCH_FILES.start(), *BATCH_FILES.end());
        }
        progress.finish_and_clear();
        let grades = writer.finish(basis, out)?;
        workers.finish()?;
        Ok(grades)
    }
}

impl Grading<'_> {
    fn grade(&self, handin: &Handin) -> Result<Graded<Grade>> {
        let (files, counted) = self.choose(handin);
        let is_attributed =
            handin.contested.is_empty() && files.iter().all(|file| file.sha256 == files[0].sha256);
        let unrated =
            |examined| Rated { examined, involvement: Involvement::default(), second_verdict: None };
        let Rated { examined, involvement, second_verdict } = match (&self.answered, counted) {
            (Some(answered), counted) => unrated(self.score(answered, handin, counted)?),
            (None, Ok(Counted { bytes, hash })) => {
                let rulings = authoring::rulings(self.task, &handin.participant, &hash);
                self.raters.examine(self.workers, &rulings, &bytes, &hash)?
            }
            (None, Err(grade)) => unrated(Examined::from(*grade)),
        };
        let Examined { grade, inspected, authorship, is_untouched } = examined;
        let unjudged = || Authorship::unknown(grade.reason.clone());
        Ok(Graded {
            participant: handin.participant.clone(),
            files,
            is_attributed,
            was_read: !grade.locations.is_empty(),
            is_untouched,
            authorship: authorship.or_else(|| self.task.writing.is_some().then(unjudged)),
            inspected,
            review: involvement,
            second_verdict,
            grade,
            offset: 0,
        })
    }

    /// In a fault-finding task, answers in the table come before those in a workbook.
    fn score(
        &self,
        answered: &Answered,
        handin: &Handin,
        counted: Result<Counted, Box<Grade>>,
    ) -> Result<Examined> {
        let (reported, Counted { bytes, hash }) = match (answered.of(&handin.participant), counted) {
            (Ok(reported), _) if !reported.answers.is_empty() => (reported, Counted::default()),
            (Ok(reported), Ok(file)) => (reported, file),
            (Ok(_), Err(grade)) if grade.verdict == Verdict::Missing => {
                return Ok(Grade::missing("they handed in no answer".into()).into());
            }
            (Ok(_), Err(grade)) | (Err(grade), _) => return Ok(Examined::from(*grade)),
        };
        self.workers.examine(&Examine { reported, ..Examine::default() }, &bytes, &hash)
    }

    /// All of a participant's files, and the one that counts or the grade without one.
    fn choose(&self, handin: &Handin) -> (Vec<FileHash>, Result<Counted, Box<Grade>>) {
        let mut names = handin.files.iter().chain(&handin.contested);
        let Some(first) = names.next() else {
            let reason = if self.task.hosted.is_used {
                "they have not handed in this task"
            } else {
                "no file has this participant's id in its path"
            };
            return (Vec::new(), Err(Grade::missing(reason.into()).into()));
        };
        let read = self.store.read(first);
        let mut files = vec![FileHash::new(first, read.as_deref().ok())];
        files.extend(names.map(|name| FileHash::of_submission(name, self.store)));
        let counted = if !handin.contested.is_empty() {
            Err(Grade::review(handin.doubt.clone(), Vec::new()))
        } else if files.iter().any(|file| file.sha256 != files[0].sha256) {
            let reason = format!("{} files that differ have this id; keep the one that counts", files.len());
            Err(Grade::review(reason, Vec::new()))
        } else {
            read.map(|bytes| Counted { bytes, hash: files[0].sha256.clone().unwrap_or_default() })
                .map_err(|error| Grade::unreadable(format!("the file cannot be read: {error}")))
        };
        (files, counted.map_err(Box::new))
    }
}
