//! Calculation on demand, with Excel's semantics. `docs/calculation.md` describes them.

mod array;
mod audit;
mod cells;
mod coerce;
mod compare;
mod coverage;
mod data_table;
mod evaluate;
mod functions;
mod graph;
mod index;
mod iteration;
mod operand;
mod operators;
mod parse_text;
mod recalculation;
mod spill;

use std::{collections::BTreeMap, sync::Arc};

pub use audit::Doubt;
pub(crate) use audit::agrees;
pub(crate) use functions::{
    Takes, is_built_in, number_format::format as format_number, takes, takes_arguments,
};
pub use recalculation::{Difference, Recalculation, recalculate};
use rustc_hash::FxHashSet;
use serde::Serialize;
use sheetlab_model::{Address, ErrorValue, Value};

use self::{
    coverage::Coverage,
    functions::Reused,
    graph::{Graph, Key, NodeId},
    iteration::Iteration,
    operand::Stop,
    spill::Spills,
};
use crate::{CellRef, Workbook, formula::Formula};

/// A value that sheetlab cannot be sure to calculate as Excel does.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, thiserror::Error)]
#[error("{cell} cannot be calculated: {reason}")]
#[non_exhaustive]
pub struct Unsupported {
    /// The cell at the root of the cause.
    pub cell: Address,
    /// The cause, as a phrase such as "the function BAHTTEXT is not supported".
    pub reason: String,
}

/// What stands in for a cell's content.
#[derive(Debug, Clone)]
enum Change {
    Value(Value),
    Formula(Formula),
}

/// Calculates the cells of a workbook when they are asked for, and again only after what they read has changed.
///
/// Changes live in the calculator, so any number of calculators can share one workbook.
#[derive(Debug, Clone)]
pub struct Calculator<'a> {
    book: &'a Workbook,
    changes: BTreeMap<CellRef, Change>,
    graph: Graph,
    reused: Reused,
    /// Formulas under way, each waiting for the next.
    running: Vec<NodeId>,
    /// Formulas in the order in which they were finished; kept only during an audit.
    finished: Option<Vec<NodeId>>,
    /// Kept only when asked for.
    coverage: Option<Coverage>,
    /// Formulas that called the clock or chance.
    volatile: Vec<NodeId>,
    /// Formulas that read the fixed clock, and so not the one that gave their saved values.
    clock_readers: FxHashSet<NodeId>,
    /// Cycles that were entered with saved values.
    iteration: Iteration,
    spills: Spills,
    /// Data tables, which any change may affect.
    data_tables: Vec<NodeId>,
    /// Whether this calculator runs the trials of a data table.
    is_trial: bool,
    /// The values handled since the last change.
    work: u64,
    /// The address at which the outermost calculation began to use the thread's stack.
    stack_base: usize,
}

impl<'a> Calculator<'a> {
    /// A calculator that has calculated nothing yet.
    pub fn new(book: &'a Workbook) -> Self {
        Self {
            book,
            changes: BTreeMap::new(),
            graph: Graph::default(),
            reused: Reused::default(),
            running: Vec::new(),
            finished: None,
            coverage: None,
            volatile: Vec::new(),
            clock_readers: FxHashSet::default(),
            iteration: Iteration::default(),
            spills: Spills::default(),
            data_tables: Vec::new(),
            is_trial: false,
            work: 0,
            stack_base: 0,
        }
    }

    /// Puts a constant into a cell, whatever it held. [`Value::Empty`] clears it.
    pub fn set_value(&mut self, cell: CellRef, value: Value) {
        let unchanged = match self.changes.get(&cell) {
            Some(change) => matches!(change, Change::Value(old) if *old == value),
            None => self.book.cell(cell).is_some_and(|old| old.formula.is_none() && old.value == value),
        };
        if !unchanged {
            self.changes.insert(cell, Change::Value(value));
            self.forget(cell);
        }
    }

    /// Puts a formula into a cell, whatever it held.
    pub fn set_formula(&mut self, cell: CellRef, formula: Formula) {
        self.changes.insert(cell, Change::Formula(formula));
        self.forget(cell);
    }

    /// Gives a cell back what the workbook has in it.
    pub fn restore(&mut self, cell: CellRef) {
        if self.changes.remove(&cell).is_some() {
            self.forget(cell);
        }
    }

    /// The value of a cell. A cell on a circular reference, or one that reads it, is [`ErrorValue::Circular`].
    pub fn value(&mut self, cell: CellRef) -> Result<Value, Unsupported> {
        match self.calculate(cell).and_then(|value| self.check_spills().map(|()| value)) {
            Ok(value) => Ok(value),
            Err(Stop::Unsupported(cause)) => Err(Arc::unwrap_or_clone(cause)),
            Err(_) => Ok(ErrorValue::Circular.into()),
        }
    }

    fn forget_all(&mut self) {
        *self = Self {
            changes: std::mem::take(&mut self.changes),
            coverage: self.coverage.take(),
            is_trial: self.is_trial,
            ..Self::new(self.book)
        };
    }

    fn forget(&mut self, cell: CellRef) {
        // Formulas that ran out of time deserve another try, whatever they read.
        if self.work > cells::MAX_WORK {
            return self.forget_all();
        }
        let changed = self.graph.node(Key::Cell(cell));
        self.graph.invalidate(changed);
        // The graph does not know everything that these depend on.
        for node in
            self.volatile.drain(..).chain(self.data_tables.drain(..)).chain(self.iteration.take_entries())
        {
            self.graph.invalidate(node);
        }
        self.reused = Reused::default();
        self.spills.are_checked = false;
        self.work = 0;
    }
}
