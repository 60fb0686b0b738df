//! The log beside the workbook: one JSON object a line, only ever added to.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
    time::SystemTime,
};

use anyhow::{Context, Result};
use chrono::{DateTime, SecondsFormat, Utc};
use serde::{Deserialize, Serialize};

use sheetlab_model::Address;

use super::{
    diagnosis::{Asked, Reply},
    tracking::{FindingId, Mark, Trace},
};

pub const EXTENSION: &str = "sheetlog";
/// Format 1 had other hashes in place of a finding's `content`. They are passed over, and all else reads the same.
const FORMAT: u32 = 2;

/// Written as in RFC 3339, in UTC.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Time(pub DateTime<Utc>);

impl From<SystemTime> for Time {
    fn from(time: SystemTime) -> Self {
        Self(time.into())
    }
}

impl From<Time> for String {
    fn from(time: Time) -> Self {
        time.0.to_rfc3339_opts(SecondsFormat::Millis, true)
    }
}

impl TryFrom<String> for Time {
    type Error = chrono::ParseError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse().map(Self)
    }
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    format: u32,
    pub time: Time,
    #[serde(flatten)]
    pub event: Event,
}

impl Entry {
    pub fn new(time: Time, event: Event) -> Self {
        Self { format: FORMAT, time, event }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub enum Event {
    Start {
        sheetlab: String,
        kit: Option<String>,
    },
    Inspection {
        number: u32,
        sha256: String,
        /// When the file was saved, if that was before the start.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        saved: Option<Time>,
        findings: usize,
        /// The findings that are new or differ from the last inspection's.
        changed: Vec<Trace>,
        gone: Vec<FindingId>,
    },
    /// The workbook was changed in the browser, where every change is a save.
    Edit,
    /// The page drew this inspection while it was visible.
    Seen {
        inspection: u32,
    },
    /// The participant opened a finding's explanation.
    Open {
        finding: FindingId,
    },
    /// `None` takes a mark back.
    Mark {
        finding: FindingId,
        mark: Option<Mark>,
    },
    /// The page was given these suspects, the likeliest first, and this question.
    Diagnosis {
        inspection: u32,
        suspects: Vec<Address>,
        question: Option<Asked>,
    },
    /// The participant went to a suspect.
    Suspect {
        cell: Address,
    },
    Answer {
        question: Asked,
        answer: Reply,
    },
    /// The participant took back the last answer.
    Retract,
    Unreadable {
        reason: String,
    },
    End,
}

impl Event {
    /// Whether it changes what the diagnosis knows.
    pub fn is_answer(&self) -> bool {
        matches!(self, Self::Answer { .. } | Self::Retract)
    }
}

pub fn is_log(name: &str) -> bool {
    Path::new(name).extension().is_some_and(|extension| extension.eq_ignore_ascii_case(EXTENSION))
}

/// The entries, and the numbers of the lines that are none, such as one that a power cut tore.
pub fn parse(bytes: &[u8]) -> Result<(Vec<Entry>, Vec<usize>)> {
    let (mut entries, mut damaged) = (Vec::new(), Vec::new());
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    for (line, number) in text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty()) {
        crate::files::format::refuse_later(
            format_args!("line {number}"),
            serde_json::from_str(line),
            FORMAT,
        )?;
        match serde_json::from_str(line) {
            Ok(entry) => entries.push(entry),
            Err(_) => damaged.push(number),
        }
    }
    Ok((entries, damaged))
}

pub struct Log {
    path: PathBuf,
    ends_mid_line: bool,
}

impl Log {
    /// The log, and what it holds so far.
    pub fn open(path: PathBuf) -> Result<(Self, Vec<Entry>)> {
        let unreadable = || format!("the log {} cannot be read", path.display());
        let bytes = match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            other => other.with_context(unreadable)?,
        };
        let (entries, _) = parse(&bytes).with_context(unreadable)?;
        Ok((Self { path, ends_mid_line: bytes.last().is_some_and(|&last| last != b'\n') }, entries))
    }

    /// Opens the file for each entry, so that it can be copied and handed in at any time.
    pub fn append(&mut self, event: Event) -> Result<Event> {
        let entry = Entry::new(SystemTime::now().into(), event);
        let line =
            format!("{}{}\n", if self.ends_mid_line { "\n" } else { "" }, serde_json::to_string(&entry)?);
        let file = File::options().create(true).append(true).open(&self.path);
        let written =
            file.and_then(|mut file| file.write_all(line.as_bytes()).and_then(|()| file.sync_data()));
        self.ends_mid_line = written.is_err();
        written.with_context(|| {
            format!(
                "the log {} cannot be written; work in a folder that you may write to",
                self.path.display()
            )
        })?;
        Ok(entry.event)
    }
}
