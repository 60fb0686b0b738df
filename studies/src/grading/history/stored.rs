//! The histories of a replication package. The edits stay behind, since people may type anything and delete it again.

use std::{collections::BTreeMap, fs, io::ErrorKind};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use sheetlab_model::ParticipantId;

use super::History;
use crate::{files::format::refuse_later, study::Task};

const FORMAT: u32 = 1;

pub type Histories = BTreeMap<ParticipantId, History>;

#[derive(Serialize, Deserialize)]
struct File {
    format: u32,
    attempts: Histories,
}

/// Empty if the task has no such file.
pub(super) fn read(task: &Task) -> Result<Histories> {
    let path = Task::history_file(&task.file);
    let bytes = match fs::read(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Histories::new()),
        read => read.with_context(|| format!("{} cannot be read", path.display()))?,
    };
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    refuse_later(path.display(), serde_json::from_str(&text), FORMAT)?;
    let file = serde_json::from_str::<File>(&text);
    Ok(file
        .with_context(|| format!("{} is damaged; take it from the package again", path.display()))?
        .attempts)
}

pub fn text(attempts: Histories) -> Result<String> {
    Ok(serde_json::to_string_pretty(&File { format: FORMAT, attempts })? + "\n")
}
