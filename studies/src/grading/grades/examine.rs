//! What a worker finds out about one submission.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use sheetlab_model::{Authorship, Grade, Place, Settled};

use super::{Inspected, Inspection, inspected::Inspector, unworked::Handouts};
use crate::{
    grading::{
        authoring::Judge,
        finding::{Reported, Scorer},
    },
    study::{Ruling, Task},
    task::workers::{Answerer, Job, Workers},
};

#[derive(Default, Serialize, Deserialize)]
pub struct Examine {
    /// The cells that a person has placed or called absent, and the conventions that they have decided.
    pub settled: Settled,
    /// A person's decisions on the scenarios in this file.
    pub rulings: Vec<Ruling>,
    /// What a fault-finding task knows besides the file.
    pub reported: Reported,
}

#[derive(Serialize, Deserialize)]
pub struct Examined {
    pub grade: Grade,
    pub inspected: Option<Inspected>,
    pub authorship: Option<Authorship>,
    /// Whether the file is the handout.
    pub is_untouched: bool,
}

impl From<Grade> for Examined {
    fn from(grade: Grade) -> Self {
        Self { grade, inspected: None, authorship: None, is_untouched: false }
    }
}

impl Job for Examine {
    const NAME: &str = "grade";
    type Greeting = Vec<Inspection>;
    type Answer = Examined;

    fn prepare(task: &Task) -> Result<(Vec<Inspection>, Answerer<'_, Self>)> {
        if let Some(finding) = &task.finding {
            let scorer = Scorer::new(task, finding)?;
            return Ok((
                Vec::new(),
                Box::new(move |job: Self, file: &[u8]| {
                    let grade = scorer.score(&job.reported, file);
                    let is_unmarked = grade.detection.as_ref().is_some_and(|found| found.reported() == 0);
                    Examined { is_untouched: is_unmarked && job.reported.answers.is_empty(), ..grade.into() }
                }),
            ));
        }
        let grader = crate::task::grader(task, task.limits.office())?.with_limits(task.limits.of_workbook());
        let (inspector, inspections) = Inspector::new(task)?;
        let (judge, handouts) = (Judge::new(task), Handouts::of(task, inspector.inspections.as_ref())?);
        Ok((
            inspections,
            Box::new(move |job: Self, file: &[u8]| match grader.grade_settled(file, &job.settled) {
                (grade, Some(book)) => Examined {
                    inspected: inspector.inspect(&book, &grade),
                    authorship: judge
                        .as_ref()
                        .map(|judge| judge.judge(&book, &grade.locations, &job.rulings)),
                    is_untouched: handouts.include(&book),
                    grade,
                },
                (grade, None) => grade.into(),
            }),
        ))
    }

    fn is_final(answer: &Examined) -> bool {
        Self::is_final_grade(&answer.grade)
    }
}

impl Examine {
    /// Any other grade may come from a LibreOffice that failed this once.
    pub fn is_final_grade(grade: &Grade) -> bool {
        let is_uncertain = grade.locations.iter().any(|at| matches!(at.place, Place::Uncertain(_)));
        grade.tally.is_some() || grade.detection.is_some() || is_uncertain || !grade.conventions.is_empty()
    }
}

impl Workers<'_, Examine> {
    /// A file past a limit has a grade too.
    pub fn examine(&self, job: &Examine, file: &[u8], sha256: &str) -> Result<Examined> {
        Ok(self.ask(job, file, sha256)?.unwrap_or_else(|failure| failure.grade().into()))
    }
}
