//! What a workbook says of itself: whose handout it was, and when it was saved.
//!
//! The parts are searched as text, which costs far less than reading the workbook and also works for .ods.

use std::io::{Cursor, Read};

use chrono::{DateTime, FixedOffset};
use zip::ZipArchive;

use crate::grades::sha256;

/// The row's key, and the version of what follows.
const KEY: &str = "handout=1:";
const DIGITS: usize = 16;
const MAX_SEARCHED_BYTES: u64 = 50_000_000;

/// A row in a handout's hidden sheet. Digests keep it from telling a name or a condition to whoever looks.
#[derive(Debug, PartialEq)]
pub struct Stamp {
    pub person: String,
    condition: String,
}

pub fn digest(text: &str) -> String {
    sha256(text.to_lowercase().as_bytes())[..DIGITS].to_owned()
}

impl Stamp {
    /// The id is empty in a handout that a whole condition shares.
    pub fn new(id: &str, condition: &str) -> Self {
        let person = digest(id);
        Self { condition: digest(&format!("{person} {condition}")), person }
    }

    pub fn row(&self) -> String {
        format!("{KEY}{}:{};", self.person, self.condition)
    }

    pub fn is_personal(&self) -> bool {
        self.person != digest("")
    }

    pub fn is_for(&self, condition: &str) -> bool {
        self.condition == digest(&format!("{} {condition}", self.person))
    }

    pub fn of(file: &[u8]) -> Option<Self> {
        let text = parts(file, |name| name.starts_with("xl/") || name == "content.xml");
        text.split(KEY).skip(1).find_map(|rest| {
            let (person, condition) = rest.get(..2 * DIGITS + 2)?.strip_suffix(';')?.split_once(':')?;
            Some(Self { person: person.to_owned(), condition: condition.to_owned() })
        })
    }
}

/// A file's own date changes with every download and copy; this one does not.
pub fn saved(file: &[u8]) -> Option<DateTime<FixedOffset>> {
    let text = parts(file, |name| name == "docProps/core.xml");
    let date = text.split_once("<dcterms:modified")?.1.split(['>', '<']).nth(1)?;
    DateTime::parse_from_rfc3339(date.trim()).ok()
}

/// Empty for a damaged file, which grading will report.
fn parts(file: &[u8], is_wanted: impl Fn(&str) -> bool) -> String {
    let Ok(mut archive) = ZipArchive::new(Cursor::new(file)) else { return String::new() };
    let mut bytes = Vec::new();
    for index in 0..archive.len() {
        if let Ok(part) = archive.by_index(index)
            && part.name().is_ok_and(|name| name.ends_with(".xml") && is_wanted(&name))
        {
            part.take(MAX_SEARCHED_BYTES - bytes.len() as u64).read_to_end(&mut bytes).ok();
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
