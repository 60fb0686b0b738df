//! `study.hosted.sqlite`: everything that people do in a hosted study. A call that succeeds is on the disk.

mod attempts;
mod people;

use std::{
    convert::Infallible,
    fs::File,
    path::{Path, PathBuf},
    sync::Mutex,
    time::Duration,
};

use anyhow::{Context, Result, bail, ensure};
use chrono::{DateTime, Utc};
use rusqlite::{
    Connection, OpenFlags, OptionalExtension, Row, Transaction, TransactionBehavior,
    types::{Assign, FromSql, FromSqlResult, ToSql, ValueRef},
};
use serde::{Serialize, de::DeserializeOwned};

pub use self::{
    attempts::{AttemptKey, AttemptNumber, StoredAttempt},
    people::{Newcomer, Outcome, Person, PersonNumber, Prolific, Stop},
};
use super::{format::refuse_later, lock::Lock};
use crate::files::mutex::locked;

const FORMAT: u32 = 1;
/// Tells the file from other programs' databases. It spells `shtl`.
const APPLICATION_ID: u32 = 0x7368_746c;
/// How long to wait while another process has the file locked.
const PATIENCE: Duration = Duration::from_secs(5);
/// The setting that is present while deleted data may linger in unused parts of the file.
const HAS_REMNANTS: &str = "has_remnants";

/// Milliseconds since 1970.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment(i64);

impl Moment {
    pub fn now() -> Self {
        Self(Utc::now().timestamp_millis())
    }

    pub fn minutes_since(self, earlier: Self) -> f64 {
        self.0.saturating_sub(earlier.0) as f64 / 60_000.0
    }

    pub fn utc(self) -> DateTime<Utc> {
        DateTime::from_timestamp_millis(self.0).unwrap_or_default()
    }
}

impl ToSql for Moment {
    fn to_sql(&self, target: Assign) -> rusqlite::Result<()> {
        self.0.to_sql(target)
    }
}

impl FromSql for Moment {
    fn column_result(value: ValueRef) -> FromSqlResult<Self> {
        i64::column_result(value).map(Self)
    }
}

pub struct Database {
    connection: Mutex<Connection>,
    path: PathBuf,
    /// Held by the one server.
    _lock: Option<Lock>,
}

impl Database {
    pub fn path_beside(study_file: &Path) -> PathBuf {
        study_file.with_extension("hosted.sqlite")
    }

    /// For reading, also while the server runs. `None` if the study was never served.
    pub fn read(study_file: &Path) -> Result<Option<Self>> {
        let path = Self::path_beside(study_file);
        if !path.exists() {
            return Ok(None);
        }
        let database = Self::open(path, OpenFlags::SQLITE_OPEN_READ_ONLY, None)?;
        Ok(database.has_tables()?.then_some(database))
    }

    /// For the server. The file is made if it does not exist.
    pub fn serve(study_file: &Path) -> Result<Self> {
        let path = Self::path_beside(study_file);
        let lock_path =
            path.with_file_name(format!(".{}.lock", path.file_name().unwrap_or_default().display()));
        let unwritable = || {
            format!("{} cannot be written; keep the study in a folder that you may write to", path.display())
        };
        let Some(lock) = Lock::take(&lock_path).with_context(unwritable)? else {
            bail!("another sheetlab is serving {} already; stop that one first", study_file.display());
        };
        if !path.exists() {
            create_private(&path).with_context(unwritable)?;
        }
        let database = Self::open(path, OpenFlags::SQLITE_OPEN_READ_WRITE, Some(lock))?;
        if !database.has_tables()? {
            database.change(|change| {
                change.pragma_update(None, "application_id", APPLICATION_ID)?;
                change.pragma_update(None, "user_version", FORMAT)?;
                Ok(change.execute_batch(include_str!("schema.sql"))?)
            })?;
        }
        database.with_connection("written", |connection| {
            Ok(connection.execute_batch(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
                 PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;",
            )?)
        })?;
        Ok(database)
    }

    fn open(path: PathBuf, flags: OpenFlags, lock: Option<Lock>) -> Result<Self> {
        let connection =
            Connection::open_with_flags(for_sqlite(&path), flags | OpenFlags::SQLITE_OPEN_NO_MUTEX)
                .with_context(|| format!("{} cannot be opened", path.display()))?;
        connection.busy_timeout(PATIENCE)?;
        Ok(Self { connection: Mutex::new(connection), path, _lock: lock })
    }

