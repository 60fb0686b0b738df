//! The files that tell who is who in each package. They cannot be made again, so none is ever replaced.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};

use crate::{
    files::{output::Output, records::Records},
    study::Study,
};

/// Where version 0.1.0 kept its only key, in the output folder.
const IN_OUTPUT: &str = "package-key.csv";

pub struct StoredKey {
    pub number: u32,
    pub path: PathBuf,
}

fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("{} cannot be read", path.display()))
}

/// Stores each participant's old id and new one as the study's next key.
pub fn store(study: &Study, ids: &[(String, String)]) -> Result<StoredKey> {
    let rows = ids.iter().map(|(old, new)| [old.as_str(), new]);
    add(
        study,
        &Records::lock(&study.file.folder)?,
        &sheetlab_analysis::to_csv([["participant", "in_package"]].into_iter().chain(rows)),
    )
}

/// Copies a key that lies in the output folder to the study's records, unless they have it.
pub fn rescue(study: &Study, out: &Output) -> Result<Option<StoredKey>> {
    let path = out.folder().join(IN_OUTPUT);
    if !path.is_file() {
        return Ok(None);
    }
    let key = read(&path)?;
    let is_stored =
        || anyhow::Ok(all(study)?.values().any(|path| read(path).is_ok_and(|stored| stored == key)));
    if is_stored()? {
        return Ok(None);
    }
    add(study, &Records::lock(&study.file.folder)?, &key).map(Some)
}

fn add(study: &Study, records: &Records, key: &[u8]) -> Result<StoredKey> {
    let number =
        all(study)?.into_keys().next_back().unwrap_or(0).checked_add(1).context("no key number is left")?;
    let name = format!("{}{number}.csv", prefix(study));
    records.write(&name, key)?;
    Ok(StoredKey { number, path: study.file.folder.join(name) })
}

fn prefix(study: &Study) -> String {
    format!("{}.package-key-", study.file.stem)
}

fn all(study: &Study) -> Result<BTreeMap<u32, PathBuf>> {
    let (folder, prefix) = (study.file.folder.join("."), prefix(study).to_lowercase());
    let entries = fs::read_dir(&folder).with_context(|| format!("{} cannot be read", folder.display()))?;
    let keys = entries.flatten().filter_map(|entry| {
        let name = entry.file_name().to_string_lossy().to_lowercase();
        Some((name.strip_prefix(&prefix)?.strip_suffix(".csv")?.parse().ok()?, entry.path()))
    });
    Ok(keys.collect())
}
