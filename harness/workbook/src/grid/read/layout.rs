//! What a sheet's part says besides its cells.

use sheetlab_model::{Area, Position};

use super::{Looks, conditional};
use crate::{
    ReadError, Sheet, Workbook,
    grid::{
        formulas::without_prefixes,
        layout::{Layout, Lines, PIXELS_PER_DIGIT, PIXELS_PER_POINT, Validation},
    },
    read::decode,
    xml::{Tag, Xml},
};

pub(super) fn read(book: &Workbook, sheet: &Sheet, looks: &Looks) -> Result<Layout, ReadError> {
    let mut layout = Layout { merged: sheet.merged.clone(), ..Layout::default() };
    if sheet.part.is_empty() {
        return Ok(layout);
    }
    let text = book.package.text(&sheet.part)?;
    let (mut xml, mut next_row, mut ranked) = (Xml::new(&sheet.part, &text), 0, Vec::new());
    while let Some(tag) = xml.next_tag()? {
        let pixels = |name, scale: f64| tag.parse::<f64>(name).map(|size| (size * scale).round() as u32);
        let is_hidden = tag.flag("hidden") == Some(true);
        match tag.name() {
            "sheetView" => layout.has_gridlines = tag.flag("showGridLines") != Some(false),
            "pane" if tag.text_of("state").starts_with("frozen") => {
                layout.frozen_columns = tag.parse("xSplit").unwrap_or(0);
                layout.frozen_rows = tag.parse("ySplit").unwrap_or(0);
            }
            "sheetFormatPr" => {
                layout.width = pixels("defaultColWidth", PIXELS_PER_DIGIT).unwrap_or(layout.width);
                layout.height = pixels("defaultRowHeight", PIXELS_PER_POINT).unwrap_or(layout.height);
            }
            "col" => {
                let [first, last] =
                    ["min", "max"].map(|end| tag.parse::<u32>(end).unwrap_or(1).saturating_sub(1));
                let (last, format) = (last.min(Position::LAST.column), tag.parse("style").unwrap_or(0));
                let size = pixels("width", PIXELS_PER_DIGIT);
                let (size, is_hidden) =
                    (size.filter(|size| ![0, layout.width].contains(size)), is_hidden || size == Some(0));
                add(&mut layout.columns, Lines { first, last, size, is_hidden, format });
            }
            "row" => {
                let row = tag.parse::<u32>("r").map_or(next_row, |number| number.saturating_sub(1));
                next_row = row.saturating_add(1);
                let format = tag.parse("s").filter(|_| tag.flag("customFormat") == Some(true)).unwrap_or(0);
                // The page fits any other row to its text, in the fonts that it has.
                let size = pixels("ht", PIXELS_PER_POINT).filter(|_| tag.flag("customHeight") == Some(true));
                add(
                    &mut layout.rows,
                    Lines { first: row, last: row.min(Position::LAST.row), size, is_hidden, format },
                );
                xml.skip(&tag)?;
            }
            "dataValidation" => layout.validations.extend(validation(&mut xml, &tag)?),
            "conditionalFormatting" => ranked.extend(conditional::read(&mut xml, &tag, looks)?),
            "customSheetViews" => xml.skip(&tag)?,
            _ => {}
        }
    }
    ranked.sort_by_key(|(priority, _)| *priority);
    layout.conditional_formats = ranked.into_iter().map(|(_, format)| format).collect();
    Ok(layout)
}

/// Leaves out lines that look as usual or are out of order, and joins those that look like the ones before.
fn add(list: &mut Vec<Lines>, new: Lines) {
    let look = |lines: &Lines| (lines.size, lines.is_hidden, lines.format);
    match list.last_mut() {
        _ if look(&new) == look(&Lines::default()) || new.first > new.last => {}
        Some(before) if before.last >= new.first => {}
        Some(before) if before.last + 1 == new.first && look(before) == look(&new) => before.last = new.last,
        _ => list.push(new),
    }
}

pub(super) fn areas(list: &str) -> Vec<Area> {
    list.split_whitespace().filter_map(|area| area.parse().ok()).collect()
}

fn validation(xml: &mut Xml, tag: &Tag) -> Result<Option<Validation>, ReadError> {
    // One that reads another sheet is stored as an extension, with elements in place of attributes.
    let (mut list, mut formulas) = (tag.text_of("sqref"), Vec::new());
    let is_extension = list.is_empty();
    while let Some(inner) = xml.next_inside(tag)? {
        match (inner.name(), is_extension) {
            ("formula1" | "formula2", false) | ("f", true) => {
                formulas.push(without_prefixes(&xml.text(&inner)?))
            }
            ("sqref", true) => list = xml.text(&inner)?.into_owned(),
            _ => {}
        }
    }
    let message = |name| tag.get(name).map(|text| decode(&text).into_owned());
    let validation = Validation {
        areas: areas(&list),
        kind: tag.get("type").unwrap_or_else(|| "none".into()),
        operator: tag.get("operator"),
        formulas,
        allows_blank: tag.flag("allowBlank") == Some(true),
        refuses: tag.flag("showErrorMessage") == Some(true)
            && tag.get("errorStyle").is_none_or(|style| style == "stop"),
        error: message("error"),
        prompt: message("prompt").filter(|_| tag.flag("showInputMessage") == Some(true)),
    };
    Ok((!validation.areas.is_empty()).then_some(validation))
}