    /// A new file has none. Another program's file, or a later format, is an error.
    fn has_tables(&self) -> Result<bool> {
        let [application, format, schema] = self.query(|query| {
            let pragma = |name| query.pragma_query_value(None, name, |row| row.get::<_, u32>(0));
            Ok([pragma("application_id")?, pragma("user_version")?, pragma("schema_version")?])
        })?;
        ensure!(
            application == APPLICATION_ID || schema == 0,
            "{} is no database of sheetlab's; move it away",
            self.path.display()
        );
        refuse_later(self.path.display(), Ok::<_, Infallible>(format.into()), FORMAT)?;
        Ok(schema > 0)
    }

    fn with_connection<T>(&self, verb: &str, work: impl FnOnce(&mut Connection) -> Result<T>) -> Result<T> {
        let mut connection = locked(&self.connection);
        work(&mut connection).with_context(|| format!("{} cannot be {verb}", self.path.display()))
    }

    /// All that is read is of one moment.
    fn query<T>(&self, query: impl FnOnce(&Transaction) -> Result<T>) -> Result<T> {
        self.with_connection("read", |connection| query(&connection.transaction()?))
    }

    /// All of the change is stored, or none of it.
    fn change<T>(&self, change: impl FnOnce(&Transaction) -> Result<T>) -> Result<T> {
        self.with_connection("written; make room if the disk is full", |connection| {
            let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let result = change(&transaction)?;
            transaction.commit()?;
            Ok(result)
        })
    }

    pub fn setting(&self, name: &str) -> Result<Option<String>> {
        let select = "SELECT value FROM setting WHERE name = ?1";
        self.query(|query| Ok(query.query_row(select, [name], |row| row.get(0)).optional()?))
    }

    pub fn set(&self, name: &str, value: &str) -> Result<()> {
        self.change(|change| set(change, name, value))
    }

    /// SQLite overwrites what is deleted, but may have left copies when it moved rows. This rewrites the file.
    pub fn remove_remnants(&self) -> Result<()> {
        if self.setting(HAS_REMNANTS)?.is_none() {
            return Ok(());
        }
        self.with_connection("rewritten", |connection| {
            connection.execute_batch("VACUUM")?;
            empty_journal(connection)?;
            connection.execute("DELETE FROM setting WHERE name = ?1", [HAS_REMNANTS])?;
            Ok(())
        })
    }

    /// Leaves a single file, which can be copied, or read in a folder that cannot be written.
    pub fn close(&self) -> Result<()> {
        self.remove_remnants()?;
        self.with_connection("closed", |connection| {
            Ok(connection.execute_batch("PRAGMA journal_mode = DELETE")?)
        })
    }
}

/// Rust lifts Windows' limit on the length of a path by itself. SQLite needs the canonical form for that.
fn for_sqlite(path: &Path) -> PathBuf {
    // The limit is 260, and SQLite adds `-journal`.
    const LONGEST_PLAIN: usize = 240;
    let long =
        path.canonicalize().ok().filter(|real| cfg!(windows) && real.as_os_str().len() > LONGEST_PLAIN);
    long.unwrap_or_else(|| path.to_owned())
}

/// The file holds secrets and people's answers, so other users of the computer must not read it.
fn create_private(path: &Path) -> std::io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create_new(true).open(path)
}

fn set(change: &Transaction, name: &str, value: &str) -> Result<()> {
    change.execute("REPLACE INTO setting VALUES (?1, ?2)", [name, value])?;
    Ok(())
}

/// The journal holds earlier states of the pages that were changed.
fn empty_journal(connection: &Connection) -> Result<()> {
    let is_busy: bool = connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0))?;
    ensure!(!is_busy, "another program is reading it");
    Ok(())
}

fn all<T>(
    query: &Transaction,
    select: &str,
    parameters: impl rusqlite::Params,
    read: impl FnMut(&Row) -> Result<T>,
) -> Result<Vec<T>> {
    query.prepare(select)?.query_and_then(parameters, read)?.collect()
}

/// A column that holds JSON, or nothing.
fn json_in<T: DeserializeOwned>(row: &Row, column: &str) -> Result<Option<T>> {
    Ok(row.get::<_, Option<String>>(column)?.map(|json| serde_json::from_str(&json)).transpose()?)
}

fn json_of(value: Option<impl Serialize>) -> Result<Option<String>> {
    Ok(value.map(|value| serde_json::to_string(&value)).transpose()?)
}
