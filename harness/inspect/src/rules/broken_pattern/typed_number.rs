//! A typed number where its neighbours have a formula.

use rustc_hash::{FxHashMap, FxHashSet};
use sheetlab_model::{Area, Value};
use sheetlab_workbook::{Calculator, CellRef};

use super::{
    copy::{Copied, MAX_SPAN, values},
    grid::{Content, Grid, Pattern},
    line::{Block, Line},
};
use crate::rules::{Complaint, Inspected};

/// A number with so many significant digits hardly equals a formula's result by chance.
const TELLING_DIGITS: usize = 4;
/// How many cells away a formula is tried that is not meant for the whole block: about a screen.
const MAX_DISTANCE: u32 = 25;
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

/// How much it says that a typed number equals a formula's result.
enum Agreement {
    None,
    /// It may be chance, unless a cell next to it has the same formula or agrees too.
    Doubtful,
    Telling,
}

/// Numbers that equal a neighbouring formula's result come first, since their message says more.
pub(super) fn check(grid: &Grid, lines: &[Line], trials: &mut Trials) -> Vec<Complaint> {
    let (mut agreeing, mut doubtful, mut outnumbered) = (Vec::new(), Vec::new(), Vec::new());
    for line in lines {
        let mut confirmed: FxHashMap<(usize, Pattern), usize> = FxHashMap::default();
        let mut others = Vec::new();
        for (member, models) in line.comparisons() {
            let Content::Typed(typed) = member.content else { continue };
            for copy in models.into_iter().filter_map(|model| Copied::new(grid, model, member.at, line.axis))
            {
                let block = (copy.model.block == member.block).then(|| &line.blocks[member.block]);
                match agreement(grid, &copy, block, typed, trials) {
                    Agreement::Telling => {
                        *confirmed.entry((member.block, copy.model.pattern)).or_default() += 1;
                        agreeing.push(copy);
                        break;
                    }
                    Agreement::Doubtful => doubtful.push(copy.clone()),
                    Agreement::None => {}
                }
                if block.is_some_and(|block| block.copies(copy.model.pattern) >= 2) {
                    others.push(copy);
                }
            }
        }
        outnumbered.extend(others.into_iter().filter(|copy| {
            let (block, pattern) = (&line.blocks[copy.model.block], copy.model.pattern);
            let confirmed = confirmed.get(&(copy.model.block, pattern)).copied().unwrap_or(0);
            is_outnumbered(copy, block.copies(pattern) + confirmed, block.typed - confirmed)
        }));
    }
    let equal: FxHashSet<_> =
        agreeing.iter().chain(&doubtful).map(|copy| (copy.at, copy.model.pattern)).collect();
    agreeing.extend(doubtful.into_iter().filter(|copy| {
        let Copied { at, axis, model, .. } = *copy;
        // Any formula that reads the cell before it would vouch for that cell.
        let along = axis.neighbours(at).filter(|_| !copy.runs_along());
        along.chain(axis.across().neighbours(at)).any(|next| {
            equal.contains(&(next, model.pattern))
                || grid.content(next) == Some(Content::Formula(model.pattern))
        })
    }));
    let agreeing = agreeing.iter().map(|copy| complaint(grid, copy, " and give the same number"));
    agreeing.chain(outnumbered.iter().map(|copy| complaint(grid, copy, ""))).collect()
}

/// `block` is the one that the number and the formula share, if any.
fn agreement(
    grid: &Grid,
    copy: &Copied,
    block: Option<&Block>,
    typed: f64,
    trials: &mut Trials,
) -> Agreement {
    // A formula that works across its block is meant for each cell of it. Any other is only a guess.
    let meant_for = block.filter(|_| !copy.runs_along());
    let is_worth_trying = typed != 0.0
        && copy.has_all_inputs
        && (meant_for.is_some() || copy.distance() <= MAX_DISTANCE && combines_numbers(grid, copy, typed));
    if !is_worth_trying || !trials.result(copy, typed).is_some_and(|result| rounds_to(result, typed)) {
        return Agreement::None;
    }
    let is_repeated = meant_for.is_some_and(|block| block.copies(copy.model.pattern) >= 2);
    if is_repeated || digits(typed).0 >= TELLING_DIGITS { Agreement::Telling } else { Agreement::Doubtful }
}

/// Whether the block's formula is the rule and typed numbers are the exception.
/// Numbers that equal the formula's result count among its `copies`.
fn is_outnumbered(copy: &Copied, copies: usize, typed: usize) -> bool {
    if copies < typed || copy.is_in_other_line() {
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

/// A maximum, or a sum with one term that is not zero, only repeats an input.
fn combines_numbers(grid: &Grid, copy: &Copied, typed: f64) -> bool {
    let inputs = || copy.inputs.iter().flat_map(|&input| values(grid, input));
    inputs().all(|value| *value != Value::Number(typed))
        && inputs().filter(|value| matches!(value, Value::Number(number) if *number != 0.0)).nth(1).is_some()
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
