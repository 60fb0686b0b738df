//! Calls that a column of formulas repeats, such as the total of each row's region. Each is calculated once.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use sheetlab_model::Value;

use super::{Call, Eager, growing::Growing, totals::Totals};
use crate::{
    CellRef, Region,
    calc::{
        cells::size_of,
        graph::Key,
        operand::{Operand, Outcome, Stop},
    },
};

/// A smaller range is read again sooner than its result is looked up.
const SMALLEST_RANGE: usize = 64;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
enum Argument {
    Range(Region),
    Number(u64),
    Text(Arc<str>),
    Bool(bool),
}

/// What has been worked out from large ranges. It holds until the next change.
#[derive(Debug, Clone, Default)]
pub(in crate::calc) struct Reused {
    calls: FxHashMap<(String, Vec<Argument>), Outcome<Operand>>,
    pub(super) totals: Totals,
    /// By the first cell, and whether they run along its row.
    pub(super) growing: FxHashMap<(CellRef, bool), Growing>,
}

impl Call<'_, '_> {
    /// The first argument that is a range, if results from it are worth keeping.
    pub fn large_range(&self) -> Option<Region> {
        let region = *self.arguments.iter().flat_map(Operand::regions).next()?;
        let (rows, columns) = size_of(region.area);
        // Iteration changes values without a change of input.
        (rows * columns >= SMALLEST_RANGE && !self.calculator.book.settings.iterates).then_some(region)
    }

    /// Runs a function whose result depends on its arguments alone, unless it has run with the same ones.
    pub fn once(&mut self, body: Eager) -> Outcome<Operand> {
        let Some(arguments) = self.as_key() else { return body(self) };
        let key = (self.name.to_owned(), arguments);
        if let Some(known) = self.calculator.reused.calls.get(&key).cloned() {
            for &region in self.arguments.iter().flat_map(Operand::regions) {
                // A range without a node was not read the first time either.
                if self.calculator.graph.has_range(region) {
                    self.calculator.watch(Key::Range(region));
                }
            }
            return known;
        }
        let outcome = body(self);
        if matches!(outcome, Ok(Operand::Value(_)) | Err(Stop::Error(_))) {
            self.calculator.reused.calls.insert(key, outcome.clone());
        }
        outcome
    }

    /// The ranges must be of one size, or else SUMIF reads other cells than it is given.
    fn as_key(&self) -> Option<Vec<Argument>> {
        let size = size_of(self.large_range()?.area);
        let argument = |operand: &Operand| match operand {
            Operand::Reference(region) if size_of(region.area) == size => Some(Argument::Range(*region)),
            Operand::Value(Value::Number(number)) => Some(Argument::Number(number.to_bits())),
            Operand::Value(Value::Text(text)) => Some(Argument::Text(text.clone())),
            Operand::Value(Value::Bool(flag)) => Some(Argument::Bool(*flag)),
            _ => None,
        };
        self.arguments.iter().map(argument).collect()
    }
}
