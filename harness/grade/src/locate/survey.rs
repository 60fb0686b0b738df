//! Sorts the cells of a workbook into labels and values.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use sheetlab_model::{Position, Value};
use sheetlab_workbook::{
    Calculator, Cell, CellRef, Sheet, Workbook,
    formula::{BinaryOp, ExprKind},
};

use super::{
    outline::{Axis, Item, Kind, Outline},
    wording::Wording,
};

/// Numbers that name rows or columns, such as years and ids, by the axis that they run along.
pub(super) type KeyNumbers = [FxHashSet<i64>; 2];

/// A sheet with more formulas than this that give text holds data, and only its first column is searched for labels.
const MOST_LABEL_FORMULAS: usize = 500;

/// This many empty lines may have been inserted between two numbers that name lines.
const MOST_EMPTY_LINES: i32 = 5;

pub(super) struct Survey<'a> {
    pub book: &'a Workbook,
    /// Cells that are values whatever they hold, even nothing.
    pub values: &'a FxHashSet<CellRef>,
    pub keys: &'a KeyNumbers,
}

impl Survey<'_> {
    /// Pivot tables are left out: they repeat the labels of their data, and no scenario can refresh them.
    pub fn outlines(&self) -> Vec<Outline> {
        let mut calculator = Calculator::new(self.book);
        // A table repeats its categories in every row.
        let mut wordings: FxHashMap<Arc<str>, Option<Wording>> = FxHashMap::default();
        let outlines = self.book.sheets().map(|(id, sheet)| {
            let gives_text = |cell: &&Cell| cell.formula.is_some() && matches!(cell.value, Value::Text(_));
            let holds_data = sheet.cells().iter().filter(gives_text).count() > MOST_LABEL_FORMULAS;
            let mut items = Vec::with_capacity(sheet.cells().len());
            for cell in sheet.cells() {
                let at = CellRef { sheet: id, position: cell.position };
                if sheet.pivot_tables.iter().any(|area| area.contains(at.position)) {
                    continue;
                }
                let label = match &cell.value {
                    _ if self.values.contains(&at) => None,
                    _ if cell.formula.is_some() => {
                        self.label_formula(at, &cell.value, holds_data, &mut calculator)
                    }
                    Value::Text(_) => Some(cell.value.clone()),
                    _ => self.is_key(sheet, cell).then(|| cell.value.clone()),
                };
                let mut wording = |label: &Value| match label {
                    Value::Text(text) => {
                        wordings.entry(text.clone()).or_insert_with(|| Wording::new(text)).clone()
                    }
                    other => Wording::new(&other.to_string()),
                };
                match label {
                    Some(label) => items.extend(
                        wording(&label).map(|words| Item::new(at.position, Kind::Label(words), label)),
                    ),
                    None if cell.formula.is_some() => {
                        items.push(Item::new(at.position, Kind::Formula, Value::Empty))
                    }
                    None => items.push(Item::new(at.position, Kind::Constant, cell.value.clone())),
                }
            }
            Outline::new(id, sheet.name.clone(), items)
        });
        with_slots(
            outlines.collect(),
            self.values.iter().copied().filter(|&cell| self.book.cell(cell).is_none()),
        )
    }

    fn is_key(&self, sheet: &Sheet, cell: &Cell) -> bool {
        Axis::BOTH.into_iter().any(|axis| {
            let is_key =
                |cell: &Cell| whole_number(cell).is_some_and(|key| self.keys[axis as usize].contains(&key));
            // A table that was sorted has lost its order, but its keys still stand together at its edge.
            is_key(cell)
                && beside(sheet, cell.position, axis.other(), -1)
                    .is_none_or(|cell| matches!(cell.value, Value::Text(_)) && axis == Axis::Row)
                && [-1, 1].into_iter().any(|by| {
                    (1..=MOST_EMPTY_LINES + 1)
                        .find_map(|steps| beside(sheet, cell.position, axis, by * steps))
                        .is_some_and(is_key)
                })
        })
    }

    /// The text of a formula that serves as a label: it repeats text from elsewhere, or stands where headings do.
    fn label_formula(
        &self,
        at: CellRef,
        saved: &Value,
        holds_data: bool,
        calculator: &mut Calculator,
    ) -> Option<Value> {
        let sheet = self.book.sheet(at.sheet);
        if !matches!(saved, Value::Text(_) | Value::Empty) {
            return None;
        }
        let neighbour = |axis, by| beside(sheet, at.position, axis, by);
        let heads_row = neighbour(Axis::Row, -1).is_none() && neighbour(Axis::Row, 1).is_some();
        let in_header = || {
            let like_this = |cell: &Cell| {
                cell.formula.is_some() && std::mem::discriminant(&cell.value) == std::mem::discriminant(saved)
            };
            neighbour(Axis::Column, -1).is_none()
                && neighbour(Axis::Column, 1).is_some()
                && [-1, 1].into_iter().any(|by| neighbour(Axis::Row, by).is_some_and(like_this))
        };
        if !(heads_row || in_header() || (!holds_data && self.repeats_text(at, 0))) {
            return None;
        }
        let text = if *saved == Value::Empty { calculator.value(at).ok()? } else { saved.clone() };
        matches!(&text, Value::Text(text) if !text.is_empty()).then_some(text)
    }

    /// Whether the cell only copies and joins constants.
    fn repeats_text(&self, at: CellRef, depth: usize) -> bool {
        let Some(formula) = self.book.cell(at).and_then(|cell| cell.formula.as_ref()) else { return true };
        let only_joins = formula.tree().is_ok_and(|tree| {
            tree.nodes().all(|node| match &node.kind {
                ExprKind::Constant(_) | ExprKind::Reference(_) | ExprKind::Binary(BinaryOp::Concat, ..) => {
                    true
                }
                ExprKind::Call(name, _) => {
                    ["CONCAT", "CONCATENATE", "UPPER", "PROPER", "TRIM"].contains(&name.as_str())
                }
                _ => false,
            })
        });
        let sources = || self.book.precedents(at);
        only_joins
            && depth < 5
            && sources().len() <= 4
            && sources()
                .iter()
                .all(|region| region.single_cell().is_some_and(|cell| self.repeats_text(cell, depth + 1)))
    }
}

