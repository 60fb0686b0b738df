//! Takes out the authors and paths that programs put into a workbook's file.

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

pub struct Scrubber {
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
            dropped: Regex::new(&format!("(?i){DROPPED}"))?,
            stamp: regex::bytes::Regex::new("handout=1:[0-9a-f]+:[0-9a-f]+;")?,
            author: Regex::new(r"(<(?:\w+:)?author>)([^<]+)")?,
            property: Regex::new(r"<(?:\w+:)?(?:creator|lastModifiedBy|Manager)(?: [^>]*)?>([^<]+)</")?,
            attribute: Regex::new(r#" (displayName|userId|userName|refreshedBy)="([^"]*)""#)?,
            rules: rules.into_iter().collect::<Result<_>>()?,
        })
    }

    /// The cleaned file, and the names that were removed.
    pub fn clean(&self, bytes: &[u8]) -> Result<(Vec<u8>, BTreeSet<String>)> {
        let (mut cleaned, mut names) = (ZipWriter::new(Cursor::new(Vec::new())), BTreeSet::new());
        let options = SimpleFileOptions::DEFAULT.compression_level(Some(3));
        for (name, mut content) in parts(bytes)?.into_iter().filter(|(name, _)| !self.dropped.is_match(name))
        {
            let part = name.to_lowercase();
            if let Ok(text) = str::from_utf8(&content)
                && !is_bulk(&part)
            {
                let (cells, rest) = split_off_cells(text);
                content = [cells, &self.clean_part(&part, rest, &mut names)].concat().into_bytes();
            }
            if part.ends_with(".xml") {
                content = self.stamp.replace_all(&content, &b""[..]).into_owned();
            }
            cleaned.start_file(name, options)?;
            cleaned.write_all(&content)?;
        }
        Ok((cleaned.finish()?.into_inner(), names))
    }

    fn clean_part(&self, part: &str, text: &str, names: &mut BTreeSet<String>) -> String {
        let mut text = text.to_owned();
        if part.starts_with("docprops/") {
            names.extend(self.property.captures_iter(&text).map(|found| found[1].to_owned()));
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
            names.extend(authors);
        } else if ["persons/", "workbook.xml", "pivotcachedefinition"].iter().any(|kind| part.contains(kind))
        {
            let replaced = self.attribute.replace_all(&text, |found: &Captures| {
                names.insert(found[2].to_owned());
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

/// The name and text of each part, without the cells.
pub fn markup(bytes: &[u8]) -> Result<Vec<(String, String)>> {
    let parts = parts(bytes)?.into_iter().filter(|(name, _)| !is_bulk(&name.to_lowercase()));
    // Macros hold their texts with two bytes to a letter.
    let text = |content: &[u8]| split_off_cells(&String::from_utf8_lossy(content)).1.replace('\0', "");
    Ok(parts.map(|(name, content)| (name, text(&content))).collect())
}

fn parts(bytes: &[u8]) -> Result<Vec<(String, Vec<u8>)>> {
    let (mut archive, mut parts) = (ZipArchive::new(Cursor::new(bytes))?, Vec::new());
    for index in 0..archive.len() {
        let entry = archive.by_index(index)?;
        let name = entry.name()?.replace('\\', "/");
        ensure!(entry.size() <= MAX_PART_BYTES, "{name} is too large");
        if !entry.is_dir() {
            let mut content = Vec::new();
            entry.take(MAX_PART_BYTES).read_to_end(&mut content)?;
            parts.push((name, content));
        }
    }
    Ok(parts)
}

/// Whether a part only repeats what the cells hold, or holds no text.
fn is_bulk(part: &str) -> bool {
    ["sharedstrings", "calcchain", "cacherecords", "styles", "theme/", "media/"]
        .iter()
        .any(|bulk| part.contains(bulk))
}

fn split_off_cells(xml: &str) -> (&str, &str) {
    xml.split_at(xml.rfind("sheetData>").unwrap_or(0))
}
