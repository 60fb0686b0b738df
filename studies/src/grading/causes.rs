//! The likely causes of the wrong grades, for the report and the feedback. They change no grade.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use sheetlab_fault_seeds::{Cause, CauseFinder};
use sheetlab_model::{CalculatedBy, Fate, Grade, Verdict};
use sheetlab_reports::LikelyCause;

use crate::{
    conduct::submissions::{self, Store},
    grading::grades::{Graded, Grades},
    study::{Task, without_spans},
    task::workers::{Answerer, Job, Workers},
};

#[derive(Serialize, Deserialize)]
pub struct Explain {
    grade: Grade,
    fates: Vec<Fate>,
}

impl Job for Explain {
    const NAME: &str = "causes";
    type Greeting = ();
    /// `None` if the file does not open.
    type Answer = Option<Vec<LikelyCause>>;

    fn prepare(task: &Task) -> Result<((), Answerer<'_, Self>)> {
        let reference = &task.workbooks.reference.as_ref().unwrap_or(&task.workbooks.solution).book;
        let finder =
            CauseFinder::new(task.for_grading(task.seeded()?), reference, &without_spans(&task.faults));
        let office = task.limits.office();
        Ok((
            (),
            Box::new(move |job: Self, file: &[u8]| {
                let book = submissions::workbook(file, &task.limits, office.as_ref()).ok()?;
                Some(finder.causes(&book, &job.grade, &job.fates).into_iter().map(worded).collect())
            }),
        ))
    }

    fn is_final(answer: &Self::Answer) -> bool {
        answer.is_some()
    }
}

/// In the order of the grades: `None` unless the grade is `wrong`, and empty if nothing is known.
pub fn of(task: &Task, grades: &Grades) -> Result<Vec<Option<Vec<LikelyCause>>>> {
    if task.finding.is_some() {
        return Ok(vec![None; grades.participants.len()]);
    }
    let store = Store::open(task)?;
    let (workers, ()) = Workers::start(task, &grades.out, grades.count(Verdict::Wrong))?;
    let causes = |graded: &Graded| {
        // Causes are found where values part from the solution's. A rater's verdict need not rest on that, and
        // in another convention they part without any slip.
        let grade = grades.whole(graded)?;
        let is_rated = grade.tally.as_ref().is_some_and(|tally| tally.calculated_by == CalculatedBy::Rater);
        if is_rated || !grade.conventions.is_empty() {
            return Ok(Vec::new());
        }
        let Some((file, hash)) = graded.reread(&store)? else { return Ok(Vec::new()) };
        let fates = graded.inspected.as_ref().map(|inspected| inspected.fates.clone()).unwrap_or_default();
        let answer = workers.ask(&Explain { grade, fates }, &file, hash)?;
        Ok(answer.ok().flatten().unwrap_or_default())
    };
    let all = workers.map(&grades.participants, |graded| {
        (graded.grade.verdict == Verdict::Wrong).then(|| causes(graded)).transpose()
    })?;
    workers.finish()?;
    Ok(all)
}

fn worded(cause: Cause) -> LikelyCause {
    let (mut likely, kind) = (LikelyCause::default(), cause.kind);
    (likely.kind, likely.deed, likely.hint) = (kind.name().into(), kind.deed().into(), kind.hint().into());
    (likely.cells, likely.absent) = (cause.cells, cause.absent);
    (likely.faults, likely.outputs) = (cause.faults, cause.outputs);
    likely
}
