//! One person's work on a task in the browser: a handout, and a log of what happened to it.
//!
//! Nothing here stores or routes. Whatever changes an attempt is first given to the caller to store, so the state
//! is always that of the stored log, and can be rebuilt from it.

mod findings;
mod inspectors;
mod log;
mod replay;
mod setup;

use std::{
    collections::HashMap,
    fmt::Display,
    sync::{Arc, Mutex},
    time::SystemTime,
};

use anyhow::Result;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};
use sheetlab_model::Address;
use sheetlab_workbook::grid::Change;

use self::findings::Shown;
pub use self::{
    inspectors::{Inspectors, JOB, inspect},
    log::{Entry, Event},
    replay::Replay,
    setup::{Activity, Options, Setup},
};
use super::live;
use crate::files::mutex::locked;

/// A grid may grow to this many times the size of its handout, and by [`FURTHER_CELLS`] besides.
const GROWTH: usize = 3;
const FURTHER_CELLS: usize = 20_000;

/// Appends all these entries to the log or none, so that they outlast the process.
pub type Store<'a> = &'a dyn Fn(&[Entry]) -> Result<()>;

/// Why a call was not done, with its HTTP status.
#[derive(Debug)]
pub struct Refusal {
    pub status: u16,
    pub reason: String,
}

impl Refusal {
    fn new(status: u16, reason: impl Display) -> Self {
        Self { status, reason: format!("{reason:#}") }
    }
}

pub struct Attempt {
    setup: Arc<Setup>,
    state: Mutex<State>,
    /// Each is held while a worker is busy with that. So one person has two workers at most, and edits never wait.
    inspecting: Mutex<()>,
    diagnosing: Mutex<()>,
}

struct State {
    replay: Replay,
    shown: Shown,
}

#[derive(Deserialize)]
struct Edit {
    /// The revision that the page had before it.
    base: u32,
    id: String,
    changes: Vec<Change>,
}

#[derive(Deserialize)]
struct Flag {
    cell: Address,
    is_set: bool,
}

fn read<T: DeserializeOwned>(body: &[u8]) -> Result<T, Refusal> {
    serde_json::from_slice(body)
        .map_err(|error| Refusal::new(400, format!("The request cannot be read: {error}.")))
}

/// Stores events, and gives their entries.
fn stored(events: impl IntoIterator<Item = Event>, store: Store) -> Result<Vec<Entry>, Refusal> {
    let time = SystemTime::now().into();
    let entries = Vec::from_iter(events.into_iter().map(|event| Entry { time, event }));
    if !entries.is_empty() {
        store(&entries).map_err(|error| Refusal::new(503, error))?;
    }
    Ok(entries)
}

impl State {
    fn record(&mut self, events: impl IntoIterator<Item = Event>, store: Store) -> Result<(), Refusal> {
        stored(events, store)?.iter().for_each(|entry| self.replay.apply(entry));
        Ok(())
    }
}

impl Attempt {
    /// The attempt after these entries. A new one has none.
    pub fn resume(setup: Arc<Setup>, log: impl IntoIterator<Item = Entry>) -> Self {
        let log = Vec::from_iter(log);
        let mut replay = Replay::new(setup.grid.clone());
        log.iter().for_each(|entry| replay.apply(entry));
        let shown =
            Shown::with_copies(earlier_workbooks(&setup, &log, &findings::needed_copies(&replay.feedback)));
        Self {
            setup,
            state: Mutex::new(State { replay, shown }),
            inspecting: Mutex::default(),
            diagnosing: Mutex::default(),
        }
    }

    /// Does a call of the page, and gives the JSON of its answer.
    pub fn answer(
        &self,
        call: &str,
        body: &[u8],
        inspectors: &Inspectors,
        store: Store,
    ) -> Result<String, Refusal> {
        let is_inspected = self.setup.is_inspected();
        let answer = match call {
            "open" => self.open(store),
            "revision" => Ok(json!(locked(&self.state).replay.revision)),
            "present" => locked(&self.state).record([Event::Present], store).map(|()| Value::Null),
            "edit" if self.setup.options.activity != Activity::Flag => self.edit(read(body)?, store),
            "flag" if self.setup.options.activity == Activity::Flag => self.flag(read(body)?, store),
            "findings" if is_inspected => self.findings(read(body)?, inspectors, store),
            "seen" if is_inspected => self.seen(read(body)?, store),
            "diagnose" if is_inspected => self.diagnose(inspectors, store),
            "try" if is_inspected => self.try_inputs(read(body)?, store),
            _ => Err(Refusal::new(404, "This task has no such call.")),
        };
        Ok(answer?.to_string())
    }

