//! From the bytes of an .xlsx or .xlsm file to a [`Workbook`].
//!
//! calamine is not used here: it drops array extents, the scope of names and hidden rows, which all change values.

mod cells;
mod copies;
mod format;
mod links;
mod notes;
mod plain;
mod properties;
mod strings;
mod worksheet;

use std::{path::Path, sync::Arc};

use sheetlab_model::{Position, Value};

pub(crate) use self::{properties::saved_at, strings::decode};
use crate::{
    DefinedName, Limits, Sheet, SheetId, Workbook, formula::Formula, package::Package, planted::PlantedRows,
    workbook::Settings, xml::Xml,
};

/// Why a file could not be read. The messages follow the file's name.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// The system could not open it.
    #[error("the file cannot be opened: {0}")]
    Io(#[from] std::io::Error),
    /// It has no bytes.
    #[error("the file is empty; ask for it again")]
    Empty,
    /// It needs a password.
    #[error("the file is encrypted; open it with its password and save it without one")]
    Encrypted,
    /// It is a workbook in a format that only LibreOffice reads faithfully; the text is the usual extension.
    #[error("the file is an .{0} workbook; install LibreOffice, or save it as .xlsx")]
    OtherFormat(&'static str),
    /// It is something else than a workbook.
    #[error("the file is not a workbook; save it as .xlsx from the spreadsheet program")]
    NotAWorkbook,
    /// It is a workbook, but broken.
    #[error("the file is damaged ({0}); ask for it again")]
    Damaged(String),
    /// It is past one of the [`Limits`], which the text names.
    #[error("the file is past a limit: {0}")]
    PastLimit(String),
}

impl Workbook {
    /// Reads an .xlsx or .xlsm file. The content decides what it is, not the extension.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, ReadError> {
        Self::from_bytes(std::fs::read(path)?)
    }

    /// Reads the bytes of an .xlsx or .xlsm file, within the default [`Limits`].
    pub fn from_bytes(bytes: impl Into<Arc<[u8]>>) -> Result<Self, ReadError> {
        Self::from_bytes_within(bytes, Limits::default())
    }

    /// Reads the bytes of an .xlsx or .xlsm file. The limits also hold for the copies that are made of it.
    pub fn from_bytes_within(bytes: impl Into<Arc<[u8]>>, limits: Limits) -> Result<Self, ReadError> {
        let package = format::open_package(bytes.into(), &limits)?;
        let main = package.main_part()?;
        let links = package.relationships(&main)?;
        let target = |id: &str| links.iter().find(|link| link.id == id).map(|link| link.target.clone());
        let mut outline = Outline::read(&package, &main, &limits)?;
        outline.settings.has_macros = links.iter().any(|link| link.kind == "vbaProject");
        outline.settings.has_rich_values = links.iter().any(|link| link.kind == "rdRichValue");

        let strings =
            match links.iter().find(|link| link.kind == "sharedStrings" && package.has(&link.target)) {
                Some(link) => strings::read_shared(&package, &link.target)?,
                None => Vec::new(),
            };
        let mut cells = cells::CellReader::new(&strings, outline.settings.notation.dates_from_1904, limits);
        let mut sheets = Vec::new();
        for (mut sheet, id) in outline.sheets {
            // Excel lists old macro modules as sheets without a part.
            if !id.is_empty() {
                let lost = || ReadError::Damaged(format!("the sheet {} has no content", sheet.name));
                sheet.part = target(&id).ok_or_else(lost)?;
                worksheet::read(&package, &mut sheet, &mut cells)?;
            }
            sheets.push(sheet);
        }
        if outline.asks_for_recalculation {
            forget_placeholder_values(&mut sheets);
        }

        let (own_sheets, planted) = (sheets.len(), PlantedRows::take(&mut sheets));
        let mut book = Self {
            sheets,
            own_sheets,
            names: outline.names,
            settings: outline.settings,
            package,
            planted,
            limits,
            directory: Default::default(),
        };
        book.take_former_pivot_tables();
        for (index, id) in outline.linked.iter().enumerate() {
            if let Some(part) = target(id) {
                links::read_cached(&mut book, &part, index + 1, &mut cells)?;
            }
        }
        book.settings.notation.may_have_decimal_comma =
            properties::is_in_a_comma_language(&book.package) || book.writes_decimal_commas();
        Ok(book)
    }

    /// Reads a changed copy of this file.
    pub fn reopened(&self, bytes: Vec<u8>) -> Result<Self, ReadError> {
        Self::from_bytes_within(bytes, self.limits)
    }

    /// The bytes that it was read from.
    pub fn bytes(&self) -> Arc<[u8]> {
        self.package.archive().into_inner().into_inner()
    }
}

/// What the workbook part says. Sheets and linked workbooks come with their relationship id.
#[derive(Default)]
struct Outline {
    sheets: Vec<(Sheet, String)>,
    linked: Vec<String>,
    names: Vec<DefinedName>,
    settings: Settings,
    asks_for_recalculation: bool,
}

impl Outline {
    fn read(package: &Package, part: &str, limits: &Limits) -> Result<Self, ReadError> {
        let text = package.text(part)?;
        let mut xml = Xml::new(part, &text);
        if xml.next_tag()?.is_none_or(|root| root.name() != "workbook") {
            return Err(ReadError::NotAWorkbook);
        }
        let mut outline = Self::default();
        while let Some(tag) = xml.next_tag()? {
            match tag.name() {
                "sheet" => {
                    let mut sheet = Sheet::default();
                    sheet.name = strings::decode(&tag.text_of("name")).into_owned();
                    sheet.hidden = tag.get("state").is_some_and(|state| state != "visible");
                    outline.sheets.push((sheet, tag.text_of("id")));
                }
                "externalReference" => outline.linked.push(tag.text_of("id")),
                "definedName" => {
                    let (name, formula) = (tag.text_of("name"), xml.text(&tag)?);
                    limits.check_formula(&formula, || format!("the name {name}"))?;
                    outline.names.push(DefinedName {
                        name,
                        scope: tag.parse("localSheetId").map(SheetId),
                        hidden: tag.flag("hidden") == Some(true),
                        formula: Formula::new(&formula, Position::default()),
                    });
                }
                "workbookPr" => {
                    outline.settings.notation.dates_from_1904 = tag.flag("date1904") == Some(true)
                }
                "calcPr" => {
                    outline.settings.iterates = tag.flag("iterate") == Some(true);
                    outline.settings.precision_as_displayed = tag.flag("fullPrecision") == Some(false);
                    outline.asks_for_recalculation = tag.flag("fullCalcOnLoad") == Some(true);
                }
                "extLst" => xml.skip(&tag)?,
                _ => {}
            }
        }
        Ok(outline)
    }
}

/// Libraries that cannot calculate save 0 for every formula and ask for a recalculation. Those are no saved values.
fn forget_placeholder_values(sheets: &mut [Sheet]) {
    let mut formulas = sheets.iter().flat_map(Sheet::cells).filter(|cell| cell.formula.is_some());
    if formulas.all(|cell| matches!(cell.value, Value::Empty | Value::Number(0.0))) {
        for sheet in sheets {
            let mut cells = sheet.cells().to_vec();
            cells.iter_mut().filter(|cell| cell.formula.is_some()).for_each(|cell| cell.value = Value::Empty);
            sheet.set_cells(cells);
        }
    }
}
