//! Points, from the stored grades and the study's weights. They change no grade.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use rayon::prelude::*;
use sheetlab_analysis::Table;
use sheetlab_grade::{Task, follow_through};
use sheetlab_model::{CalculatedBy, CellId, Verdict};
use sheetlab_workbook::{LibreOffice, ReadError, Workbook};

use crate::{
    grades::{self, Graded, Grades},
    study::Study,
    submissions::{Store, Submissions},
};

/// The column that `[points]` adds to `outcomes.csv`.
pub const COLUMN: &str = "points";

/// One participant's points.
#[derive(Default)]
pub struct Score {
    /// For each output; `None` unless the grade is decided.
    earned: Option<BTreeMap<CellId, f64>>,
    /// Wrong outputs that keep their points, each with the outputs that are charged for the slip.
    pub credited: BTreeMap<CellId, Vec<CellId>>,
    /// What the teacher should look at.
    pub note: Option<&'static str>,
}

impl Score {
    pub fn of<'a>(&self, outputs: impl IntoIterator<Item = &'a CellId>) -> Option<f64> {
        let earned = self.earned.as_ref()?;
        Some(sum(outputs.into_iter().filter_map(|id| earned.get(id))))
    }

    pub fn total(&self) -> Option<f64> {
        self.earned.as_ref().map(|earned| sum(earned.values()))
    }
}

/// Rounded, so that equal points are ties in a rank test whichever outputs earned them.
pub fn sum<'a>(points: impl IntoIterator<Item = &'a f64>) -> f64 {
    (points.into_iter().fold(0.0, |sum, points| sum + points) * 1e4).round() / 1e4
}

/// Empty where there are no points.
pub fn text(points: Option<f64>) -> String {
    points.map(|points| points.to_string()).unwrap_or_default()
}

/// In the order of the grades.
pub fn scores(study: &Study, grades: &Grades) -> Result<Vec<Score>> {
    let (store, task) = (Submissions::open(study)?.store, study.task(None));
    grades.participants.par_iter().map(|graded| score(study, &task, &store, graded)).collect()
}

fn score(study: &Study, task: &Task, store: &Store, graded: &Graded) -> Result<Score> {
    let (grade, mut score) = (&graded.grade, Score::default());
    let wrong = match (grade.verdict, &grade.tally) {
        (Verdict::Correct, _) => &[][..],
        (Verdict::Wrong, Some(tally)) if !tally.wrong_outputs.is_empty() => &tally.wrong_outputs,
        (Verdict::Missing, _) => return Ok(score),
        (Verdict::Review, _) => {
            return Ok(Score { note: Some("no points until the review is settled"), ..score });
        }
        _ => {
            return Ok(Score {
                note: Some("it is not known which outputs are wrong; give points by hand"),
                ..score
            });
        }
    };
    if study.points.follow_through && wrong.len() > 1 {
        let is_ours = grade.tally.as_ref().is_some_and(|tally| tally.calculated_by == CalculatedBy::Sheetlab);
        let file = graded.files.first().filter(|_| is_ours);
        let book = file.map(|hash| {
            let read = || open(&store.read(&hash.file)?);
            read().with_context(|| format!("{} cannot be read for follow-through credit", hash.file))
        });
        match book.transpose()?.and_then(|book| follow_through(task, &book, grade)) {
            Some(credited) => score.credited = credited,
            None => score.note = Some("follow-through credit could not be calculated; check it by hand"),
        }
    }
    let earned = study.points.worth.iter().map(|(id, &worth)| {
        (id.clone(), if wrong.contains(id) && !score.credited.contains_key(id) { 0.0 } else { worth })
    });
    score.earned = Some(earned.collect());
    Ok(score)
}

/// A submission as grading reads it.
pub fn open(bytes: &[u8]) -> Result<Workbook> {
    match (Workbook::from_bytes(bytes), LibreOffice::find()) {
        (Err(ReadError::OtherFormat(format)), Some(office)) => {
            Ok(office.convert(bytes, format, Default::default())?)
        }
        (read, _) => Ok(read?),
    }
}

/// The table of grades, with the points if the study states any.
pub fn added_to(table: Table, study: &Study, grades: &Grades) -> Result<Table> {
    if !study.points.is_stated {
        return Ok(table);
    }
    let id = grades::COLUMNS[0];
    let rows = grades.participants.iter().zip(scores(study, grades)?);
    let rows = rows.map(|(graded, score)| vec![graded.participant.to_string(), text(score.total())]);
    Ok(table.join(id, &Table::from_rows("points", &[id, COLUMN], rows.collect())?, id)?.table)
}
