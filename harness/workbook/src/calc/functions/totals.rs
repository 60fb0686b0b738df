//! Running totals. The range of each is that of the one before and a little more, so only the rest is read.

use std::collections::BTreeMap;

use sheetlab_model::{Area, ErrorValue, Position, Value};

use super::{Call, Eager};
use crate::{
    CellRef, Region,
    calc::{
        graph::Key,
        operand::{Operand, Outcome},
    },
};

/// The values of a range, taken in reading order so that rounding is the same as in one pass.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Total {
    pub sum: f64,
    pub last: Option<f64>,
    pub least: Option<f64>,
    pub most: Option<f64>,
    pub numbers: usize,
    pub filled: usize,
    first_error: Option<ErrorValue>,
}

impl Total {
    fn add(&mut self, value: &Value) {
        self.filled += usize::from(*value != Value::Empty);
        match *value {
            Value::Number(number) => {
                self.sum += number;
                self.last = Some(number);
                self.least = Some(self.least.map_or(number, |least| least.min(number)));
                self.most = Some(self.most.map_or(number, |most| most.max(number)));
                self.numbers += 1;
            }
            Value::Error(error) => self.first_error = self.first_error.or(Some(error)),
            _ => {}
        }
    }

    pub fn without_errors(self) -> Outcome<Self> {
        self.first_error.map_or(Ok(self), |error| Err(error.into()))
    }
}

/// A range's first cell, and its last column unless it is one row.
type Start = (CellRef, Option<u32>);

/// By where the range starts, and then by where it ends.
pub(super) type Totals = BTreeMap<(Start, Position), Total>;

impl Call<'_, '_> {
    /// The result from the total of a single large range, or from `otherwise` for other arguments.
    pub fn by_total(&mut self, result: fn(Total) -> Outcome<f64>, otherwise: Eager) -> Outcome<Operand> {
        let (Some(region), [Operand::Reference(_)]) = (self.large_range(), self.arguments) else {
            return self.once(otherwise);
        };
        let Region { sheet, area: Area { first, last } } = region;
        let is_row = first.row == last.row;
        let start = (CellRef { sheet, position: first }, (!is_row).then_some(last.column));
        let known = self.calculator.reused.totals.range((start, first)..=(start, last)).next_back();
        let (mut total, rest) = match known.map(|(&(_, end), &total)| (end, total)) {
            Some((end, total)) if end == last => (total, None),
            Some((end, total)) if is_row => (total, Some(Position::new(first.row, end.column + 1))),
            Some((end, total)) => (total, Some(Position::new(end.row + 1, first.column))),
            None => (Total::default(), Some(first)),
        };
        self.calculator.watch(Key::Range(region));
        if let Some(rest) = rest {
            let values = self.array_of(&Region { sheet, area: Area::new(rest, last) }.into())?;
            // The run of more than one is that of the empty cells.
            values.runs().for_each(|(value, _)| total.add(value));
            self.calculator.reused.totals.insert((start, last), total);
        }
        Ok(result(total)?.into())
    }
}
