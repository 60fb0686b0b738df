//! The files beside the study that cannot be made again: decisions, assignments, frozen plans and packages' keys.

use std::{fs::File, path::Path};

use anyhow::{Context, Result};

use crate::files::output::Output;

/// The right to change them. Take it before reading what is to be changed, or another command's change is lost.
///
/// The system lifts the lock when the process ends, however it ends.
pub struct Records {
    _lock: File,
    folder: Output,
}

impl Records {
    /// Waits until no other command has them.
    pub fn lock(folder: &Path) -> Result<Self> {
        // The records themselves are replaced by each change, which would leave a lock on them behind.
        let folder = folder.join(".");
        let path = folder.join(".sheetlab.lock");
        let lock = File::options().create(true).append(true).read(true).open(&path).with_context(|| {
            format!("{} cannot be written; keep the study in a folder that you may write to", path.display())
        })?;
        // Some network drives have no locks.
        lock.lock().ok();
        Ok(Self { _lock: lock, folder: Output::new(folder) })
    }

    /// Replaces a file at once, or leaves it as it was.
    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        self.folder.record(name, bytes).map(drop)
    }
}
