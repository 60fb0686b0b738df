//! Names a lookup's index that picks the wrong row or column.

use sheetlab_grade::Goal;
use sheetlab_model::Value;
use sheetlab_workbook::{CellRef, Workbook, formula::Formula};

use super::{
    CauseKind,
    formulas::{Index, indexes, typed},
    search::{Search, Slip},
    slip::MOST_TRIES,
};

/// The rows or columns by which a table may have grown or shrunk before all of a formula's indexes.
const SHIFTS: [f64; 6] = [1.0, -1.0, 2.0, -2.0, 3.0, -3.0];
/// The formulas of the handout among which a new lookup's model is looked for.
const MOST_MODELS: usize = 2_000;

impl Search<'_> {
    /// The right index depends on the submission's own layout, so each is tried.
    pub(super) fn wrong_index(&mut self, goal: &Goal, model: CellRef) -> Option<Slip> {
        self.wrong_index_in_cell(goal, model).or_else(|| self.wrong_index_in_formula(goal, model))
    }

    fn wrong_index_in_cell(&mut self, goal: &Goal, model: CellRef) -> Option<Slip> {
        for index in indexes(self.case.book, goal.cell) {
            let Some(cell) = index.cell.filter(|&cell| !self.case.is_input(cell)) else { continue };
            // One that was mended for an earlier lookup may have fitted it by chance.
            let earlier = self.own.trace(cell).filter(|_| self.mended.contains(&cell));
            let runs = self.scenarios.len();
            let tries =
                (1..=index.choices).take(MOST_TRIES).map(|choice| vec![Value::from(f64::from(choice)); runs]);
            let mends = tries.map(|trace| vec![(cell, trace)]).find(|mends| self.own.meets_with(goal, mends));
            earlier.iter().for_each(|trace| self.own.set(cell, trace));
            if let Some(mends) = mends {
                let fault = self.left_fault(cell);
                let kind =
                    fault.map_or_else(|| self.kind_of_index(goal.cell, model), |_| CauseKind::SeededFault);
                return Some(Slip { kind, cells: vec![cell], fault, mends });
            }
        }
        None
    }

    fn wrong_index_in_formula(&mut self, goal: &Goal, model: CellRef) -> Option<Slip> {
        let (book, cell) = (self.case.book, goal.cell);
        let written = Vec::from_iter(indexes(book, cell).into_iter().filter(|index| index.cell.is_none()));
        let one_by_one = written.iter().flat_map(|index| {
            (1..=index.choices).take(MOST_TRIES).map(move |choice| vec![(index.node, f64::from(choice))])
        });
        let shifted = |by: f64| {
            let shift = |index: &Index| match index.value {
                Value::Number(number) => Some((index.node, number + by)),
                _ => None,
            };
            written.iter().map(shift).collect::<Option<Vec<_>>>().filter(|all| all.len() > 1)
        };
        for numbers in SHIFTS.into_iter().filter_map(shifted).chain(one_by_one) {
            self.edits_left = self.edits_left.checked_sub(1)?;
            let formula = with_numbers(book, cell, &numbers)?;
            self.own.runs.iter_mut().for_each(|run| run.set_formula(cell, formula.clone()));
            let is_met = self.own.meets(goal);
            self.own.restore(cell);
            if is_met {
                let (kind, mends) = (self.kind_of_index(cell, model), vec![(cell, goal.expected.clone())]);
                return Some(Slip { kind, cells: vec![cell], fault: None, mends });
            }
        }
        None
    }

    /// A lookup that the tasks add is stale if it has the indexes of an old one, or takes one from the same cell.
    pub(super) fn kind_of_index(&self, cell: CellRef, model: CellRef) -> CauseKind {
        let own = indexes(self.case.book, cell);
        let is_as_in = |handout, given| {
            own.iter().map(|index| &index.value).eq(indexes(handout, given).iter().map(|index| &index.value))
        };
        let is_as_given = match self.in_handout(model) {
            Some((handout, given)) => is_as_in(handout, given),
            None if own.iter().all(|index| index.cell.is_none()) => {
                self.case.finder.task.handout.as_ref().is_some_and(|handout| {
                    !own.is_empty()
                        && handout.formulas().take(MOST_MODELS).any(|(given, _)| is_as_in(handout, given))
                })
            }
            None => own.iter().any(|index| {
                let given = index.cell.and_then(|at| self.in_handout(self.case.pairs.source(at)?));
                given.is_some_and(|(handout, given)| typed(handout, given).as_ref() == Some(&index.value))
            }),
        };
        if is_as_given { CauseKind::StaleIndex } else { CauseKind::WrongIndex }
    }
}

/// The cell's formula with other numbers in some nodes of its tree.
fn with_numbers(book: &Workbook, cell: CellRef, numbers: &[(usize, f64)]) -> Option<Formula> {
    let formula = book.cell(cell)?.formula.as_ref()?;
    let mut text = formula.text_at(cell.position);
    // Tokens count in the text as this very cell shows it.
    let own = formula.retyped(&text, cell.position);
    let nodes = Vec::from_iter(own.tree().ok()?.nodes());
    for (nth, node) in nodes.into_iter().enumerate().rev() {
        if let Some((_, number)) = numbers.iter().find(|(changed, _)| *changed == nth) {
            text.replace_range(node.token(), &number.to_string());
        }
    }
    Some(formula.retyped(&text, cell.position))
}
