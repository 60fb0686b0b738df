//! A mutant or a fault as the calculator sees it.

use sheetlab_model::Value;
use sheetlab_workbook::{Calculator, CellRef, formula::Formula};

#[derive(Debug, Clone)]
enum Content {
    Formula(Formula),
    Value(Value),
}

/// Other content for some cells. Collect several to get one that makes all their changes.
#[derive(Debug, Clone, Default)]
pub struct Alteration(Vec<(CellRef, Content)>);

impl Alteration {
    /// Puts a formula into a cell. Empty text deletes the cell's content.
    pub fn formula(cell: CellRef, text: &str) -> Self {
        if text.is_empty() {
            return Self::value(cell, Value::Empty);
        }
        Self(vec![(cell, Content::Formula(Formula::new(text, cell.position)))])
    }

    /// Puts a constant into a cell.
    pub fn value(cell: CellRef, value: Value) -> Self {
        Self(vec![(cell, Content::Value(value))])
    }

    /// The cells that it changes.
    pub fn cells(&self) -> impl Iterator<Item = CellRef> {
        self.0.iter().map(|(cell, _)| *cell)
    }

    /// Changes those of its cells that `is_free`.
    pub(super) fn apply(&self, calculator: &mut Calculator, is_free: impl Fn(CellRef) -> bool) {
        for (cell, content) in self.0.iter().filter(|(cell, _)| is_free(*cell)) {
            match content {
                Content::Formula(formula) => calculator.set_formula(*cell, formula.clone()),
                Content::Value(value) => calculator.set_value(*cell, value.clone()),
            }
        }
    }
}

impl FromIterator<Self> for Alteration {
    fn from_iter<I: IntoIterator<Item = Self>>(parts: I) -> Self {
        Self(parts.into_iter().flat_map(|part| part.0).collect())
    }
}
