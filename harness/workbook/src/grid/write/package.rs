//! The parts of a new file, with their links and types.

use std::{
    collections::BTreeMap,
    io::{Cursor, Write},
};

use zip::{DateTime, System, ZipWriter, result::ZipResult, write::SimpleFileOptions};

use super::attribute;
use crate::{package::links_of, patch::element};

pub(super) const MAIN: &str = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";
pub(super) const LINKS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
const PACKAGE: &str = "http://schemas.openxmlformats.org/package/2006";

/// A file is written after every edit, so speed counts for more than size.
const QUICKEST: i64 = 1;

#[derive(Default)]
pub(super) struct Package {
    parts: BTreeMap<String, String>,
    /// The entries of each part's list of links.
    links: BTreeMap<String, Vec<String>>,
    types: String,
}

impl Package {
    /// Adds a part to which `owner` links, and gives the attribute by which `owner` names it.
    pub fn add(&mut self, owner: &str, kind: &str, part: String, xml: String) -> String {
        let links = self.links.entry(links_of(owner)).or_default();
        let id = format!("rId{}", links.len() + 1);
        // Not every reader takes a path from the root.
        let (folder, _) = owner.rsplit_once('/').unwrap_or_default();
        let target = match part.strip_prefix(&format!("{folder}/")) {
            Some(below) => below.to_owned(),
            None if folder.is_empty() => part.clone(),
            None => part.replacen("xl/", "../", 1),
        };
        let link = attribute("Id", &id)
            + &attribute("Type", format!("{LINKS}/{kind}"))
            + &attribute("Target", target);
        links.push(element("", "Relationship", &link, ""));
        let content = match kind {
            "officeDocument" => "spreadsheetml.sheet.main".to_owned(),
            "extended-properties" => kind.to_owned(),
            _ => format!("spreadsheetml.{kind}"),
        };
        let content = format!("application/vnd.openxmlformats-officedocument.{content}+xml");
        let entry = attribute("PartName", format!("/{part}")) + &attribute("ContentType", content);
        self.types += &element("", "Override", &entry, "");
        self.parts.insert(part, xml);
        attribute("r:id", id)
    }

    /// Gives a part a ready-made list of links.
    pub fn set_links(&mut self, part: &str, xml: String) {
        self.parts.insert(links_of(part), xml);
    }

    pub fn zip(mut self) -> ZipResult<Vec<u8>> {
        let root = |name, kind, content: &str| {
            element("", name, &attribute("xmlns", format!("{PACKAGE}/{kind}")), content)
        };
        for (part, links) in self.links {
            self.parts.insert(part, root("Relationships", "relationships", &links.concat()));
        }
        let links = r#"<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>"#;
        self.parts.insert(
            "[Content_Types].xml".into(),
            root("Types", "content-types", &format!("{links}{}", self.types)),
        );
        // Neither the clock nor the operating system may show in the bytes.
        let options =
            SimpleFileOptions::default().last_modified_time(DateTime::default()).system(System::Dos);
        let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
        for (part, xml) in self.parts {
            writer.start_file(part, options.compression_level(Some(QUICKEST)))?;
            writer.write_all(xml.as_bytes())?;
        }
        Ok(writer.finish()?.into_inner())
    }
}
