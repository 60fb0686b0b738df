//! Orders questions by how evenly they split the candidates' likelihood.
//!
//! Each candidate predicts an answer. Predictions only choose the question: what an answer rules out is
//! decided by the diagnosis.
//!
//! The paper's Algorithm 1 asks for the cell that leaves the fewest candidates if its value is right. In a chain of
//! formulas, that walks back from the output one cell at a time, so here it only breaks ties.

use std::collections::BTreeSet;

use sheetlab_model::{ErrorValue, Tolerance};
use sheetlab_workbook::{Calculator, CellRef};

use super::{Interview, Kinds, Question};
use crate::diagnosis::Diagnosis;

/// Bounds on the candidates, failing tests and cells that are weighed for one question.
const MAX_CANDIDATES: usize = 200;
const MAX_TESTS: usize = 4;
const MAX_CELLS: usize = 1000;

/// A question, and for each candidate whether it predicts the answer "wrong".
type Split = (Question, Vec<bool>);

pub fn questions(interview: &Interview) -> Vec<Question> {
    let mut candidates = interview.candidates();
    candidates.truncate(MAX_CANDIDATES);
    let mut splits = Vec::new();
    if interview.kinds != Kinds::Values {
        splits.extend(of_formulas(interview, &candidates));
    }
    if interview.kinds != Kinds::Formulas {
        let failing: BTreeSet<_> =
            interview.now.explanation.failures.iter().map(|failure| failure.test).collect();
        splits.extend(
            failing.into_iter().take(MAX_TESTS).flat_map(|test| of_values(interview, test, &candidates)),
        );
    }
    splits.retain(|(_, wrong)| wrong.contains(&true) && wrong.contains(&false));
    // Of equally even splits, a formula is easier to judge than a value. Then the paper's criterion decides:
    // the least should remain if the answer is "right".
    splits.sort_by_cached_key(|(question, wrong)| {
        let share = |side| {
            let on_side = candidates.iter().zip(wrong).filter(|(_, wrong)| **wrong == side);
            (on_side.map(|(candidate, _)| candidate.likelihood).sum::<f64>() * 1e9).round() as u64
        };
        (share(true).abs_diff(share(false)), matches!(question, Question::Value { .. }), share(false))
    });
    splits.into_iter().map(|(question, _)| question).collect()
}

fn of_formulas(interview: &Interview, candidates: &[Diagnosis]) -> Vec<Split> {
    let blamed: BTreeSet<_> = candidates.iter().flat_map(|candidate| &candidate.cells).copied().collect();
    let right = &interview.problem().right_formulas;
    let open =
        |group: &Vec<CellRef>| Vec::from_iter(group.iter().copied().filter(|cell| !right.contains(cell)));
    let groups = interview.now.explanation.copies.iter().map(open).filter(|group| group.len() > 1);
    let split = |cells: Vec<CellRef>| {
        let blames = |candidate: &Diagnosis| candidate.cells.iter().any(|cell| cells.contains(cell));
        let wrong = candidates.iter().map(blames).collect();
        (Question::Formula(cells), wrong)
    };
    blamed.into_iter().map(|cell| vec![cell]).chain(groups).map(split).collect()
}

/// A candidate predicts "wrong" for each cell that changes when its own cells get values that pass the test.
fn of_values(interview: &Interview, index: usize, candidates: &[Diagnosis]) -> Vec<Split> {
    let (book, test) = (interview.book, &interview.problem().tests[index]);
    let failures = interview.now.explanation.failures.iter().filter(|failure| failure.test == index);
    let cone = book.cone(failures.map(|failure| failure.cell));
    let mut cells: BTreeSet<_> =
        book.formulas().map(|(cell, _)| cell).filter(|cell| cone.contains(cell)).collect();
    cells = cells.iter().copied().step_by(cells.len().div_ceil(MAX_CELLS).max(1)).collect();
    cells.extend(candidates.iter().flat_map(|candidate| &candidate.cells));
    cells.retain(|cell| {
        !(test.inputs.contains_key(cell) || test.expected.contains_key(cell) || test.right.contains(cell))
    });

    let mut calculator = Calculator::new(book);
    test.inputs.iter().for_each(|(&cell, value)| calculator.set_value(cell, value.clone()));
    let mut values: Vec<_> =
        cells.into_iter().filter_map(|cell| Some((cell, calculator.value(cell).ok()?, Vec::new()))).collect();
    for candidate in candidates {
        let free = || candidate.cells.iter().enumerate().filter(|(_, cell)| !test.inputs.contains_key(cell));
        for (place, &cell) in free() {
            // Where no values were found, an error shows which cells could change.
            let found = candidate.values[index].as_ref().map(|values| values[place].clone());
            calculator.set_value(cell, found.unwrap_or(ErrorValue::Num.into()));
        }
        for (cell, actual, wrong) in &mut values {
            wrong.push(
                !calculator.value(*cell).is_ok_and(|value| Tolerance::default().agrees(actual, &value)),
            );
        }
        free().for_each(|(_, &cell)| calculator.restore(cell));
    }
    values
        .into_iter()
        .map(|(cell, actual, wrong)| (Question::Value { test: index, cell, actual }, wrong))
        .collect()
}
