//! The `[participants]` table, and the tables that are joined to it.

mod attempts;
mod clock;
mod diary;
mod hosted;
pub(super) mod keys;
mod recode;
mod rows;

use std::{fs, io::ErrorKind, path::Path};

use sheetlab_analysis::{Design, Table, TableError};
use sheetlab_model::ParticipantId;

use super::{
    Problems, Span, Task, Way, columns,
    file::{self, Text},
    hosted::Hosted,
    resolve,
};
use crate::files::hash::FileHash;
pub use attempts::Attempt;
use keys::{Diary, Source};
use rows::Roster;

/// The participants' file, whose named columns exist.
pub struct Participants {
    /// Its path, as the study file gives it.
    pub name: String,
    pub span: Span,
    /// A row for each attempt, recoded, and with the columns of every further table.
    pub table: Table,
    pub id_column: String,
    /// Everyone who takes part, once.
    pub ids: Vec<ParticipantId>,
    /// How many people the file itself lists. Those who came by the open link follow them.
    pub in_file: usize,
    /// One for each row.
    pub attempts: Vec<Attempt>,
    /// The columns of tasks and periods, if the file itself has a row for each attempt.
    pub attempt_columns: Vec<String>,
    /// Such a file, while triage works on the first row of each person.
    listed: Option<(Table, Vec<Attempt>)>,
    /// The columns of conditions and strata.
    pub design: Design,
    /// Every table that was read.
    pub files: Vec<FileHash>,
    /// Rows that were left out, ids that did not match, and other doubts.
    pub notes: Vec<(Span, String)>,
    /// For each table, the rules that can change its values.
    pub rules: Vec<(String, Vec<(String, String)>)>,
}

impl Participants {
    /// Gives a row for each person, with the tables that are joined by id alone. [`Self::by_attempt`] completes it.
    pub(super) fn read(
        keys: &file::Participants,
        folder: &Path,
        (tasks, way, hosted): (&[Task], &Way, &Hosted),
        problems: &mut Problems,
    ) -> Option<Self> {
        let unwritten = |text: &str| Text::new(0..0, text.to_owned());
        let (file, id) = match (keys.file.clone(), keys.id.clone()) {
            (Some(file), Some(id)) => (file, id),
            (None, id) if hosted.is_used => {
                (unwritten(&hosted.name), id.unwrap_or(unwritten(columns::PARTICIPANT)))
            }
            (file, id) => {
                let lacking = if file.is_none() { "file" } else { "id" };
                let span = file.or(id).map(|given| given.span()).unwrap_or_default();
                problems.error(span, format!("the key `{lacking}` is missing"), "add it to `[participants]`");
                return None;
            }
        };
        let (name, span) = (file.to_string(), file.span());
        let mut main = Source {
            file,
            id,
            task: keys.task.clone(),
            period: keys.period.clone(),
            duplicates: keys.duplicates,
            unfinished: keys.unfinished,
            missing: keys.missing.clone(),
            columns: keys.columns.clone(),
        };
        let mut reader = Reader { folder, tasks, hosted, problems, files: Vec::new(), notes: Vec::new() };
        reader.require_tasks(keys)?;
        let (mut table, id_column) =
            if keys.file.is_some() { reader.main(&main)? } else { reader.blank(&main)? };
        let mut attempts = reader.attempts(&table, &id_column, &main)?;
        let mut in_file = attempts::first_rows(&attempts).len();
        if hosted.replaces_simulated {
            reader.further_tables(&mut table, keys, &attempts, false)?;
            (table, attempts, in_file) = (reader.set_aside(&table, &main)?, Vec::new(), 0);
            (main.task, main.period) = (None, None);
            reader.enrol(&mut table, &mut attempts, &id_column, &main)?;
        } else {
            reader.enrol(&mut table, &mut attempts, &id_column, &main)?;
            reader.further_tables(&mut table, keys, &attempts, false)?;
        }
        if hosted.is_used {
            table = reader.at(&main.file, hosted.with_answers(table, way, &attempts))?;
        }
        // Triage fills it.
        if let Some(column) =
            keys.condition.as_ref().filter(|column| hosted.is_used && table.texts(column.get_ref()).is_err())
        {
            table = reader.at(column, table.with_filled(column.get_ref(), &vec![None; attempts.len()]))?;
        }
        let first_rows = attempts::first_rows(&attempts);
        let ids = first_rows.iter().map(|&row| attempts[row].participant.clone()).collect();
        let by_person = reader.at(&main.file, table.only_rows(&first_rows))?;
        let listed = main.task.is_some().then_some((table, attempts));
        let table = by_person;
        let attempt_columns = main.task.iter().chain(&main.period).map(|key| main.renamed(key)).collect();
        let mut rules = vec![("Participants".to_owned(), main.rules())];
        rules.extend(keys.join.iter().zip(1..).map(|(keys, number)| {
            let id = ("id".to_owned(), keys.id.to_string());
            (
                format!("Joined table {number}"),
                keys.rules().into_iter().chain([id]).chain(keys.owner().rules()).collect(),
            )
        }));
        rules.extend(keys.diary.iter().map(|keys| (format!("Diary “{}”", keys.name()), keys.rules())));
        let Reader { files, notes, .. } = reader;

        let mut column = |key: &Option<file::Text>| {
            let key = key.as_ref()?;
            table.texts(key.get_ref()).map_err(|error| problems.error(key.span(), error, "")).ok()?;
            Some(key.to_string())
        };
        let mut design = Design::default();
        design.condition = column(&keys.condition);
        design.stratum = column(&keys.stratum);
        Some(Self {
            name,
            span,
            id_column,
            ids,
            in_file,
            attempts: Vec::new(),
            attempt_columns,
            listed,
            design,
            table,
            files,
            notes,
            rules,
        })
    }

