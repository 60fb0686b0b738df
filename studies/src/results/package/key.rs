//! What stands for what in a package: ids, and the hashes and names of files.

use anyhow::{Result, anyhow};
use indexmap::IndexMap;
use sheetlab_analysis::Table;
use toml::Value;

use crate::{files::hash::sha256, grading::grades::StudyGrades, study::same_name};

/// The fewest digits that are taken for the start of a hash.
const MIN_HASH_DIGITS: usize = 8;

pub struct Key {
    /// Each participant's old id and new one, in the order of the grades.
    pub ids: Vec<(String, String)>,
    /// Each file's hash before and after cleaning.
    pub hashes: Vec<(String, String)>,
    /// Each submission's path before and after.
    pub files: Vec<(String, String)>,
}

pub fn salt() -> Result<[u8; 32]> {
    let mut salt = [0; 32];
    getrandom::fill(&mut salt).map_err(|error| anyhow!("no random ids can be drawn: {error}"))?;
    Ok(salt)
}

impl Key {
    /// Numbers the participants in an order drawn by the operating system, since the seed is published.
    pub fn draw(grades: &StudyGrades) -> Result<Self> {
        let salt = salt()?;
        let people = grades.attempts().into_iter().map(|attempt| attempt.graded.participant.as_str());
        // Without a participants' table, two tasks may spell one id differently.
        let people: IndexMap<_, _> = people.map(|id| (Table::fold(id), id)).collect();
        let mut ids = Vec::from_iter(people.values().map(|id| (id.to_string(), String::new())));
        let width = ids.len().to_string().len().max(3);
        let mut order = Vec::from_iter(ids.iter_mut());
        order.sort_by_cached_key(|(old, _)| sha256(&[&salt, old.as_bytes()].concat()));
        for (index, (_, new)) in order.into_iter().enumerate() {
            *new = format!("anon{:0width$}", index + 1);
        }
        Ok(Self { ids, hashes: Vec::new(), files: Vec::new() })
    }

    pub fn id(&self, old: &str) -> Option<&str> {
        self.ids.iter().find(|(known, _)| same_name(known, old)).map(|(_, new)| new.as_str())
    }

    /// Rewrites a part of the study file, or of a record beside it. `name` is its key there.
    ///
    /// Entries about a person are put in the order of the new ids, and dropped if that is no participant.
    pub fn translate(&self, name: &str, value: &mut Value, id_keys: &[&str]) {
        match value {
            Value::String(text) if id_keys.contains(&name) => {
                *text = self.id(text).unwrap_or("nobody").to_owned()
            }
            Value::String(text) => {
                let digits = text.to_lowercase();
                let hash = self
                    .hashes
                    .iter()
                    .find(|(old, _)| digits.len() >= MIN_HASH_DIGITS && old.starts_with(&digits));
                let file = self.files.iter().find(|(old, _)| name == "file" && old == text);
                if let Some((_, new)) = hash.or(file) {
                    text.clone_from(new);
                }
            }
            Value::Array(items) => {
                items.iter_mut().for_each(|item| self.translate(name, item, id_keys));
                let person = |item: &Value| {
                    let own = id_keys.contains(&name).then(|| item.as_str()).flatten();
                    own.or_else(|| id_keys.iter().find_map(|key| item.get(key)?.as_str())).map(str::to_owned)
                };
                items.retain(|item| item.is_str() || person(item).as_deref() != Some("nobody"));
                items.sort_by_key(|item| person(item).or_else(|| Some(item.get("submission")?.to_string())));
            }
            Value::Table(table) => {
                table.iter_mut().for_each(|(name, item)| self.translate(name, item, id_keys))
            }
            _ => {}
        }
    }
}
