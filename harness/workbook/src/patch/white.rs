//! Gives a cell another font colour, and leaves the rest of its format.

use sheetlab_model::Position;

use super::{
    PatchError,
    element::{Element, Replacements, element},
    marked::append_styles,
    parts::Parts,
};
use crate::{CellRef, Colour, ReadError, Workbook};

impl Workbook {
    /// The bytes of a copy in which a filled cell has a white font.
    pub fn with_white_font(&self, cell: CellRef) -> Result<Vec<u8>, PatchError> {
        self.with_font_colour(cell, Colour::WHITE)
    }

    /// The bytes of a copy in which a filled cell's font has this colour.
    pub fn with_font_colour(&self, cell: CellRef, colour: Colour) -> Result<Vec<u8>, PatchError> {
        let refused = |cause: &str| PatchError::Refused { cell: self.address(cell), cause: cause.into() };
        let links = self.package.relationships(&self.package.main_part()?)?;
        let link = links.iter().find(|link| link.kind == "styles");
        let link =
            link.ok_or_else(|| refused("the file has no formats; save it in a spreadsheet program"))?;
        let part = &self.sheet(cell.sheet).part;
        let (xml, mut styles) = (self.package.text(part)?, self.package.text(&link.target)?);
        let stored = stored_cell(&xml, cell.position)?.ok_or_else(|| refused("it is empty"))?;
        let style = add_style(&mut styles, stored.get("s").unwrap_or(0), colour)?;
        let attributes = format!("{} s=\"{style}\"", stored.attributes_without(&["s"]));
        let mut changes = Replacements::default();
        changes.replace(
            stored.span.clone(),
            element(stored.prefix(), "c", &attributes, &xml[stored.inner.clone()]),
        );
        let mut parts = Parts::new(&self.package);
        parts.replace(part, changes.apply(&xml));
        parts.replace(&link.target, styles);
        Ok(parts.zip()?)
    }
}

fn stored_cell(xml: &str, at: Position) -> Result<Option<Element<'_>>, ReadError> {
    for row in entries(xml, "sheetData")? {
        if let Some(cell) = row.children()?.into_iter().find(|cell| cell.get("r") == Some(at)) {
            return Ok(Some(cell));
        }
    }
    Ok(None)
}

fn entries<'a>(xml: &'a str, list: &str) -> Result<Vec<Element<'a>>, ReadError> {
    let sections = Element::root(xml)?.children()?;
    sections.iter().find(|section| section.name() == list).map_or(Ok(Vec::new()), Element::children)
}

/// Adds a copy of a cell style with this font colour, and gives its number.
fn add_style(styles: &mut String, original: usize, colour: Colour) -> Result<usize, ReadError> {
    let before = styles.clone();
    let (formats, fonts) = (entries(&before, "cellXfs")?, entries(&before, "fonts")?);
    let format = formats.get(original);
    let font = fonts.get(format.and_then(|format| format.get("fontId")).unwrap_or(0_usize));
    // The children are flat, and `append_styles` adds the namespace prefix.
    let children = |parent: Option<&Element>| -> Result<String, ReadError> {
        let children = parent.map_or(Ok(Vec::new()), Element::children)?;
        let kept = children.iter().filter(|child| !["color", "extLst"].contains(&child.name()));
        Ok(kept.map(|child| element("", child.name(), &child.attributes_without(&[]), "")).collect())
    };
    let mut font = children(font)?;
    let place = font.find("<name").unwrap_or(font.len());
    let [red, green, blue] = colour.0;
    font.insert_str(place, &format!(r#"<color rgb="FF{red:02X}{green:02X}{blue:02X}"/>"#));
    let font = append_styles(styles, "fonts", &element("", "font", "", &font))?;
    let others = format.map(|format| format.attributes_without(&["fontId", "applyFont"])).unwrap_or_default();
    let attributes = format!(r#"{others} fontId="{font}" applyFont="1""#);
    append_styles(styles, "cellXfs", &element("", "xf", &attributes, &children(format)?))
}
