//! What a handout carries: hidden names that follow its cells through later edits, and rows of text on a hidden sheet.

use std::fmt;

use serde::{Deserialize, Serialize};
use sheetlab_model::{Position, Value};

use crate::{
    Cell, CellRef, Sheet, SheetId, Workbook,
    formula::{ExprKind, Reference},
};

/// The hidden name of one cell of a handout, such as `_sl_1_C5` for C5 on its first sheet.
///
/// It says only where the cell was, so it is the same in every condition and stays valid when the study file changes.
/// Handouts in use carry these names: their spelling is a stored format.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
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

impl TryFrom<String> for PlantedName {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        Self::parse(&name).ok_or_else(|| format!("`{name}` is not a hidden name of a handout"))
    }
}

impl From<PlantedName> for String {
    fn from(name: PlantedName) -> Self {
        name.to_string()
    }
}

/// What each planted row starts with. Rows are known by it, since their sheet may be renamed.
pub(crate) const ROW_MARK: &str = "sheetlab-handout:";

/// The sheet with the planted rows, and their texts without the mark.
#[derive(Debug, Clone)]
pub(crate) struct PlantedRows {
    pub sheet: SheetId,
    pub texts: Vec<String>,
}

impl PlantedRows {
    /// Takes the rows out of their sheet, so that no rule or grade can depend on the condition.
    pub fn take(sheets: &mut [Sheet]) -> Option<Self> {
        let text = |cell: &Cell| match &cell.value {
            Value::Text(text) => text.strip_prefix(ROW_MARK).map(str::to_owned),
            _ => None,
        };
        let mut first = None;
        for (sheet, id) in sheets.iter_mut().zip(0..) {
            if sheet.cells().first().and_then(text).is_some() {
                let texts = sheet.cells().iter().filter_map(text).collect();
                sheet.set_cells(sheet.cells().iter().filter(|cell| text(cell).is_none()).cloned().collect());
                first.get_or_insert(Self { sheet: SheetId(id), texts });
            }
        }
        first
    }
}

impl Workbook {
    /// The rows that [`Self::plant`] stored. Their sheet looks empty.
    pub fn planted_rows(&self) -> &[String] {
        self.planted.as_ref().map_or(&[], |rows| &rows.texts)
    }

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
