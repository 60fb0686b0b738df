//! The custom XML parts in which add-ins keep their data.

use std::{collections::BTreeMap, io::Read};

use crate::{ReadError, Workbook, xml::Xml};

/// A part is cut off here, and then counts as damaged.
const MAX_BYTES: u64 = 16 << 20;

/// An element of a custom XML part.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct CustomElement {
    /// Its name, without a prefix.
    pub name: String,
    /// Its attributes.
    pub attributes: BTreeMap<String, String>,
    /// Its text, if that was asked for.
    pub text: String,
}

impl Workbook {
    /// The elements below the root, in their order, of the first custom XML part with this root element.
    ///
    /// The text is read of the elements named in `leaves`.
    pub fn custom_xml(&self, root: &str, leaves: &[&str]) -> Result<Option<Vec<CustomElement>>, ReadError> {
        let mut archive = self.package.archive();
        for index in 0..archive.len() {
            let part = archive.name_for_index(index).and_then(Result::ok).unwrap_or_default().to_lowercase();
            let mut bytes = Vec::new();
            // A part that cannot even be opened is some other add-in's concern.
            if !part.starts_with("customxml")
                || !archive
                    .by_index(index)
                    .is_ok_and(|entry| entry.take(MAX_BYTES).read_to_end(&mut bytes).is_ok())
            {
                continue;
            }
            // Office writes some of these parts as UTF-16, with a byte order mark.
            let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
            let mut xml = Xml::new(&part, &text);
            if !xml.next_tag().is_ok_and(|tag| tag.is_some_and(|tag| tag.name() == root)) {
                continue;
            }
            let mut elements = Vec::new();
            while let Some(tag) = xml.next_tag()? {
                let attributes =
                    tag.attributes().map(|(key, _)| (key.to_owned(), tag.text_of(key))).collect();
                let text =
                    if leaves.contains(&tag.name()) { xml.text(&tag)?.into_owned() } else { String::new() };
                elements.push(CustomElement { name: tag.name().to_owned(), attributes, text });
            }
            return Ok(Some(elements));
        }
        Ok(None)
    }
}
