//! The completeness and correctness of a participant's marking.

use std::collections::BTreeSet;

use sheetlab_inspect::authored::Purpose;
use sheetlab_model::{Marking, Role};
use sheetlab_workbook::CellRef;

use super::{standard::Selection, submission::View};
use crate::study::Writing;

/// Of the inputs, then of the outputs. The error says what is not certain.
pub fn measure(views: &[View], writing: &Writing) -> Result<[Marking; 2], String> {
    let fitting = views.iter().find(|view| !view.submission.goes_beyond(view.standard));
    let view = fitting.ok_or("no fault-free workbook has all of its cells")?;
    let (standard, submission) = (view.standard, view.submission);
    let unclear = submission.authored.unclear_marks.first().map(|unclear| unclear.describe(submission.book));
    if let Some(doubt) = view.doubt.clone().or(unclear) {
        return Err(doubt);
    }
    let is_tested = |at| Some(writing.tested.is_empty() || writing.tested.contains(&standard.cells[&at].id));
    let tested = standard.select(Role::Output, is_tested).certain;
    let compare = |selection: Selection, purpose| {
        // Where OFFSET or INDIRECT may reach a cell that the study names, the study is taken at its word.
        let relevant = selection.certain.into_iter().chain(selection.possible);
        // A cell that a task adds need not be marked by someone who did not add it.
        let relevant: BTreeSet<_> = relevant
            .filter(|at| standard.is_first || submission.cell(&standard.cells[at].id).is_some())
            .collect();
        let is_relevant =
            |cell: &CellRef| view.counterparts.get(cell).is_some_and(|at| relevant.contains(at));
        let marks = submission.authored.marks.iter().filter(|mark| {
            mark.purpose == purpose
                || (purpose == Purpose::Output
                    && mark.purpose == Purpose::Intermediate
                    && is_relevant(&mark.cell))
        });
        let marked: BTreeSet<_> = marks.map(|mark| mark.cell).collect();
        Marking {
            relevant: relevant.len(),
            marked: marked.len(),
            hits: marked.iter().filter(|cell| is_relevant(cell)).count(),
        }
    };
    Ok([
        compare(standard.needed_inputs(&tested), Purpose::Input),
        compare(standard.dependent_outputs(&tested), Purpose::Output),
    ])
}
