//! Takes names and paths out of a workbook's file, and leaves its cells as they are.

use std::{
    collections::BTreeSet,
    io::{Cursor, Read, Write},
};

use anyhow::{Result, ensure};
use regex::{Captures, Regex};
use zip::{ZipArchive, ZipWriter, write::SimpleFileOptions};

const MAX_PART_BYTES: u64 = 512 << 20;
/// Parts that are left out, by a piece of their path.
const DROPPED: &str = "thumbnail|revisions/|printerSettings/|docProps/custom|docMetadata/|_xmlsignatures/";

/// The name and text of parts of a file.
type PartTexts = Vec<(String, String)>;

/// Remembers the names that it removed, so that they can be looked for elsewhere.
pub struct Scrubber {
    pub names: BTreeSet<String>,
    dropped: Regex,
    /// The digest of an id in a personal handout.
    stamp: regex::bytes::Regex,
    author: Regex,
    property: Regex,
    attribute: Regex,
    /// The end of a part's name, what to find in it, and what to put there.
    rules: Vec<(&'static str, Regex, &'static str)>,
}

impl Scrubber {
    pub fn new() -> Result<Self> {
        let link = format!(r#"(?i)<(?:Relationship|Override)\b[^>]*(?:{DROPPED})[^>]*/>"#);
        let rules = [
            (".rels", link.as_str(), ""),
            ("[content_types].xml", link.as_str(), ""),
            (
                ".rels",
                r#"Target="(?:file:|[A-Za-z]:|\\\\|/(?:Users|home|Volumes)/)[^"]*[/\\]"#,
                r#"Target=""#,
            ),
            ("core.xml", r"(?s)(<(?:\w+:)?coreProperties\b[^>]*>).*(</(?:\w+:)?coreProperties>)", "$1$2"),
            ("app.xml", r"(<(?:\w+:)?(?:Company|Manager|HyperlinkBase|Template)>)[^<]*", "$1"),
            ("workbook.xml", r#"(absPath\b[^>]*?\burl=")[^"]*"#, "$1"),
            ("workbook.xml", r"<\w+:revisionPtr\b[^>]*/>", ""),
            ("workbook.xml", r#"(<(?:\w+:)?customWorkbookView\b[^>]*?\bname=")[^"]*"#, "${1}View"),
            (".xml", r#"(<(?:\w+:)?pageSetup\b[^>]*?) \w+:id="[^"]*""#, "$1"),
        ];
        let rules = rules.map(|(part, pattern, with)| Ok((part, Regex::new(pattern)?, with)));
        Ok(Self {
            names: BTreeSet::new(),
            dropped: Regex::new(&format!("(?i){DROPPED}"))?,
            stamp: regex::bytes::Regex::new("handout=1:[0-9a-f]+:[0-9a-f]+;")?,
            author: Regex::new(r"(<(?:\w+:)?author>)([^<]+)")?,
            property: Regex::new(r"<(?:\w+:)?(?:creator|lastModifiedBy|Manager)(?: [^>]*)?>([^<]+)</")?,
            attribute: Regex::new(r#" (displayName|userId|userName|refreshedBy)="([^"]*)""#)?,
            rules: rules.into_iter().collect::<Result<_>>()?,
        })
    }

    /// The cleaned .xlsx or .xlsm file, and the text outside its cells in which a name may remain.
    pub fn clean(&mut self, bytes: &[u8]) -> Result<(Vec<u8>, PartTexts)> {
        let mut archive = ZipArchive::new(Cursor::new(bytes))?;
        let (mut cleaned, mut texts) = (ZipWriter::new(Cursor::new(Vec::new())), Vec::new());
        let options = SimpleFileOptions::DEFAULT.compression_level(Some(3));
        for index in 0..archive.len() {
            let entry = archive.by_index(index)?;
            let name = entry.name()?.replace('\\', "/");
            if entry.is_dir() || self.dropped.is_match(&name) {
                continue;
            }
            ensure!(entry.size() <= MAX_PART_BYTES, "{name} is too large");
            let mut content = Vec::new();
            entry.take(MAX_PART_BYTES).read_to_end(&mut content)?;
            let part = name.to_lowercase();
            let (text, _, is_binary) = encoding_rs::UTF_8.decode(&content);
            let is_bulk = ["sharedstrings", "calcchain", "cacherecords", "styles", "theme/", "media/"];
            if is_bulk.iter().any(|bulk| part.contains(bulk)) {
                // These repeat what the cells hold, or hold no text.
            } else if is_binary {
                texts.push((name.clone(), text.replace('\0', "")));
            } else {
                // A sheet's cells need not be searched.
                let (cells, rest) = text.split_at(text.rfind("sheetData>").unwrap_or(0));
                let rest = self.clean_part(&part, rest);
                content = [cells, &rest].concat().into_bytes();
                texts.push((name.clone(), rest));
            }
            if part.ends_with(".xml") {
                content = self.stamp.replace_all(&content, &b""[..]).into_owned();
            }
            cleaned.start_file(name, options)?;
            cleaned.write_all(&content)?;
        }
        Ok((cleaned.finish()?.into_inner(), texts))
    }

    fn clean_part(&mut self, part: &str, text: &str) -> String {
        let mut text = text.to_owned();
        if part.starts_with("docprops/") {
            self.names.extend(self.property.captures_iter(&text).map(|found| found[1].to_owned()));
        } else if part.starts_with("customxml/item") && !part.contains("props") {
            // The scenarios of an inspection stay. Other data of add-ins can name anyone.
            if !text.contains("sheetlab") {
                return "<removed/>".to_owned();
            }
        } else if part.contains("comment") {
            let mut authors = Vec::new();
            let numbered = self.author.replace_all(&text, |found: &Captures| {
                // `tc=` links a note to its thread.
                if found[2].starts_with("tc=") {
                    return found[0].to_owned();
                }
                authors.push(found[2].to_owned());
                format!("{}Author {}", &found[1], authors.len())
            });
            // Excel starts each note with its author's name.
            text = authors
                .iter()
                .fold(numbered.into_owned(), |text, name| text.replace(&format!(">{name}:"), ">Author:"));
            self.names.extend(authors);
        } else if ["persons/", "workbook.xml", "pivotcachedefinition"].iter().any(|kind| part.contains(kind))
        {
            let replaced = self.attribute.replace_all(&text, |found: &Captures| {
                self.names.insert(found[2].to_owned());
                format!(r#" {}="Author""#, &found[1])
            });
            text = replaced.into_owned();
        }
        for (_, pattern, with) in self.rules.iter().filter(|(end, ..)| part.ends_with(end)) {
            text = pattern.replace_all(&text, *with).into_owned();
        }
        text
    }
}
