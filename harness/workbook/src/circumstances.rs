//! The circumstances that a solution and its submissions must share for their results to be compared.

use sheetlab_model::Value;

use crate::{
    Calculator, CellRef, Doubt, Workbook,
    calc::agrees,
    dates::{DAYS_FROM_1900_TO_1904, serial_date},
    formula::{Expr, ExprKind},
    notation::{DEPENDS_ON_DECIMAL_MARK, has_decimal_mark, needs_decimal_comma, text_formats},
    read::saved_at,
};

/// What NOW gives if a solution does not tell when it was saved.
const DEFAULT_MOMENT: &str = "2026-01-01T12:00:00";
/// Without a date's format, a smaller result is taken for a count of days and not for a date. It is in 1954.
const EARLIEST_PLAIN_DATE: f64 = 20_000.0;
const OTHER_CLOCK: &str = "LibreOffice cannot be given the solution's moment for TODAY and NOW";
const OTHER_DECIMAL_MARK: &str = "LibreOffice may take another decimal mark than the author's";

/// What a solution sets for the workbooks that are compared with it: the clock, the calendar and the decimal mark.
#[derive(Debug, Clone, Copy)]
pub struct Circumstances {
    /// What NOW gives.
    pub(crate) moment: f64,
    pub(crate) dates_from_1904: bool,
    /// Whether the solution's TEXT writes decimal commas.
    pub(crate) writes_decimal_commas: bool,
}

fn calls(tree: &Expr, function: &str) -> bool {
    matches!(&tree.kind, ExprKind::Call(name, _) if name == function)
}

fn reads_clock(tree: &Expr) -> bool {
    tree.nodes().any(|node| calls(node, "NOW") || calls(node, "TODAY"))
}

impl Workbook {
    /// The circumstances of this workbook as a solution. Its clock stands at the moment when it was saved.
    pub fn circumstances(&self) -> Circumstances {
        let saved_by = |function: &str| {
            let mut formulas = self.formulas().filter(|(_, formula)| formula.mentions(function));
            formulas.find_map(|(at, formula)| match self.cell(at)?.value {
                Value::Number(saved) if saved > 0.0 && calls(formula.tree().ok()?, function) => Some(saved),
                _ => None,
            })
        };
        let dates_from_1904 = self.settings.notation.dates_from_1904;
        let moment = (saved_by("NOW").or_else(|| saved_by("TODAY").map(|day| day + 0.5)))
            .or_else(|| serial_date(&saved_at(&self.package)?, dates_from_1904).filter(|day| *day > 0.0))
            .or_else(|| serial_date(DEFAULT_MOMENT, dates_from_1904));
        let writes_decimal_commas = self.writes_decimal_commas();
        Circumstances { moment: moment.unwrap_or_default(), dates_from_1904, writes_decimal_commas }
    }

    /// A copy to calculate with, whose clock and calendar are a solution's. A scenario's date means the same in both.
    pub fn under(&self, circumstances: Circumstances) -> Self {
        let mut book = self.clone();
        book.settings.circumstances = Some(circumstances);
        if circumstances.dates_from_1904 != self.settings.notation.dates_from_1904 {
            book.change_calendar(self);
        }
        book
    }

