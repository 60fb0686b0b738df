//! The `[submissions]` table.

use indexmap::IndexMap;
use serde::Deserialize;
use toml::Spanned;

#[derive(Default, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FileRules {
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

impl FileRules {
    /// What happens to one person's workbooks that differ.
    pub fn several(&self) -> &'static str {
        if self.several == Several::Latest { "latest" } else { "review" }
    }

    pub fn takes_latest(&self) -> bool {
        self.several == Several::Latest
    }
}
