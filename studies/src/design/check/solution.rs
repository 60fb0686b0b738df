//! Whether the hidden scenarios put the outputs to the test.

use std::collections::HashSet;

use sheetlab_model::{CellId, Role, StudyCell};
use sheetlab_workbook::{CellRef, Workbook};

use crate::{
    design::mutation::reaches_unnamed_cells,
    study::{Problems, Span, Task},
};

pub fn find_untested_outputs(task: &Task, problems: &mut Problems) {
    let placed = task.at_addresses(&task.workbooks.solution.book);
    let inputs: Vec<CellRef> = placed.cells_with(Role::Input).map(|(_, at)| at).collect();
    let checked: HashSet<&CellId> = task.hidden.iter().flat_map(|table| &table.get_ref().check).collect();
    for (span, output) in first_of_each_key(task, |output| !checked.contains(&output.id)) {
        problems.warning(
            span,
            format!("no hidden scenario checks the output `{output}`"),
            "add it to a `check`, or it is never graded",
        );
    }
    for (span, output) in first_of_each_key(task, |output| {
        placed.place(&output.id).is_some_and(|at| !may_read(placed.book, at, &inputs))
    }) {
        let help = "a typed value would pass as well as a formula; add a cell that it reads to `[inputs]`";
        problems.warning(span, format!("the output `{output}` depends on no input"), help);
    }
}

/// One warning is enough for a whole range.
fn first_of_each_key(task: &Task, is_weak: impl Fn(&StudyCell) -> bool) -> Vec<(Span, &CellId)> {
    let mut found: Vec<(Span, &CellId)> = Vec::new();
    for output in task.cells_with(Role::Output) {
        if found.last().is_none_or(|(span, _)| *span != output.span()) && is_weak(output.get_ref()) {
            found.push((output.span(), &output.get_ref().id));
        }
    }
    found
}

fn may_read(book: &Workbook, output: CellRef, inputs: &[CellRef]) -> bool {
    let names_an_input =
        |cell| book.precedents(cell).iter().any(|region| inputs.iter().any(|&input| region.contains(input)));
    !inputs.is_empty()
        && book
            .cone([output])
            .into_iter()
            .any(|cell| names_an_input(cell) || reaches_unnamed_cells(book, cell))
}
