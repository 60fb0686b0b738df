//! A cell's text and style as a spreadsheet program shows them.

use sheetlab_model::Value;
use sheetlab_workbook::{Alignment, Calculator, CellRef, Formats, SheetId, Workbook};

const PIXELS_PER_DIGIT: f64 = 7.5;
/// More than any cell has room for.
const MOST_CHARACTERS: usize = 500;

pub struct Look {
    pub text: String,
    /// CSS, which holds nothing that a user typed.
    pub style: String,
    /// Whether it is text that runs on to the right where there is room.
    pub runs_on: bool,
}

pub struct Looks<'a> {
    book: &'a Workbook,
    formats: &'a Formats,
    calculator: Calculator<'a>,
}

impl<'a> Looks<'a> {
    pub fn new(book: &'a Workbook, formats: &'a Formats) -> Self {
        Self { book, formats, calculator: Calculator::new(book) }
    }

    /// In pixels; 0 for a hidden column.
    pub fn width(&self, sheet: SheetId, column: u32) -> u32 {
        let digits = self.formats.column_width(sheet, column).clamp(0.0, 255.0);
        if self.formats.is_column_hidden(sheet, column) { 0 } else { (digits * PIXELS_PER_DIGIT) as u32 }
    }

    pub fn of(&mut self, at: CellRef) -> Look {
        let value = match self.book.cell(at) {
            // Some programs save no values.
            Some(cell) if cell.value == Value::Empty => self.calculator.value(at).unwrap_or_default(),
            Some(cell) => cell.value.clone(),
            None => Value::Empty,
        };
        let format = self.formats.of(at);
        let mut style = format.fill.map(|fill| format!("background:{fill};")).unwrap_or_default();
        if value == Value::Empty {
            return Look { text: String::new(), style, runs_on: false };
        }
        let alignment = match (format.alignment, &value) {
            (Alignment::Right, _) | (Alignment::General, Value::Number(_)) => "text-align:right;",
            (Alignment::Centre, _) | (Alignment::General, Value::Bool(_) | Value::Error(_)) => {
                "text-align:center;"
            }
            _ => "",
        };
        style += alignment;
        style.extend(self.formats.text_colour(at, &value).map(|colour| format!("color:{colour};")));
        style.extend(format.bold.then_some("font-weight:600;"));
        let text = self.formats.text(at, &value).chars().take(MOST_CHARACTERS).collect();
        Look { text, style, runs_on: alignment.is_empty() && matches!(value, Value::Text(_)) }
    }
}
