//! A folder or a zip of submissions. It is only read, and a zip is never unpacked to disk.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use anyhow::{Context, Result, bail, ensure};
use walkdir::WalkDir;
use zip::ZipArchive;

/// The largest submission.
const MAX_FILE_BYTES: u64 = 100_000_000;

/// The files, by their path below the folder or inside the zip, written with `/`.
pub enum Store {
    Folder(BTreeMap<String, PathBuf>),
    Zip(BTreeMap<String, usize>, Mutex<ZipArchive<File>>),
}

/// What programs leave beside people's files: lock files, hidden files and thumbnails.
fn is_junk(name: &str) -> bool {
    let name = name.to_lowercase();
    (name.starts_with('.') && !matches!(name.as_str(), "." | ".."))
        || name.starts_with("~$")
        || name.ends_with(".tmp")
        || matches!(name.as_str(), "__macosx" | "thumbs.db" | "desktop.ini")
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

impl Store {
    pub fn open(path: &Path, study_folder: &Path) -> Result<Self> {
        Self::require_outside(path, study_folder, "the study file")?;
        if path.is_dir() {
            Self::open_folder(path).with_context(|| format!("the folder {} cannot be read", path.display()))
        } else if path.exists() {
            Self::open_zip(path)
                .with_context(|| format!("{} is neither a folder nor a whole zip", path.display()))
        } else {
            bail!("there is no folder or zip {}; put the submissions there", path.display())
        }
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

    fn open_folder(folder: &Path) -> Result<Self> {
        let mut files = BTreeMap::new();
        let walk = WalkDir::new(folder).follow_links(true).into_iter();
        for entry in
            walk.filter_entry(|entry| entry.depth() == 0 || !is_junk(&entry.file_name().to_string_lossy()))
        {
            let path = match entry {
                Ok(entry) if entry.file_type().is_file() => entry.into_path(),
                Ok(_) => continue,
                // A broken link or a closed folder is one person's unreadable file.
                Err(error) => match error.path().filter(|_| error.depth() > 0) {
                    Some(path) => path.to_owned(),
                    None => return Err(error.into()),
                },
            };
            let steps: Vec<_> =
                path.strip_prefix(folder)?.iter().map(|step| step.to_string_lossy()).collect();
            if !steps.iter().any(|step| is_junk(step)) {
                let name = steps.join("/");
                ensure!(
                    files.insert(name.clone(), path).is_none(),
                    "two files are called {name}; rename one"
                );
            }
        }
        Ok(Self::Folder(files))
    }

    fn open_zip(path: &Path) -> Result<Self> {
        let archive = ZipArchive::new(File::open(path)?)?;
        let mut files = BTreeMap::new();
        for (index, name) in archive.file_names().enumerate() {
            let name = name?.replace('\\', "/");
            if !name.ends_with('/') && !name.split('/').any(is_junk) {
                ensure!(files.insert(name.clone(), index).is_none(), "two files are called {name}");
            }
        }
        ensure!(!files.contains_key("[Content_Types].xml"), "it is a single document");
        Ok(Self::Zip(files, Mutex::new(archive)))
    }

    /// In a fixed order.
    pub fn names(&self) -> Vec<&str> {
        match self {
            Self::Folder(files) => files.keys().map(String::as_str).collect(),
            Self::Zip(files, _) => files.keys().map(String::as_str).collect(),
        }
    }

    /// The bytes of one of [`Self::names`].
    pub fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        match self {
            Self::Folder(files) => {
                let file = File::open(&files[name])?;
                read_bounded(file.metadata()?.len(), file)
            }
            Self::Zip(files, archive) => {
                let mut archive = archive.lock().unwrap_or_else(PoisonError::into_inner);
                let entry = archive.by_index(files[name])?;
                read_bounded(entry.size(), entry)
            }
        }
    }
}

fn read_bounded(stated_size: u64, file: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if stated_size > MAX_FILE_BYTES
        || file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_FILE_BYTES
    {
        return Err(io::Error::other(format!("it is past the limit of {} MB", MAX_FILE_BYTES / 1_000_000)));
    }
    Ok(bytes)
}