/// The outlines of a workbook's sheets, with these empty cells as items too.
pub(super) fn with_slots(outlines: Vec<Outline>, slots: impl IntoIterator<Item = CellRef>) -> Vec<Outline> {
    let mut by_sheet: FxHashMap<_, Vec<_>> = FxHashMap::default();
    slots.into_iter().for_each(|slot| by_sheet.entry(slot.sheet).or_default().push(slot.position));
    let with_own = |outline: Outline| {
        let own = by_sheet.remove(&outline.sheet).unwrap_or_default();
        outline.with_slots(&own)
    };
    outlines.into_iter().map(with_own).collect()
}

fn beside(sheet: &Sheet, at: Position, axis: Axis, by: i32) -> Option<&Cell> {
    sheet.cell(if axis == Axis::Row { at.offset(0, by)? } else { at.offset(by, 0)? })
}

fn whole_number(cell: &Cell) -> Option<i64> {
    match cell.value {
        Value::Number(number) if cell.formula.is_none() && number.fract() == 0.0 => Some(number as i64),
        _ => None,
    }
}

/// Finds rising whole numbers along the top or left edge of a table that has no other names for its lines.
pub(super) fn key_numbers(solution: &Workbook, study_cells: &FxHashSet<CellRef>) -> KeyNumbers {
    Axis::BOTH.map(|axis| {
        let mut keys = FxHashSet::default();
        for (id, sheet) in solution.sheets() {
            let key = |at: Position| {
                let outside = |cell: &Cell| {
                    axis == Axis::Row && is_year(sheet.cell(at)) && matches!(cell.value, Value::Text(_))
                };
                whole_number(sheet.cell(at)?).filter(|_| {
                    beside(sheet, at, axis.other(), -1).is_none_or(outside)
                        && beside(sheet, at, axis.other(), 1).is_some()
                        && !study_cells.contains(&CellRef { sheet: id, position: at })
                })
            };
            for cell in sheet.cells() {
                if key(cell.position).is_none()
                    || beside(sheet, cell.position, axis, -1)
                        .is_some_and(|before| key(before.position).is_some())
                {
                    continue;
                }
                let line = axis.line(cell.position);
                let run: Vec<i64> =
                    (axis.step(cell.position)..).map_while(|step| key(axis.position(line, step))).collect();
                // Three rising figures can be chance; even steps, or dates a month apart, are not.
                let steps: Vec<i64> = run.windows(2).map(|pair| pair[1].saturating_sub(pair[0])).collect();
                let even = steps.iter().all(|&step| step == steps[0] || (28..=31).contains(&step));
                let enough = if is_year(Some(cell)) {
                    2
                } else if even {
                    3
                } else {
                    6
                };
                if run.len() >= enough && steps.iter().all(|&step| step > 0) {
                    keys.extend(run);
                }
            }
        }
        keys
    })
}

fn is_year(cell: Option<&Cell>) -> bool {
    cell.and_then(whole_number).is_some_and(|year| (1950..2100).contains(&year))
}
