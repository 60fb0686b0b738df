//! Hidden copies of the saves in which marked findings were last seen.
//!
//! Following a cell takes the workbook that it was in, and the log must not hold that. Without its copy a mark is
//! still known at its old address, so a copy that cannot be written or read is no reason to stop.

use std::{fs, path::PathBuf};

use sheetlab_workbook::Workbook;

use super::{instance::beside, watcher::Inspected};
use crate::files::hash::sha256;

const EXTENSION: &str = "copy";

/// The most copies beside one log. The marks of older saves wait at their addresses.
pub const MOST_COPIES: usize = 8;

pub struct Copies {
    log: PathBuf,
}

impl Copies {
    pub fn beside(log: PathBuf) -> Self {
        Self { log }
    }

    /// A log may have been edited, so only what looks like a hash becomes part of a path.
    fn path(&self, hash: &str) -> Option<PathBuf> {
        let is_hash = !hash.is_empty() && hash.bytes().all(|digit| digit.is_ascii_hexdigit());
        is_hash.then(|| beside(&self.log, &format!("{hash}.{EXTENSION}")))
    }

    /// The save with this hash, if its copy is there and whole.
    pub fn open(&self, hash: &str) -> Option<Workbook> {
        let bytes = fs::read(self.path(hash)?).ok().filter(|bytes| sha256(bytes) == hash)?;
        Workbook::from_bytes(bytes).ok()
    }

    /// Copies the `current` save if it is among the `needed` ones, the latest first, and removes all others.
    pub fn keep(&self, needed: &[&str], current: &Inspected) {
        let kept = Vec::from_iter(needed.iter().take(MOST_COPIES).filter_map(|hash| self.path(hash)));
        if let Some(path) = self.path(&current.sha256).filter(|path| kept.contains(path))
            && !fs::metadata(&path).is_ok_and(|file| file.len() == current.bytes.len() as u64)
        {
            fs::write(path, &current.bytes).ok();
        }
        for path in self.existing().filter(|path| !kept.contains(path)) {
            fs::remove_file(path).ok();
        }
    }

    fn existing(&self) -> impl Iterator<Item = PathBuf> {
        let files = self.log.parent().and_then(|folder| fs::read_dir(folder).ok());
        files.into_iter().flatten().flatten().map(|file| file.path()).filter(|path| {
            let hash = path.file_stem().and_then(|stem| stem.to_str()?.rsplit('.').next());
            hash.and_then(|hash| self.path(hash)).as_ref() == Some(path)
        })
    }
}
