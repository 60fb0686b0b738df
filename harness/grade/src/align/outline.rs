//! A sheet as labels and values, each linked to those before it in its row and its column.

use rustc_hash::FxHashSet;
use sheetlab_model::{Position, Value};
use sheetlab_workbook::{
    Calculator, Cell, CellRef, Sheet, SheetId, Workbook,
    formula::{BinaryOp, Expr, ExprKind},
};

/// Rows and columns are treated alike, so that items may run across as well as down.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Axis {
    Row,
    Column,
}

impl Axis {
    pub const BOTH: [Self; 2] = [Self::Row, Self::Column];

    pub fn other(self) -> Self {
        Self::BOTH[1 - self as usize]
    }

    /// How far along a line of this axis a position is.
    pub fn step(self, at: Position) -> u32 {
        if self == Self::Row { at.column } else { at.row }
    }

    /// Which line of this axis a position is on.
    pub fn line(self, at: Position) -> u32 {
        self.other().step(at)
    }

    /// The position that many steps further along the line.
    pub fn moved(self, at: Position, steps: i32) -> Option<Position> {
        if self == Self::Row { at.offset(0, steps) } else { at.offset(steps, 0) }
    }
}

/// A filled cell.
pub(super) struct Item {
    pub position: Position,
    /// Its text, if it can name other cells. A label may be a value too, as the text in an input is.
    pub label: Option<Value>,
    links: [Link; 2],
}

/// An item's place in its row or column. The numbers are indexes of items.
#[derive(Clone, Copy, Default)]
pub(super) struct Link {
    /// How many items come before it in the line.
    pub rank: u32,
    /// The nearest label, which is the item itself if that is one.
    pub label: Option<u32>,
    /// The first item after the last empty cell.
    pub stretch: u32,
    /// The first of the touching items that are labels if it is one, and values if it is not.
    pub run: u32,
}

impl Item {
    pub fn link(&self, axis: Axis) -> Link {
        self.links[axis as usize]
    }
}

pub(super) struct Outline {
    /// In reading order.
    pub items: Vec<Item>,
    /// The indexes of the items of each column.
    columns: Vec<Vec<u32>>,
    /// The columns, and the rows, that hold an item.
    used: [Vec<u32>; 2],
}

impl std::ops::Index<u32> for Outline {
    type Output = Item;

    fn index(&self, index: u32) -> &Item {
        &self.items[index as usize]
    }
}

impl Outline {
    pub fn new(book: &Workbook, id: SheetId) -> Self {
        let sheet = book.sheet(id);
        let width = sheet.extent().map_or(0, |extent| extent.last.column as usize + 1);
        let (mut items, mut columns) = (Vec::<Item>::new(), vec![Vec::new(); width]);
        let mut calculator = Calculator::new(book);
        let inside = sheet
            .merged
            .iter()
            .flat_map(|&area| sheet.cells_in(area).filter(move |cell| cell.position != area.first));
        let covered = FxHashSet::from_iter(inside.map(|cell| cell.position));
        for (cell, index) in sheet.cells().iter().zip(0_u32..) {
            let position = cell.position;
            // A leftover inside a merged cell does not show.
            let label = label(book, CellRef { sheet: id, position }, cell, &mut calculator)
                .filter(|_| !covered.contains(&position));
            let left = index.checked_sub(1).filter(|&left| items[left as usize].position.row == position.row);
            let column = &mut columns[position.column as usize];
            let link = |axis: Axis, before: Option<u32>| {
                let own = label.is_some().then_some(index);
                let mut link = Link { rank: 0, label: own, stretch: index, run: index };
                if let Some(before) = before.map(|before| &items[before as usize]) {
                    let inherited = before.link(axis);
                    (link.rank, link.label) = (inherited.rank + 1, own.or(inherited.label));
                    if axis.step(before.position) + 1 == axis.step(position) {
                        link.stretch = inherited.stretch;
                        if before.label.is_some() == label.is_some() {
                            link.run = inherited.run;
                        }
                    }
                }
                link
            };
            let links = [link(Axis::Row, left), link(Axis::Column, column.last().copied())];
            column.push(index);
            items.push(Item { position, label, links });
        }
        let used_columns =
            (0..).zip(&columns).filter(|(_, items)| !items.is_empty()).map(|(column, _)| column);
        let mut used_rows = Vec::from_iter(items.iter().map(|item| item.position.row));
        used_rows.dedup();
        Self { used: [used_columns.collect(), used_rows], items, columns }
    }

