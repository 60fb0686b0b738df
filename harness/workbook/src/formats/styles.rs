//! The styles part: fonts, fills, number formats, and the formats that combine them.

use rustc_hash::FxHashMap;

use super::{Alignment, Colour, Format, colour::Palette};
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
    while let Some(tag) = xml.next_tag()? {
        match tag.name() {
            "numFmt" => codes.extend(tag.parse::<usize>("numFmtId").zip(tag.get("formatCode"))),
            "font" => fonts.push(font(&mut xml, &tag, &palette)?),
            "fill" => fills.push(fill(&mut xml, &tag, &palette)?),
            "xf" => {
                let id = |name| tag.parse::<usize>(name).unwrap_or(0);
                let code = codes.get(&id("numFmtId")).map_or(built_in(id("numFmtId")), String::as_str);
                formats.push(Format {
                    fill: fills.get(id("fillId")).copied().flatten(),
                    alignment: alignment(&mut xml, &tag)?,
                    number_format: if code.eq_ignore_ascii_case("general") { "" } else { code }.to_owned(),
                    ..fonts.get(id("fontId")).cloned().unwrap_or_default()
                });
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

fn alignment(xml: &mut Xml, format: &Tag) -> Result<Alignment, ReadError> {
    let mut horizontal = None;
    while let Some(tag) = xml.next_inside(format)? {
        horizontal = horizontal.or(tag.get("horizontal"));
    }
    Ok(match horizontal.as_deref() {
        Some("left" | "justify" | "fill") => Alignment::Left,
        Some("center" | "centerContinuous" | "distributed") => Alignment::Centre,
        Some("right") => Alignment::Right,
        _ => Alignment::General,
    })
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
