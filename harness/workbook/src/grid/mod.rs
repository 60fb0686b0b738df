//! A workbook as a spreadsheet in a browser holds it: cells, formats and names, in JSON and open to [`Change`]s.
//!
//! It is no program's own format, so what was recorded stays readable when the program is exchanged.
//! Formulas have no values here. What a browser must not see or cannot hold, such as the planted names and the
//! places of pivot tables, stays out of the JSON and follows the cells on this side.
//!
//! ```
//! use sheetlab_workbook::{Workbook, grid::Grid};
//!
//! # let mut file = rust_xlsxwriter::Workbook::new();
//! # file.add_worksheet().write(0, 0, 12)?.write_formula(1, 0, "=A1*2")?;
//! # let book = Workbook::from_bytes(file.save_to_buffer()?)?;
//! let grid = Grid::of(&book)?;
//! let again = Workbook::from_bytes(grid.xlsx()?)?;
//! assert_eq!(again.formulas().count(), 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod change;
mod formulas;
mod layout;
mod losses;
mod moves;
mod pins;
mod read;
mod spot;
mod write;

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Serialize};
use sheetlab_model::{Position, Value};

pub use self::{
    change::{Change, ChangeError},
    losses::{Loss, losses},
    pins::GridTable,
    spot::Spot,
};
use self::{layout::Layout, pins::Pins, read::Carried};
use crate::Format;

/// A workbook that can be changed. Clones share what neither has changed.
#[derive(Debug, Clone, Serialize)]
pub struct Grid {
    sheets: Vec<GridSheet>,
    names: Vec<Name>,
    /// Cells, rows and columns point into this list, which only grows. The first is the workbook's default.
    formats: Arc<Vec<Format>>,
    dates_from_1904: bool,
    iterates: bool,
    #[serde(skip)]
    pins: Pins,
    #[serde(skip)]
    carried: Arc<Carried>,
}

/// What a sheet is known by, however it is renamed or moved.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SheetKey(Arc<str>);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Tab {
    id: SheetKey,
    name: String,
    #[serde(default)]
    is_hidden: bool,
}

#[derive(Debug, Clone, Serialize)]
struct GridSheet {
    #[serde(flatten)]
    tab: Tab,
    layout: Arc<Layout>,
    cells: Arc<BTreeMap<Position, Content>>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Content {
    /// A constant.
    #[serde(skip_serializing_if = "is_default")]
    value: Value,
    /// As today's Excel shows it in English, without the leading `=`.
    #[serde(skip_serializing_if = "is_default")]
    formula: Option<Arc<str>>,
    #[serde(skip_serializing_if = "is_default")]
    array: Option<Array>,
    #[serde(skip_serializing_if = "is_default")]
    format: u32,
}

/// The cells that a formula fills, from its own on.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Array {
    rows: u32,
    columns: u32,
    /// Whether it was entered over a range, and does not spill.
    #[serde(default)]
    is_fixed: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Name {
    name: String,
    formula: String,
    #[serde(default)]
    scope: Option<SheetKey>,
    #[serde(default)]
    is_hidden: bool,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Grid {
    /// The key of the sheet with this name.
    pub fn key_of(&self, name: &str) -> Option<&SheetKey> {
        self.sheets.iter().find(|sheet| sheet.tab.name == name).map(|sheet| &sheet.tab.id)
    }

    /// The cells that have a content or a format, and the rows that have a look of their own.
    pub fn size(&self) -> usize {
        let rows =
            |layout: &Layout| -> u32 { layout.rows.iter().map(|rows| rows.last - rows.first + 1).sum() };
        self.sheets.iter().map(|sheet| sheet.cells.len() + rows(&sheet.layout) as usize).sum()
    }

    fn sheet(&self, key: &SheetKey) -> Option<&GridSheet> {
        self.sheets.iter().find(|sheet| sheet.tab.id == *key)
    }
}
