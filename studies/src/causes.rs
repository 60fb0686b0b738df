//! The likely causes of the wrong grades, for the report and the feedback. They change no grade.

use anyhow::Result;
use rayon::prelude::*;
use sheetlab_fault_seeds::{Cause, CauseFinder};
use sheetlab_model::Verdict;
use sheetlab_reports::LikelyCause;
use sheetlab_workbook::Workbook;

use crate::{
    check,
    grades::{Graded, Grades},
    points,
    study::{Study, without_spans},
    submissions::Submissions,
};

/// In the order of the grades: `None` unless the grade is `wrong`, and empty if nothing is known.
pub fn of(study: &Study, grades: &Grades) -> Result<Vec<Option<Vec<LikelyCause>>>> {
    if grades.count(Verdict::Wrong) == 0 {
        return Ok(vec![None; grades.participants.len()]);
    }
    let reference = study.workbooks.reference.as_ref();
    let handout = match reference {
        Some(file) => Some(Workbook::from_bytes(check::handout(study, file)?)?),
        None => None,
    };
    let reference = &reference.unwrap_or(&study.workbooks.solution).book;
    let finder = CauseFinder::new(study.task(handout), reference, &without_spans(&study.faults))?;
    let store = Submissions::open(study)?.store;
    // A file that a rater judged, or that needs LibreOffice, may not open here.
    let causes = |graded: &Graded| {
        let book = points::open(&store.read(graded.counted()?.0).ok()?).ok()?;
        let fates = graded.inspected.as_ref().map_or(&[][..], |inspected| &inspected.fates);
        Some(finder.causes(&book, &graded.grade, fates).into_iter().map(worded).collect())
    };
    let each = grades.participants.par_iter().with_max_len(1);
    Ok(each
        .map(|graded| (graded.grade.verdict == Verdict::Wrong).then(|| causes(graded).unwrap_or_default()))
        .collect())
}

fn worded(cause: Cause) -> LikelyCause {
    let (mut likely, kind) = (LikelyCause::default(), cause.kind);
    (likely.kind, likely.deed, likely.hint) = (kind.name().into(), kind.deed().into(), kind.hint().into());
    (likely.cells, likely.absent) = (cause.cells, cause.absent);
    (likely.faults, likely.outputs) = (cause.faults, cause.outputs);
    likely
}
