//! From a workbook to its grid.

mod conditional;
mod layout;

use std::{collections::BTreeMap, sync::Arc};

use sheetlab_model::{Area, Position};

use super::{
    Array, Content, Grid, GridSheet, Name, SheetKey, Tab, formulas,
    pins::{Pin, Pinned, Pins},
};
use crate::{
    Cell, Format, Formats, Limits, PlantedName, ReadError, Sheet, SheetId, Workbook,
    formats::{Palette, conditional_formats},
    formula::{Formula, FormulaKind},
    package::links_of,
    workbook::same_name,
    xml::Xml,
};

/// What goes from the first file into every written one, as it is.
#[derive(Debug)]
pub(super) struct Carried {
    pub limits: Limits,
    pub precision_as_displayed: bool,
    /// The part with the last values of each linked workbook, and its list of links.
    pub linked: Vec<(String, Option<String>)>,
    /// The part that tells the language of the computer, and so its decimal mark.
    pub application: Option<String>,
}

/// The colours and formats that a workbook's conditional formats name by number.
struct Looks {
    palette: Palette,
    formats: Vec<Format>,
}

fn key(sheet: SheetId) -> SheetKey {
    SheetKey(format!("s{}", sheet.index() + 1).into())
}

impl Grid {
    /// The grid of a workbook, without the rows that were planted in it. [`losses`](super::losses) tells what else
    /// is left out.
    pub fn of(book: &Workbook) -> Result<Self, ReadError> {
        let (formats, looks) = (book.formats()?, Looks::of(book)?);
        let names = names(book);
        let ranges =
            range_names(&names, book.sheets().flat_map(|(_, sheet)| &sheet.tables).map(|table| &*table.name));
        let is_range = |name: &str| ranges.iter().any(|range| same_name(range, name));
        let is_planted = |id| {
            book.planted.as_ref().is_some_and(|rows| rows.sheet == id && book.sheet(id).extent().is_none())
        };
        let mut sheets = Vec::new();
        for (id, sheet) in book.sheets().filter(|(id, _)| !is_planted(*id)) {
            let mut layout = layout::read(book, sheet, &looks)?;
            for lines in layout.rows.iter_mut().chain(&mut layout.columns) {
                lines.format = known(&formats, lines.format);
            }
            let tab = Tab { id: key(id), name: sheet.name.clone(), is_hidden: sheet.hidden };
            let cells = Arc::new(cells(id, sheet, &formats, &is_range));
            sheets.push(GridSheet { tab, layout: Arc::new(layout), cells });
        }
        let formats =
            if formats.list().is_empty() { vec![Format::default()] } else { formats.list().to_vec() };
        Ok(Self {
            sheets,
            names,
            formats: Arc::new(formats),
            dates_from_1904: book.settings.notation.dates_from_1904,
            iterates: book.settings.iterates,
            pins: pins(book),
            carried: Arc::new(Carried::from(book)?),
        })
    }
}

fn known(formats: &Formats, format: u32) -> u32 {
    if (format as usize) < formats.list().len() { format } else { 0 }
}

/// The defined names that stand for several cells, and the names of the tables.
pub(super) fn range_names<'a>(names: &'a [Name], tables: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let is_range = |name: &&Name| {
        let formula = Formula::new(&name.formula, Position::default());
        formula.tree().is_ok_and(|tree| formulas::is_several(tree, &|_| true))
    };
    names.iter().filter(is_range).map(|name| name.name.as_str()).chain(tables).collect()
}

/// Without the planted ones, Excel's own, and those of linked workbooks.
fn names(book: &Workbook) -> Vec<Name> {
    let is_own =
        |name: &str| PlantedName::parse(name).is_none() && !name.starts_with("_xl") && !name.starts_with('[');
    let names = book.names().iter().filter(|defined| is_own(&defined.name)).map(|defined| Name {
        name: defined.name.clone(),
        formula: formulas::without_prefixes(&defined.formula.text_at(Position::default())),
        scope: defined.scope.map(key),
        is_hidden: defined.hidden,
    });
    names.collect()
}

