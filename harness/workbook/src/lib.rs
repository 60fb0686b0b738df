//! Reads, patches and calculates one workbook.
//!
//! [`Workbook::open`] reads an .xlsx or .xlsm file into plain, immutable data. Formulas are parsed when
//! they are first needed. Nothing here runs a macro or follows a link.

mod calc;
mod custom;
mod dates;
mod formats;
pub mod formula;
mod limits;
mod office;
mod package;
mod patch;
mod planted;
mod precedents;
mod read;
mod scenario_sheet;
mod sheet;
mod workbook;
mod xml;

pub use calc::{Calculator, Difference, Doubt, Recalculation, Unsupported, recalculate};
pub use custom::CustomElement;
pub use formats::{Alignment, Colour, Format, Formats};
pub use limits::Limits;
pub use office::{LibreOffice, OfficeError};
pub use patch::{Form, Look, Patch, PatchError, SavedValues};
pub use planted::PlantedName;
pub use read::ReadError;
pub use scenario_sheet::ScenarioSheet;
pub use sheet::{Cell, Sheet, Table};
pub use workbook::{CellRef, DefinedName, Region, SheetId, Workbook};
