//! The notes and threaded comments on cells.

use std::collections::BTreeMap;

use super::strings::{decode, read_rich};
use crate::{CellRef, ReadError, Workbook, xml::Xml};

impl Workbook {
    /// The text of each cell's note, or of each message in its thread. This passes over the file again.
    pub fn notes(&self) -> Result<BTreeMap<CellRef, Vec<String>>, ReadError> {
        let (mut notes, mut threads) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<_>>::new());
        for (sheet, content) in self.sheets().filter(|(_, sheet)| !sheet.part.is_empty()) {
            for link in self.package.relationships(&content.part)? {
                if !["comments", "threadedComment"].contains(&&*link.kind) || !self.package.has(&link.target)
                {
                    continue;
                }
                let text = self.package.text(&link.target)?;
                let mut xml = Xml::new(&link.target, &text);
                while let Some(tag) = xml.next_tag()? {
                    let Some(position) = tag.parse("ref") else { continue };
                    let cell = CellRef { sheet, position };
                    if tag.name() == "comment" {
                        notes.entry(cell).or_default().push(read_rich(&mut xml, &tag)?.to_string());
                        continue;
                    }
                    while let Some(part) = xml.next_inside(&tag)? {
                        if part.name() == "text" {
                            threads.entry(cell).or_default().push(decode(&xml.text(&part)?).into_owned());
                        }
                    }
                }
            }
        }
        // Excel repeats each thread as a note, for older programs.
        notes.extend(threads);
        Ok(notes)
    }
}
