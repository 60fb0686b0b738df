//! What a workbook says of itself: whose handout it was, and when it was saved.
//!
//! The parts are searched as text, which costs far less than reading the workbook and also works for .ods.

use std::io::{Cursor, Read};

use chrono::{DateTime, FixedOffset};
use memchr::memmem;
use zip::ZipArchive;

use crate::files::hash::sha256;

/// The row's key, and the version of what follows.
const KEY: &str = "handout=1:";
/// What may follow it in the same row.
const TASK_KEY: &str = "task=";
const DIGITS: usize = 16;
const MAX_SEARCHED_BYTES: u64 = 50_000_000;
/// The hidden sheet's first cell starts with this, and lies within the first bytes of its part.
const MARK: &str = "sheetlab-handout:";
const HEAD_BYTES: u64 = 16_000;

/// A row in a handout's hidden sheet. Digests keep it from telling a name or a condition to whoever looks.
#[derive(Debug, PartialEq)]
pub struct Stamp {
    pub person: String,
    condition: String,
    /// In a study with `[[task]]`.
    task: Option<String>,
}

pub fn digest(text: &str) -> String {
    sha256(text.to_lowercase().as_bytes())[..DIGITS].to_owned()
}

impl Stamp {
    /// The id is empty in a handout that a whole condition shares.
    pub fn new(id: &str, condition: &str) -> Self {
        let person = digest(id);
        Self { condition: digest(&format!("{person} {condition}")), person, task: None }
    }

    pub fn at(self, task: Option<&str>) -> Self {
        Self { task: task.map(digest), ..self }
    }

    pub fn is_at(&self, task: &str) -> bool {
        self.task == Some(digest(task))
    }

    pub fn row(&self) -> String {
        let task = self.task.as_ref().map(|task| format!("{TASK_KEY}{task};")).unwrap_or_default();
        format!("{KEY}{}:{};{task}", self.person, self.condition)
    }

    pub fn is_personal(&self) -> bool {
        self.person != digest("")
    }

    pub fn is_for(&self, condition: &str) -> bool {
        self.condition == digest(&format!("{} {condition}", self.person))
    }

    pub fn of(file: &[u8]) -> Option<Self> {
        Self::in_text(&text_of(file))
    }

    pub fn in_text(text: &[u8]) -> Option<Self> {
        memmem::find_iter(text, KEY).find_map(|start| {
            let rest = str::from_utf8(text[start + KEY.len()..].get(..2 * DIGITS + 2)?).ok()?;
            let (person, condition) = rest.strip_suffix(';')?.split_once(':')?;
            let task = text[start + KEY.len() + rest.len()..].strip_prefix(TASK_KEY.as_bytes());
            let task = task.and_then(|task| Some(str::from_utf8(task.get(..DIGITS)?).ok()?.to_owned()));
            Some(Self { person: person.to_owned(), condition: condition.to_owned(), task })
        })
    }
}

/// The markup that holds a workbook's texts.
pub fn text_of(file: &[u8]) -> Vec<u8> {
    parts(file, |name| name.starts_with("xl/") || name == "content.xml")
}

/// A file's own date changes with every download and copy; this one does not.
pub fn saved(file: &[u8]) -> Option<DateTime<FixedOffset>> {
    let text = parts(file, |name| name == "docProps/core.xml");
    let text = String::from_utf8_lossy(&text);
    let date = text.split_once("<dcterms:modified")?.1.split(['>', '<']).nth(1)?;
    DateTime::parse_from_rfc3339(date.trim()).ok()
}

/// Empty for a damaged file, which grading will report. Of an ordinary sheet, only the start is unpacked.
fn parts(file: &[u8], is_wanted: impl Fn(&str) -> bool) -> Vec<u8> {
    let Ok(mut archive) = ZipArchive::new(Cursor::new(file)) else { return Vec::new() };
    let mut bytes = Vec::new();
    for index in 0..archive.len() {
        let name = archive.name_for_index(index).and_then(Result::ok);
        let Some(name) = name.filter(|name| name.ends_with(".xml") && is_wanted(name)) else { continue };
        let holds_all_text = name == "content.xml" || name.to_lowercase().contains("strings");
        let Ok(part) = archive.by_index(index) else { continue };
        let start = bytes.len();
        let mut part = part.take(MAX_SEARCHED_BYTES - start as u64);
        part.by_ref().take(HEAD_BYTES).read_to_end(&mut bytes).ok();
        if holds_all_text || memmem::find(&bytes[start..], MARK.as_bytes()).is_some() {
            part.read_to_end(&mut bytes).ok();
        }
    }
    bytes
}