    /// Whether the study says of any table or column that -99 and the like are real numbers.
    pub fn keeps_negative(&self) -> bool {
        self.rules.iter().flat_map(|(_, rules)| rules).any(|(_, rule)| rule == keys::NO_CODES)
    }

    /// The conditions that people are in, each in its first spelling.
    pub fn conditions(&self) -> Vec<String> {
        let levels = self.design.condition.iter().flat_map(|column| self.table.levels(column)).flatten();
        levels.filter_map(|level| level.name).collect()
    }
}

/// Reads the tables one after another. Where a step gives `None`, `problems` says why.
struct Reader<'a> {
    folder: &'a Path,
    tasks: &'a [Task],
    hosted: &'a Hosted,
    problems: &'a mut Problems,
    files: Vec<FileHash>,
    notes: Vec<(Span, String)>,
}

impl Reader<'_> {
    fn at<T>(&mut self, key: &Text, result: Result<T, TableError>) -> Option<T> {
        result.map_err(|error| self.problems.error(key.span(), error, "")).ok()
    }

    fn note(&mut self, key: &Text, note: impl ToString) {
        // A person's row is met once for each of their attempts.
        let note = (key.span(), note.to_string());
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    fn open(&mut self, file: &Text) -> Option<Table> {
        let help = "paths are relative to the study file";
        let bytes = fs::read(resolve(self.folder, file))
            .map_err(|error| {
                self.problems.error(file.span(), format!("{file} cannot be opened: {error}"), help)
            })
            .ok()?;
        self.files.push(FileHash::new(file.get_ref(), Some(&bytes)));
        let table = self.at(file, Table::from_bytes(file.get_ref(), &bytes))?;
        table.notes().iter().for_each(|note| self.note(file, note));
        Some(table)
    }

    /// A study is prepared and frozen before its questionnaires and diaries are filled in.
    fn is_awaited(&mut self, file: &Text) -> bool {
        let is_awaited =
            fs::metadata(resolve(self.folder, file)).is_err_and(|e| e.kind() == ErrorKind::NotFound);
        if is_awaited {
            self.note(file, format!("{file} does not exist yet, so its columns are empty."));
        }
        is_awaited
    }

    fn main(&mut self, keys: &Source) -> Option<(Table, String)> {
        let table = self.open(&keys.file)?;
        let groups = self.by_id(&table, keys)?;
        let rows: Vec<_> = self.settle(&table, &groups, keys)?.into_iter().flatten().collect();
        self.recode(table, &rows, keys)
    }

    /// Adds the joined tables and diaries that have a row for each attempt, or else those that have one for each person.
    fn further_tables(
        &mut self,
        all: &mut Table,
        keys: &file::Participants,
        rows: &[Attempt],
        by_attempt: bool,
    ) -> Option<()> {
        let (roster, mut is_read) = (Roster::new(rows), true);
        for keys in keys.join.iter().filter(|keys| keys.owner().is_attempt() == by_attempt) {
            is_read &= self.join(all, keys, &roster).is_some();
        }
        for keys in keys.diary.iter().filter(|keys| keys.owner().is_attempt() == by_attempt) {
            is_read &= self.diary(all, keys, &roster).is_some();
        }
        is_read.then_some(())
    }

    fn join(&mut self, all: &mut Table, keys: &Source, roster: &Roster) -> Option<()> {
        for name in keys.columns.keys() {
            self.require_free(all, name.get_ref(), name)?;
        }
        if self.is_awaited(&keys.file) {
            let empty = vec![None; all.height()];
            return keys
                .columns
                .keys()
                .try_for_each(|name| self.at(name, all.set_numbers(name.get_ref(), &empty)));
        }
        let table = self.open(&keys.file)?;
        let rows = self.responses(&table, keys);
        let owned = self.by_participant((&table, rows), keys.owner(), roster)?;
        let chosen = self.settle(&table, &owned, keys)?;
        let mut rows: Vec<_> = chosen.iter().flatten().copied().collect();
        rows.sort_unstable();
        rows.dedup();
        let (table, id) = self.recode(table, &rows, keys)?;
        let partners: Vec<_> = chosen.iter().map(|row| rows.binary_search(row.as_ref()?).ok()).collect();
        let path = resolve(self.folder, &keys.file);
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        for (old, new) in self.at(&keys.file, all.append(&table, &id, &partners, &stem))? {
            let note = format!(
                "The column \"{old}\" of {} is called \"{new}\", because an earlier table has one too.",
                keys.file
            );
            self.note(&keys.file, note);
        }
        Some(())
    }

    fn diary(&mut self, all: &mut Table, keys: &Diary, roster: &Roster) -> Option<()> {
        if keys.start.is_some() != keys.end.is_some() || (keys.minutes.is_none() && keys.start.is_none()) {
            self.problems.error(
                keys.file.span(),
                "a diary needs `minutes`, or `start` and `end`",
                "name its columns",
            );
            return None;
        }
        let columns = if self.is_awaited(&keys.file) {
            vec![(keys.name().to_owned(), vec![None; all.height()])]
        } else {
            let table = self.open(&keys.file)?;
            self.sum_up(&table, keys, roster)?
        };
        let key = keys.name.as_ref().unwrap_or(&keys.file);
        columns.iter().try_for_each(|(name, sums)| {
            self.require_free(all, name, key)?;
            self.at(key, all.set_numbers(name, sums))
        })
    }

    fn require_free(&mut self, all: &Table, name: &str, key: &Text) -> Option<()> {
        let is_taken = all.columns().any(|column| Table::fold(column) == Table::fold(name));
        if is_taken {
            self.problems.error(
                key.span(),
                format!("an earlier table has a column `{name}` too"),
                "choose another name",
            );
        }
        (!is_taken).then_some(())
    }
}
