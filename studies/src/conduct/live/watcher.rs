//! Inspects the workbook after each save. It polls, which also works on network drives.

use std::{
    fs,
    panic::{self, AssertUnwindSafe},
    path::PathBuf,
    sync::{
        Arc,
        mpsc::{self, Receiver, Sender},
    },
    thread,
    time::{Duration, Instant, SystemTime},
};

use anyhow::{Context, Result, anyhow};
use sheetlab_inspect::{Anchors, Configuration};
use sheetlab_workbook::{Formats, Workbook};

use super::listing::Listing;
use crate::{STACK_BYTES, files::hash::sha256};

const POLL: Duration = Duration::from_millis(100);
/// By then a save is over, and even a file system that keeps times to two seconds would show another.
const SETTLED: Duration = Duration::from_millis(2500);

pub enum Watched {
    File(PathBuf),
    /// The workbook of this folder that was saved last, so that "Save as" loses nothing.
    Newest(PathBuf),
}

pub struct Inspected {
    pub file_name: String,
    pub sha256: String,
    pub saved: SystemTime,
    pub bytes: Arc<[u8]>,
    pub book: Workbook,
    pub formats: Formats,
    /// Where the scenarios' cells are.
    pub anchors: Anchors,
    pub listing: Listing,
}

#[derive(PartialEq)]
struct Stamp {
    path: PathBuf,
    modified: SystemTime,
    bytes: u64,
}

impl Stamp {
    fn of(path: PathBuf) -> Option<Self> {
        let file = fs::metadata(&path).ok()?;
        Some(Self { path, modified: file.modified().ok()?, bytes: file.len() })
    }
}

/// Formats that cannot be inspected count too: the page must say so, and not go on showing an older file.
fn is_workbook(name: &str) -> bool {
    !name.starts_with(['.', '~']) && crate::conduct::submissions::is_workbook(name)
}

impl Watched {
    fn stamp(&self) -> Option<Stamp> {
        match self {
            Self::File(path) => Stamp::of(path.clone()),
            Self::Newest(folder) => (fs::read_dir(folder).ok()?.flatten())
                .filter(|entry| is_workbook(&entry.file_name().to_string_lossy()))
                .filter_map(|entry| Stamp::of(entry.path()))
                .max_by_key(|stamp| (stamp.modified, stamp.path.clone())),
        }
    }

    /// Gives an inspection for each new content, and an error for a file that stays unreadable.
    pub fn watch(self, configuration: Configuration) -> Result<Receiver<Result<Inspected>>> {
        let (sender, receiver) = mpsc::channel();
        thread::Builder::new().stack_size(STACK_BYTES).spawn(move || self.poll(&configuration, &sender))?;
        Ok(receiver)
    }

    fn poll(&self, configuration: &Configuration, sender: &Sender<Result<Inspected>>) {
        let (mut stamp, mut changed) = (self.stamp(), Instant::now());
        let (mut last_sent, mut is_read, mut is_settled) = (None, false, false);
        loop {
            let settles = !is_settled && changed.elapsed() >= SETTLED;
            // A file may be locked for a while without its stamp changing, so a failure is tried again.
            if settles || !is_read {
                let result = read(stamp.as_ref(), last_sent.as_deref(), configuration).transpose();
                is_read = !matches!(result, Some(Err(_)));
                if let Some(result) = result.filter(|_| is_read || settles) {
                    last_sent = result.as_ref().ok().map(|inspected| inspected.sha256.clone());
                    if sender.send(result).is_err() {
                        return;
                    }
                }
                is_settled |= settles;
            }
            thread::sleep(if is_settled && !is_read { 5 * POLL } else { POLL });
            let now = self.stamp();
            if now != stamp {
                (stamp, changed, is_read, is_settled) = (now, Instant::now(), false, false);
            }
        }
    }
}

/// `None` if the file still has the `known` hash. A half-written zip lacks its directory, and is an error.
fn read(
    stamp: Option<&Stamp>,
    known: Option<&str>,
    configuration: &Configuration,
) -> Result<Option<Inspected>> {
    let stamp = stamp.context("the workbook is no longer in its folder")?;
    let file_name = stamp.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let bytes: Arc<[u8]> =
        fs::read(&stamp.path).with_context(|| format!("{file_name} cannot be read"))?.into();
    let sha256 = sha256(&bytes);
    if known == Some(&sha256) {
        return Ok(None);
    }
    let opened = Workbook::from_bytes(bytes.clone()).and_then(|book| Ok((book.formats()?, book)));
    let (formats, book) = opened.map_err(|error| anyhow!("{file_name}: {error}"))?;
    let inspect = || Listing::of(&book, &formats, configuration);
    let (listing, anchors) = panic::catch_unwind(AssertUnwindSafe(inspect))
        .map_err(|_| anyhow!("sheetlab failed on {file_name}"))?;
    Ok(Some(Inspected { file_name, sha256, saved: stamp.modified, bytes, book, formats, anchors, listing }))
}
