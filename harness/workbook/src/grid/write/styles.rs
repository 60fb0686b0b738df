//! The styles part. Each format has a font, fill and frame of its own.

use super::{attribute, list, root};
use crate::{Alignment, Colour, Format, VerticalAlignment, patch::element};

/// The ids below are Excel's own.
const FIRST_NUMBER_FORMAT: usize = 164;
/// Excel takes the first two fills to be these, whatever the file says.
const RESERVED_FILLS: [&str; 2] = ["none", "gray125"];

pub(super) fn xml(formats: &[Format], conditional: &[&Format]) -> String {
    let numbered = formats.iter().enumerate();
    let codes =
        numbered.clone().filter(|(_, format)| !format.number_format.is_empty()).map(|(place, format)| {
            let attributes = attribute("numFmtId", FIRST_NUMBER_FORMAT + place)
                + &attribute("formatCode", &format.number_format);
            element("", "numFmt", &attributes, "")
        });
    let fills = RESERVED_FILLS.map(|pattern| pattern_fill(pattern, "")).into_iter();
    let plain = r#"<xf numFmtId="0" fontId="0" fillId="0" borderId="0"/>"#;
    let overlay = |format: &&Format| {
        let fill = format.fill.map(|fill| pattern_fill("solid", &colour("bgColor", fill)));
        element("", "dxf", "", &(font(format) + &fill.unwrap_or_default()))
    };
    let content = [
        list("numFmts", codes),
        list("fonts", formats.iter().map(font)),
        list("fills", fills.chain(formats.iter().map(fill))),
        list("borders", formats.iter().map(frame)),
        list("cellStyleXfs", [plain.to_owned()]),
        list("cellXfs", numbered.map(|(place, format)| combination(place, format))),
        list("dxfs", conditional.iter().map(overlay)),
    ];
    root("styleSheet", "", &content.concat())
}

pub(super) fn colour(name: &str, Colour([red, green, blue]): Colour) -> String {
    element("", name, &attribute("rgb", format!("FF{red:02X}{green:02X}{blue:02X}")), "")
}

fn font(format: &Format) -> String {
    let flags =
        [("b", format.bold), ("i", format.italic), ("strike", format.struck), ("u", format.underlined)];
    let mut content = String::from_iter(
        flags.iter().filter(|(_, is_set)| *is_set).map(|(name, _)| element("", name, "", "")),
    );
    content.extend(format.size.map(|size| element("", "sz", &attribute("val", size), "")));
    content.extend(format.colour.map(|ink| colour("color", ink)));
    content.extend(format.font.iter().map(|name| element("", "name", &attribute("val", name), "")));
    element("", "font", "", &content)
}

fn pattern_fill(pattern: &str, colours: &str) -> String {
    list("fill", [element("", "patternFill", &attribute("patternType", pattern), colours)])
}

fn fill(format: &Format) -> String {
    format
        .fill
        .map_or_else(|| pattern_fill("none", ""), |fill| pattern_fill("solid", &colour("fgColor", fill)))
}

fn frame(format: &Format) -> String {
    let edges = ["left", "right", "top", "bottom"].into_iter().zip(format.borders).map(|(edge, border)| {
        let Some(border) = border else { return element("", edge, "", "") };
        let style = if border.is_thick { "medium" } else { "thin" };
        element("", edge, &attribute("style", style), &colour("color", border.colour))
    });
    list("border", edges)
}

fn combination(place: usize, format: &Format) -> String {
    let code = if format.number_format.is_empty() { 0 } else { FIRST_NUMBER_FORMAT + place };
    let fill = RESERVED_FILLS.len() + place;
    let ids = format!(r#" numFmtId="{code}" fontId="{place}" fillId="{fill}" borderId="{place}" xfId="0""#);
    let applied = r#" applyNumberFormat="1" applyFont="1" applyFill="1" applyBorder="1" applyAlignment="1""#;
    let horizontal = match format.alignment {
        Alignment::General => "general",
        Alignment::Left => "left",
        Alignment::Centre => "center",
        Alignment::Right => "right",
    };
    let vertical = match format.vertical_alignment {
        VerticalAlignment::Top => "top",
        VerticalAlignment::Centre => "center",
        VerticalAlignment::Bottom => "bottom",
    };
    let alignment = attribute("horizontal", horizontal)
        + &attribute("vertical", vertical)
        + &attribute("wrapText", format.wraps);
    element("", "xf", &(ids + applied), &element("", "alignment", &alignment, ""))
}
