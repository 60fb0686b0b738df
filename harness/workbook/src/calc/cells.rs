//! Reading cells and ranges, which calculates the formulas in them.
//!
//! A formula stops at the first cell that is circular or unsupported. As every formula reads in a fixed order,
//! its result does not depend on which cell was asked for first.

use std::sync::Arc;

use sheetlab_model::{Area, Position, Value};

use super::{
    Calculator, Change, Unsupported,
    array::{Array, Size},
    functions::VOLATILE,
    graph::{Key, NodeId, State},
    operand::{Operand, Outcome, Stop, refuse},
};
use crate::{
    CellRef, Region,
    formula::{ExprKind, Formula, FormulaKind},
};

/// Bytes of stack after which a chain of formulas unwinds and goes on from the top.
const CHAIN_STACK: usize = 200 << 10;
/// The values that may be handled between two changes. A count, not a time, so that results repeat.
pub(super) const MAX_WORK: u64 = 2_000_000_000;

pub(super) fn size_of(area: Area) -> Size {
    (area.height() as usize, area.width() as usize)
}

/// The cell so many rows and columns from a region's first.
pub(super) fn cell_in(region: Region, row: usize, column: usize) -> CellRef {
    let first = region.area.first;
    CellRef {
        sheet: region.sheet,
        position: Position::new(first.row + row as u32, first.column + column as u32),
    }
}

fn stack_address() -> usize {
    let marker = 0_u8;
    std::ptr::from_ref(std::hint::black_box(&marker)).addr()
}

