//! Finds old ids and names in what a package keeps.

use std::collections::{BTreeSet, HashMap, HashSet};

use sheetlab_model::Value;
use sheetlab_workbook::Workbook;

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

fn words(text: &str) -> Vec<String> {
    text.split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

impl Texts {
    pub fn add(&mut self, file: &str, place: &str, text: &str, is_markup: bool) {
        self.0.push(Text { file: file.into(), place: place.into(), text: text.into(), is_markup });
    }

    pub fn add_workbook(&mut self, file: &str, book: &Workbook) {
        let mut seen = HashSet::new();
        for (_, sheet) in book.sheets() {
            self.add(file, "the name of a sheet", &sheet.name, false);
            for cell in sheet.cells() {
                if let Value::Text(text) = &cell.value
                    && seen.insert(text)
                {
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
            let words = words(secret);
            let is_short_number = secret.len() < 5 && !secret.contains(char::is_alphabetic);
            if secret.len() > 2 && !is_short_number && !NOBODY.contains(&words.join(" ").as_str()) {
                let Some(first) = words.first() else { continue };
                sought.entry(first.clone()).or_default().push((words, secret, is_id));
            }
        }
        let (mut warnings, mut seen) = (Vec::new(), HashSet::new());
        for Text { file, place, text, is_markup } in &self.0 {
            let words = words(text);
            for (at, word) in words.iter().enumerate() {
                for (phrase, secret, is_id) in sought.get(word).into_iter().flatten() {
                    let may_be_address = *is_markup && *is_id && secret.len() < 6;
                    if !may_be_address && words[at..].starts_with(phrase) && seen.insert((file, phrase)) {
                        warnings.push(format!("{file} still has \"{secret}\" in {place}"));
                    }
                }
            }
        }
        warnings
    }
}
