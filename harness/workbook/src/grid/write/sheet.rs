//! The part of one sheet.

use std::collections::BTreeMap;

use sheetlab_model::{Area, Position, Value};

use super::{attribute, list, root, styles::colour};
use crate::{
    Format,
    grid::{
        Content, GridSheet,
        formulas::{self, IsRange},
        layout::{
            ConditionalFormat, Layout, Lines, PIXELS_PER_DIGIT, PIXELS_PER_POINT, Rule, Stop, Validation,
        },
    },
    patch::{element, escape, new_cell},
};

/// `overlays` collects the formats of conditional formats, for the styles part.
pub(super) fn xml<'a>(
    sheet: &'a GridSheet,
    is_filtered: bool,
    table_links: &[String],
    is_range: IsRange,
    overlays: &mut Vec<&'a Format>,
) -> String {
    let layout = &sheet.layout;
    let sizes = attribute("defaultColWidth", digits(layout.width))
        + &attribute("defaultRowHeight", points(layout.height));
    let conditional = layout.conditional_formats.iter().zip(1..);
    let content = [
        element("", "sheetPr", &attribute("filterMode", is_filtered), ""),
        list("sheetViews", [view(layout)]),
        element("", "sheetFormatPr", &sizes, ""),
        list("cols", layout.columns.iter().map(|columns| columns_xml(columns, layout))),
        element("", "sheetData", "", &rows(sheet, is_range)),
        list(
            "mergeCells",
            layout.merged.iter().map(|area| element("", "mergeCell", &attribute("ref", area), "")),
        ),
        conditional.map(|(format, priority)| conditional_format(format, priority, overlays)).collect(),
        list("dataValidations", layout.validations.iter().map(validation)),
        list("tableParts", table_links.iter().map(|link| element("", "tablePart", link, ""))),
    ];
    root("worksheet", "", &content.concat())
}

fn digits(pixels: u32) -> f64 {
    f64::from(pixels) / PIXELS_PER_DIGIT
}

fn points(pixels: u32) -> f64 {
    f64::from(pixels) / PIXELS_PER_POINT
}

fn view(layout: &Layout) -> String {
    let corner = Position::new(layout.frozen_rows, layout.frozen_columns).offset(0, 0);
    let pane = corner.filter(|&corner| corner != Position::default()).map(|corner| {
        let split = attribute("xSplit", corner.column) + &attribute("ySplit", corner.row);
        element("", "pane", &(split + &attribute("topLeftCell", corner) + &attribute("state", "frozen")), "")
    });
    let attributes = attribute("showGridLines", layout.has_gridlines) + &attribute("workbookViewId", 0);
    element("", "sheetView", &attributes, &pane.unwrap_or_default())
}

fn columns_xml(columns: &Lines, layout: &Layout) -> String {
    let attributes = [
        attribute("min", columns.first + 1),
        attribute("max", columns.last + 1),
        attribute("width", digits(columns.size.unwrap_or(layout.width))),
        attribute("customWidth", true),
        attribute("hidden", columns.is_hidden),
        attribute("style", columns.format),
    ];
    element("", "col", &attributes.concat(), "")
}

fn rows(sheet: &GridSheet, is_range: IsRange) -> String {
    let mut rows = BTreeMap::<u32, (String, String)>::new();
    for lines in &sheet.layout.rows {
        let mut attributes = attribute("hidden", lines.is_hidden);
        attributes
            .extend(lines.size.map(|size| attribute("ht", points(size)) + &attribute("customHeight", true)));
        attributes.extend(
            (lines.format != 0).then(|| attribute("s", lines.format) + &attribute("customFormat", true)),
        );
        rows.extend((lines.first..=lines.last).map(|row| (row, (attributes.clone(), String::new()))));
    }
    for (&at, content) in sheet.cells.iter() {
        rows.entry(at.row).or_default().1 += &cell(at, content, is_range);
    }
    let row = |(row, (attributes, cells)): (u32, (String, String))| {
        element("", "row", &(attribute("r", row + 1) + &attributes), &cells)
    };
    rows.into_iter().map(row).collect()
}

fn cell(at: Position, content: &Content, is_range: IsRange) -> String {
    let mut attributes = format!(r#" r="{at}" s="{}""#, content.format);
    let Some(shown) = &content.formula else { return new_cell(&attributes, "", &content.value) };
    let (text, needs_array) = formulas::stored(shown, at, is_range);
    let area = content.array.and_then(|array| array.area(at)).or(needs_array.then_some(at.into()));
    if area.is_some() && !content.array.is_some_and(|array| array.is_fixed) {
        attributes += &attribute("cm", 1);
    }
    let kind = area.map(|area| attribute("t", "array") + &attribute("ref", area)).unwrap_or_default();
    new_cell(&attributes, &element("", "f", &kind, &escape(&text)), &Value::Empty)
}

fn areas(areas: &[Area]) -> String {
    attribute("sqref", Vec::from_iter(areas.iter().map(Area::to_string)).join(" "))
}

fn formula(name: &str, text: &str) -> String {
    element("", name, "", &escape(&formulas::with_prefixes(text)))
}

fn validation(rule: &Validation) -> String {
    let mut attributes =
        areas(&rule.areas) + &attribute("type", &rule.kind) + &attribute("allowBlank", rule.allows_blank);
    attributes += &(attribute("showErrorMessage", rule.refuses) + &attribute("showInputMessage", true));
    for (name, text) in [("operator", &rule.operator), ("error", &rule.error), ("prompt", &rule.prompt)] {
        attributes.extend(text.iter().map(|text| attribute(name, text)));
    }
    let formulas =
        ["formula1", "formula2"].iter().zip(&rule.formulas).map(|(name, text)| formula(name, text));
    element("", "dataValidation", &attributes, &String::from_iter(formulas))
}

fn conditional_format<'a>(
    format: &'a ConditionalFormat,
    priority: u32,
    overlays: &mut Vec<&'a Format>,
) -> String {
    let stop = |Stop { kind, value }: &Stop| {
        let value = value.as_ref().map(|value| attribute("val", value)).unwrap_or_default();
        element("", "cfvo", &(attribute("type", kind) + &value), "")
    };
    let (attributes, content) = match &format.rule {
        Rule::Formula { formula: text, format } => {
            overlays.push(format);
            (
                attribute("type", "expression") + &attribute("dxfId", overlays.len() - 1),
                formula("formula", text),
            )
        }
        Rule::Scale { stops, colours } | Rule::Bar { stops, colours } => {
            let kind = if matches!(format.rule, Rule::Bar { .. }) { "dataBar" } else { "colorScale" };
            let colours = colours.iter().map(|&shade| colour("color", shade));
            (attribute("type", kind), list(kind, stops.iter().map(stop).chain(colours)))
        }
    };
    let rule = element("", "cfRule", &(attributes + &attribute("priority", priority)), &content);
    element("", "conditionalFormatting", &areas(&format.areas), &rule)
}
