//! The folder that a participant gets: the workbook, and what starts the page. Nothing in it names the condition.

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use sheetlab_inspect::Configuration;
use sheetlab_workbook::Workbook;

use super::{Live, log, watcher::Watched};
use crate::{
    files::{hash::sha256, output::Output},
    study::{Condition, Task},
};

pub(super) const MARKER: &str = "inspection.kit";
const FORMAT: u32 = 1;
const STEM: &str = "workbook";
const IDLE_SECONDS: u64 = 30 * 60;

const READ_ME: &str = "Read me first.txt";
const PROGRAMS: [&str; 2] = ["Start inspection", "Start inspection.exe"];
const SHELL: &str = "#!/bin/sh\ncd \"$(dirname \"$0\")\" && PATH=\"$PATH:$HOME/.cargo/bin\" exec sheetlab\n";
/// For machines on which sheetlab is installed. `pushd` also enters a network share.
const SCRIPTS: [(&str, &str); 3] = [
    ("Start on Windows.cmd", "@pushd \"%~dp0\"\r\n@sheetlab || pause\r\n"),
    ("Start on macOS.command", SHELL),
    ("Start on Linux.sh", SHELL),
];

/// The marker file. It fixes the configuration, so that no save can change or lose it.
#[derive(Serialize, Deserialize)]
pub(super) struct Kit {
    format: u32,
    id: String,
    idle_seconds: u64,
    configuration: Configuration,
}

/// Stands for the condition in a kit and its log, so that a study can tell who got the wrong kit.
pub(super) fn id(task: &Task, condition: &str) -> String {
    sha256(format!("{} {}", task.seed, condition.to_lowercase()).as_bytes())[..12].to_owned()
}

fn starters() -> impl Iterator<Item = &'static str> {
    PROGRAMS.into_iter().chain(SCRIPTS.map(|(name, _)| name))
}

pub(super) fn is_part(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    starters().chain([MARKER, READ_ME]).any(|part| part.eq_ignore_ascii_case(name))
}

impl Kit {
    pub(super) fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(MARKER);
        let advice = || format!("{} is damaged; ask for a new copy", path.display());
        let bytes = fs::read(&path).with_context(advice)?;
        let text = encoding_rs::UTF_8.decode(&bytes).0;
        crate::files::format::refuse_later(path.display(), serde_json::from_str(&text), FORMAT)?;
        serde_json::from_str(&text).with_context(advice)
    }

    pub(super) fn into_live(self, folder: &Path) -> Live {
        Live {
            watched: Watched::Newest(folder.to_owned()),
            configuration: self.configuration,
            log: folder.join(STEM).with_extension(log::EXTENSION),
            kit: Some(self.id),
            idle_limit: Duration::from_secs(self.idle_seconds),
        }
    }
}

/// What goes into one condition's kit.
pub struct Contents<'a> {
    pub condition: &'a Condition,
    pub handout: &'a [u8],
    pub extension: &'a str,
    /// A sheetlab program to put in, so that the participants' machines need none.
    pub program: Option<&'a Path>,
}

/// Writes `kits/CONDITION/task`, and gives its path. A kit that someone has worked in is left alone.
pub fn write(task: &Task, out: &Output, name: &str, contents: &Contents) -> Result<Option<PathBuf>> {
    write_to(task, out.folder().join("kits").join(name).join("task"), contents)
}

/// Like [`write`], in any folder.
pub fn write_to(task: &Task, folder: PathBuf, contents: &Contents) -> Result<Option<PathBuf>> {
    let Contents { condition, handout, extension, program } = *contents;
    let kit = Output::new(folder);
    if kit.folder().join(STEM).with_extension(log::EXTENSION).exists() {
        let folder = kit.folder().display();
        eprintln!("warning: {folder} holds a log and was not made again; delete it, and do not hand it out");
        return Ok(None);
    }
    let read = |file: &Path| fs::read(file).with_context(|| format!("{} cannot be read", file.display()));
    let program = program.map(read).transpose()?;
    // The workbook goes first and comes last, or a kit that was broken off would pass for one without inspection.
    let workbook = format!("{STEM}.{extension}");
    for part in [&workbook, MARKER, READ_ME] {
        fs::remove_file(kit.folder().join(part)).ok();
    }
    starters().for_each(|part| drop(fs::remove_file(kit.folder().join(part))));
    if condition.has_inspection() {
        write_inspection(task, &kit, contents, program)?;
    }
    kit.write(workbook, handout)?;
    Ok(Some(kit.folder().to_owned()))
}

fn write_inspection(task: &Task, kit: &Output, contents: &Contents, program: Option<Vec<u8>>) -> Result<()> {
    let Contents { condition, handout, .. } = *contents;
    let configuration =
        Configuration::carried_by(&Workbook::from_bytes(handout.to_vec())?)?.unwrap_or_default();
    let marker =
        Kit { format: FORMAT, id: id(task, &condition.name), idle_seconds: IDLE_SECONDS, configuration };
    kit.write(MARKER, &serde_json::to_vec(&marker)?)?;
    kit.write(READ_ME, include_bytes!("../../../templates/read-me.txt"))?;
    match program {
        Some(bytes) => {
            let is_for_windows = bytes.starts_with(b"MZ");
            write_executable(kit, PROGRAMS[usize::from(is_for_windows)], &bytes)?;
        }
        None => {
            SCRIPTS.iter().try_for_each(|(name, script)| write_executable(kit, name, script.as_bytes()))?
        }
    }
    Ok(())
}

fn write_executable(kit: &Output, name: &str, bytes: &[u8]) -> Result<()> {
    kit.write(name, bytes)?;
    #[cfg(unix)]
    fs::set_permissions(kit.folder().join(name), std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    Ok(())
}
