//! One fault, and whether it fits a workbook.

use sheetlab_model::Address;
use sheetlab_workbook::{
    CellRef, Workbook,
    formula::{ExprKind, Formula, Reference},
};

use crate::SeedError;

/// A wrong formula for one cell of the reference.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// The researcher's name for it. It never appears in a handout.
    pub id: String,
    /// The cell in the reference.
    pub cell: Address,
    /// The wrong formula, in English syntax. The leading `=` is optional.
    pub formula: String,
}

impl Fault {
    /// The fault that puts `formula` into `cell`.
    pub fn formula(id: String, cell: Address, formula: String) -> Self {
        Self { id, cell, formula }
    }

    /// The cell that it changes. What looks like a slip in the fault itself is refused.
    pub fn target(&self, reference: &Workbook) -> Result<CellRef, SeedError> {
        let no_sheet = |name: &str| self.refused(format!("the reference has no sheet `{name}`"));
        let cell = reference.find(&self.cell).ok_or_else(|| no_sheet(&self.cell.sheet))?;
        let content = reference
            .cell(cell)
            .ok_or_else(|| self.refused(format!("{} is empty in the reference", self.cell)))?;
        let formula = Formula::new(&self.formula, cell.position);
        let tree = formula.tree().map_err(|error| self.refused(error.to_string()))?;
        if content.formula.as_ref().is_some_and(|right| right.tree() == Ok(tree)) {
            return Err(self.refused(format!("the reference has this very formula in {}", self.cell)));
        }
        for node in tree.nodes() {
            if let ExprKind::Reference(Reference::Cells(cells)) = &node.kind
                && let Some(name) = cells
                    .sheet
                    .iter()
                    .chain(&cells.last_sheet)
                    .find(|name| reference.sheet_named(name).is_none())
            {
                return Err(no_sheet(name));
            }
        }
        Ok(cell)
    }

    pub(crate) fn refused(&self, cause: String) -> SeedError {
        SeedError::Refused { fault: self.id.clone(), cause }
    }
}
