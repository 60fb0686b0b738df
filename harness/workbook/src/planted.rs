//! Hidden names that follow a handout's cells through later edits.

use std::fmt;

use sheetlab_model::Position;

use crate::{
    CellRef, SheetId, Workbook,
    formula::{ExprKind, Reference},
};

/// The hidden name of one cell of a handout, such as `_sl_1_C5` for C5 on its first sheet.
///
/// It says only where the cell was, so it is the same in every condition and stays valid when the study file changes.
/// Handouts in use carry these names: their spelling is a stored format.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PlantedName {
    sheet: usize,
    position: Position,
}

impl PlantedName {
    /// The name for this cell of the handout.
    pub fn of(cell: CellRef) -> Self {
        Self { sheet: cell.sheet.index(), position: cell.position }
    }

    /// Reads a name in any letter case; `None` for a name of another kind.
    pub fn parse(name: &str) -> Option<Self> {
        let name = name.to_ascii_uppercase();
        let (sheet, position) = name.strip_prefix("_SL_")?.split_once('_')?;
        Some(Self { sheet: sheet.parse::<usize>().ok()?.checked_sub(1)?, position: position.parse().ok()? })
    }
}

impl fmt::Display for PlantedName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "_sl_{}_{}", self.sheet + 1, self.position)
    }
}

impl Workbook {
    /// Where each planted name points now. One whose cell was deleted is left out.
    ///
    /// Copying a sheet copies its names with that sheet as their scope, which is given beside each.
    pub fn planted_names(&self) -> impl Iterator<Item = (PlantedName, Option<SheetId>, CellRef)> {
        self.names.iter().filter_map(|defined| {
            let name = PlantedName::parse(&defined.name)?;
            let ExprKind::Reference(Reference::Cells(cells)) = &defined.formula.tree().ok()?.kind else {
                return None;
            };
            let at = CellRef { sheet: defined.scope.unwrap_or(SheetId(0)), position: Position::default() };
            let cell = self.cells_regions(cells, at).ok()?.next()?.single_cell()?;
            (cell.sheet.index() < self.own_sheets).then_some((name, defined.scope, cell))
        })
    }
}
