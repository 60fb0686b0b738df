//! What people do in tasks and training: their handouts, logs, uploads and the workbooks that they hand in.

use anyhow::Result;
use rusqlite::{Row, Transaction, params};
use serde::{Serialize, de::DeserializeOwned};
use sheetlab_model::{Address, ParticipantId};

use super::{Database, Moment, PersonNumber, all, json_in};
use crate::files::hash::sha256;

const SELECT: &str =
    "SELECT attempt.number, id, task, is_training, condition, handout, started, handed_in, flags,
                             EXISTS (SELECT 1 FROM entry WHERE entry.attempt = attempt.number) AS has_log
                      FROM attempt JOIN person ON person.number = attempt.person";

/// Never used a second time, even after a deletion.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct AttemptNumber(pub(super) i64);

#[derive(Clone, Copy)]
pub struct AttemptKey<'a> {
    pub person: PersonNumber,
    /// The task's name, which is empty in a study of one task. For training, it tells the step.
    pub task: &'a str,
    pub is_training: bool,
}

#[derive(Clone)]
pub struct StoredAttempt {
    pub number: AttemptNumber,
    pub participant: ParticipantId,
    /// As in [`AttemptKey`].
    pub task: String,
    pub is_training: bool,
    /// Empty in a study without conditions.
    pub condition: String,
    /// The hash of the workbook that it started from, which [`Database::handout`] gives.
    pub handout: String,
    pub started: Moment,
    pub handed_in: Option<Moment>,
    /// Whether it was opened in the browser's grid.
    pub has_log: bool,
    /// The cells that were flagged, in a fault-finding task that was handed in.
    pub flags: Option<Vec<Address>>,
}

pub struct Upload<F> {
    pub time: Moment,
    /// Those that were shown.
    pub findings: F,
    pub workbook: Vec<u8>,
}

impl StoredAttempt {
    fn read(row: &Row) -> Result<Self> {
        Ok(Self {
            number: AttemptNumber(row.get("number")?),
            participant: row.get::<_, String>("id")?.as_str().into(),
            task: row.get("task")?,
            is_training: row.get("is_training")?,
            condition: row.get("condition")?,
            handout: row.get("handout")?,
            started: row.get("started")?,
            handed_in: row.get("handed_in")?,
            has_log: row.get("has_log")?,
            flags: json_in(row, "flags")?,
        })
    }
}

impl Database {
    /// All but those of previews, in the order in which they began.
    pub fn attempts(&self) -> Result<Vec<StoredAttempt>> {
        let select = format!("{SELECT} WHERE NOT is_preview ORDER BY attempt.number");
        self.query(|query| all(query, &select, [], StoredAttempt::read))
    }

    /// `None` if it has not begun.
    pub fn attempt(&self, key: AttemptKey) -> Result<Option<StoredAttempt>> {
        let select = format!("{SELECT} WHERE person = ?1 AND task = ?2 AND is_training = ?3");
        let values = params![key.person.0, key.task, key.is_training];
        self.query(|query| Ok(all(query, &select, values, StoredAttempt::read)?.pop()))
    }

    pub fn begin_attempt(&self, key: AttemptKey, condition: &str, handout: &[u8]) -> Result<StoredAttempt> {
        let hash = sha256(handout);
        self.change(|change| {
            change.execute("INSERT INTO handout VALUES (?1, ?2) ON CONFLICT DO NOTHING", params![hash, handout])?;
            change.execute(
                "INSERT INTO attempt (person, task, is_training, condition, handout, started) VALUES (?1, ?2, ?3, ?4, ?5, ?6)",
                params![key.person.0, key.task, key.is_training, condition, hash, Moment::now()],
            )?;
            let select = format!("{SELECT} WHERE attempt.number = ?1");
            change.query_row_and_then(&select, [change.last_insert_rowid()], StoredAttempt::read)
        })
    }

    pub fn handout(&self, sha256: &str) -> Result<Vec<u8>> {
        let select = "SELECT workbook FROM handout WHERE sha256 = ?1";
        self.query(|query| Ok(query.query_row(select, [sha256], |row| row.get(0))?))
    }

    /// The workbook of an attempt that was handed in.
    pub fn workbook(&self, attempt: AttemptNumber) -> Result<Vec<u8>> {
        let select = "SELECT workbook FROM attempt WHERE number = ?1";
        self.query(|query| Ok(query.query_row(select, [attempt.0], |row| row.get(0))?))
    }

    /// The entries of an attempt in the browser, in their order.
    pub fn log<E: DeserializeOwned>(&self, attempt: AttemptNumber) -> Result<Vec<E>> {
        let select = "SELECT json FROM entry WHERE attempt = ?1 ORDER BY number";
        let entry = |row: &Row| Ok(serde_json::from_str(row.get_ref(0)?.as_str()?)?);
        self.query(|query| all(query, select, [attempt.0], entry))
    }

    /// Adds all the entries or none, and gives the bytes that they take.
    pub fn append<E: Serialize>(&self, attempt: AttemptNumber, entries: &[E]) -> Result<usize> {
        let texts = entries.iter().map(serde_json::to_string).collect::<Result<Vec<_>, _>>()?;
        self.change(|change| {
            for json in &texts {
                change
                    .execute("INSERT INTO entry (attempt, json) VALUES (?1, ?2)", params![attempt.0, json])?;
            }
            note_presence(change, attempt)
        })?;
        Ok(texts.iter().map(String::len).sum())
    }

    pub fn add_upload(
        &self,
        attempt: AttemptNumber,
        workbook: &[u8],
        findings: &impl Serialize,
    ) -> Result<()> {
        let insert = "INSERT INTO upload (attempt, time, findings, workbook) VALUES (?1, ?2, ?3, ?4)";
        self.change(|change| {
            change.execute(
                insert,
                params![attempt.0, Moment::now(), serde_json::to_string(findings)?, workbook],
            )?;
            note_presence(change, attempt)
        })
    }

    /// Up to `count` of the latest uploads, the newest first.
    pub fn uploads<F: DeserializeOwned>(&self, attempt: AttemptNumber, count: u32) -> Result<Vec<Upload<F>>> {
        let select =
            "SELECT time, findings, workbook FROM upload WHERE attempt = ?1 ORDER BY number DESC LIMIT ?2";
        let upload = |row: &Row| {
            let findings = serde_json::from_str(row.get_ref("findings")?.as_str()?)?;
            Ok(Upload { time: row.get("time")?, findings, workbook: row.get("workbook")? })
        };
        self.query(|query| all(query, select, params![attempt.0, count], upload))
    }

    /// What the attempt's log and uploads take.
    pub fn bytes_of(&self, attempt: AttemptNumber) -> Result<usize> {
        let select = "SELECT (SELECT total(octet_length(json)) FROM entry WHERE attempt = ?1)
                           + (SELECT total(length(workbook) + octet_length(findings)) FROM upload WHERE attempt = ?1)";
        self.query(|query| Ok(query.query_row(select, [attempt.0], |row| row.get::<_, f64>(0))? as usize))
    }
}

fn note_presence(change: &Transaction, attempt: AttemptNumber) -> Result<()> {
    let update = "UPDATE person SET seen = ?2 WHERE number = (SELECT person FROM attempt WHERE number = ?1)";
    change.execute(update, params![attempt.0, Moment::now()])?;
    Ok(())
}
