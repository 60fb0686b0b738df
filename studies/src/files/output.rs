//! The folder that results go to.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Component, Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;

use super::replace::replace;

const DRAFT_PREFIX: &str = ".sheetlab-draft-";

/// A folder whose files are either complete or not there.
#[derive(Clone)]
pub struct Output {
    folder: PathBuf,
}

/// A file that is being written. It takes its name when it is finished, and is removed if it is dropped.
pub struct Draft {
    file: NamedTempFile,
    path: PathBuf,
}

fn unwritable(path: &Path) -> String {
    format!("{} cannot be written; close it if it is open, or make room on the disk", path.display())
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
        let mut draft = self.draft(name)?;
        draft.append(bytes)?;
        draft.finish()
    }

    /// Writes what cannot be made again, such as decisions. It is on the disk before it replaces the old file.
    pub fn record(&self, name: impl AsRef<Path>, bytes: &[u8]) -> Result<PathBuf> {
        let mut draft = self.draft(name)?;
        draft.append(bytes)?;
        draft.file.as_file().sync_all().with_context(|| unwritable(&draft.path))?;
        draft.finish()
    }

    /// Starts a file that is too large to hold in memory.
    pub fn draft(&self, name: impl AsRef<Path>) -> Result<Draft> {
        let is_inside = name.as_ref().components().all(|step| matches!(step, Component::Normal(_)));
        let path = self.folder.join(name);
        ensure!(
            is_inside,
            "{} was not written, as it lies outside {}",
            path.display(),
            self.folder.display()
        );
        let file = create_beside(&path).with_context(|| unwritable(&path))?;
        Ok(Draft { file, path })
    }

    /// Removes the drafts that a killed command left. One that is still being written is locked.
    pub fn remove_abandoned_drafts(&self) {
        for entry in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            if entry.file_name().to_string_lossy().starts_with(DRAFT_PREFIX)
                && File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok())
            {
                fs::remove_file(entry.path()).ok();
            }
        }
    }
}

/// Whether `path` is `folder` or lies in it. Neither needs to exist.
fn is_inside(path: &Path, folder: &Path) -> bool {
    let real = |path: &Path| {
        let absolute = std::path::absolute(Path::new(".").join(path)).ok()?;
        absolute.ancestors().find_map(|existing| {
            Some(existing.canonicalize().ok()?.join(absolute.strip_prefix(existing).ok()?))
        })
    };
    real(path).zip(real(folder)).is_some_and(|(path, folder)| path.starts_with(folder))
}

/// The study's own files must not be taken for submissions, nor written among them.
pub fn require_outside(submissions: &Path, folder: &Path, what: &str) -> Result<()> {
    ensure!(
        !is_inside(folder, submissions),
        "{what} lies among the submissions in {}; give the submissions a folder of their own",
        submissions.display()
    );
    Ok(())
}

fn create_beside(path: &Path) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // Created as an ordinary file, since only its owner could read a temporary one.
    let file =
        tempfile::Builder::new().prefix(DRAFT_PREFIX).make_in(folder, |path| File::create_new(path))?;
    // Some network drives have no locks.
    file.as_file().try_lock().ok();
    Ok(file)
}

impl Draft {
    pub fn append(&mut self, bytes: &[u8]) -> Result<()> {
        self.file.as_file().write_all(bytes).with_context(|| unwritable(&self.path))
    }

    pub fn finish(self) -> Result<PathBuf> {
        self.file.as_file().unlock().ok();
        replace(self.file, &self.path).with_context(|| unwritable(&self.path))?;
        Ok(self.path)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_leads_out_of_the_folder() {
        let root = tempfile::tempdir().unwrap();
        let out = Output::new(root.path().join("out"));
        for name in [Path::new("../x"), Path::new("a/../../x"), &root.path().join("x")] {
            assert!(out.write(name, b"").is_err(), "{}", name.display());
        }
        assert_eq!(fs::read_dir(root.path()).unwrap().count(), 0);
    }

    #[test]
    fn only_a_draft_that_nobody_writes_is_removed() {
        let root = tempfile::tempdir().unwrap();
        let out = Output::new(root.path().to_owned());
        let abandoned = out.write(format!("{DRAFT_PREFIX}old"), b"").unwrap();
        let mut draft = out.draft("table.csv").unwrap();
        draft.append(b"whole").unwrap();
        out.remove_abandoned_drafts();
        assert!(!abandoned.exists());
        assert_eq!(fs::read(draft.finish().unwrap()).unwrap(), b"whole");
    }
}
