//! What tells one candidate from another: its labels and what it holds.

use sheetlab_grade::captions;
use sheetlab_model::{Address, Value};
use sheetlab_workbook::{CellRef, Workbook};

/// A cell that a question offers, without its value or formula. Two files whose candidates are equal, one by
/// one, ask the same question.
#[derive(Clone, PartialEq)]
pub struct Candidate {
    pub at: Address,
    /// The label to its left, and then the one above it.
    pub labels: Vec<String>,
    holds: Holds,
}

#[derive(Clone, Copy, PartialEq)]
enum Holds {
    Nothing,
    Constant,
    Formula,
}

pub fn described(book: &Workbook, addresses: &[Address]) -> Vec<Candidate> {
    let captioned = if addresses.is_empty() { Vec::new() } else { captions(book) };
    let labels = |at: CellRef| match captioned.iter().find(|one| one.cell == at) {
        Some(one) => one.row.iter().chain(&one.column).cloned().collect(),
        // An empty cell has no caption.
        None => nearest_texts(book, at),
    };
    let describe = |address: &Address| {
        let at = book.find(address);
        let holds = match at.and_then(|at| book.cell(at)) {
            Some(cell) if cell.formula.is_some() => Holds::Formula,
            Some(cell) if cell.value != Value::Empty => Holds::Constant,
            _ => Holds::Nothing,
        };
        Candidate { at: address.clone(), labels: at.map(labels).unwrap_or_default(), holds }
    };
    addresses.iter().map(describe).collect()
}

/// The nearest typed texts to the left of the cell and above it. None is a calculated value.
pub fn nearest_texts(book: &Workbook, at: CellRef) -> Vec<String> {
    let nearest = |(rows, columns)| {
        let line = std::iter::successors(at.position.offset(rows, columns), |at| at.offset(rows, columns));
        // A header beyond an empty row is that of another table.
        let line = line.map(|position| book.sheet(at.sheet).cell(position));
        let mut cells = line.take_while(|cell| rows == 0 || cell.is_some()).flatten();
        cells.find(|cell| cell.formula.is_none() && matches!(cell.value, Value::Text(_)))
    };
    [(0, -1), (-1, 0)].into_iter().filter_map(nearest).map(|cell| cell.value.to_string()).collect()
}
