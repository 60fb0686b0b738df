//! Names what is wrong with a cell that differs from the solution's although the paired formulas before it agree.

use std::collections::BTreeMap;

use sheetlab_grade::{Goal, Trace};
use sheetlab_model::{ErrorValue, Fate, Position, Value};
use sheetlab_workbook::{CellRef, Region, Workbook};

use super::{
    CauseKind,
    formulas::{LONG_RANGE, along_the_flow, build, cells_of, indexes, is_formula, ranges, reads, typed},
    search::{Search, Slip},
};
use crate::mutants;

/// The typed values, and the indexes, that are tried one by one for a formula.
pub(super) const MOST_TRIES: usize = 32;
/// The unpaired formulas before a cell in which an edit is tried.
const MOST_HELPERS: usize = 8;

impl<'a> Search<'a> {
    /// A slip without cells only follows from an absent input or output.
    pub(super) fn explain(&mut self, goal: &Goal, model: CellRef) -> Slip {
        let (cell, book) = (goal.cell, self.case.book);
        let here =
            |kind| Slip { kind, cells: vec![cell], fault: None, mends: vec![(cell, goal.expected.clone())] };
        if let Some(fault) = self.left_fault(cell) {
            return Slip { fault: Some(fault), ..here(CauseKind::SeededFault) };
        }
        if !is_formula(book, cell) {
            return here(self.kind_of_typed(cell, model));
        }
        let values = self.own.trace(cell).unwrap_or_default();
        if values.contains(&ErrorValue::Circular.into()) {
            return here(CauseKind::Circular);
        }
        let is_paired = |read| self.case.pairs.source(read).is_some();
        let before =
            along_the_flow(book, [cell], |read| read == cell || !is_paired(read)).unwrap_or_default();
        let helpers = before.iter().rev().copied().filter(|&read| is_formula(book, read) && !is_paired(read));
        let helpers: Vec<_> = helpers.collect();

        let is_short = self.has_short_range(cell, model);
        // Another index could hide the error of a lookup past its table's end, by chance.
        let past_the_end = [ErrorValue::NotAvailable, ErrorValue::Reference].map(Value::from);
        if is_short && values.iter().any(|value| past_the_end.contains(value)) {
            return here(CauseKind::ShortRange);
        }
        if let Some(slip) = self.wrong_constants(goal, &before).or_else(|| self.wrong_index(goal, model)) {
            return slip;
        }
        if is_short {
            return here(CauseKind::ShortRange);
        }
        if self.needs_absent_cell(model) {
            return Slip { cells: Vec::new(), ..here(CauseKind::WrongFormula) };
        }
        match self.one_edit(goal, model, &helpers) {
            Some((edited, kind)) if edited != cell => Slip { cells: vec![edited], ..here(kind) },
            Some((_, CauseKind::WrongIndex)) => here(self.kind_of_index(cell, model)),
            Some((_, CauseKind::ShortRange)) => here(CauseKind::ShortRange),
            _ if self.is_stale(cell, model) => here(CauseKind::StaleCell),
            Some((_, kind)) => here(kind),
            None if helpers.is_empty() => here(self.kind_by_comparison(cell, model)),
            // The fault may be in any unpaired step.
            None => {
                let all = || helpers.iter().copied().take(MOST_HELPERS).chain([cell]).collect();
                let cells = self.diagnosed(goal, &before).unwrap_or_else(all);
                Slip { cells, ..here(CauseKind::WrongFormula) }
            }
        }
    }

    pub(super) fn in_handout(&self, model: CellRef) -> Option<(&'a Workbook, CellRef)> {
        let finder = self.case.finder;
        finder.task.handout.as_ref().zip(finder.in_handout.image(model))
    }

    pub(super) fn left_fault(&self, cell: CellRef) -> Option<usize> {
        let (book, model) = (self.case.book, self.case.pairs.source(cell)?);
        let (handout, given) = self.in_handout(model)?;
        let fault = *self.case.finder.seeded.get(&given)?;
        let is_left = match self.case.fates.get(fault) {
            Some(Fate::Left) => true,
            Some(Fate::Fixed | Fate::Rewritten) => false,
            _ => build(book, cell) == build(handout, given) && typed(book, cell) == typed(handout, given),
        };
        is_left.then_some(fault)
    }

    fn is_stale(&self, cell: CellRef, model: CellRef) -> bool {
        self.in_handout(model).is_some_and(|(handout, given)| {
            let content = |book, cell| (build(book, cell), typed(book, cell));
            let given = content(handout, given);
            content(self.case.book, cell) == given && content(self.model.book, model) != given
        })
    }

    fn kind_of_typed(&self, cell: CellRef, model: CellRef) -> CauseKind {
        match (typed(self.case.book, cell), typed(self.model.book, model)) {
            (Some(Value::Empty), _) => CauseKind::EmptyCell,
            _ if self.is_stale(cell, model) => CauseKind::StaleCell,
            (_, None) => CauseKind::TypedResult,
            (Some(Value::Text(_)), Some(Value::Number(_))) => CauseKind::NumberAsText,
            (None, _) => CauseKind::WrongFormula,
            _ => CauseKind::WrongConstant,
        }
    }

