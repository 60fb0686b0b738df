//! Takes the pages, handouts and kits of those who no longer take part out of the output folder.

use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use sheetlab_model::ParticipantId;

use crate::{
    conduct::{live::log, submissions::is_workbook},
    files::{file_name, hash::sha256, output::Output},
    task::stamp::Stamp,
    terminal::warn,
};

/// The folders of feedback, without and with the hidden values.
pub const FEEDBACK: [&str; 2] = ["feedback", "feedback-with-values"];

/// The file name of each participant's page of feedback.
pub fn page_names(ids: &[&ParticipantId]) -> Vec<String> {
    let mut taken = HashSet::new();
    let name = |id: &str| {
        let name = file_name::of(id, "-_@. ");
        if taken.insert(name.to_lowercase()) {
            format!("{name}.html")
        } else {
            format!("{name}-{}.html", &sha256(id.as_bytes())[..8])
        }
    };
    ids.iter().map(|id| id.as_str()).map(name).collect()
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths =
        Vec::from_iter(fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()));
    paths.sort();
    paths
}

fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Removes only what shows by its contents that sheetlab wrote it. Gives a line for each.
pub fn remove(out: &Output, participants: &[&ParticipantId]) -> Result<String> {
    let pages: HashSet<_> = page_names(participants).iter().map(|name| name.to_lowercase()).collect();
    let people: HashSet<_> = participants.iter().map(|id| Stamp::new(id.as_str(), "").person).collect();
    let is_page = |path: &PathBuf| {
        name(path).ends_with(".html")
            && !pages.contains(&name(path))
            && fs::read_to_string(path).is_ok_and(|page| page.contains("<title>Feedback for "))
    };
    let is_handout = |path: &PathBuf| {
        let stamp = is_workbook(&name(path)).then(|| Stamp::of(&fs::read(path).ok()?)).flatten();
        stamp.is_some_and(|stamp| stamp.is_personal() && !people.contains(&stamp.person))
    };
    let within = |folder: &str| entries(&out.folder().join(folder));
    let mut outdated = Vec::from_iter(FEEDBACK.into_iter().flat_map(within).filter(is_page));
    outdated.extend(within("personal/handouts").into_iter().filter(is_handout));
    for kit in within("personal/kits").into_iter().filter(|kit| entries(kit).iter().any(is_handout)) {
        if entries(&kit).iter().any(|file| log::is_log(&name(file))) {
            warn(format!("{} is no participant's kit, but holds a log; delete it yourself.", kit.display()));
        } else {
            outdated.push(kit);
        }
    }
    let mut lines = String::new();
    for path in outdated {
        let removal = if path.is_dir() { fs::remove_dir_all(&path) } else { fs::remove_file(&path) };
        removal.with_context(|| format!("{} is no participant's; delete it", path.display()))?;
        lines += &format!("\nRemoved {}, which is no participant's any more.", path.display());
    }
    Ok(lines)
}
