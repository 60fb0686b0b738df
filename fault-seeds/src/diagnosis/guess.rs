//! Looks for values by trying them, where formulas are too opaque to be solved. It rules nothing out.

use sheetlab_model::Value;
use sheetlab_workbook::{
    CellRef,
    formula::{Expr, ExprKind},
};

use super::{
    flow::formula_in,
    solve::{Attempt, UNUSED_TEXT},
};

const MAX_WORDS: usize = 60;
const MAX_NEWTON_STEPS: usize = 12;
const MAX_NEWTON_CELLS: usize = 12;
const MAX_BRACKETS: usize = 3;

impl Attempt<'_, '_> {
    /// Leaves the values that it finds in the cells.
    pub fn guess(&mut self, cells: &[CellRef]) -> bool {
        let current = cells.iter().map(|&cell| number(&self.trial.value(cell)).unwrap_or(1.0));
        let current: Vec<_> = current.collect();
        let starts = [1.0, 0.1, 10.0, -1.0].map(|factor| {
            current.iter().map(|&number| if number == 0.0 { factor } else { number * factor }).collect()
        });
        if cells.len() <= MAX_NEWTON_CELLS && starts.into_iter().any(|start| self.newton(cells, start)) {
            return true;
        }
        let &[cell] = cells else { return false };
        let mut words = self.pieces_of_text(cell);
        words.extend(self.vocabulary());
        let mut numbers: Vec<_> =
            words.iter().filter_map(number).flat_map(|at| [at, at - 1.0, at + 1.0]).collect();
        numbers.extend((-1..=12).map(f64::from));
        numbers.extend([-1e6, -100.0, 1e-4, 0.01, 0.5, 2.0, 100.0, 1e6].map(|factor| current[0] * factor));
        numbers.extend([-1e9, 1e9]);
        numbers.sort_by(f64::total_cmp);
        numbers.dedup();
        words.into_iter().filter(|word| number(word).is_none()).any(|word| self.works(cell, word))
            || self.bisect(cell, &numbers)
    }

    fn works(&mut self, cell: CellRef, value: Value) -> bool {
        self.trial.set(cell, value);
        !self.is_spent() && self.passes().is_ok()
    }

    /// `Ok` if the numbers pass; otherwise how far each check is missed, where that is a number.
    fn misses(&mut self, cells: &[CellRef], numbers: &[f64]) -> Result<(), Vec<Option<f64>>> {
        if self.is_spent() {
            return Err(vec![None; self.checked.len()]);
        }
        for (&cell, &number) in cells.iter().zip(numbers) {
            self.trial.set(cell, if self.integers_only { number.round() } else { number }.into());
        }
        self.passes().map_err(|_| {
            let miss = |&cell: &CellRef| {
                let actual = number(&self.trial.value(cell))?;
                self.trial.checks[&cell].miss(actual)
            };
            self.checked.iter().map(miss).collect()
        })
    }

    /// Newton's method, with the shortest step that meets as many checks as do not contradict each other.
    fn newton(&mut self, cells: &[CellRef], mut at: Vec<f64>) -> bool {
        for _ in 0..MAX_NEWTON_STEPS {
            let Err(misses) = self.misses(cells, &at) else { return true };
            let mut slopes = vec![vec![0.0; cells.len()]; misses.len()];
            for index in 0..cells.len() {
                let step = if self.integers_only { 1.0 } else { 1e-4 * at[index].abs().max(1e-2) };
                let mut moved = at.clone();
                moved[index] += step;
                let Err(after) = self.misses(cells, &moved) else { return true };
                for ((row, before), after) in slopes.iter_mut().zip(&misses).zip(after) {
                    row[index] = before.zip(after).map_or(0.0, |(before, after)| (after - before) / step);
                }
            }
            let step = shortest_step(slopes.into_iter().zip(misses), cells.len());
            if step.iter().zip(&at).all(|(step, at)| step.abs() <= 1e-15 * at.abs()) {
                return false;
            }
            at.iter_mut().zip(step).for_each(|(at, step)| *at -= step);
        }
        false
    }

