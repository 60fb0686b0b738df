//! Scores one attempt, in a worker.

use anyhow::{Context, Result};
use sheetlab_fault_seeds::scoring::{Answers, Handout, Questions, Scored};
use sheetlab_model::Grade;
use sheetlab_workbook::{LibreOffice, OfficeError, ReadError, Workbook};

use super::Reported;
use crate::{
    conduct::submissions,
    study::{FaultFinding, Task},
    task::inspection::Inspections,
};

const LIST_THE_CELLS: &str = "look at the file, and list its cells in the table of `fault_finding.answers`";

pub struct Scorer<'a> {
    task: &'a Task,
    finding: &'a FaultFinding,
    /// One for each version.
    handouts: Vec<Handout>,
    office: Option<LibreOffice>,
}

impl<'a> Scorer<'a> {
    pub fn new(task: &'a Task, finding: &'a FaultFinding) -> Result<Self> {
        let mut given =
            Inspections::of(task, &mut task.problems())?.context("a handout needs `workbooks.reference`")?;
        let mut handouts = Vec::new();
        for version in &finding.versions {
            given.seed_version(version)?;
            let (book, (own, others)) = (Workbook::from_bytes(given.handout(None)?)?, version.split(task));
            handouts.push(Handout::new(book, given.reference, &own)?.lacking(given.reference, &others)?);
        }
        Ok(Self { task, finding, handouts, office: task.limits.office() })
    }

    pub fn score(&self, reported: &Reported, file: &[u8]) -> Grade {
        let handout = &self.handouts[reported.version];
        if reported.answers.is_empty() {
            return self.score_marks(handout, file).unwrap_or_else(|error| match error.downcast_ref() {
                Some(OfficeError::NotOpened | OfficeError::Read(_)) => Grade::unreadable(error.to_string()),
                Some(_) => ask(&error.to_string(), LIST_THE_CELLS),
                None => Grade::unreadable(error.to_string()),
            });
        }
        let advice = format!("write what is meant in the answers' column `{}`", Answers::CORRECTION);
        grade(handout.score_answers(&reported.answers), &advice)
    }

    fn score_marks(&self, handout: &Handout, file: &[u8]) -> Result<Grade> {
        let book = match Workbook::from_bytes_within(file, self.task.limits.of_workbook()) {
            Err(ReadError::OtherFormat("ods")) if self.office.is_some() => {
                submissions::workbook(file, &self.task.limits, self.office.as_ref())?
            }
            // Converting the binary formats drops their notes.
            Err(ReadError::OtherFormat(format)) => {
                return Ok(ask(
                    &format!("the marks in an .{format} file cannot be read"),
                    "save it as .xlsx",
                ));
            }
            read => read?,
        };
        Ok(match handout.score_marks(&book, &self.finding.colours)? {
            Ok(scored) if scored.detection.reported() == 0 && self.finding.answers.is_some() => ask(
                "no cell is marked, and the table has no answer of theirs",
                "add their cells there, or `none` if they found nothing",
            ),
            result => grade(result, LIST_THE_CELLS),
        })
    }
}

fn ask(question: &str, advice: &str) -> Grade {
    Grade::review(format!("{question}; {advice}"), Vec::new())
}

fn grade(result: Result<Scored, Questions>, advice: &str) -> Grade {
    match result {
        Ok(scored) => Grade::scored(scored.detection, scored.remarks.join("; ")),
        Err(questions) => ask(&questions.to_string(), advice),
    }
}
