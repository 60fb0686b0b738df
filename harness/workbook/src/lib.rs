//! Reads, patches and calculates one workbook.
//!
//! [`Workbook::open`] reads an .xlsx or .xlsm file into plain, immutable data. Formulas are parsed when
//! they are first needed. Nothing here runs a macro or follows a link.
//!
//! ```
//! use sheetlab_workbook::{Calculator, Workbook};
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("order.xlsx");
//! # let mut file = rust_xlsxwriter::Workbook::new();
//! # file.add_worksheet().set_name("Order")?.write(0, 1, 3)?.write_formula(1, 1, "=B1*2.5")?;
//! # file.save(&path)?;
//! // B1 holds a quantity, and B2 is =B1*2.5.
//! let book = Workbook::open(path)?;
//! let quantity = book.find(&"Order!B1".parse()?).ok_or("no such sheet")?;
//! let total = book.find(&"Order!B2".parse()?).ok_or("no such sheet")?;
//!
//! let mut calculator = Calculator::new(&book);
//! calculator.set_value(quantity, 4.0.into());
//! assert_eq!(calculator.value(total)?, 10.0.into());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod calc;
mod circumstances;
mod covered;
mod custom;
mod dates;
mod dropdowns;
mod formats;
pub mod formula;
pub mod grid;
mod limits;
mod notation;
mod office;
mod package;
mod patch;
mod planted;
mod precedents;
mod read;
mod scenario_sheet;
mod scratch;
mod sheet;
mod workbook;
mod xml;

pub use calc::{Calculator, Difference, Doubt, Recalculation, Unsupported, recalculate};
pub use circumstances::Circumstances;
pub use custom::CustomElement;
pub use dropdowns::Dropdown;
pub use formats::{Alignment, Border, Colour, Format, Formats, VerticalAlignment};
pub use limits::Limits;
pub use office::{LibreOffice, OfficeError};
pub use patch::{Form, Hidden, Look, Patch, PatchError, SavedValues};
pub use planted::PlantedName;
pub use read::ReadError;
pub use scenario_sheet::ScenarioSheet;
pub use scratch::Scratch;
pub use sheet::{Cell, Sheet, Table};
pub use workbook::{CellRef, DefinedName, Region, SheetId, Workbook};