    pub fn at(&self, position: Position) -> Option<&Item> {
        let column = self.columns.get(position.column as usize)?;
        let place = column.binary_search_by_key(&position.row, |&index| self[index].position.row).ok()?;
        Some(&self[column[place]])
    }

    /// The nearest item before a position in its row or column.
    pub fn before(&self, at: Position, axis: Axis) -> Option<&Item> {
        if axis == Axis::Row {
            let earlier = &self.items[..self.items.partition_point(|item| item.position < at)];
            return earlier.last().filter(|item| item.position.row == at.row);
        }
        let column = self.columns.get(at.column as usize)?;
        let above = &column[..column.partition_point(|&index| self[index].position.row < at.row)];
        above.last().map(|&index| &self[index])
    }

    /// The nearest item after a position in its row or column.
    pub fn after(&self, at: Position, axis: Axis) -> Option<&Item> {
        if axis == Axis::Row {
            let next = self.items.get(self.items.partition_point(|item| item.position <= at));
            return next.filter(|item| item.position.row == at.row);
        }
        let column = self.columns.get(at.column as usize)?;
        column
            .get(column.partition_point(|&index| self[index].position.row <= at.row))
            .map(|&index| &self[index])
    }

    /// The items that follow a position in its line, nearest first.
    pub fn following(&self, at: Position, axis: Axis) -> impl Iterator<Item = &Item> {
        std::iter::successors(self.after(at, axis), move |item| self.after(item.position, axis))
    }

    /// The items on one side of a position, up to the first empty cell. `direction` is 1 or -1.
    pub fn touching(&self, at: Position, axis: Axis, direction: i32) -> impl Iterator<Item = &Item> {
        (1..).map_while(move |steps| self.at(axis.moved(at, steps * direction)?))
    }

    /// Like [`Self::touching`], but a row goes on over empty columns up to the labels of the next table.
    pub fn in_table(&self, at: Position, axis: Axis, direction: i32) -> impl Iterator<Item = &Item> {
        let next = move |from: Position| {
            let item = if direction < 0 { self.before(from, axis) } else { self.after(from, axis) }?;
            let is_touching = axis.step(item.position).abs_diff(axis.step(from)) == 1;
            let right = if direction < 0 { self.at(from) } else { Some(item) };
            let is_narrow = || {
                item.position.column.abs_diff(from.column) == 2
                    || self.distance(from, item.position)[1].abs() == 1
            };
            let is_spacer = || is_narrow() && right.is_some_and(|right| right.label.is_none());
            (is_touching || (axis == Axis::Row && is_spacer())).then_some(item)
        };
        std::iter::successors(next(at), move |item| next(item.position))
    }

    /// Whether two cells of a column are in one table: every row in use between them has a cell there, and no header.
    pub fn are_joined(&self, a: Position, b: Position) -> bool {
        let Some((first, second)) = self.at(a).zip(self.at(b)) else { return false };
        let [one, other] = [first, second].map(|item| item.link(Axis::Column));
        let is_text = first.label.is_some() || second.label.is_some();
        one.rank.abs_diff(other.rank) == self.distance(a, b)[0].unsigned_abs()
            && (is_text || one.label == other.label)
    }

    /// Where the filled cells begin that lead up to a position without a gap.
    pub fn stretch_start(&self, at: Position, axis: Axis) -> Position {
        let touching = axis.moved(at, -1).and_then(|before| self.at(before));
        touching.map_or(at, |item| self[item.link(axis).stretch].position)
    }

    /// The position once empty rows and columns are taken out.
    pub fn packed(&self, at: Position) -> Position {
        let rank = |axis: Axis| self.used[axis as usize].partition_point(|&used| used < axis.step(at)) as u32;
        Position::new(rank(Axis::Column), rank(Axis::Row))
    }

    /// The position that lies this many rows and columns in use from a filled cell.
    pub fn offset(&self, from: Position, [rows, columns]: [i32; 2]) -> Option<Position> {
        let packed = self.packed(from).offset(rows, columns)?;
        let line = |axis: Axis| self.used[axis as usize].get(axis.step(packed) as usize).copied();
        Some(Position::new(line(Axis::Column)?, line(Axis::Row)?))
    }

