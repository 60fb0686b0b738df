//! Reads the worksheet for scenarios: a row for each marked cell, and a column for each scenario.

use std::collections::BTreeSet;

use sheetlab_model::{Area, Position, Tolerance, Value};
use sheetlab_workbook::{Calculator, Cell, CellRef, ScenarioSheet, SheetId, Workbook};

use super::{Authored, Draft, Expectation, Mark, Purpose, Unclear, pointer, typed::Notation};

/// The label of the tolerance, above the headings.
pub(super) const TOLERANCE: &str = "Allowed difference";

/// Headings of columns that people add for their own use.
const REMARKS: [&str; 6] = ["note", "notes", "comment", "comments", "remark", "remarks"];

/// The most filled cells on the worksheet.
const MAX_CELLS: usize = 20_000;

struct Row {
    index: u32,
    /// Empty if no cell is named.
    marks: Result<Vec<Mark>, Unclear>,
}

struct Reader<'a> {
    book: &'a Workbook,
    sheet: SheetId,
    calculator: Calculator<'a>,
}

pub(super) fn read(book: &Workbook, found: ScenarioSheet, authored: &mut Authored) {
    let mut reader = Reader { book, sheet: found.id, calculator: Calculator::new(book) };
    let sheet = book.sheet(found.id);
    let mut refuse = |cause| authored.unreadable.push(Unclear { cell: Some(reader.at(0, 0)), cause });
    let Some((role, cell)) = found.role.zip(found.cell).filter(|(role, cell)| role.row == cell.row) else {
        let (role, cell) = (ScenarioSheet::ROLE, ScenarioSheet::CELL);
        return refuse(format!("the headings \"{role}\" and \"{cell}\" are not in one row; put them back"));
    };
    if sheet.cells().len() > MAX_CELLS {
        return refuse(format!("the worksheet has more than {MAX_CELLS} filled cells"));
    }
    let below = Area::new(Position::new(role.row + 1, 0), Position::LAST);
    let filled: Vec<_> = sheet.cells_in(below).filter(|cell| !is_blank(cell)).collect();
    let rows = reader.rows(filled.iter().map(|cell| cell.position.row).collect(), role.column, cell.column);
    let marks: Vec<_> = rows.iter().flat_map(|row| row.marks.iter().flatten().copied()).collect();
    authored.unclear_marks.extend(rows.iter().filter_map(|row| row.marks.clone().err()));

    let values = filled.iter().filter(|value| value.position.column > role.column.max(cell.column));
    let notation = Notation::of(values.clone().filter_map(|cell| match &cell.value {
        Value::Text(text) => Some(&**text),
        _ => None,
    }));
    let tolerance = reader.tolerance(role.row, notation);
    for column in values.map(|cell| cell.position.column).collect::<BTreeSet<_>>() {
        let heading = reader.at(role.row, column);
        let mut name = reader.value(heading).to_string().trim().to_owned();
        if REMARKS.contains(&name.to_lowercase().as_str()) {
            continue;
        } else if name.is_empty() {
            name = format!("Column {}", heading.position.column_letters());
        }
        let mut draft = Draft { name, marks: marks.clone(), tolerance, ..Draft::default() };
        for row in &rows {
            let at = reader.at(row.index, column);
            if let Err(unclear) = reader.enter(at, row, notation, &mut draft) {
                draft.unclear.push(unclear);
            }
        }
        authored.add(draft);
    }
    authored.marks.extend(marks);
}

fn is_blank(cell: &Cell) -> bool {
    cell.formula.is_none() && cell.value.to_string().trim().is_empty()
}

fn purpose(word: &str) -> Result<Purpose, String> {
    match word.trim().to_lowercase() {
        word if word.starts_with("inp") || word == "in" => Ok(Purpose::Input),
        word if word.starts_with("inter") => Ok(Purpose::Intermediate),
        word if word.starts_with("out") || word.starts_with("result") => Ok(Purpose::Output),
        _ => Err("the row's role is not clear; write Input, Intermediate or Output".into()),
    }
}

impl<'a> Reader<'a> {
    fn at(&self, row: u32, column: u32) -> CellRef {
        CellRef { sheet: self.sheet, position: Position::new(row, column) }
    }

    fn filled(&self, at: CellRef) -> Option<&'a Cell> {
        self.book.cell(at).filter(|cell| !is_blank(cell))
    }

    fn value(&mut self, at: CellRef) -> Value {
        let saved = |_| self.book.cell(at).map(|cell| cell.value.clone()).unwrap_or_default();
        self.calculator.value(at).unwrap_or_else(saved)
    }

    /// A row without a role, as one that was inserted, has that of the row above.
    fn rows(&self, indices: BTreeSet<u32>, role_column: u32, cell_column: u32) -> Vec<Row> {
        let mut role = Ok(Purpose::Input);
        let row = |index| {
            if let Some(word) = self.filled(self.at(index, role_column)) {
                role = purpose(&word.value.to_string());
            }
            let at = self.at(index, cell_column);
            let marks = self.filled(at).map_or(Ok(Vec::new()), |content| {
                let cells = match &content.formula {
                    Some(formula) => pointer::pointed(self.book, at, formula)?,
                    None => pointer::typed(self.book, &content.value.to_string())?,
                };
                let (purpose, is_typed) = (role.clone()?, content.formula.is_none());
                Ok(cells.into_iter().map(|cell| Mark { cell, purpose, is_typed }).collect())
            });
            Row { index, marks: marks.map_err(|cause| Unclear { cell: Some(at), cause }) }
        };
        indices.into_iter().map(row).collect()
    }

    fn tolerance(&mut self, headings: u32, notation: Notation) -> Tolerance {
        let above =
            self.book.sheet(self.sheet).cells().iter().take_while(|cell| cell.position.row < headings);
        let mut from_label = above.skip_while(|cell| cell.value.to_string().trim() != TOLERANCE);
        let written =
            from_label.nth(1).map(|cell| self.value(self.at(cell.position.row, cell.position.column)));
        match notation.read(&written.unwrap_or_default(), &Value::Empty) {
            Ok(Some(Expectation::Value(Value::Number(number)))) => {
                Tolerance { absolute: number.abs(), relative: 0.0 }
            }
            _ => Tolerance::default(),
        }
    }

    /// Adds to the scenario what is written in `at`.
    fn enter(
        &mut self,
        at: CellRef,
        row: &Row,
        notation: Notation,
        draft: &mut Draft,
    ) -> Result<(), Unclear> {
        if self.filled(at).is_none() {
            return Ok(());
        }
        let here = |cause| Unclear { cell: Some(at), cause };
        let marks = row.marks.as_deref().map_err(Unclear::clone)?;
        let current = marks.first().map(|mark| self.value(mark.cell)).unwrap_or_default();
        match (marks, notation.read(&self.value(at), &current).map_err(here)?) {
            (_, None) => Ok(()),
            ([mark], Some(written)) => draft.add(*mark, written).map_err(here),
            ([], _) => Err(here("this value has no marked cell in its row; mark one, or delete it".into())),
            _ => Err(here("this value is for several cells; mark one cell in each row".into())),
        }
    }
}
