//! Keeps to one server for a log, and tells a second start where the first one's page is.

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
    thread,
    time::Duration,
};

use anyhow::{Context, Result, bail};
use tempfile::NamedTempFile;

use crate::files::{lock::Lock, replace::replace};

pub enum Claim {
    First(Instance),
    /// The address of the page that is served already.
    Taken(String),
}

pub struct Instance {
    _lock: Lock,
    address: PathBuf,
}

/// A hidden file beside the log, which a study takes for no submission.
pub fn beside(log: &Path, extension: &str) -> PathBuf {
    log.with_file_name(format!(".{}.{extension}", log.file_name().unwrap_or_default().display()))
}

impl Instance {
    pub fn claim(log: &Path) -> Result<Claim> {
        let (path, address) = (beside(log, "lock"), beside(log, "address"));
        let unwritable =
            || format!("{} cannot be written; work in a folder that you may write to", path.display());
        for _ in 0..50 {
            if let Some(lock) = Lock::take(&path).with_context(unwritable)? {
                fs::remove_file(&address).ok();
                return Ok(Claim::First(Self { _lock: lock, address }));
            }
            thread::sleep(Duration::from_millis(100));
            if let Ok(address) = fs::read_to_string(&address)
                && address.starts_with("http://127.0.0.1:")
            {
                return Ok(Claim::Taken(address));
            }
        }
        bail!("someone else is inspecting this workbook; work on a copy in a folder of your own")
    }

    /// The file is made as a temporary one, which on Unix only its owner can read.
    pub fn publish(&self, address: &str) -> Result<()> {
        let mut file = NamedTempFile::new_in(self.address.parent().unwrap_or(Path::new(".")))?;
        file.write_all(address.as_bytes())?;
        Ok(replace(file, &self.address)?)
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        fs::remove_file(&self.address).ok();
    }
}
