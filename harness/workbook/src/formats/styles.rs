//! The styles part: fonts, fills, number formats, and the formats that combine them.

use rustc_hash::FxHashMap;

use super::{Alignment, Border, Colour, Format, VerticalAlignment, colour::Palette};
use crate::{
    ReadError,
    package::Package,
    xml::{Tag, Xml},
};

pub(super) fn read(package: &Package, part: &str, theme: Option<&str>) -> Result<Vec<Format>, ReadError> {
    let text = package.text(part)?;
    let palette = Palette::read(package, Xml::new(part, &text), theme)?;
    let mut xml = Xml::new(part, &text);
    let (mut codes, mut fonts, mut fills, mut formats) =
        (FxHashMap::default(), Vec::new(), Vec::new(), Vec::new());
    let mut frames = Vec::new();
    while let Some(tag) = xml.next_tag()? {
        match tag.name() {
            "border" => frames.push(borders(&mut xml, &tag, &palette)?),
            "numFmt" => codes.extend(tag.parse::<usize>("numFmtId").zip(tag.get("formatCode"))),
            "font" => fonts.push(font(&mut xml, &tag, &palette)?),
            "fill" => fills.push(fill(&mut xml, &tag, &palette)?),
            "xf" => {
                let id = |name| tag.parse::<usize>(name).unwrap_or(0);
                let code = codes.get(&id("numFmtId")).map_or(built_in(id("numFmtId")), String::as_str);
                let mut format = Format {
                    fill: fills.get(id("fillId")).copied().flatten(),
                    borders: frames.get(id("borderId")).copied().unwrap_or_default(),
                    number_format: if code.eq_ignore_ascii_case("general") { "" } else { code }.to_owned(),
                    ..fonts.get(id("fontId")).cloned().unwrap_or_default()
                };
                align(&mut xml, &tag, &mut format)?;
                formats.push(format);
            }
            "cellStyleXfs" | "dxfs" | "extLst" | "Fallback" => xml.skip(&tag)?,
            _ => {}
        }
    }
    Ok(formats)
}

fn font(xml: &mut Xml, font: &Tag, palette: &Palette) -> Result<Format, ReadError> {
    let mut format = Format::default();
    while let Some(tag) = xml.next_inside(font)? {
        match tag.name() {
            "b" => format.bold = tag.flag("val").unwrap_or(true),
            "i" => format.italic = tag.flag("val").unwrap_or(true),
            "u" => format.underlined = tag.text_of("val") != "none",
            "strike" => format.struck = tag.flag("val").unwrap_or(true),
            "name" => format.font = tag.get("val"),
            "sz" => format.size = tag.parse::<f64>("val").map(|points| points.round() as u16),
            "color" => format.colour = palette.colour(&tag),
            _ => {}
        }
    }
    Ok(format)
}

fn fill(xml: &mut Xml, fill: &Tag, palette: &Palette) -> Result<Option<Colour>, ReadError> {
    let (mut pattern, mut front, mut back, mut stops) = (None, None, None, Vec::new());
    while let Some(tag) = xml.next_inside(fill)? {
        match tag.name() {
            "patternFill" => pattern = tag.get("patternType"),
            "fgColor" => front = palette.colour(&tag),
            "bgColor" => back = palette.colour(&tag),
            "color" => stops.extend(palette.colour(&tag)),
            _ => {}
        }
    }
    Ok(match pattern.as_deref() {
        None | Some("none") => Colour::mean(&stops),
        Some("solid") => front,
        Some(_) => {
            // Most patterns ink about a quarter of the cell.
            let back = back.unwrap_or(Colour::WHITE);
            Colour::mean(&[front.unwrap_or(Colour::BLACK), back, back, back])
        }
    })
}

fn borders(xml: &mut Xml, frame: &Tag, palette: &Palette) -> Result<[Option<Border>; 4], ReadError> {
    let mut borders = [None; 4];
    while let Some(edge) = xml.next_inside(frame)? {
        let colour = xml.next_inside(&edge)?.and_then(|tag| palette.colour(&tag)).unwrap_or(Colour::BLACK);
        if let Some(place) = ["left", "right", "top", "bottom"].iter().position(|name| *name == edge.name())
            && let Some(style) = edge.get("style").filter(|style| style != "none")
        {
            let is_thick = style.starts_with("medium") || style == "thick" || style == "double";
            borders[place] = Some(Border { is_thick, colour });
        }
    }
    Ok(borders)
}

fn align(xml: &mut Xml, parent: &Tag, format: &mut Format) -> Result<(), ReadError> {
    while let Some(tag) = xml.next_inside(parent)? {
        if tag.name() != "alignment" {
            continue;
        }
        format.alignment = match tag.get("horizontal").as_deref() {
            Some("left" | "justify" | "fill") => Alignment::Left,
            Some("center" | "centerContinuous" | "distributed") => Alignment::Centre,
            Some("right") => Alignment::Right,
            _ => Alignment::General,
        };
        format.vertical_alignment = match tag.get("vertical").as_deref() {
            Some("top" | "justify") => VerticalAlignment::Top,
            Some("center" | "distributed") => VerticalAlignment::Centre,
            _ => VerticalAlignment::Bottom,
        };
        format.wraps = tag.flag("wrapText") == Some(true);
    }
    Ok(())
}

/// The fonts and fills that conditional formats lay over a cell's own. `xml` is the styles part.
pub(crate) fn conditional_formats(mut xml: Xml, palette: &Palette) -> Result<Vec<Format>, ReadError> {
    let mut formats = Vec::new();
    while let Some(entry) = xml.next_tag()? {
        if entry.name() != "dxf" {
            continue;
        }
        let mut format = Format::default();
        while let Some(tag) = xml.next_inside(&entry)? {
            match tag.name() {
                "font" => format = font(&mut xml, &tag, palette)?,
                // Here a solid fill has its colour in the background.
                "bgColor" => format.fill = palette.colour(&tag),
                _ => {}
            }
        }
        formats.push(format);
    }
    Ok(formats)
}

/// The formats that files give by number alone. Where they depend on the reader's country, dates are
/// written year first and money has no symbol.
fn built_in(id: usize) -> &'static str {
    match id {
        1 => "0",
        2 => "0.00",
        3 => "#,##0",
        4 => "#,##0.00",
        5 | 6 | 37 | 38 | 41 | 42 => "#,##0;(#,##0)",
        7 | 8 | 39 | 40 | 43 | 44 => "#,##0.00;(#,##0.00)",
        9 => "0%",
        10 => "0.00%",
        11 => "0.00E+00",
        12 => "# ?/?",
        13 => "# ??/??",
        14 => "yyyy-mm-dd",
        15 => "d-mmm-yy",
        16 => "d-mmm",
        17 => "mmm-yy",
        18 => "h:mm AM/PM",
        19 => "h:mm:ss AM/PM",
        20 => "h:mm",
        21 => "h:mm:ss",
        22 => "yyyy-mm-dd h:mm",
        45 => "mm:ss",
        46 => "[h]:mm:ss",
        47 => "mm:ss.0",
        48 => "##0.0E+0",
        49 => "@",
        _ => "",
    }
}
