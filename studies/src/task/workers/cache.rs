//! Earlier answers, so that a review decision or a late file costs one file's work.

use std::{
    collections::HashSet,
    env, fs,
    path::{Path, PathBuf},
    sync::Mutex,
};

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;
use sheetlab_workbook::LibreOffice;

use super::{Job, locked};
use crate::{
    files::{hash::sha256, output::Output},
    study::Task,
};

const FOLDER: &str = ".sheetlab-cache";

/// A hash of all that a worker knows besides its job: the study, this program and LibreOffice.
///
/// For most jobs it covers the task's whole file, so that a key which comes to matter cannot be forgotten here. Programs are told
/// apart by size and date, since two builds may have one version and hashing them would take longer than grading.
pub fn fingerprint<J: Job>(task: &Task) -> Result<String> {
    let build =
        |program: &Path| fs::metadata(program).and_then(|file| Ok((file.len(), file.modified()?))).ok();
    let office = LibreOffice::find().map(|office| build(office.program()));
    let programs = format!("{} {:?} {office:?}", env!("CARGO_PKG_VERSION"), build(&env::current_exe()?));
    let file = (!J::READS_ONLY_GRADING_KEYS).then_some(&task.file.hash);
    let known = (programs, file, task.hash()?, task.workbook_hashes());
    Ok(sha256(&serde_json::to_vec(&known)?))
}

/// A file for each answer, named by the hash of its key.
pub struct Cache {
    folder: Output,
    asked: Mutex<HashSet<PathBuf>>,
}

impl Cache {
    pub fn new(out: &Output, job: &str) -> Self {
        Self { folder: Output::new(out.folder().join(FOLDER).join(job)), asked: Mutex::default() }
    }

    fn name(key: &str) -> PathBuf {
        sha256(key.as_bytes())[..32].into()
    }

    /// A damaged entry counts as none.
    pub fn get<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        let name = Self::name(key);
        let bytes = fs::read(self.folder.folder().join(&name));
        locked(&self.asked).insert(name);
        serde_json::from_slice(&bytes.ok()?).ok()
    }

    pub fn put(&self, key: &str, answer: &[u8]) -> Result<()> {
        self.folder.write(Self::name(key), answer).map(drop)
    }

    /// Nothing stays of a file that was withdrawn.
    pub fn prune(self) -> Result<()> {
        let asked = locked(&self.asked);
        for entry in fs::read_dir(self.folder.folder()).into_iter().flatten().flatten() {
            if !asked.contains(Path::new(&entry.file_name())) {
                let path = entry.path();
                fs::remove_file(&path)
                    .with_context(|| format!("{} is out of date; delete it", path.display()))?;
            }
        }
        Ok(())
    }
}
