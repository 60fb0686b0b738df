//! A folder or a zip of submissions. It is only read, and a zip is never unpacked to disk.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs::File,
    io::{self, Cursor, Read, Seek, SeekFrom},
    path::{Path, PathBuf},
    sync::Mutex,
};

use anyhow::{Context, Result, bail, ensure};
use walkdir::WalkDir;
use zip::ZipArchive;

use super::hosted::HostedFiles;
use crate::{
    files::{mutex::locked, output::require_outside},
    study::{Limits, Task},
};

/// What the zips inside a folder or a zip may take up, and how deep they may lie.
const MAX_NESTED_BYTES: usize = 1_000_000_000;
const MAX_NESTING: usize = 3;
/// Workbooks are packed already, so a zip of them does not grow like this.
const MAX_GROWTH: u64 = 50;

/// The files, by their path below the folder or inside the zip, written with `/`. A further zip is a folder.
#[derive(Default)]
pub struct Store {
    files: BTreeMap<String, Place>,
    archives: Vec<Mutex<ZipArchive<Box<dyn Source>>>>,
    limits: Limits,
    /// Their owners and task are known, so they are not among the [`Self::names`] that must be matched.
    pub hosted: HostedFiles,
}

enum Place {
    Disk(PathBuf),
    Zipped { archive: usize, entry: usize },
}

trait Source: Read + Seek + Send {}
impl<T: Read + Seek + Send> Source for T {}

/// What programs leave beside people's files: lock files, hidden files and thumbnails.
fn is_junk(name: &str) -> bool {
    let name = name.to_lowercase();
    (name.starts_with('.') && !matches!(name.as_str(), "." | ".."))
        || name.starts_with("~$")
        || name.ends_with(".tmp")
        || matches!(name.as_str(), "__macosx" | "thumbs.db" | "desktop.ini")
}

impl Store {
    pub fn open(task: &Task) -> Result<Self> {
        let path = task.submissions.get_ref();
        require_outside(path, &task.file.folder, "the study file")?;
        let mut store = Self { limits: task.limits, hosted: HostedFiles::open(task)?, ..Self::default() };
        if task.hosted.does_without(path) {
            return Ok(store);
        } else if path.is_dir() {
            store
                .add_folder(path)
                .with_context(|| format!("the folder {} cannot be read", path.display()))?;
        } else if path.exists() {
            let added =
                File::open(path).map_err(Into::into).and_then(|file| store.add_zip("", Box::new(file)));
            added.with_context(|| format!("{} is neither a folder nor a whole zip", path.display()))?;
        } else if task.finding.as_ref().is_none_or(|finding| finding.answers.is_none()) {
            bail!("there is no folder or zip {}; put the submissions there", path.display())
        }
        store.open_inner_zips();
        Ok(store)
    }

    /// One that cannot be opened stays a file, and is reported as any other that is no workbook.
    fn open_inner_zips(&mut self) {
        let (mut held, mut tried) = (0, BTreeSet::new());
        for _ in 0..MAX_NESTING {
            let zips = self.files.keys().filter(|name| name.to_lowercase().ends_with(".zip"));
            for name in Vec::from_iter(zips.filter(|&name| tried.insert(name.clone())).cloned()) {
                let source: io::Result<Box<dyn Source>> = match &self.files[&name] {
                    Place::Disk(path) => File::open(path).map(|file| Box::new(file) as _),
                    Place::Zipped { .. } if held > MAX_NESTED_BYTES => continue,
                    Place::Zipped { .. } => self.read(&name).map(|bytes| {
                        held += bytes.len();
                        Box::new(Cursor::new(bytes)) as _
                    }),
                };
                let before = self.files.len();
                if source.is_ok_and(|source| self.add_zip(&format!("{name}/"), source).is_ok())
                    && self.files.len() > before
                {
                    self.files.remove(&name);
                }
            }
        }
    }

    fn add_folder(&mut self, folder: &Path) -> Result<()> {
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
                    self.files.insert(name.clone(), Place::Disk(path)).is_none(),
                    "two files are called {name}; rename one"
                );
            }
        }
        Ok(())
    }

    fn add_zip(&mut self, prefix: &str, mut source: Box<dyn Source>) -> Result<()> {
        let packed = source.seek(SeekFrom::End(0))?;
        let mut archive = ZipArchive::new(source)?;
        // One person's zip that is past the limit stays one file, and gets that verdict.
        if !prefix.is_empty() {
            let sizes = (0..archive.len()).filter_map(|entry| Some(archive.by_index_raw(entry).ok()?.size()));
            let unpacked = sizes.fold(0, u64::saturating_add);
            let is_small = unpacked / 1_000_000 < self.limits.of_workbook().unpacked_mb;
            ensure!(is_small || unpacked / MAX_GROWTH <= packed, "it is past the limit");
        }
        let mut files = BTreeMap::new();
        for (entry, name) in archive.file_names().enumerate() {
            let name = name?.replace('\\', "/");
            ensure!(name != "[Content_Types].xml" && name != "mimetype", "it is a single document");
            if !name.ends_with('/') && !name.split('/').any(is_junk) {
                let place = Place::Zipped { archive: self.archives.len(), entry };
                ensure!(
                    files.insert(format!("{prefix}{name}"), place).is_none(),
                    "two files are called {name}"
                );
            }
        }
        self.files.extend(files);
        self.archives.push(Mutex::new(archive));
        Ok(())
    }

    /// Leaves out a file, such as one that belongs to another task.
    pub(super) fn remove(&mut self, name: &str) {
        self.files.remove(name);
    }

    /// In a fixed order.
    pub fn names(&self) -> Vec<&str> {
        self.files.keys().map(String::as_str).collect()
    }

    /// The bytes of one of [`Self::names`], or of a hosted file.
    pub fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        if let Some(read) = self.hosted.read(name) {
            return read.map_err(io::Error::other);
        }
        match self.files.get(name).ok_or(io::ErrorKind::NotFound)? {
            Place::Disk(path) => {
                let file = File::open(path)?;
                read_bounded(file.metadata()?.len(), file, self.limits.file_mb())
            }
            &Place::Zipped { archive, entry } => {
                let mut archive = locked(&self.archives[archive]);
                let entry = archive.by_index(entry)?;
                read_bounded(entry.size(), entry, self.limits.file_mb())
            }
        }
    }
}

fn read_bounded(stated_size: u64, file: impl Read, limit_mb: u64) -> io::Result<Vec<u8>> {
    if stated_size > limit_mb.saturating_mul(1_000_000) {
        return Err(io::Error::other(format!("it is larger than {limit_mb} MB (the limit `file_mb`)")));
    }
    let mut bytes = Vec::with_capacity(stated_size as usize + 1);
    if file.take(stated_size + 1).read_to_end(&mut bytes)? as u64 > stated_size {
        return Err(io::Error::other("it is larger than it says"));
    }
    Ok(bytes)
}