    /// Values that the solution has typed otherwise, if its values put the formula right.
    fn wrong_constants(&mut self, goal: &Goal, before: &[CellRef]) -> Option<Slip> {
        let case = self.case;
        let indexes =
            Vec::from_iter(indexes(case.book, goal.cell).into_iter().filter_map(|index| index.cell));
        let mut differing: Vec<(CellRef, Trace)> = Vec::new();
        for &cell in before.iter().filter(|&cell| *cell != goal.cell && !indexes.contains(cell)) {
            if let Some(right) = case.pairs.source(cell).and_then(|model| typed(self.model.book, model))
                && !case.is_input(cell)
                && !self.mended.contains(&cell)
                && typed(case.book, cell).as_ref() != Some(&right)
            {
                differing.push((cell, vec![right; self.scenarios.len()]));
            }
        }
        let all = (differing.len() > 1).then_some(&differing[..]);
        let mut tries = differing.chunks(1).take(MOST_TRIES).chain(all);
        let mends = tries.find(|mends| self.own.meets_with(goal, mends))?.to_vec();
        let (first, fault) = (mends[0].0, self.left_fault(mends[0].0));
        let kind = match fault {
            Some(_) => CauseKind::SeededFault,
            None => self.kind_of_typed(first, case.pairs.source(first)?),
        };
        Some(Slip { kind, cells: mends.iter().map(|(cell, _)| *cell).collect(), fault, mends })
    }

    /// Whether a cell of one of the solution's ranges is not read, and lies in line with a range that is.
    fn has_short_range(&self, cell: CellRef, model: CellRef) -> bool {
        let (book, solution) = (self.case.book, self.model.book);
        let (own, read) = (ranges(book, cell), book.precedents(cell));
        let needed = ranges(solution, model).into_iter().map(|range| {
            Vec::from_iter(cells_of(solution, range).into_iter().filter_map(|at| self.case.pairs.image(at)))
        });
        needed.into_iter().any(|needed| {
            let left_out = || needed.iter().filter(|&&at| !read.iter().any(|region| region.contains(at)));
            let is_short = |range: &Region| {
                let (first, last) = (range.area.first, range.area.last);
                let in_line = |at: &CellRef| {
                    let Position { row, column } = at.position;
                    at.sheet == range.sheet
                        && ((first.row..=last.row).contains(&row)
                            || (first.column..=last.column).contains(&column))
                };
                needed.iter().any(|&at| range.contains(at)) && left_out().any(in_line)
            };
            own.iter().any(is_short)
        })
    }

    fn needs_absent_cell(&self, model: CellRef) -> bool {
        let is_unpaired = |at| self.case.pairs.image(at).is_none();
        let before = along_the_flow(self.model.book, [model], |at| at == model || is_unpaired(at));
        before.into_iter().flatten().any(|at| is_unpaired(at) && self.case.listed_at(at).is_some())
    }

    /// The cell in which one small edit meets the goal, and the slip that the edit undoes.
    fn one_edit(&mut self, goal: &Goal, model: CellRef, helpers: &[CellRef]) -> Option<(CellRef, CauseKind)> {
        // A longer range can put a count right by chance.
        let may_be_short = !helpers.is_empty()
            || reads(self.case.book, goal.cell).len() < reads(self.model.book, model).len();
        for &cell in helpers.iter().take(MOST_HELPERS).chain([&goal.cell]) {
            // The slips that people make come last among the operators, and are the likelier.
            for mutant in mutants(self.case.book, cell).into_iter().rev() {
                let kind = CauseKind::repaired_by(mutant.operator);
                if kind == CauseKind::WrongFormula || (kind == CauseKind::ShortRange && !may_be_short) {
                    continue;
                }
                self.edits_left = self.edits_left.checked_sub(1)?;
                self.own.runs.iter_mut().for_each(|run| mutant.apply(run));
                let is_met = self.own.meets(goal);
                self.own.runs.iter_mut().for_each(|run| mutant.undo(run));
                if is_met {
                    return Some((cell, kind));
                }
            }
        }
        None
    }

    /// What the two formulas' texts tell, where no edit was found.
    fn kind_by_comparison(&mut self, cell: CellRef, model: CellRef) -> CauseKind {
        let (book, solution, pairs) = (self.case.book, self.model.book, self.case.pairs);
        let is_alike = book.shape(cell) == solution.shape(model);
        let (own, right) = (reads(book, cell), reads(solution, model));
        let Some(paired) = right.iter().map(|&at| pairs.image(at)).collect::<Option<Vec<_>>>() else {
            let is_long = right.len() > LONG_RANGE;
            let goes_on = |range: Region| {
                let below =
                    range.area.last.offset(1, 0).map(|position| CellRef { sheet: range.sheet, position });
                below.is_some_and(|below| book.cell(below).is_some())
            };
            return match (is_alike && is_long, own.len() < right.len()) {
                (true, true) if ranges(book, cell).into_iter().any(goes_on) => CauseKind::ShortRange,
                (true, _) if self.has_other_data(&own, &right) => CauseKind::OtherData,
                _ => CauseKind::WrongFormula,
            };
        };
        let mut surplus: BTreeMap<CellRef, i64> = BTreeMap::new();
        own.into_iter().for_each(|at| *surplus.entry(at).or_default() += 1);
        paired.into_iter().for_each(|at| *surplus.entry(at).or_default() -= 1);
        match (surplus.values().any(|&count| count < 0), surplus.values().any(|&count| count > 0)) {
            (true, true) if is_alike => CauseKind::WrongReference,
            (true, false) => CauseKind::MissingTerm,
            (false, true) => CauseKind::ExtraTerm,
            _ => CauseKind::WrongFormula,
        }
    }

    /// In any order, since a table may be sorted.
    fn has_other_data(&mut self, own: &[CellRef], right: &[CellRef]) -> bool {
        let [own, right] = [(&mut self.own, own), (&mut self.model, right)].map(|(bench, cells)| {
            let mut values = Vec::from_iter(
                cells.iter().map(|&at| bench.runs[0].value(at).ok().map(|value| value.to_string())),
            );
            values.sort_unstable();
            values
        });
        own != right
    }
}
