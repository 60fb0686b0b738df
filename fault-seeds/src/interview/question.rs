//! What is asked, and what can be answered.

use sheetlab_inspect::Expected;
use sheetlab_model::{Area, Value};
use sheetlab_workbook::CellRef;

use super::Interview;

/// The most cells that a question lists.
const LISTED: usize = 8;

/// The kinds of question that may be asked.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kinds {
    /// Only for values.
    Values,
    /// Only about formulas.
    Formulas,
    /// Whichever splits the candidates best.
    Both,
}

/// One question.
#[derive(Debug, Clone, PartialEq)]
pub enum Question {
    /// Is this value right, and if not, what is?
    Value {
        /// The test's place in the problem.
        test: usize,
        /// The cell.
        cell: CellRef,
        /// What it holds in that test.
        actual: Value,
    },
    /// Are the formulas of all these cells right? They are one cell, or copies of each other.
    Formula(Vec<CellRef>),
}

/// What the user says.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Answer {
    /// The value, or every one of the formulas, is right.
    Right,
    /// The value, or at least one of the formulas, is wrong.
    Wrong,
    /// The right value or range.
    Is(Expected),
    /// The user does not know.
    Unknown,
}

impl Question {
    /// The cell that it is about, or the first of the copies.
    pub fn cell(&self) -> CellRef {
        match self {
            Self::Value { cell, .. } => *cell,
            Self::Formula(cells) => cells[0],
        }
    }
}

impl Interview<'_> {
    /// The question in words, to be answered with yes or no.
    pub fn wording(&self, question: &Question) -> String {
        let (address, content) = (self.book.address(question.cell()), self.content(question.cell()));
        match question {
            Question::Value { test, actual, .. } => match self.problem().tests[*test].name.as_str() {
                "" => format!("{address} is {}. Is that value right?", shown(actual)),
                name => format!("In \"{name}\", {address} is {}. Is that value right?", shown(actual)),
            },
            Question::Formula(cells) if cells.len() == 1 => {
                format!("{address} holds {content}. Is that right?")
            }
            Question::Formula(cells) => {
                format!(
                    "{address} holds {content}, and is copied over {}. Are they all right?",
                    extent(cells)
                )
            }
        }
    }

    /// The inputs that the value in question depends on, as `A1 = 2, A2 = 3`. Empty if the test sets none.
    pub fn inputs(&self, question: &Question) -> String {
        let Question::Value { test, cell, .. } = question else { return String::new() };
        let cone = self.book.cone([*cell]);
        let inputs = self.problem().tests[*test].inputs.iter().filter(|(input, _)| cone.contains(input));
        listed(inputs.map(|(&input, value)| format!("{} = {}", self.book.address(input), shown(value))))
    }

    /// A cell's formula or constant, as a part of a sentence.
    pub fn content(&self, at: CellRef) -> String {
        let Some(cell) = self.book.cell(at) else { return shown(&Value::Empty) };
        cell.formula
            .as_ref()
            .map_or_else(|| shown(&cell.value), |formula| format!("={}", formula.text_at(at.position)))
    }
}

fn shown(value: &Value) -> String {
    Expected::Value { value: value.clone(), tolerance: Default::default() }.to_string()
}

/// A range if the cells fill one, and otherwise a list.
fn extent(cells: &[CellRef]) -> String {
    let area = cells.iter().map(|cell| Area::from(cell.position)).reduce(Area::enclosing);
    match area.filter(|area| area.height() as usize * area.width() as usize == cells.len()) {
        Some(area) => area.to_string(),
        None => listed(cells.iter().map(|cell| cell.position.to_string())),
    }
}

fn listed(mut items: impl Iterator<Item = String>) -> String {
    let first = items.by_ref().take(LISTED).collect::<Vec<_>>().join(", ");
    match items.count() {
        0 => first,
        more => format!("{first} and {more} more"),
    }
}
