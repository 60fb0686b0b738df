//! The files that were handed in, and whose they are.

mod hosted;
mod ids;
mod ilias;
mod matching;
mod names;
mod people;
mod rules;
mod store;
mod systems;
mod tasks;

use anyhow::Result;
use sheetlab_workbook::{LibreOffice, ReadError, Workbook};

pub use matching::{Account, Handin, Matching, Roll, Stray};
pub use names::{plain_words, written_out};
pub use store::Store;
pub use systems::System;

use crate::study::{Limits, Study, Task, same_name};

const WORKBOOK_EXTENSIONS: [&str; 9] =
    ["xlsx", "xlsm", "xls", "xlsb", "ods", "xltx", "xltm", "fods", "numbers"];

pub struct Submissions {
    pub store: Store,
    pub roll: Roll,
}

impl Submissions {
    /// Lists a task's folder or zip, and matches its files to the participants.
    pub fn open(study: &Study, task: &Task) -> Result<Self> {
        let mut store = Store::open(task)?;
        let doubts = tasks::sort_out(&mut store, task, &study.tasks);
        let mut roll = Roll::new(study, task, &store, &doubts)?;
        // Without a list of participants, whoever answered in a table takes part too.
        if let Some(finding) = task.finding.as_ref().filter(|_| study.participants.is_none()) {
            for row in finding.read_answers(study, task)?.rows {
                if !roll.handins.iter().any(|known| same_name(known.participant.as_str(), &row.participant)) {
                    roll.handins.push(Handin::empty(row.participant.into()));
                }
            }
        }
        Ok(Self { store, roll })
    }
}

/// A file as grading reads it.
pub fn workbook(file: &[u8], limits: &Limits, office: Option<&LibreOffice>) -> Result<Workbook> {
    match (Workbook::from_bytes_within(file, limits.of_workbook()), office) {
        (Err(ReadError::OtherFormat(format)), Some(office)) => {
            Ok(office.convert(file, format, limits.of_workbook())?)
        }
        (read, _) => Ok(read?),
    }
}

fn split_extension(path: &str) -> (&str, &str) {
    path.rsplit_once('.').filter(|(_, extension)| !extension.contains('/')).unwrap_or((path, ""))
}

fn without_extension(path: &str) -> &str {
    split_extension(path).0
}

pub fn is_workbook(path: &str) -> bool {
    WORKBOOK_EXTENSIONS.iter().any(|known| known.eq_ignore_ascii_case(split_extension(path).1))
}
