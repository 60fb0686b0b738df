//! A mutant or a fault as the calculator sees it.

use std::collections::BTreeSet;

use sheetlab_model::Value;
use sheetlab_workbook::{Calculator, CellRef, Patch, PatchError, SavedValues, Workbook, formula::Formula};

use crate::Mutant;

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

    /// What turns `original` into `changed`, a patched copy of it.
    pub fn between(original: &Workbook, changed: &Workbook) -> Self {
        let filled = |book: &Workbook| {
            Vec::from_iter(book.sheets().flat_map(|(sheet, content)| {
                content.cells().iter().map(move |cell| CellRef { sheet, position: cell.position })
            }))
        };
        let content = |book: &Workbook, at| match book.cell(at) {
            Some(cell) => {
                cell.formula.clone().map_or_else(|| Content::Value(cell.value.clone()), Content::Formula)
            }
            None => Content::Value(Value::Empty),
        };
        let cells = BTreeSet::from_iter(filled(original).into_iter().chain(filled(changed)));
        let differences =
            cells.into_iter().filter_map(|at| match (content(original, at), content(changed, at)) {
                (Content::Value(old), Content::Value(new)) if old == new => None,
                (Content::Formula(old), Content::Formula(new)) if old.tree() == new.tree() => None,
                (_, new) => Some((at, new)),
            });
        Self(differences.collect())
    }

    /// The bytes of the workbook with these changes.
    pub fn write(&self, book: &Workbook) -> Result<Vec<u8>, PatchError> {
        let mut patch = Patch::new(book);
        for (cell, content) in &self.0 {
            match content {
                Content::Formula(formula) => patch.set_formula(*cell, &formula.text_at(cell.position)),
                Content::Value(value) => patch.set_value(*cell, value.clone()),
            };
        }
        patch.write(SavedValues::Refreshed)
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

impl From<&Mutant> for Alteration {
    fn from(mutant: &Mutant) -> Self {
        let content = match (mutant.formula(), &mutant.content) {
            (Some(formula), _) => Content::Formula(formula.clone()),
            (None, crate::Content::Constant(value)) => Content::Value(value.clone()),
            (None, _) => Content::Value(Value::Empty),
        };
        Self(mutant.cells().map(|cell| (cell, content.clone())).collect())
    }
}

impl FromIterator<Self> for Alteration {
    fn from_iter<I: IntoIterator<Item = Self>>(parts: I) -> Self {
        Self(parts.into_iter().flat_map(|part| part.0).collect())
    }
}
