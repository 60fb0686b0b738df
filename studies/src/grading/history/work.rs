//! What the database holds of one attempt, as a row of workbooks with their times.

use anyhow::Result;
use serde::de::IgnoredAny;
use sheetlab_model::Address;
use sheetlab_workbook::{
    Workbook,
    grid::{Change, Grid},
};

use super::clock::{Clock, Time};
use crate::{
    conduct::attempt::{Entry, Event, Replay},
    files::{
        database::{Database, StoredAttempt},
        hash::sha256,
    },
};

/// Moment 0 is the handout, and each edit or upload leads to the next.
pub struct Work {
    pub times: Vec<Time>,
    pub(super) worked: Time,
    pub(super) away: Option<Time>,
    pub(super) is_handed_in: bool,
    /// A hash of all that its workbooks follow from.
    pub(super) digest: String,
    pub handout: Vec<u8>,
    pub(super) edits: Edits,
}

pub(super) enum Edits {
    /// The log, with the working time of each entry.
    InGrid(Vec<(Time, Entry)>),
    Uploaded(Vec<Vec<u8>>),
}

/// Makes the file of one moment, which takes time. `None` if the grid cannot be saved.
pub(super) type File<'a> = &'a dyn Fn() -> Option<Vec<u8>>;

impl Work {
    /// `None` if nothing is known of it.
    pub fn read(attempt: &StoredAttempt, database: &Database) -> Result<Option<Self>> {
        let (mut times, mut digest) = (vec![Time::ZERO], attempt.handout.clone());
        let (edits, worked, away) = if attempt.has_log {
            let (log, mut clock) = (database.log::<Entry>(attempt.number)?, Clock::default());
            let log = Vec::from_iter(log.into_iter().map(|entry| (clock.note(entry.time.0), entry)));
            for (time, entry) in log.iter().filter(|(_, entry)| entry.is_edit()) {
                times.push(*time);
                digest += &serde_json::to_string(&entry.event)?;
            }
            let worked = attempt.handed_in.map_or(clock.worked, |end| clock.note(end.utc()));
            (Edits::InGrid(log), worked, Some(clock.away))
        } else {
            let uploads = database.uploads::<IgnoredAny>(attempt.number, u32::MAX)?;
            if uploads.is_empty() {
                return Ok(None);
            }
            // Nothing tells whether someone is at work in their own spreadsheet, so all time counts.
            let (start, mut worked, mut files) = (attempt.started.utc(), Time::ZERO, Vec::new());
            for upload in uploads.into_iter().rev() {
                worked = worked.max(Time::between(start, upload.time.utc()));
                times.push(worked);
                digest += &sha256(&upload.workbook);
                files.push(upload.workbook);
            }
            let worked = attempt.handed_in.map_or(worked, |end| worked.max(Time::between(start, end.utc())));
            (Edits::Uploaded(files), worked, None)
        };
        Ok(Some(Self {
            times,
            worked,
            away,
            is_handed_in: attempt.handed_in.is_some(),
            digest: sha256(digest.as_bytes()),
            handout: database.handout(&attempt.handout)?,
            edits,
        }))
    }

    /// Visits each moment in a grid, with the changes that led to it. Uploads have none.
    pub fn each_grid(&self, mut visit: impl FnMut(usize, &Grid, &[Change]) -> Result<()>) -> Result<()> {
        let Edits::InGrid(log) = &self.edits else { return Ok(()) };
        let (mut replay, mut moment) =
            (Replay::new(Grid::of(&Workbook::from_bytes(self.handout.clone())?)?), 0);
        visit(moment, replay.grid(), &[])?;
        for (_, entry) in log {
            if let Event::Edit { changes, .. } = &entry.event {
                replay.apply(entry);
                moment += 1;
                visit(moment, replay.grid(), changes)?;
            }
        }
        Ok(())
    }

    /// Visits each moment in order.
    pub(super) fn each_file(&self, mut visit: impl FnMut(usize, File) -> Result<()>) -> Result<()> {
        match &self.edits {
            Edits::InGrid(_) => self.each_grid(|moment, grid, _| visit(moment, &|| grid.xlsx().ok())),
            Edits::Uploaded(files) => {
                let mut files = [&self.handout].into_iter().chain(files).enumerate();
                files.try_for_each(|(moment, file)| visit(moment, &|| Some(file.clone())))
            }
        }
    }

    /// The moment since which nothing was moved, and these cells were not edited.
    pub(super) fn unchanged_since(&self, cells: &[&Address]) -> Result<usize> {
        if let Edits::Uploaded(files) = &self.edits {
            return Ok(files.len());
        }
        let (mut since, mut earlier) = (0, None::<Grid>);
        self.each_grid(|moment, grid, changes| {
            if let Some(earlier) = earlier.replace(grid.clone()) {
                let is_kept =
                    |cell: &&Address| grid.spot(cell).is_some_and(|spot| grid.agrees_at(&spot, &earlier));
                if changes.iter().any(Change::rearranges) || !cells.iter().all(is_kept) {
                    since = moment;
                }
            }
            Ok(())
        })?;
        Ok(since)
    }
}
