//! Grades every participant, in parallel.

use std::panic::{self, AssertUnwindSafe};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use sheetlab_grade::Grader;
use sheetlab_model::Grade;

use super::{FORMAT, FileHash, Graded, Grades, Inspected, VERSION, inspected::Inspector, task_hash};
use crate::{
    live::usage::Logs,
    review::{self, Decisions},
    study::Study,
    submissions::{Handin, Store, Submissions},
};

impl Grades {
    /// Grades the study's submissions. A terminal shows the progress.
    pub fn make(study: &Study, grader: &Grader) -> Result<Self> {
        let Submissions { store, roll } = Submissions::open(study)?;
        let (inspector, inspections) = Inspector::new(study)?;
        let decisions = Decisions::read(study)?;
        let style = ProgressStyle::with_template("Grading {bar:40} {pos}/{len}, {eta} left")?;
        let progress = ProgressBar::new(roll.handins.len() as u64).with_style(style);
        // One participant at a time, so that a slow file holds up no others.
        let handins = roll.handins.par_iter().with_max_len(1);
        let examine = |file: &[u8]| {
            let (grade, book) =
                grader.grade_settled(file, &decisions.settled(study, &super::sha256(file), false));
            let inspected = book.and_then(|book| inspector.inspect(&book, &grade));
            (grade, inspected)
        };
        let graded = handins.map(|handin| {
            let mut graded = grade_handin(handin, &store, examine);
            review::apply(&decisions, study, grader, &store, &mut graded);
            graded
        });
        let participants = graded.inspect(|_| progress.inc(1)).collect();
        progress.finish_and_clear();
        Ok(Self {
            format: FORMAT,
            sheetlab: VERSION.to_owned(),
            simulated: study.simulated,
            task_sha256: task_hash(study)?,
            workbooks: FileHash::of_workbooks(study),
            inspections,
            participants,
            logs: Logs::read(&store, &roll),
            decisions: decisions.file,
            strays: roll.strays,
            matching: roll.matching,
        })
    }
}

type Examined = (Grade, Option<Inspected>);

fn grade_handin(handin: &Handin, store: &Store, grade: impl Fn(&[u8]) -> Examined) -> Graded {
    let graded = |files: Vec<FileHash>, (grade, inspected)| Graded {
        is_attributed: handin.contested.is_empty() && files.iter().all(|file| file.sha256 == files[0].sha256),
        participant: handin.participant.clone(),
        files,
        grade,
        inspected,
        authorship: None,
        second_verdict: None,
    };
    let grade_file = |file: &str| match store.read(file) {
        Ok(bytes) => (FileHash::new(file, Some(&bytes)), catching_panics(|| grade(&bytes))),
        Err(error) => (
            FileHash::new(file, None),
            (Grade::unreadable(format!("the file cannot be read: {error}")), None),
        ),
    };
    if let ([only], []) = (&handin.files[..], &handin.contested[..]) {
        let (hash, grade) = grade_file(only);
        return graded(vec![hash], grade);
    }
    let files = FileHash::of_handin(handin, store);
    let review = |reason| (Grade::review(reason, Vec::new()), None);
    let grade = match (&files[..], handin.contested.first()) {
        ([], _) => (Grade::missing("no file has this participant's id in its path".into()), None),
        (_, Some(_)) => review(handin.doubt.clone()),
        ([first, others @ ..], _) if others.iter().all(|other| other.sha256 == first.sha256) => {
            grade_file(&first.file).1
        }
        _ => review(format!("{} files that differ have this id; keep the one that counts", files.len())),
    };
    graded(files, grade)
}

/// A fault of ours on one file is no reason to lose the others, nor a verdict on its author.
fn catching_panics(grade: impl FnOnce() -> Examined) -> Examined {
    panic::catch_unwind(AssertUnwindSafe(grade)).unwrap_or_else(|panic| {
        let cause =
            panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        let reason = format!(
            "sheetlab failed on this file ({}); grade it by hand",
            cause.unwrap_or("no cause is known")
        );
        (Grade::review(reason, Vec::new()), None)
    })
}

#[cfg(test)]
mod tests {
    use sheetlab_model::Verdict;

    use super::*;

    #[test]
    fn a_panic_sends_the_file_to_review() {
        let (grade, _) = catching_panics(|| panic!("row {} is gone", 3));
        assert_eq!(grade.verdict, Verdict::Review);
        assert_eq!(grade.reason, "sheetlab failed on this file (row 3 is gone); grade it by hand");
    }
}
