//! What a sheet's part says about the looks of its cells, rows and columns.

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;
use sheetlab_model::{Area, Position};

use crate::{ReadError, package::Package, xml::Xml};

/// Styles are places in the workbook's list of formats.
#[derive(Debug, Clone, Default)]
pub(super) struct Layout {
    cells: FxHashMap<Position, u32>,
    rows: FxHashMap<u32, u32>,
    columns: Vec<Columns>,
    default_width: Option<f64>,
    recoloured: Vec<Area>,
}

#[derive(Debug, Clone)]
struct Columns {
    /// Counted from one.
    numbers: RangeInclusive<u32>,
    width: Option<f64>,
    hidden: bool,
    style: u32,
}

impl Layout {
    pub fn read(package: &Package, part: &str) -> Result<Self, ReadError> {
        let mut layout = Self::default();
        if part.is_empty() {
            return Ok(layout);
        }
        let text = package.text(part)?;
        let mut xml = Xml::new(part, &text);
        // Rows and cells may leave out their number, and then follow the one before.
        let (mut next, mut next_row) = (Position::default(), 0);
        while let Some(tag) = xml.next_tag()? {
            match tag.name() {
                "sheetFormatPr" => layout.default_width = tag.parse("defaultColWidth"),
                "col" => layout.columns.push(Columns {
                    numbers: tag.parse("min").unwrap_or(1)..=tag.parse("max").unwrap_or(0),
                    width: tag.parse("width"),
                    hidden: tag.flag("hidden") == Some(true),
                    style: tag.parse("style").unwrap_or(0),
                }),
                "row" => {
                    next =
                        Position::new(tag.parse::<u32>("r").map_or(next_row, |row| row.saturating_sub(1)), 0);
                    next_row = next.row.saturating_add(1);
                    if tag.flag("customFormat") == Some(true) {
                        layout.rows.insert(next.row, tag.parse("s").unwrap_or(0));
                    }
                }
                "c" => {
                    let at = tag.parse("r").unwrap_or(next);
                    next = Position::new(at.row, at.column + 1);
                    layout.cells.insert(at, tag.parse("s").unwrap_or(0));
                    xml.skip(&tag)?;
                }
                "conditionalFormatting" => layout.add_recoloured(&tag.text_of("sqref")),
                "sqref" => layout.add_recoloured(&xml.text(&tag)?),
                "dataValidations" | "sparklineGroups" | "customSheetViews" => xml.skip(&tag)?,
                _ => {}
            }
        }
        for link in package.relationships(part)?.iter().filter(|link| link.kind == "table") {
            let text = package.text(&link.target)?;
            layout.add_recoloured(
                &Xml::new(&link.target, &text)
                    .next_tag()?
                    .map(|table| table.text_of("ref"))
                    .unwrap_or_default(),
            );
        }
        Ok(layout)
    }

    fn add_recoloured(&mut self, areas: &str) {
        self.recoloured.extend(areas.split_whitespace().filter_map(|area| area.parse::<Area>().ok()));
    }

    fn column(&self, column: u32) -> Option<&Columns> {
        self.columns.iter().find(|columns| columns.numbers.contains(&column.saturating_add(1)))
    }

    pub fn cells(&self) -> impl Iterator<Item = (Position, u32)> {
        self.cells.iter().map(|(&at, &style)| (at, style))
    }

    pub fn style(&self, at: Position) -> u32 {
        let own = self.cells.get(&at).or_else(|| self.rows.get(&at.row)).copied();
        own.or_else(|| Some(self.column(at.column)?.style)).unwrap_or(0)
    }

    pub fn width(&self, column: u32) -> Option<f64> {
        let width = self.column(column).and_then(|columns| columns.width).or(self.default_width);
        width.filter(|width| (0.0..=256.0).contains(width))
    }

    pub fn is_hidden(&self, column: u32) -> bool {
        self.column(column).is_some_and(|columns| columns.hidden || columns.width == Some(0.0))
    }

    pub fn may_be_recoloured(&self, at: Position) -> bool {
        self.recoloured.iter().any(|area| area.contains(at))
    }
}
