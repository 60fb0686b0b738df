//! What a reader sees round a cell of the solution: labels, headings, records and copied formulas.

use std::collections::HashMap;

use sheetlab_grade::{Captioned, captions};
use sheetlab_model::{Area, Value};
use sheetlab_workbook::{
    Calculator, CellRef, Formats, Workbook,
    formula::{Expr, ExprKind},
};

/// A label may be merged over so many columns.
const LABEL_REACH: i32 = 3;
const WIDEST_TITLE: i32 = 8;
/// A column's heading is at most so many rows above it.
const HEADER_ROWS: i32 = 2;
/// So many dates or numbers in a row make a series of headings.
const SHORTEST_SERIES: usize = 3;
const YEARS: std::ops::Range<f64> = 1950.0..2100.0;

pub struct Layout<'a> {
    pub book: &'a Workbook,
    formats: Formats,
    captions: HashMap<CellRef, Captioned>,
    /// Of the formulas that can be calculated. Some programs save no results.
    results: HashMap<CellRef, Value>,
}

pub fn beside(cell: CellRef, rows: i32, columns: i32) -> Option<CellRef> {
    Some(CellRef { position: cell.position.offset(rows, columns)?, ..cell })
}

pub fn is_below(upper: CellRef, lower: CellRef) -> bool {
    beside(upper, 1, 0) == Some(lower)
}

/// The cells column by column.
pub fn by_column(cells: impl IntoIterator<Item = CellRef>) -> Vec<CellRef> {
    let mut cells = Vec::from_iter(cells);
    cells.sort_by_key(|cell| (cell.sheet, cell.position.column, cell.position.row));
    cells
}

impl<'a> Layout<'a> {
    pub fn new(book: &'a Workbook) -> Self {
        let mut calculator = Calculator::new(book);
        Self {
            book,
            formats: book.formats().unwrap_or_default(),
            captions: captions(book).into_iter().map(|captioned| (captioned.cell, captioned)).collect(),
            results: book.formulas().filter_map(|(at, _)| Some((at, calculator.value(at).ok()?))).collect(),
        }
    }

    pub fn value(&self, cell: CellRef) -> Value {
        let constant = || self.book.cell(cell).filter(|own| own.formula.is_none()).map(|own| &own.value);
        self.results.get(&cell).or_else(constant).cloned().unwrap_or_default()
    }

    pub fn values(&self, cells: &[CellRef]) -> Vec<Value> {
        cells.iter().map(|&cell| self.value(cell)).collect()
    }

    pub fn number(&self, cell: CellRef) -> Option<f64> {
        if let Value::Number(number) = self.value(cell) { Some(number) } else { None }
    }

    pub fn text(&self, cell: CellRef) -> Option<String> {
        if let Value::Text(text) = self.value(cell) { Some(text.to_string()) } else { None }
    }

    pub fn is_date(&self, cell: CellRef) -> bool {
        self.number(cell).is_some() && self.formats.of(cell).is_date()
    }

    pub fn is_formula(&self, cell: CellRef) -> bool {
        self.book.cell(cell).is_some_and(|own| own.formula.is_some())
    }

    /// Whether it is a formula whose result is a value, and no error.
    pub fn gives_value(&self, cell: CellRef) -> bool {
        self.results.get(&cell).is_some_and(|value| !matches!(value, Value::Error(_)))
    }

