//! A typed number where its neighbours have a formula.

use rustc_hash::{FxHashMap, FxHashSet};
use sheetlab_model::{Area, Value};
use sheetlab_workbook::{Calculator, CellRef};

use super::{
    copy::{Copied, MAX_SPAN, values},
    grid::{Content, Grid, Pattern},
    line::Line,
};
use crate::rules::{Complaint, Inspected};

/// A number with so many significant digits hardly equals a formula's result by chance.
const TELLING_DIGITS: usize = 3;
/// Rounding may change a result by this share at most, so that 1.4 does not count as a typed 1.
const MAX_ROUNDING: f64 = 0.05;

/// Calculates a formula in another cell, from the values that the workbook has now.
pub(super) struct Trials<'a> {
    inspected: &'a Inspected<'a>,
    calculator: Calculator<'a>,
    frozen: FxHashSet<CellRef>,
}

impl<'a> Trials<'a> {
    pub fn new(inspected: &'a Inspected<'a>) -> Self {
        Self { inspected, calculator: Calculator::new(inspected.book), frozen: FxHashSet::default() }
    }

    fn result(&mut self, copy: &Copied, typed: f64) -> Option<f64> {
        let size = |area: Area| u64::from(area.height()) * u64::from(area.width());
        if copy.reads.iter().map(|read| size(read.area)).sum::<u64>() > u64::from(MAX_SPAN) {
            return None;
        }
        // What it reads stays as it is, even if that depends on the typed number.
        for read in &copy.reads {
            let cells = self.inspected.book.sheet(read.sheet).cells_in(read.area);
            for cell in cells.filter(|cell| cell.formula.is_some()) {
                let at = CellRef { sheet: read.sheet, position: cell.position };
                if self.frozen.insert(at) {
                    self.calculator.set_value(at, self.inspected.value(at)?.clone());
                }
            }
        }
        self.calculator.set_formula(copy.at, copy.formula.clone());
        let result = self.calculator.value(copy.at);
        self.calculator.set_value(copy.at, Value::Number(typed));
        match result {
            Ok(Value::Number(number)) => Some(number),
            _ => None,
        }
    }
}

/// Numbers that equal a neighbouring formula's result come first, since their message says more.
pub(super) fn check(grid: &Grid, lines: &[Line], trials: &mut Trials) -> Vec<Complaint> {
    let (mut results, mut outnumbered) = (Vec::new(), Vec::new());
    // Equal results that may be chance, unless the next cell across has one too.
    let mut doubtful: FxHashMap<(CellRef, Pattern), Copied> = FxHashMap::default();
    for line in lines {
        let mut confirmed: FxHashMap<(usize, Pattern), usize> = FxHashMap::default();
        let mut others = Vec::new();
        for (member, models) in line.comparisons() {
            let Content::Typed(typed) = member.content else { continue };
            for copy in models.into_iter().filter_map(|model| Copied::new(grid, model, member.at, line.axis))
            {
                let in_block = copy.model.block == member.block;
                let is_near = in_block && !copy.runs_along();
                let may_tell =
                    typed != 0.0 && copy.has_all_inputs && (is_near || combines_numbers(grid, &copy));
                if may_tell && trials.result(&copy, typed).is_some_and(|result| rounds_to(result, typed)) {
                    if is_near || digits(typed).0 >= TELLING_DIGITS {
                        *confirmed.entry((member.block, copy.model.pattern)).or_default() += 1;
                        results.push(complaint(grid, &copy, " and give the same number"));
                        break;
                    }
                    doubtful.insert((member.at, copy.model.pattern), copy);
                } else if in_block {
                    others.push(copy);
                }
            }
        }
        for copy in others {
            let (block, pattern) = (&line.blocks[copy.model.block], copy.model.pattern);
            let confirmed = confirmed.get(&(copy.model.block, pattern)).copied().unwrap_or(0);
            if is_outnumbered(&copy, block.copies(pattern), confirmed, block.typed - confirmed) {
                outnumbered.push(complaint(grid, &copy, ""));
            }
        }
    }
    let mut paired: Vec<_> = doubtful
        .values()
        .filter(|copy| {
            copy.axis.across().neighbours(copy.at).any(|next| {
                doubtful.contains_key(&(next, copy.model.pattern))
                    || grid.content(next) == Some(Content::Formula(copy.model.pattern))
            })
        })
        .collect();
    paired.sort_by_key(|copy| (copy.at, copy.model.at));
    results.extend(paired.into_iter().map(|copy| complaint(grid, copy, " and give the same number")));
    results.extend(outnumbered);
    results
}

/// Whether the block's formula is the rule and typed numbers are the exception.
/// The `confirmed` numbers equal the formula's result, and so count for it.
fn is_outnumbered(copy: &Copied, copies: usize, confirmed: usize, typed: usize) -> bool {
    if copies < 2 || copies + confirmed < typed || copy.is_in_other_line() {
        false
    } else if copy.runs_along() {
        copy.is_enclosed() && copy.touches_run()
    } else if copy.inputs.iter().all(|input| input.sheet != copy.at.sheet) {
        // Another sheet has its own layout, so what lies next to the model's input says little.
        copy.is_enclosed()
    } else {
        copy.has_all_inputs || copy.touches_run()
    }
}

/// A sum with one term that is not zero only repeats that term.
fn combines_numbers(grid: &Grid, copy: &Copied) -> bool {
    let inputs = copy.inputs.iter().flat_map(|&input| values(grid, input));
    inputs.filter(|value| matches!(value, Value::Number(number) if *number != 0.0)).nth(1).is_some()
}

/// The significant digits of a number, and its decimals.
fn digits(number: f64) -> (usize, i32) {
    let text = format!("{:.11e}", number.abs());
    let (mantissa, exponent) = text.split_once('e').unwrap_or_default();
    let significant = mantissa.trim_end_matches('0').len().saturating_sub(1);
    (significant, (significant as i32 - 1 - exponent.parse().unwrap_or(0)).max(0))
}

fn rounds_to(result: f64, typed: f64) -> bool {
    let difference = (result - typed).abs();
    difference <= MAX_ROUNDING * typed.abs() && difference <= 0.500_001 * 10f64.powi(-digits(typed).1)
}

fn complaint(grid: &Grid, copy: &Copied, remark: &str) -> Complaint {
    let book = grid.inspected.book;
    let mut inputs = copy.inputs.iter().filter_map(|input| input.single_cell());
    let circle = inputs.find(|&input| book.precedents(input).iter().any(|read| read.contains(copy.at)));
    let circle = circle.map_or(String::new(), |input| {
        format!(" But {} is calculated from this cell.", grid.inspected.name(input.into(), copy.at))
    });
    Complaint::new(copy.at, format!("The number is typed in. {}{remark}.{circle}", copy.described()))
}
