//! Finds old ids and names in what a package keeps.

use std::{
    collections::{BTreeSet, HashMap},
    sync::LazyLock,
};

use indexmap::{IndexMap, IndexSet};
use regex::{Captures, Regex};
use sheetlab_model::Value;
use sheetlab_workbook::Workbook;

use crate::submissions::{plain_words, written_out};

static CHARACTER: LazyLock<Regex> = LazyLock::new(|| pattern("&#(x?)([0-9a-fA-F]+);"));
static MARGIN: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"<(?:\w+:)?(?:odd|even|first)(Header|Footer)\b[^>]*>([^<]*)"));
static MARGIN_CODE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"&amp;(?:K[0-9A-Fa-f+-]{6}|\d+|[A-Z])|_x000[aAdD]_"));

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

/// What programs write where they know no author.
const NOBODY: [&str; 12] = [
    "author",
    "user",
    "admin",
    "administrator",
    "owner",
    "unknown",
    "unknown author",
    "microsoft office user",
    "windows user",
    "openpyxl",
    "sheetlab",
    "microsoft",
];

/// The texts of a package.
#[derive(Default)]
pub struct Texts(Vec<Text>);

struct Text {
    file: String,
    place: String,
    text: String,
    /// In markup, an id such as P12 is most likely an address.
    is_markup: bool,
}

impl Texts {
    pub fn add(&mut self, file: &str, place: &str, text: &str, is_markup: bool) {
        self.0.push(Text { file: file.into(), place: place.into(), text: text.into(), is_markup });
    }

    /// A part of a workbook's file. Codes such as `&L` run into the words of a page header, so those are read apart.
    pub fn add_part(&mut self, file: &str, part: &str, xml: &str) {
        let xml = CHARACTER.replace_all(xml, |found: &Captures| {
            let code = u32::from_str_radix(&found[2], if found[1].is_empty() { 10 } else { 16 });
            code.ok().and_then(char::from_u32).unwrap_or(' ').to_string()
        });
        let rest = MARGIN.replace_all(&xml, |found: &Captures| {
            let place = format!("a page {} ({part})", found[1].to_lowercase());
            self.add(file, &place, &MARGIN_CODE.replace_all(&found[2], " "), false);
            ""
        });
        self.add(file, part, &rest, true);
    }

    pub fn add_workbook(&mut self, file: &str, book: &Workbook) {
        for (_, sheet) in book.sheets() {
            self.add(file, "the name of a sheet", &sheet.name, false);
            for cell in sheet.cells() {
                if let Value::Text(text) = &cell.value {
                    self.add(file, &format!("{}!{}", sheet.name, cell.position), text, false);
                }
            }
        }
    }

    /// One warning for each id or name in each file. Numbers and words of two letters would be found everywhere.
    pub fn warnings<'a>(
        &self,
        ids: impl Iterator<Item = &'a str>,
        names: &'a BTreeSet<String>,
    ) -> Vec<String> {
        let mut sought: HashMap<String, Vec<_>> = HashMap::new();
        for (secret, is_id) in ids.map(|id| (id, true)).chain(names.iter().map(|name| (name.as_str(), false)))
        {
            let is_short_number = secret.len() < 5 && !secret.contains(char::is_alphabetic);
            for words in [plain_words(secret), plain_words(&written_out(secret))] {
                if secret.len() > 2 && !is_short_number && !NOBODY.contains(&words.join(" ").as_str()) {
                    let Some(first) = words.first() else { continue };
                    sought.entry(first.clone()).or_default().push((words, secret, is_id));
                }
            }
        }
        let mut found: IndexMap<_, IndexSet<&str>> = IndexMap::new();
        for Text { file, place, text, is_markup } in &self.0 {
            let words = plain_words(text);
            for (at, word) in words.iter().enumerate() {
                for (phrase, secret, is_id) in sought.get(word).into_iter().flatten() {
                    let may_be_address = *is_markup && *is_id && secret.len() < 6;
                    if !may_be_address && words[at..].starts_with(phrase) {
                        found.entry((file, *secret)).or_default().insert(place);
                    }
                }
            }
        }
        let warnings = found.into_iter().map(|((file, secret), places)| {
            format!("{file} still has \"{secret}\" in {}", Vec::from_iter(places).join(", "))
        });
        warnings.collect()
    }
}