fn cells(
    id: SheetId,
    sheet: &Sheet,
    formats: &Formats,
    is_range: formulas::IsRange,
) -> BTreeMap<Position, Content> {
    let mut cells =
        BTreeMap::from_iter(sheet.cells().iter().map(|cell| (cell.position, content(cell, is_range))));
    for (at, format) in formats.of_cells(id).filter(|(_, format)| *format != 0) {
        cells.entry(at).or_default().format = known(formats, format);
    }
    cells.retain(|_, content| *content != Content::default());
    cells
}

fn content(cell: &Cell, is_range: formulas::IsRange) -> Content {
    let array = |area: Area, is_fixed| Some(Array { rows: area.height(), columns: area.width(), is_fixed });
    let (formula, array) = match cell.formula.as_ref().map(|formula| (formula, formula.kind())) {
        None | Some((_, FormulaKind::DataTable(_))) => {
            return Content { value: cell.value.clone(), ..Content::default() };
        }
        Some((formula, _)) if formula.anchor(cell.position) != cell.position => return Content::default(),
        Some((formula, FormulaKind::Plain)) => (formula, None),
        Some((formula, FormulaKind::Array(area))) => (formula, array(area, true)),
        Some((formula, FormulaKind::Spill(area))) => (formula, array(area, false)),
    };
    Content {
        formula: Some(formulas::shown(formula, cell.position, is_range).into()),
        array,
        ..Content::default()
    }
}

fn pins(book: &Workbook) -> Pins {
    let pin = |what, sheet, area| Pin { what: Arc::new(what), sheet: key(sheet), area };
    // The names on a copy of a sheet count only once the original is gone.
    let (originals, copies): (Vec<_>, Vec<_>) =
        book.planted_names().partition(|(_, scope, _)| scope.is_none());
    let planted =
        BTreeMap::from_iter(copies.into_iter().chain(originals).map(|(name, _, cell)| (name, cell)));
    let planted =
        planted.into_iter().map(|(name, cell)| pin(Pinned::Name(name), cell.sheet, cell.position.into()));
    let mut pins = Vec::from_iter(planted);
    for (id, sheet) in book.sheets() {
        for crate::Table { name, area, has_header, has_totals, columns } in sheet.tables.iter().cloned() {
            pins.push(pin(Pinned::Table { name, has_header, has_totals, columns }, id, area));
        }
        pins.extend(sheet.pivot_tables.iter().map(|&area| pin(Pinned::PivotTable, id, area)));
        pins.extend(sheet.filtered.iter().map(|&area| pin(Pinned::Filter, id, area)));
    }
    Pins::new(pins)
}

impl Looks {
    fn of(book: &Workbook) -> Result<Self, ReadError> {
        let links = book.package.relationships(&book.package.main_part()?)?;
        let part = |kind: &str| links.iter().find(|link| link.kind == kind && book.package.has(&link.target));
        let styles =
            part("styles").map(|link| book.package.text(&link.target)).transpose()?.unwrap_or_default();
        let theme = part("theme").map(|link| link.target.as_str());
        let palette = Palette::read(&book.package, Xml::new("the styles", &styles), theme)?;
        Ok(Self { formats: conditional_formats(Xml::new("the styles", &styles), &palette)?, palette })
    }
}

impl Carried {
    fn from(book: &Workbook) -> Result<Self, ReadError> {
        let (package, main) = (&book.package, book.package.main_part()?);
        let (links, outline) = (package.relationships(&main)?, package.text(&main)?);
        let (mut xml, mut linked) = (Xml::new(&main, &outline), Vec::new());
        while let Some(tag) = xml.next_tag()? {
            if tag.name() == "externalReference"
                && let Some(link) = links.iter().find(|link| link.id == tag.text_of("id"))
            {
                linked.push((package.text(&link.target)?, package.text(&links_of(&link.target)).ok()));
            }
        }
        Ok(Self {
            limits: book.limits,
            precision_as_displayed: book.settings.precision_as_displayed,
            linked,
            application: package.text("docProps/app.xml").ok(),
        })
    }
}
