//! Puts stand-ins in place of names and ids. A word has one stand-in throughout a package, so lookups keep working.

use std::sync::LazyLock;

use anyhow::Result;
use regex::{Captures, Regex};
use sha2::{Digest, Sha256};
use sheetlab_model::Address;
use sheetlab_workbook::Workbook;
use toml::Value;

use super::key::salt;
use crate::results::identities::{Identities, Person, replace_words};

/// Without vowels, a stand-in spells no name by chance.
const LETTERS: &[u8] = b"bcdfghjklmnpqrstvwxz";
const STAND_IN_LETTERS: usize = 6;

/// The texts of a log that come from the workbook: addresses, and the subjects of findings.
static FROM_WORKBOOK: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"("subject":)?("(?:[^"\\]|\\.)*")"#).expect("the pattern is valid"));

pub struct Aliases {
    pub known: Identities,
    salt: [u8; 32],
    /// The hash of a packaged workbook, and the old and new name of one of its tabs.
    tabs: Vec<(String, String, String)>,
}

impl Aliases {
    pub fn new(known: Identities) -> Result<Self> {
        Ok(Self { known, salt: salt()?, tabs: Vec::new() })
    }

    /// `own` are those whose file the text is from.
    pub fn text(&self, text: &str, own: &[Person]) -> String {
        self.known.replace(text, own, |found, _| replace_words(found, |word| self.stand_in(word)))
    }

    /// A number stays a number of its length. Any other stand-in may also name a sheet or a range.
    fn stand_in(&self, word: &str) -> String {
        let drawn = Sha256::digest([&self.salt, word.as_bytes()].concat());
        if word.bytes().all(|byte| byte.is_ascii_digit()) {
            return drawn.iter().take(word.len()).map(|byte| char::from(b'1' + byte % 9)).collect();
        }
        let letters = drawn.iter().map(|&byte| char::from(LETTERS[usize::from(byte) % LETTERS.len()]));
        format!("anon_{}", String::from_iter(letters.take(STAND_IN_LETTERS)))
    }

    pub fn log(&self, log: &str, own: &[Person]) -> String {
        let replaced = FROM_WORKBOOK.replace_all(log, |found: &Captures| {
            let subject = found.get(1).map_or("", |key| key.as_str());
            match serde_json::from_str::<String>(&found[2]) {
                Ok(text) if !subject.is_empty() || text.contains('!') => {
                    format!("{subject}{}", serde_json::Value::from(self.text(&text, own)))
                }
                _ => found[0].to_owned(),
            }
        });
        replaced.into_owned()
    }

    /// Notes the tabs that have another name in the packaged workbook with this hash.
    pub fn note_tabs(&mut self, hash: &str, before: &Workbook, after: &Workbook) {
        let pairs = before.sheets().zip(after.sheets()).map(|((_, old), (_, new))| (&old.name, &new.name));
        let renamed = pairs.filter(|(old, new)| old != new);
        self.tabs.extend(renamed.map(|(old, new)| (hash.to_owned(), old.clone(), new.clone())));
    }

    /// Rewrites the reasons and addresses in the study file, or in the decisions once they have the new hashes.
    ///
    /// An address is one in the workbooks with these hashes, unless its entry names a submission.
    pub fn record(&self, name: &str, value: &mut Value, workbooks: &[String]) {
        match value {
            Value::String(text) if name == "reason" => *text = self.text(text, &[]),
            Value::String(text) => {
                let Some((sheet, cells)) = text.rsplit_once('!') else { return };
                let Ok(mut at) = format!("{sheet}!A1").parse::<Address>() else { return };
                let mut tabs = self.tabs.iter().filter(|(hash, ..)| workbooks.contains(hash));
                if let Some((.., new)) =
                    tabs.find(|(_, old, _)| old.to_lowercase() == at.sheet.to_lowercase())
                {
                    at.sheet.clone_from(new);
                    *text = format!("{}{cells}", at.to_string().trim_end_matches("A1"));
                }
            }
            Value::Array(items) => items.iter_mut().for_each(|item| self.record(name, item, workbooks)),
            Value::Table(table) => {
                let submission =
                    table.get("submission").and_then(Value::as_str).map(|hash| vec![hash.to_owned()]);
                for (name, item) in table {
                    self.record(name, item, submission.as_deref().unwrap_or(workbooks));
                }
            }
            _ => {}
        }
    }
}

/// Makes the words that a study file's results rest on, such as conditions and inputs, the study's own.
pub fn add_vocabulary(known: &mut Identities, file: &Value) {
    const MAY_NAME_PEOPLE: [&str; 7] =
        ["reason", "participant", "participants", "submissions", "workbooks", "assignment", "title"];
    match file {
        Value::String(text) => known.add_vocabulary(text),
        Value::Array(items) => items.iter().for_each(|item| add_vocabulary(known, item)),
        Value::Table(table) => {
            for (key, item) in table.iter().filter(|(key, _)| !MAY_NAME_PEOPLE.contains(&key.as_str())) {
                known.add_vocabulary(key);
                add_vocabulary(known, item);
            }
        }
        _ => {}
    }
}
