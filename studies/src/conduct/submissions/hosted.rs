//! What was handed in through the browser, as the files that a participant with a kit would hand in.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use sheetlab_model::ParticipantId;

use crate::{
    conduct::{
        attempt::{Entry, Event},
        live::log,
    },
    files::database::{AttemptNumber, Database},
    study::Task,
};

#[derive(Default)]
pub struct HostedFiles {
    database: Option<Database>,
    /// By a path that treats the database as a folder.
    files: BTreeMap<String, (ParticipantId, AttemptNumber)>,
}

impl HostedFiles {
    /// Only what was there when the study was opened, so that a command's steps agree while people go on working.
    pub fn open(task: &Task) -> Result<Self> {
        let attempts =
            Vec::from_iter(task.hosted.attempts_at(task).filter(|attempt| attempt.handed_in.is_some()));
        let mut files = BTreeMap::new();
        for attempt in &attempts {
            for extension in ["xlsx"].into_iter().chain(attempt.has_log.then_some(log::EXTENSION)) {
                let path = format!("{}/{}.{extension}", task.hosted.name, attempt.participant);
                files.insert(path, (attempt.participant.clone(), attempt.number));
            }
        }
        let database = if attempts.is_empty() { None } else { Database::read(&task.study)? };
        Ok(Self { database, files })
    }

    /// Each path with its participant.
    pub fn owners(&self) -> impl Iterator<Item = (&str, &ParticipantId)> {
        self.files.iter().map(|(path, (owner, _))| (path.as_str(), owner))
    }

    /// `None` for a path that is not one of these.
    pub fn read(&self, path: &str) -> Option<Result<Vec<u8>>> {
        let (&(_, attempt), database) = self.files.get(path).zip(self.database.as_ref())?;
        let bytes = if log::is_log(path) {
            database.log(attempt).and_then(as_kit_log)
        } else {
            database.workbook(attempt)
        };
        Some(bytes.with_context(|| {
            format!("{path} cannot be read; if its participant has just withdrawn, run this again")
        }))
    }
}

/// It says when there was an edit, but not what was typed, so it can be published as a kit's log can.
fn as_kit_log(entries: Vec<Entry>) -> Result<Vec<u8>> {
    let (mut lines, mut edited) = (String::new(), entries.first().map(|entry| entry.time));
    for Entry { time, event } in entries {
        let mut event = match event {
            Event::Feedback(event) => event,
            Event::Edit { .. } => log::Event::Edit,
            _ => continue,
        };
        match &mut event {
            log::Event::Edit => edited = Some(time),
            log::Event::Inspection { saved, .. } => *saved = edited,
            _ => {}
        }
        lines += &(serde_json::to_string(&log::Entry::new(time, event))? + "\n");
    }
    Ok(lines.into_bytes())
}
