//! The text of cells.

use std::{borrow::Cow, sync::Arc};

use crate::{
    ReadError,
    package::Package,
    xml::{Tag, Xml},
};

pub(super) fn read_shared(package: &Package, part: &str) -> Result<Vec<Arc<str>>, ReadError> {
    let text = package.text(part)?;
    let mut xml = Xml::new(part, &text);
    let mut strings = Vec::new();
    while let Some(tag) = xml.next_tag()? {
        if tag.name() == "si" {
            strings.push(read_rich(&mut xml, &tag)?);
        }
    }
    Ok(strings)
}

/// The runs of a formatted text, joined. Phonetic guides are not part of it.
pub(super) fn read_rich(xml: &mut Xml, parent: &Tag) -> Result<Arc<str>, ReadError> {
    let mut text = Cow::Borrowed("");
    while let Some(tag) = xml.next_inside(parent)? {
        match tag.name() {
            "t" => text += xml.text(&tag)?,
            "rPh" => xml.skip(&tag)?,
            _ => {}
        }
    }
    Ok(decode(&text).into())
}

/// Undoes the `_x000D_` escapes of characters that XML cannot hold, and XML's own line ends.
pub(crate) fn decode(text: &str) -> Cow<'_, str> {
    if !text.bytes().any(|byte| matches!(byte, b'_' | b'\r')) {
        return Cow::Borrowed(text);
    }
    let text = text.replace("\r\n", "\n");
    let (mut decoded, mut rest) = (String::new(), text.as_str());
    while let Some((before, after)) = rest.split_once("_x") {
        decoded.push_str(before);
        let digits = after.get(..5).and_then(|code| code.strip_suffix('_'));
        match digits.and_then(|digits| char::from_u32(u32::from_str_radix(digits, 16).ok()?)) {
            Some(character) => {
                decoded.push(character);
                rest = &after[5..];
            }
            None => {
                decoded.push_str("_x");
                rest = after;
            }
        }
    }
    Cow::Owned(decoded + rest)
}