    /// Counts each date from the other year. A formula whose result changes otherwise than a date's does keeps the
    /// old one as its saved value, so that the audit finds it.
    fn change_calendar(&mut self, original: &Self) {
        let to_1904 = !original.settings.notation.dates_from_1904;
        let shift = if to_1904 { -DAYS_FROM_1900_TO_1904 } else { DAYS_FROM_1900_TO_1904 } as f64;
        let formats = original.formats().unwrap_or_default();
        self.settings.notation.dates_from_1904 = to_1904;
        self.settings.has_changed_calendar = true;
        self.change_values(|at, cell| match cell.value {
            Value::Number(day) if cell.formula.is_none() && day >= 1.0 && formats.of(at).is_date() => {
                (day + shift).into()
            }
            _ => cell.value.clone(),
        });

        let (mut before, changed) = (original.clone(), self.clone());
        before.settings.circumstances =
            self.settings.circumstances.map(|set| Circumstances { moment: set.moment - shift, ..set });
        let (mut before, mut after) = (Calculator::new(&before), Calculator::new(&changed));
        self.change_values(|at, cell| {
            let old = match (&cell.value, &cell.formula) {
                (saved, None) => return saved.clone(),
                (Value::Empty, _) => before.value(at).unwrap_or_default(),
                (saved, _) => saved.clone(),
            };
            let Value::Number(day) = old else { return old };
            let (is_date, moved) = (formats.of(at).is_date(), Value::from(day + shift));
            let has_moved = after.value(at).is_ok_and(|new| agrees(&moved, &new));
            // Any two of the three signs make it a date.
            let signs = [is_date, has_moved, day >= EARLIEST_PLAIN_DATE];
            if signs.into_iter().filter(|&sign| sign).count() >= 2 { moved } else { old }
        });
    }

    fn change_values(&mut self, mut value: impl FnMut(CellRef, &crate::Cell) -> Value) {
        for sheet in Vec::from_iter(self.sheets().map(|(id, _)| id)) {
            let mut cells = self.sheet(sheet).cells().to_vec();
            for cell in &mut cells {
                cell.value = value(CellRef { sheet, position: cell.position }, cell);
            }
            self.sheets[sheet.index()].set_cells(cells);
        }
    }

    /// Why LibreOffice cannot settle a doubt about these outputs, if it would calculate under other circumstances.
    /// The formulas of the `inputs` do not count, as every scenario replaces them.
    pub fn circumstance_lost_in_office(
        &self,
        doubt: &Doubt,
        outputs: &[CellRef],
        inputs: &[CellRef],
    ) -> Option<&'static str> {
        if self.settings.has_changed_calendar {
            return Some("of this file and the solution, only one counts dates from 1904");
        }
        if matches!(doubt, Doubt::Unsupported(cause) if cause.reason.ends_with(DEPENDS_ON_DECIMAL_MARK)) {
            return Some(OTHER_DECIMAL_MARK);
        }
        let differing = if let Doubt::Differs { cell, .. } = doubt { self.find(cell) } else { None };
        let cone = self.cone(outputs.iter().copied()).into_iter().filter(|cell| !inputs.contains(cell));
        if self.names().iter().filter_map(|name| name.formula.tree().ok()).any(reads_clock) {
            return Some(OTHER_CLOCK);
        }
        let solution_has_commas = self.settings.circumstances.is_some_and(|set| set.writes_decimal_commas);
        cone.filter_map(|cell| Some((cell, self.tree(cell)?))).find_map(|(cell, tree)| {
            // A saved value that differs where a decimal mark is read or written is itself a sign of a comma.
            let is_suspect = self.settings.notation.may_have_decimal_comma || differing == Some(cell);
            let writes_mark = text_formats(tree).any(|format| {
                needs_decimal_comma(format)
                    || ((is_suspect || solution_has_commas) && has_decimal_mark(format))
            });
            if reads_clock(tree) {
                Some(OTHER_CLOCK)
            } else if writes_mark || (is_suspect && self.reads_text_with_point(cell, tree)) {
                Some(OTHER_DECIMAL_MARK)
            } else {
                None
            }
        })
    }

    /// Whether a formula holds text such as `1.000`, or names a single cell that does.
    fn reads_text_with_point(&self, cell: CellRef, tree: &Expr) -> bool {
        let has_point = |value: &Value| matches!(value, Value::Text(text) if text.contains('.') && text.trim().trim_end_matches('%').parse::<f64>().is_ok());
        let mut read =
            self.precedents(cell).into_iter().filter_map(|region| self.cell(region.single_cell()?));
        read.any(|cell| has_point(&cell.value))
            || tree.nodes().any(|node| matches!(&node.kind, ExprKind::Constant(value) if has_point(value)))
    }
}
