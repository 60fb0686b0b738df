//! How cells look. Nothing here is read when a workbook is opened, since grading needs none of it.

mod colour;
mod display;
mod layout;
mod styles;

use serde::{Deserialize, Serialize};
use sheetlab_model::{Position, Value};

pub use self::colour::Colour;
use self::layout::Layout;
pub(crate) use self::{colour::Palette, styles::conditional_formats};
use crate::{CellRef, ReadError, SheetId, Workbook};

/// Where a cell's content stands between its left and right edge.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Alignment {
    /// Text on the left and numbers on the right.
    #[default]
    General,
    /// On the left.
    Left,
    /// In the middle.
    Centre,
    /// On the right.
    Right,
}

/// Where a cell's content stands between its top and bottom edge.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum VerticalAlignment {
    /// At the top.
    Top,
    /// In the middle.
    Centre,
    /// At the bottom.
    #[default]
    Bottom,
}

/// The line along one edge of a cell. Dashed and dotted lines count as thin.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Border {
    /// Whether it is thicker than usual, or double.
    pub is_thick: bool,
    /// Its colour.
    pub colour: Colour,
}

/// The format that a cell was given. Conditional formats and table styles are not part of it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Format {
    /// The font's colour, unless it is automatic.
    pub colour: Option<Colour>,
    /// The background, if it has one. A pattern or a gradient gives the mean of its colours.
    pub fill: Option<Colour>,
    /// Whether the font is bold.
    pub bold: bool,
    /// Whether the font is italic.
    pub italic: bool,
    /// Whether the text is underlined.
    pub underlined: bool,
    /// Whether the text is struck through.
    pub struck: bool,
    /// The name of the font.
    pub font: Option<String>,
    /// The size of the font, in whole points.
    pub size: Option<u16>,
    /// The horizontal alignment.
    pub alignment: Alignment,
    /// The vertical alignment.
    pub vertical_alignment: VerticalAlignment,
    /// Whether long text goes on in the next line.
    pub wraps: bool,
    /// The left, right, top and bottom border.
    pub borders: [Option<Border>; 4],
    /// The code of the number format, such as `0.00`; empty for General.
    pub number_format: String,
}

impl Format {
    /// Whether it shows a number as a day, month or year, and not just as a time.
    pub fn is_date(&self) -> bool {
        display::is_date(&self.number_format)
    }
}

/// The formats of all cells and columns of one workbook.
#[derive(Debug, Clone, Default)]
pub struct Formats {
    formats: Vec<Format>,
    plain: Format,
    sheets: Vec<Layout>,
    dates_from_1904: bool,
}

impl Workbook {
    /// Reads the formats. This passes over the whole file again, so keep the result.
    pub fn formats(&self) -> Result<Formats, ReadError> {
        let links = self.package.relationships(&self.package.main_part()?)?;
        let part = |kind: &str| {
            links
                .iter()
                .find(|link| link.kind == kind && self.package.has(&link.target))
                .map(|link| &*link.target)
        };
        let formats = part("styles").map(|styles| styles::read(&self.package, styles, part("theme")));
        let sheets = self.sheets().map(|(_, sheet)| Layout::read(&self.package, &sheet.part));
        Ok(Formats {
            formats: formats.transpose()?.unwrap_or_default(),
            plain: Format::default(),
            sheets: sheets.collect::<Result<_, _>>()?,
            dates_from_1904: self.settings.notation.dates_from_1904,
        })
    }
}

impl Formats {
    /// The format of a cell, filled or not.
    pub fn of(&self, at: CellRef) -> &Format {
        let index = self.sheets.get(at.sheet.index()).map_or(0, |sheet| sheet.style(at.position));
        self.formats.get(index as usize).unwrap_or(&self.plain)
    }

    /// The workbook's list of formats, into which cells, rows and columns point.
    pub(crate) fn list(&self) -> &[Format] {
        &self.formats
    }

    /// Each cell that the sheet's part mentions, with the place of its format in [`Self::list`].
    pub(crate) fn of_cells(&self, sheet: SheetId) -> impl Iterator<Item = (Position, u32)> {
        self.sheets.get(sheet.index()).into_iter().flat_map(Layout::cells)
    }

    /// A value as this cell shows it, in English. A number whose format is not understood shows as under General.
    pub fn text(&self, at: CellRef, value: &Value) -> String {
        display::text(value, &self.of(at).number_format, self.dates_from_1904)
    }

    /// The colour in which this cell shows a value, which the number format may set, unless it is automatic.
    pub fn text_colour(&self, at: CellRef, value: &Value) -> Option<Colour> {
        let format = self.of(at);
        display::colour(value, &format.number_format).or(format.colour)
    }

    /// Whether a conditional format or a table's style may give the cell other colours than its own.
    pub fn may_be_recoloured(&self, at: CellRef) -> bool {
        self.sheets.get(at.sheet.index()).is_some_and(|sheet| sheet.may_be_recoloured(at.position))
    }

    /// The width of a column in digits, margins included, as files store it. A digit is about 7 pixels wide.
    pub fn column_width(&self, sheet: SheetId, column: u32) -> f64 {
        self.sheets.get(sheet.index()).and_then(|sheet| sheet.width(column)).unwrap_or(64.0 / 7.0)
    }

    /// Whether a column is hidden, or has no width.
    pub fn is_column_hidden(&self, sheet: SheetId, column: u32) -> bool {
        self.sheets.get(sheet.index()).is_some_and(|sheet| sheet.is_hidden(column))
    }
}