    pub fn tree(&self, cell: CellRef) -> Option<&'a Expr> {
        self.book.tree(cell)
    }

    /// Whether the cell's own formula calls one of these functions.
    pub fn calls(&self, cell: CellRef, functions: &[&str]) -> bool {
        let mut nodes = self.tree(cell).into_iter().flat_map(Expr::nodes);
        nodes.any(|node| matches!(&node.kind, ExprKind::Call(name, _) if functions.contains(&name.as_str())))
    }

    /// Whether the cell shows a text that its own formula spells out.
    pub fn shows_own_words(&self, cell: CellRef) -> bool {
        let shown = ExprKind::Constant(self.value(cell));
        self.text(cell).is_some_and(|text| text.contains(char::is_alphabetic))
            && self.tree(cell).is_some_and(|tree| tree.nodes().any(|node| node.kind == shown))
    }

    pub fn are_copies(&self, a: CellRef, b: CellRef) -> bool {
        self.tree(a).is_some_and(|tree| Some(tree) == self.tree(b))
    }

    /// The cell above or below that has the same formula.
    pub fn copy_of(&self, cell: CellRef) -> Option<CellRef> {
        [1, -1]
            .into_iter()
            .filter_map(|rows| beside(cell, rows, 0))
            .find(|&other| self.are_copies(cell, other))
    }

    /// The cell so many rows and columns away, if it holds something.
    pub fn filled(&self, cell: CellRef, rows: i32, columns: i32) -> Option<CellRef> {
        beside(cell, rows, columns).filter(|&other| self.book.cell(other).is_some())
    }

    /// The filled cells that touch this one in its row, on both sides.
    pub fn record(&self, cell: CellRef) -> impl Iterator<Item = CellRef> {
        [-1, 1]
            .into_iter()
            .flat_map(move |side| (1..).map_while(move |steps| self.filled(cell, 0, side * steps)))
    }

    /// `None` for a cell that is a label itself.
    pub fn caption(&self, cell: CellRef) -> Option<&Captioned> {
        self.captions.get(&cell)
    }

    pub fn label_left(&self, cell: CellRef) -> Option<String> {
        let nearest = || self.text((1..=LABEL_REACH).find_map(|steps| self.filled(cell, 0, -steps))?);
        self.caption(cell).and_then(|caption| caption.row.clone()).or_else(nearest)
    }

    /// The heading of a column that starts at this cell.
    pub fn label_above(&self, cell: CellRef) -> Option<String> {
        let nearest = || self.text(self.filled(cell, -1, 0)?);
        self.caption(cell).and_then(|caption| caption.column.clone()).or_else(nearest)
    }

    /// The nearest text over a column or to the left of that, such as a title that spans several columns.
    pub fn title_above(&self, cell: CellRef) -> Option<String> {
        let places =
            (0..WIDEST_TITLE).flat_map(|columns| (1..=HEADER_ROWS).map(move |rows| (-rows, -columns)));
        places.filter_map(|(rows, columns)| self.filled(cell, rows, columns)).find_map(|at| self.text(at))
    }

    /// Whether a text starts its row of values, or a heading stands over it.
    pub fn is_labelled(&self, cell: CellRef) -> bool {
        let before = |&at: &CellRef| (1..WIDEST_TITLE).find_map(|steps| self.filled(at, 0, -steps));
        let above = (1..=HEADER_ROWS).find_map(|rows| self.filled(cell, -rows, 0));
        std::iter::successors(before(&cell), before).any(|at| self.text(at).is_some())
            || above.is_some_and(|at| self.text(at).is_some() || self.is_heading(at))
    }

    /// Whether a number names its column: it is one of a series of dates, of years, or of 1, 2, 3.
    pub fn is_heading(&self, cell: CellRef) -> bool {
        let Some(own) = self.number(cell) else { return false };
        if self.filled(cell, -1, 0).is_some_and(|above| self.number(above).is_some()) {
            return false;
        }
        let below = self.filled(cell, 1, 0);
        let series = |follows: &dyn Fn(CellRef, f64) -> bool| {
            let side = |side: i32| {
                // Merged headings leave gaps.
                let reach = LABEL_REACH * SHORTEST_SERIES as i32;
                let others = (1..reach).filter_map(|steps| self.filled(cell, 0, side * steps)).zip(1..);
                others.take_while(|&(other, place)| follows(other, f64::from(side * place))).count()
            };
            side(-1) + 1 + side(1) >= SHORTEST_SERIES
        };
        if self.is_date(cell) {
            return below.is_some_and(|below| !self.is_date(below))
                && series(&|other, _| self.is_date(other));
        }
        let starts_data = below.is_some_and(|below| !self.is_formula(below) && self.number(below).is_some());
        (YEARS.contains(&own) || !starts_data)
            && series(&|other, place| self.number(other) == Some(own + place))
    }

    /// `Sheet!A1` or `Sheet!A1:A9`, from the first cell to the last.
    pub fn address(&self, cells: &[CellRef]) -> String {
        let (Some(first), Some(last)) = (cells.first(), cells.last()) else { return String::new() };
        let sheet = &self.book.sheet(first.sheet).name;
        if first == last {
            format!("{sheet}!{}", first.position)
        } else {
            format!("{sheet}!{}", Area::new(first.position, last.position))
        }
    }
}
