//! `study.assignments.toml`: who was sent where.

use std::{collections::HashSet, fs, io::ErrorKind, path::Path};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use sheetlab_model::ParticipantId;

use super::fold;
use crate::{grades::FileHash, output::Output};

const FORMAT: u32 = 1;
const HEADING: &str =
    "# Written by `sheetlab assign`, which only ever adds entries. Keep it with the study.\n";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    pub id: ParticipantId,
    #[serde(default)]
    pub round: u32,
    /// Present if the condition was drawn.
    pub seed: Option<u64>,
    pub score: Option<f64>,
    pub track: Option<String>,
    pub condition: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    format: u32,
    #[serde(default)]
    assigned: Vec<Entry>,
}

#[derive(Serialize)]
struct Additions<'a> {
    assigned: &'a [Entry],
}

pub struct Stored {
    /// Its name, and its hash if it exists.
    pub file: FileHash,
    text: String,
    pub entries: Vec<Entry>,
}

impl Stored {
    pub fn read(study_file: &Path) -> Result<Self> {
        let path = study_file.with_extension("assignments.toml");
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let (text, file) = match fs::read_to_string(&path) {
            Ok(text) => (text.clone(), FileHash::new(&name, Some(text.as_bytes()))),
            Err(error) if error.kind() == ErrorKind::NotFound => {
                (format!("{HEADING}format = {FORMAT}\n"), FileHash::new(&name, None))
            }
            Err(error) => return Err(error).with_context(|| format!("{name} cannot be read")),
        };
        let damaged = || format!("{name} is damaged");
        let keys: toml::Table = toml::from_str(&text).with_context(damaged)?;
        let format = keys.get("format").and_then(toml::Value::as_integer);
        ensure!(format <= Some(FORMAT.into()), "{name} has a later format; install a newer sheetlab");
        let entries = toml::from_str::<File>(&text).with_context(damaged)?.assigned;
        let mut seen = HashSet::new();
        for Entry { id, .. } in &entries {
            ensure!(seen.insert(fold(id.as_str())), "{name} has two entries for {id}; keep one");
        }
        Ok(Self { file, text, entries })
    }

    /// Appends, so that comments in the file stay.
    pub fn add(&self, folder: &Path, assigned: &[Entry]) -> Result<()> {
        let text = format!("{}\n\n{}", self.text.trim_end(), toml::to_string(&Additions { assigned })?);
        Output::new(folder.join(".")).write(&self.file.file, text.as_bytes()).map(drop)
    }
}