    /// The workbook as it is now.
    pub fn xlsx(&self) -> Result<Vec<u8>> {
        let grid = locked(&self.state).replay.grid.clone();
        Ok(grid.xlsx()?)
    }

    /// The flagged cells of a fault-finding task, in the order in which they were flagged.
    pub fn flags(&self) -> Vec<Address> {
        locked(&self.state).replay.flags.iter().cloned().collect()
    }

    fn open(&self, store: Store) -> Result<Value, Refusal> {
        let mut state = locked(&self.state);
        let start = live::log::Event::Start { sheetlab: env!("CARGO_PKG_VERSION").to_owned(), kit: None };
        state.record([Event::Feedback(start)], store)?;
        let Replay { grid, revision, flags, .. } = &state.replay;
        Ok(json!({
            "revision": revision,
            "book": grid,
            "tables": grid.tables(),
            "flags": flags,
            "options": self.setup.options,
            "worksheet": self.setup.worksheet,
            "is_inspected": self.setup.is_inspected(),
        }))
    }

    fn edit(&self, Edit { base, id, changes }: Edit, store: Store) -> Result<Value, Refusal> {
        let replay = &mut locked(&self.state).replay;
        // The page sends an edit again if the answer was lost.
        let is_repeated =
            replay.last_edit.as_ref() == Some(&id) && base.checked_add(1) == Some(replay.revision);
        if !is_repeated {
            if base != replay.revision {
                return Err(Refusal::new(409, "The workbook was changed in another tab."));
            }
            let mut grid = replay.grid.clone();
            changes
                .iter()
                .try_for_each(|change| grid.apply(change))
                .map_err(|error| Refusal::new(422, error))?;
            let most = GROWTH * self.setup.grid.size() + FURTHER_CELLS;
            if grid.size() > most {
                return Err(Refusal::new(413, format!("the workbook would have more than {most} cells")));
            }
            stored([Event::Edit { id: id.clone(), changes }], store)?;
            replay.advance(grid, id);
        }
        Ok(json!({ "revision": replay.revision, "tables": replay.grid.tables() }))
    }

    fn flag(&self, Flag { cell, is_set }: Flag, store: Store) -> Result<Value, Refusal> {
        let mut state = locked(&self.state);
        let is_full = is_set && state.replay.flags.len() >= FURTHER_CELLS;
        if self.setup.grid.key_of(&cell.sheet).is_none() || is_full {
            return Err(Refusal::new(422, format!("{cell} cannot be flagged.")));
        }
        if state.replay.flags.contains(&cell) != is_set {
            state.record([Event::Flag { cell, is_set }], store)?;
        }
        Ok(json!(state.replay.flags))
    }
}

/// The files that were inspected under these hashes.
fn earlier_workbooks(setup: &Setup, log: &[Entry], hashes: &[String]) -> HashMap<String, Arc<[u8]>> {
    let wanted = HashMap::<u32, &String>::from_iter(log.iter().filter_map(|entry| match &entry.event {
        Event::Inspected { revision, sha256 } if hashes.contains(sha256) => Some((*revision, sha256)),
        _ => None,
    }));
    let (mut replay, mut files) = (Replay::new(setup.grid.clone()), HashMap::new());
    for entry in log.iter().filter(|_| !wanted.is_empty()) {
        replay.apply(entry);
        if let Some(&hash) = wanted.get(&replay.revision).filter(|hash| !files.contains_key(**hash))
            && let Ok(bytes) = replay.xlsx()
        {
            files.insert(hash.clone(), bytes.into());
        }
    }
    files
}