    /// How many rows and columns in use lie from one position to another.
    pub fn distance(&self, from: Position, to: Position) -> [i32; 2] {
        let (from, to) = (self.packed(from), self.packed(to));
        [to.row as i32 - from.row as i32, to.column as i32 - from.column as i32]
    }

    /// The rows in use above this one, nearest first.
    pub fn rows_above(&self, row: u32) -> impl Iterator<Item = u32> {
        let rows = &self.used[Axis::Column as usize];
        rows[..rows.partition_point(|&used| used < row)].iter().rev().copied()
    }
}

const YEARS: std::ops::Range<f64> = 1950.0..2100.0;

/// Typed text is a label, and so are years in a series. The result of a formula is one only if it stands where
/// headings do, or repeats text from elsewhere.
fn label(book: &Workbook, at: CellRef, cell: &Cell, calculator: &mut Calculator) -> Option<Value> {
    let sheet = book.sheet(at.sheet);
    let neighbour = |axis: Axis, steps| sheet.cell(axis.moved(at.position, steps)?);
    let has_words = |value: &Value| matches!(value, Value::Text(text) if text.chars().any(|letter| letter.is_alphanumeric() || letter == '%'));
    let value = match (&cell.value, &cell.formula) {
        (Value::Number(_), _) => return is_year_in_series(sheet, cell).then(|| cell.value.clone()),
        // A number that is stored as text is still a value.
        (Value::Text(text), _) if text.trim().parse::<f64>().is_ok_and(|number| !YEARS.contains(&number)) => {
            return None;
        }
        (_, None) => cell.value.clone(),
        (Value::Text(_) | Value::Empty, Some(_)) => {
            let starts = |axis| neighbour(axis, -1).is_none() && neighbour(axis, 1).is_some();
            if !(starts(Axis::Row)
                || starts(Axis::Column)
                || repeats_text(book, at, 0)
                || lists_categories(book, at))
            {
                return None;
            }
            // Some libraries save no results.
            if cell.value == Value::Empty { calculator.value(at).ok()? } else { cell.value.clone() }
        }
        _ => return None,
    };
    has_words(&value).then_some(value)
}

fn is_year_in_series(sheet: &Sheet, cell: &Cell) -> bool {
    let year = |cell: &Cell| match cell.value {
        Value::Number(year) if YEARS.contains(&year) && year.fract() == 0.0 => Some(year as i32),
        _ => None,
    };
    let Some(own) = year(cell) else { return false };
    let neighbour = |axis: Axis, steps| sheet.cell(axis.moved(cell.position, steps)?);
    let continues = |axis| [-1, 1].into_iter().any(|by| neighbour(axis, by).and_then(year) == Some(own + by));
    continues(Axis::Row) || (continues(Axis::Column) && neighbour(Axis::Row, -1).is_none())
}

/// Whether the cell is part of a list that `UNIQUE` makes, as for the rows of a summary.
fn lists_categories(book: &Workbook, at: CellRef) -> bool {
    let calls = |node: &Expr, names: &[&str]| matches!(&node.kind, ExprKind::Call(name, _) if names.contains(&&**name));
    book.tree(at).is_some_and(|tree| {
        calls(tree, &["UNIQUE", "SORT"]) && tree.nodes().any(|node| calls(node, &["UNIQUE"]))
    })
}

/// How many formulas in a row may hand a text on.
const LONGEST_RELAY: usize = 5;

/// Whether the cell only copies and joins typed text.
fn repeats_text(book: &Workbook, at: CellRef, depth: usize) -> bool {
    let Some(tree) = book.tree(at) else {
        return book.cell(at).is_some_and(|cell| matches!(cell.value, Value::Text(_)));
    };
    let only_joins = tree.nodes().all(|node| {
        matches!(
            node.kind,
            ExprKind::Constant(_) | ExprKind::Reference(_) | ExprKind::Binary(BinaryOp::Concat, ..)
        )
    });
    let first_source = || book.precedents(at).first()?.single_cell();
    only_joins
        && depth < LONGEST_RELAY
        && first_source().is_some_and(|cell| repeats_text(book, cell, depth + 1))
}
