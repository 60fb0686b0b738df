//! The folder that results go to.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};

/// A folder whose files are either complete or not there.
pub struct Output {
    folder: PathBuf,
}

impl Output {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Writes a file such as `handouts/control.xlsx`, and gives its path.
    pub fn write(&self, name: impl AsRef<Path>, bytes: &[u8]) -> Result<PathBuf> {
        let path = self.folder.join(name);
        write_atomically(&path, bytes).with_context(|| {
            format!("{} cannot be written; close it if it is open, or choose another --out", path.display())
        })?;
        Ok(path)
    }
}

fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // Created as an ordinary file, since only its owner could read a temporary one.
    let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    file.write_all(bytes)?;
    file.persist(path)?;
    Ok(())
}
