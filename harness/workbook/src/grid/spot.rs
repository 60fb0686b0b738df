//! One cell of a grid, followed from edit to edit.

use sheetlab_model::{Address, Position};

use super::{Grid, SheetKey};

/// Where a cell is, whatever its sheet is called. [`Change::follow`](super::Change::follow) keeps it up to date.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Spot {
    pub(super) sheet: SheetKey,
    pub(super) at: Position,
}

impl Grid {
    /// `None` if there is no such sheet.
    pub fn spot(&self, address: &Address) -> Option<Spot> {
        Some(Spot { sheet: self.key_of(&address.sheet)?.clone(), at: address.position })
    }

    /// Whether the other grid has the same constant or formula there. Formats do not count.
    pub fn agrees_at(&self, spot: &Spot, other: &Self) -> bool {
        let typed = |grid: &Self| {
            let content = grid.sheet(&spot.sheet).and_then(|sheet| sheet.cells.get(&spot.at));
            content.map(|content| (content.value.clone(), content.formula.clone())).unwrap_or_default()
        };
        typed(self) == typed(other)
    }
}