impl Calculator<'_> {
    /// The entry from outside a formula.
    pub(super) fn calculate(&mut self, cell: CellRef) -> Outcome<Value> {
        self.stack_base = stack_address();
        loop {
            match self.peek(cell) {
                Err(Stop::Deferred) => {
                    while let Some(&innermost) = self.running.last() {
                        self.run(innermost).ok();
                    }
                }
                _ if self.reject_unsettled() => {}
                outcome => return outcome,
            }
        }
    }

    pub(super) fn stack_used(&self) -> usize {
        self.stack_base.abs_diff(stack_address())
    }

    pub(super) fn spend(&mut self, values: usize) -> Outcome<()> {
        self.work += values as u64;
        if self.work > MAX_WORK { refuse("the workbook takes too long to calculate") } else { Ok(()) }
    }

    /// Notes that the running formula depends on this.
    pub(super) fn watch(&mut self, key: Key) -> NodeId {
        let id = self.graph.node(key);
        if let Some(&reader) = self.running.last() {
            self.graph.record_reading(id, reader);
        }
        id
    }

    pub(super) fn read_cell(&mut self, cell: CellRef) -> Outcome<Value> {
        let id = self.watch(Key::Cell(cell));
        self.cell_value(id, cell)
    }

    /// Reads a cell of a range that is already watched.
    pub(super) fn peek(&mut self, cell: CellRef) -> Outcome<Value> {
        if let Some(constant) = self.constant(cell) {
            return Ok(constant);
        }
        let id = self.graph.node(Key::Cell(cell));
        match &self.graph.nodes[id].state {
            State::Done(Ok(Operand::Value(value))) => Ok(value.clone()),
            _ => Ok(self.result(id)?.stretched(0, 0).clone()),
        }
    }

    fn cell_value(&mut self, id: NodeId, cell: CellRef) -> Outcome<Value> {
        if let State::Done(Ok(Operand::Value(value))) = &self.graph.nodes[id].state {
            return Ok(value.clone());
        }
        if let Some(constant) = self.constant(cell) {
            self.graph.nodes[id].state = State::Done(Ok(constant.clone().into()));
            return Ok(constant);
        }
        Ok(self.result(id)?.stretched(0, 0).clone())
    }

    fn constant(&self, cell: CellRef) -> Option<Value> {
        match self.changes.get(&cell) {
            Some(Change::Value(value)) => Some(value.clone()),
            Some(Change::Formula(_)) => None,
            None => self
                .book
                .cell(cell)
                .map_or(Some(Value::Empty), |saved| saved.formula.is_none().then(|| saved.value.clone())),
        }
    }

    /// The formula that a cell has now.
    pub(super) fn formula(&self, cell: CellRef) -> Option<&Formula> {
        match self.changes.get(&cell) {
            Some(Change::Formula(formula)) => Some(formula),
            Some(Change::Value(_)) => None,
            None => self.book.cell(cell)?.formula.as_ref(),
        }
    }

    /// The cells of a region that were given other content.
    pub(super) fn changed_in(&self, region: Region) -> Vec<CellRef> {
        let corner = |position| CellRef { sheet: region.sheet, position };
        let rows = self.changes.range(corner(region.area.first)..=corner(region.area.last));
        rows.map(|(cell, _)| *cell).filter(|cell| region.contains(*cell)).collect()
    }

    /// The cells of a region that may hold something, in reading order.
    pub(super) fn filled_cells(&mut self, region: Region) -> Outcome<Vec<CellRef>> {
        let saved = self.book.sheet(region.sheet).cells_in(region.area);
        let mut cells: Vec<_> =
            saved.map(|cell| CellRef { sheet: region.sheet, position: cell.position }).collect();
        cells.extend(self.changed_in(region));
        cells.sort();
        cells.dedup();
        self.spend(16 * cells.len())?;
        Ok(cells)
    }

    pub(super) fn read_range(&mut self, region: Region) -> Outcome<Arc<Array>> {
        if let Some(cell) = region.single_cell() {
            return Ok(Arc::new(Array::single(self.read_cell(cell)?)));
        }
        let id = self.watch(Key::Range(region));
        if let State::Done(Ok(Operand::Array(kept))) = &self.graph.nodes[id].state {
            return Ok(kept.clone());
        }
        let saved: Vec<_> = self.book.sheet(region.sheet).cells_in(region.area).collect();
        let changed = self.changed_in(region);
        let first = region.area.first;
        let place = |at: Position| ((at.row - first.row) as usize, (at.column - first.column) as usize);
        let filled = saved.iter().map(|cell| cell.position).chain(changed.iter().map(|cell| cell.position));
        let stored = filled.map(place).fold((0, 0), |most, at| (most.0.max(at.0 + 1), most.1.max(at.1 + 1)));
        self.spend(4 * stored.0 * stored.1)?;

        let mut array = Array::blank(size_of(region.area), stored)?;
        for cell in saved {
            let (row, column) = place(cell.position);
            let value = match cell.formula {
                Some(_) => self.peek(CellRef { sheet: region.sheet, position: cell.position })?,
                None => cell.value.clone(),
            };
            array.set(row, column, value);
        }
        for cell in changed {
            let (row, column) = place(cell.position);
            array.set(row, column, self.peek(cell)?);
        }
        let array = Arc::new(array);
        self.graph.keep_range(id, Operand::Array(array.clone()), array.stored_count());
        Ok(array)
    }

    pub(super) fn result(&mut self, id: NodeId) -> Outcome<Operand> {
        match &self.graph.nodes[id].state {
            State::Done(outcome) => outcome.clone(),
            State::Running if self.book.settings.iterates => self.previous_round(id),
            State::Running => Err(Stop::Circular),
            State::Stale => {
                self.graph.nodes[id].state = State::Running;
                self.running.push(id);
                if self.stack_used() > CHAIN_STACK { Err(Stop::Deferred) } else { self.run(id) }
            }
        }
    }

    /// Calculates the innermost running formula. If it is deferred, it stays running.
    fn run(&mut self, id: NodeId) -> Outcome<Operand> {
        let (cell, outcome) = match self.graph.nodes[id].key {
            Key::Cell(cell) => (cell, self.run_cell(cell).map(Operand::Value)),
            Key::Array(first) => (first, self.run_array(first)),
            Key::Range(_) => unreachable!("a range is read, never run"),
        };
        let outcome = match outcome {
            Err(Stop::Deferred) => return outcome,
            Err(Stop::Volatile) => {
                self.volatile.push(id);
                self.saved_result(self.graph.nodes[id].key, cell)
            }
            other => other,
        };
        let outcome = outcome.or_else(|stop| match stop {
            Stop::Error(error) => Ok(error.into()),
            Stop::Refused(reason) => {
                let cause = Unsupported { cell: self.book.address(cell), reason: reason.to_string() };
                Err(Stop::Unsupported(Arc::new(cause)))
            }
            other => Err(other),
        });
        self.running.pop();
        self.graph.nodes[id].state = State::Done(outcome.clone());
        if let Some(finished) = &mut self.finished {
            finished.push(id);
        }
        outcome
    }

    fn run_cell(&mut self, cell: CellRef) -> Outcome<Value> {
        let Some(formula) = self.formula(cell).cloned() else { return Ok(Value::Empty) };
        let Some(area) = formula.area() else {
            return Ok(shown(self.evaluate_formula(&formula, cell)?.stretched(0, 0)));
        };
        let first = CellRef { position: area.first, ..cell };
        let result = if self.changes.contains_key(&cell) {
            self.evaluate_formula(&formula, first)?
        } else {
            let id = self.watch(Key::Array(first));
            self.result(id)?
        };
        let row = cell.position.row.saturating_sub(area.first.row) as usize;
        let column = cell.position.column.saturating_sub(area.first.column) as usize;
        let (rows, columns) = if let Operand::Array(array) = &result { array.size() } else { (1, 1) };
        if matches!(formula.kind(), FormulaKind::Spill(_)) && (row >= rows || column >= columns) {
            return Ok(Value::Empty);
        }
        Ok(shown(result.stretched(row, column)))
    }

    fn run_array(&mut self, first: CellRef) -> Outcome<Operand> {
        let book = self.book;
        let Some(formula) = book.cell(first).and_then(|cell| cell.formula.as_ref()) else {
            return refuse("its array formula has no first cell");
        };
        match formula.kind() {
            FormulaKind::Spill(saved) => self.run_spill(formula, first, saved),
            _ => self.evaluate_formula(formula, first),
        }
    }

    /// What a volatile formula keeps. That only holds while nothing that it may read has changed.
    fn saved_result(&self, key: Key, cell: CellRef) -> Outcome<Operand> {
        let Some(formula) = self.formula(cell) else { return refuse(VOLATILE) };
        let reads_cells = formula
            .tree()
            .is_ok_and(|tree| tree.nodes().any(|node| matches!(node.kind, ExprKind::Reference(_))));
        if self.changes.contains_key(&cell) || (reads_cells && !self.changes.is_empty()) {
            return refuse(VOLATILE);
        }
        let area = match (key, formula.area()) {
            (Key::Array(_), Some(area)) => area,
            _ => cell.position.into(),
        };
        let saved =
            |row, column| match self.book.cell(cell_in(Region { sheet: cell.sheet, area }, row, column)) {
                Some(saved) if saved.value != Value::Empty => Ok(saved.value.clone()),
                _ => refuse(VOLATILE),
            };
        Ok(Array::from_fn(size_of(area), saved)?.into())
    }
}

/// A formula that gives an empty cell shows 0.
fn shown(value: &Value) -> Value {
    match value {
        Value::Empty => Value::Number(0.0),
        Value::Number(number) => Value::Number(number + 0.0),
        other => other.clone(),
    }
}
