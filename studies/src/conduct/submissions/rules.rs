//! The `[submissions]` table, and which of a person's files counts.

use indexmap::IndexMap;
use serde::Deserialize;
use toml::Spanned;

use super::{Handin, Store, inside, is_workbook, systems::Systems};
use crate::files::hash::sha256;

#[derive(Default, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rules {
    /// The columns of the participants' table that together hold a person's name.
    #[serde(default)]
    pub names: Vec<Spanned<String>>,
    /// The column that names each person's team, whose file counts for all its members.
    pub team: Option<Spanned<String>>,
    #[serde(default)]
    several: Several,
    /// By id, the file that counts whatever the other rules say.
    #[serde(default)]
    pub choose: IndexMap<String, String>,
}

#[derive(Default, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Several {
    #[default]
    Review,
    Latest,
}

impl Rules {
    /// What happens to one person's workbooks that differ.
    pub fn several(&self) -> &'static str {
        if self.several == Several::Latest { "latest" } else { "review" }
    }

    /// Narrows the files to the one that counts, if a rule gives one, and says why. It knows no grade.
    pub(super) fn settle(&self, handin: &mut Handin, store: &Store, systems: &Systems) -> Option<String> {
        if handin.files.len() < 2 || !handin.contested.is_empty() {
            return None;
        }
        let contents = || handin.files.iter().map(|file| store.read(file).unwrap_or_default());
        let hashes: Vec<_> = contents().map(|bytes| sha256(&bytes)).collect();
        if hashes.iter().all(|hash| *hash == hashes[0]) {
            return Some(format!("{} files with the same bytes count as one", hashes.len()));
        }
        if self.several == Several::Review || !is_workbook(&handin.files[0]) {
            return None;
        }
        let exports: Vec<_> = handin.files.iter().map(|file| systems.read(file)).collect();
        let accounts: Vec<_> = exports.iter().flatten().map(|export| export.account).collect();
        if accounts.iter().any(|account| *account != accounts[0]) {
            return Some("none is the latest, as they come from different accounts".into());
        }
        let uploads: Option<Vec<_>> = exports.iter().map(|e| e.as_ref()?.upload.map(i128::from)).collect();
        let how = if uploads.is_some() { "uploaded" } else { "saved" };
        let saves = || contents().map(|bytes| Some(inside::saved(&bytes)?.timestamp().into())).collect();
        let latest = uploads.or_else(saves).and_then(|times| {
            let last = (0..times.len()).max_by_key(|&at| times[at])?;
            (0..times.len()).all(|at| times[at] < times[last] || hashes[at] == hashes[last]).then_some(last)
        });
        let Some(latest) = latest else { return Some("the files do not tell which is the latest".into()) };
        let chosen = handin.files.remove(latest);
        let others = std::mem::replace(&mut handin.files, vec![chosen]);
        Some(format!("the file that was {how} last counts, and not {}", others.join("; ")))
    }
}
