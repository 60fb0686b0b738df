//! How the rows of a workbook read, without the numbers that they calculate.

use std::{
    collections::HashMap,
    hash::{DefaultHasher, Hash, Hasher},
};

use sheetlab_model::{Area, Position, Value};
use sheetlab_workbook::{Calculator, CellRef, Workbook};

/// Hashes of one row. They are compared in memory, and never stored.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Reading {
    /// Its texts, typed or calculated.
    pub texts: u64,
    /// All else that is typed.
    numbers: u64,
}

pub struct Rows<'a> {
    book: &'a Workbook,
    calculator: Calculator<'a>,
    /// By the first cell of the row.
    readings: HashMap<CellRef, Reading>,
}

impl<'a> Rows<'a> {
    pub fn new(book: &'a Workbook) -> Self {
        Self { book, calculator: Calculator::new(book), readings: HashMap::new() }
    }

    /// The reading of the row that the cell is in.
    pub fn reading(&mut self, cell: CellRef) -> Reading {
        let [first, last] = [0, Position::LAST.column].map(|column| Position::new(cell.position.row, column));
        *self.readings.entry(CellRef { position: first, ..cell }).or_insert_with(|| {
            let (mut texts, mut numbers) = (DefaultHasher::new(), DefaultHasher::new());
            for other in self.book.sheet(cell.sheet).cells_in(Area::new(first, last)) {
                let at = CellRef { position: other.position, ..cell };
                let value = match &other.value {
                    // Libraries save no results.
                    Value::Empty => self.calculator.value(at).unwrap_or_default(),
                    saved => saved.clone(),
                };
                match value {
                    Value::Text(text) => text.hash(&mut texts),
                    typed if other.formula.is_none() => typed.to_string().hash(&mut numbers),
                    _ => {}
                }
            }
            Reading { texts: texts.finish(), numbers: numbers.finish() }
        })
    }
}
