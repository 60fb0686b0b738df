//! One small change to one cell.

use std::collections::HashSet;

use sheetlab_model::{Area, Value};
use sheetlab_workbook::{Calculator, CellRef, Workbook, formula::Formula};

use crate::{Operator, operators::Site};

/// What a mutant or a fault puts into a cell.
#[derive(Debug, Clone, PartialEq)]
pub enum Content {
    /// A formula as files store it, without the leading `=`.
    Formula(String),
    /// A typed value.
    Constant(Value),
    /// Nothing.
    Deleted,
}

impl Content {
    /// Text that means the same after a `=`: the formula, or the constant as a literal. Empty for a deleted cell.
    pub fn formula_text(&self) -> String {
        match self {
            Self::Formula(text) => text.clone(),
            Self::Constant(value) => literal(value),
            Self::Deleted => String::new(),
        }
    }
}

/// A value as a formula spells it, with all its digits.
pub(crate) fn literal(value: &Value) -> String {
    match value {
        Value::Text(text) => format!("\"{}\"", text.replace('"', "\"\"")),
        Value::Number(number) if (1e-9..1e15).contains(&number.abs()) => number.to_string(),
        other => other.to_string(),
    }
}

/// A workbook with one cell changed by one operator.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Mutant {
    /// The cell that changes.
    pub cell: CellRef,
    /// What made the change.
    pub operator: Operator,
    /// What the cell holds instead.
    pub content: Content,
    parsed: Option<Formula>,
    /// The cell, or all cells of its array formula.
    area: Area,
}

impl Mutant {
    /// The new formula, unless the cell is left without one.
    pub fn formula(&self) -> Option<&Formula> {
        self.parsed.as_ref()
    }

    /// Makes the change in a calculator of the workbook that it came from.
    pub fn apply(&self, calculator: &mut Calculator) {
        for cell in self.cells() {
            match (&self.parsed, &self.content) {
                (Some(formula), _) => calculator.set_formula(cell, formula.clone()),
                (None, Content::Constant(value)) => calculator.set_value(cell, value.clone()),
                (None, _) => calculator.set_value(cell, Value::Empty),
            }
        }
    }

    /// Gives the cell back what the workbook has in it.
    pub fn undo(&self, calculator: &mut Calculator) {
        self.cells().for_each(|cell| calculator.restore(cell));
    }

    pub(crate) fn cells(&self) -> impl Iterator<Item = CellRef> {
        self.area.positions().map(|position| CellRef { position, ..self.cell })
    }
}

/// Every mutant of a cell, by operator and then from left to right. No two are alike, and none is the original.
///
/// A change that several operators make counts for the most specific. An array formula has mutants in its first cell.
pub fn mutants(book: &Workbook, cell: CellRef) -> Vec<Mutant> {
    let specific_first = Operator::ALL.into_iter().rev();
    let mut all = generate(book, cell, specific_first);
    all.sort_by_key(|mutant| mutant.operator);
    all
}

/// Every mutant that one operator makes of a cell, also those that [`mutants`] counts for another.
pub(crate) fn mutants_by(book: &Workbook, cell: CellRef, operator: Operator) -> Vec<Mutant> {
    generate(book, cell, [operator])
}

fn generate(book: &Workbook, cell: CellRef, operators: impl IntoIterator<Item = Operator>) -> Vec<Mutant> {
    let Some(site) = Site::new(book, cell) else { return Vec::new() };
    let original = book.cell(cell).and_then(|cell| cell.formula.as_ref());
    let area = original.and_then(Formula::area).unwrap_or(cell.position.into());
    let reads_itself = |formula: &Formula| {
        formula.tree().is_ok_and(|tree| book.regions(tree, cell).iter().any(|region| region.contains(cell)))
    };
    let may_read_itself = original.is_some_and(reads_itself);
    let (mut seen, mut found) = (HashSet::new(), Vec::new());
    for operator in operators {
        for content in operator.contents(&site) {
            let parsed = match (&content, original) {
                (Content::Formula(text), Some(original)) => Some(original.retyped(text, cell.position)),
                _ => None,
            };
            let identity = match &parsed {
                Some(formula) => match formula.tree() {
                    Ok(tree) if Some(tree) != site.root() && (may_read_itself || !reads_itself(formula)) => {
                        content.formula_text().replace(' ', "")
                    }
                    _ => continue,
                },
                // Part of an array cannot be typed over.
                None if area.first != area.last => continue,
                None => content.formula_text(),
            };
            if seen.insert(identity) {
                found.push(Mutant { cell, operator, content, parsed, area });
            }
        }
    }
    found
}
