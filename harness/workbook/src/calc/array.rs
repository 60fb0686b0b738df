//! A rectangle of values, in which a whole column costs no more than its filled part.

use sheetlab_model::{ErrorValue, Value};

use super::{
    index::{Index, Places},
    operand::{Operand, Outcome, caught, refuse},
};

/// The most values that one array stores.
const MAX_VALUES: usize = 8_000_000;

/// Rows and columns.
pub(super) type Size = (usize, usize);

#[derive(Debug, Clone)]
pub(super) struct Array {
    size: Size,
    /// The top left part that `values` holds, row by row. Every other item is `filler`.
    stored: Size,
    values: Vec<Value>,
    filler: Value,
    index: Index,
}

fn capacity((rows, columns): Size) -> Outcome<usize> {
    match rows.checked_mul(columns) {
        Some(count) if count <= MAX_VALUES => Ok(count),
        _ => refuse(format!("an array has more than {MAX_VALUES} values")),
    }
}

impl Array {
    pub fn single(value: Value) -> Self {
        Self {
            size: (1, 1),
            stored: (1, 1),
            values: vec![value],
            filler: Value::Empty,
            index: Index::default(),
        }
    }

    /// Empty values, of which those in the `stored` part can be set.
    pub fn blank(size: Size, stored: Size) -> Outcome<Self> {
        Ok(Self {
            size,
            stored,
            values: vec![Value::Empty; capacity(stored)?],
            filler: Value::Empty,
            index: Index::default(),
        })
    }

    /// An error that `item` fails with becomes that item.
    pub fn from_fn(size: Size, mut item: impl FnMut(usize, usize) -> Outcome<Value>) -> Outcome<Self> {
        let mut values = Vec::with_capacity(capacity(size)?);
        for row in 0..size.0 {
            for column in 0..size.1 {
                values.push(caught(item(row, column))?);
            }
        }
        Ok(Self { size, stored: size, values, filler: Value::Empty, index: Index::default() })
    }

    /// The array that results from working item by item on the arrays among `operands`.
    pub fn lift<'o>(
        operands: impl Iterator<Item = &'o Operand> + Clone,
        mut item: impl FnMut(usize, usize) -> Outcome<Value>,
    ) -> Outcome<Self> {
        let arrays = operands.filter_map(|operand| match operand {
            Operand::Array(array) => Some(&**array),
            _ => None,
        });
        let axis = |along: fn(Size) -> usize| {
            let length = arrays.clone().map(|array| along(array.size)).max().unwrap_or(1);
            let stored =
                |array: &Self| if along(array.size) == length { along(array.stored) } else { length };
            (length, arrays.clone().map(stored).max().unwrap_or(1))
        };
        let (rows, columns) = (axis(|size| size.0), axis(|size| size.1));
        let mut array = Self::from_fn((rows.1, columns.1), &mut item)?;
        array.size = (rows.0, columns.0);
        if array.size != array.stored {
            array.filler = caught(item(rows.0 - 1, columns.0 - 1))?;
        }
        Ok(array)
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn stored(&self) -> Size {
        self.stored
    }

    pub fn count(&self) -> usize {
        self.size.0 * self.size.1
    }

    pub fn stored_count(&self) -> usize {
        self.values.len()
    }

    pub fn is_vector(&self) -> bool {
        self.size.0 == 1 || self.size.1 == 1
    }

    pub fn set(&mut self, row: usize, column: usize, value: Value) {
        self.values[row * self.stored.1 + column] = value;
    }

    pub fn get(&self, row: usize, column: usize) -> &Value {
        if row < self.stored.0 && column < self.stored.1 {
            &self.values[row * self.stored.1 + column]
        } else {
            &self.filler
        }
    }

    /// The item at a place in reading order.
    pub fn nth(&self, index: usize) -> &Value {
        if self.is_vector() {
            self.values.get(index).unwrap_or(&self.filler)
        } else {
            self.get(index / self.size.1, index % self.size.1)
        }
    }

    fn index(&self) -> Option<&Index> {
        (self.filler == Value::Empty).then_some(&self.index)
    }

    /// Where the stored values are, once they have been searched often enough to have an index.
    pub fn places(&self) -> Option<&Places> {
        self.index()?.places(&self.values)
    }

    /// Its numbers in order, once they have been asked for often enough, and if it holds no error.
    pub fn ascending(&self) -> Option<&[f64]> {
        self.index()?.ascending(&self.values)
    }

    /// A single row or column repeats; anything else is `#N/A` beyond its edge.
    pub fn stretched(&self, row: usize, column: usize) -> &Value {
        let row = if self.size.0 == 1 { 0 } else { row };
        let column = if self.size.1 == 1 { 0 } else { column };
        if row < self.size.0 && column < self.size.1 {
            self.get(row, column)
        } else {
            &Value::Error(ErrorValue::NotAvailable)
        }
    }

    /// Each stored value once, then the filler with the number of its items.
    pub fn runs(&self) -> impl Iterator<Item = (&Value, usize)> {
        let rest = self.count() - self.values.len();
        self.values.iter().map(|value| (value, 1)).chain((rest > 0).then_some((&self.filler, rest)))
    }

    /// Every item, in reading order.
    pub fn items(&self) -> Outcome<impl Iterator<Item = &Value>> {
        Ok((0..capacity(self.size)?).map(|index| self.nth(index)))
    }

    /// The rectangle of this size that starts at a row and column.
    pub fn part(&self, (top, left): Size, size: Size) -> Outcome<Self> {
        let stored =
            (self.stored.0.saturating_sub(top).min(size.0), self.stored.1.saturating_sub(left).min(size.1));
        let part = Self::from_fn(stored, |row, column| Ok(self.get(top + row, left + column).clone()))?;
        Ok(Self { size, filler: self.filler.clone(), ..part })
    }

    pub fn transposed(&self) -> Outcome<Self> {
        let turned =
            Self::from_fn((self.stored.1, self.stored.0), |row, column| Ok(self.get(column, row).clone()))?;
        Ok(Self { size: (self.size.1, self.size.0), filler: self.filler.clone(), ..turned })
    }
}
