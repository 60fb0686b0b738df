//! Points, from the stored grades and the study's weights. They change no grade.

pub mod imports;

use std::collections::BTreeMap;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use sheetlab_grade::follow_through;
use sheetlab_model::{CalculatedBy, CellId, Grade, Verdict};

use crate::{
    conduct::submissions::{self, Store},
    grading::grades::{Graded, Grades},
    study::Task,
    task::workers::{Answerer, Job, Workers},
};

/// One participant's points.
#[derive(Default)]
pub struct Score {
    /// For each output; `None` unless the grade is decided.
    earned: Option<BTreeMap<CellId, f64>>,
    /// Wrong outputs that keep their points, each with the outputs that are charged for the slip.
    pub credited: Credited,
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

/// Finds the wrong outputs that only follow from another.
#[derive(Serialize, Deserialize)]
pub struct FollowThrough(Grade);

type Credited = BTreeMap<CellId, Vec<CellId>>;

impl Job for FollowThrough {
    const NAME: &str = "follow-through";
    type Greeting = ();
    /// The error says why the file does not open.
    type Answer = Result<Option<Credited>, String>;

    fn prepare(task: &Task) -> Result<((), Answerer<'_, Self>)> {
        let (graded, office) = (task.for_grading(None), task.limits.office());
        Ok((
            (),
            Box::new(move |Self(grade), file: &[u8]| {
                let book = submissions::workbook(file, &task.limits, office.as_ref());
                Ok(follow_through(&graded, &book.map_err(|error| error.to_string())?, &grade))
            }),
        ))
    }

    fn is_final(answer: &Self::Answer) -> bool {
        answer.is_ok()
    }
}

/// In the order of the grades.
pub fn scores(task: &Task, grades: &Grades) -> Result<Vec<Score>> {
    let store = Store::open(task)?;
    let (workers, ()) = Workers::start(task, &grades.out, grades.count(Verdict::Wrong))?;
    let credit = |graded: &Graded| {
        let Some((file, hash)) = graded.reread(&store)? else { return Ok(Some(None)) };
        Ok(workers.ask(&FollowThrough(grades.whole(graded)?), &file, hash)?.ok().and_then(Result::ok))
    };
    let scores = workers.map(&grades.participants, |graded| score(task, graded, credit))?;
    workers.finish()?;
    Ok(scores)
}

/// `credit` gives `None` where another machine or limit might get further.
fn score(
    task: &Task,
    graded: &Graded,
    credit: impl Fn(&Graded) -> Result<Option<Option<Credited>>>,
) -> Result<Score> {
    let (grade, mut score) = (&graded.grade, Score::default());
    let wrong = match (grade.verdict, &grade.tally) {
        (Verdict::Correct, _) => &[][..],
        (Verdict::Wrong, Some(tally)) if !tally.wrong_outputs.is_empty() => &tally.wrong_outputs,
        (Verdict::Missing, _) => return Ok(score),
        (Verdict::Scored, _) => {
            return Ok(Score {
                note: Some("fault finding gives no points; see `recall` in outcomes.csv"),
                ..score
            });
        }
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
    if task.points.follow_through && wrong.len() > 1 {
        let is_ours = grade.tally.as_ref().is_some_and(|tally| tally.calculated_by == CalculatedBy::Sheetlab);
        match if is_ours { credit(graded)? } else { Some(None) } {
            Some(Some(credited)) => score.credited = credited,
            Some(None) => {
                score.note = Some("follow-through credit could not be calculated; check it by hand")
            }
            None => {
                let note = "follow-through credit did not finish; raise the limits, or give points by hand";
                return Ok(Score { note: Some(note), ..score });
            }
        }
    }
    let earned = task.points.worth.iter().map(|(id, &worth)| {
        (id.clone(), if wrong.contains(id) && !score.credited.contains_key(id) { 0.0 } else { worth })
    });
    score.earned = Some(earned.collect());
    Ok(score)
}