    /// Tries the numbers in rising order, then halves the gaps in which a check goes from too low to too high.
    fn bisect(&mut self, cell: CellRef, numbers: &[f64]) -> bool {
        let mut samples = Vec::new();
        for &number in numbers {
            let Err(misses) = self.misses(&[cell], &[number]) else { return true };
            samples.push((number, misses));
        }
        let brackets = samples.windows(2).filter_map(|pair| {
            let mut both = pair[0].1.iter().zip(&pair[1].1);
            let check = both.position(|(a, b)| a.zip(*b).is_some_and(|(a, b)| a * b < 0.0))?;
            Some((pair[0].0, pair[1].0, check, pair[0].1[check]? < 0.0))
        });
        for (mut low, mut high, check, rises) in brackets.take(MAX_BRACKETS) {
            for _ in 0..80 {
                let middle = low.midpoint(high);
                let Err(misses) = self.misses(&[cell], &[middle]) else { return true };
                match misses[check] {
                    Some(miss) if middle != low && middle != high => {
                        *(if (miss < 0.0) == rises { &mut low } else { &mut high }) = middle;
                    }
                    _ => break,
                }
            }
        }
        false
    }

    /// What is left of each expected text without what formulas put before and after the cell's.
    fn pieces_of_text(&mut self, cell: CellRef) -> Vec<Value> {
        self.trial.set(cell, UNUSED_TEXT.into());
        let piece = |&checked: &CellRef| {
            let joined = self.trial.value(checked).to_string();
            let (before, after) = joined.split_once(UNUSED_TEXT)?;
            let expected = self.trial.checks[&checked].value()?.to_string();
            let piece = expected.strip_prefix(before)?.strip_suffix(after)?;
            Some([piece.parse::<f64>().map_or_else(|_| piece.into(), Value::from), piece.into()])
        };
        self.checked.iter().filter_map(piece).flatten().collect()
    }

    /// The expected values, and those that the formulas in reach hold or read.
    fn vocabulary(&mut self) -> Vec<Value> {
        let flow = self.flow;
        let expected = self.checked.iter().filter_map(|cell| self.trial.checks[cell].value().cloned());
        let mut all: Vec<_> = expected.collect();
        for &cell in self.reach.order.iter().take(MAX_WORDS) {
            let tree = formula_in(flow.book, cell).and_then(|formula| formula.tree().ok());
            for node in tree.into_iter().flat_map(Expr::nodes) {
                match &node.kind {
                    ExprKind::Constant(value) => all.push(value.clone()),
                    ExprKind::Array(rows) => all.extend(rows.iter().flatten().cloned()),
                    _ => {}
                }
            }
            let read = flow.reads(cell).into_iter().flat_map(|reads| &reads.regions);
            let read = read.flat_map(|&region| flow.cells_in(region).take(MAX_WORDS));
            all.extend(read.map(|cell| self.trial.value(cell)));
        }
        let mut words = Vec::new();
        for value in all {
            if words.len() < MAX_WORDS && !words.contains(&value) {
                words.push(value);
            }
        }
        words
    }
}

fn number(value: &Value) -> Option<f64> {
    match value {
        Value::Number(number) => Some(*number),
        _ => None,
    }
}

/// Solves `slopes · step = miss` row by row, and skips a row that earlier ones already settle.
fn shortest_step(rows: impl Iterator<Item = (Vec<f64>, Option<f64>)>, size: usize) -> Vec<f64> {
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let (mut step, mut basis) = (vec![0.0; size], Vec::<Vec<f64>>::new());
    for (slopes, miss) in rows.filter_map(|(slopes, miss)| Some((slopes, miss?))) {
        let mut new = slopes.clone();
        for old in &basis {
            let share = dot(&new, old) / dot(old, old);
            new.iter_mut().zip(old).for_each(|(new, old)| *new -= share * old);
        }
        if dot(&new, &new) > 1e-12 * dot(&slopes, &slopes) {
            let length = (miss - dot(&slopes, &step)) / dot(&new, &new);
            step.iter_mut().zip(&new).for_each(|(step, new)| *step += length * new);
            basis.push(new);
        }
    }
    step
}
