//! The `[participants]` table, and the tables that are joined to it.

mod clock;
mod diary;
pub(super) mod keys;
mod recode;
mod rows;

use std::{fs, io::ErrorKind, path::Path};

use sheetlab_analysis::{Design, Table, TableError};
use sheetlab_model::ParticipantId;

use super::{
    Problems, Span,
    file::{self, Text},
    resolve,
};
use crate::files::hash::FileHash;
use keys::{Diary, Source};
use rows::Roster;

/// The participants' file, whose named columns exist.
pub struct Participants {
    /// Its path, as the study file gives it.
    pub name: String,
    pub span: Span,
    /// Recoded, and with the columns of every further table.
    pub table: Table,
    pub id_column: String,
    /// One for each row.
    pub ids: Vec<ParticipantId>,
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
    pub(super) fn read(keys: &file::Participants, folder: &Path, problems: &mut Problems) -> Option<Self> {
        let (name, span) = (keys.file.to_string(), keys.file.span());
        let main = Source {
            file: keys.file.clone(),
            id: keys.id.clone(),
            duplicates: keys.duplicates,
            unfinished: keys.unfinished,
            missing: keys.missing.clone(),
            columns: keys.columns.clone(),
        };
        let mut reader = Reader { folder, problems, files: Vec::new(), notes: Vec::new() };
        let (mut table, id_column) = reader.main(&main)?;
        let ids: Vec<_> =
            reader.at(&keys.id, table.ids(&id_column))?.into_iter().map(str::to_owned).collect();
        let roster = Roster::new(&ids);
        let joined: Vec<_> = keys.join.iter().map(|keys| reader.join(&mut table, keys, &roster)).collect();
        let summed: Vec<_> = keys.diary.iter().map(|keys| reader.diary(&mut table, keys, &roster)).collect();
        joined.into_iter().chain(summed).collect::<Option<()>>()?;

        let mut rules = vec![("Participants".to_owned(), main.rules())];
        rules.extend(keys.join.iter().zip(1..).map(|(keys, number)| {
            let id = ("id".to_owned(), keys.id.to_string());
            (format!("Joined table {number}"), keys.rules().into_iter().chain([id]).collect())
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
        let ids = ids.iter().map(|id| ParticipantId::from(id.as_str())).collect();
        Some(Self { name, span, id_column, ids, design, table, files, notes, rules })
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
    problems: &'a mut Problems,
    files: Vec<FileHash>,
    notes: Vec<(Span, String)>,
}

impl Reader<'_> {
    fn at<T>(&mut self, key: &Text, result: Result<T, TableError>) -> Option<T> {
        result.map_err(|error| self.problems.error(key.span(), error, "")).ok()
    }

    fn note(&mut self, key: &Text, note: impl ToString) {
        self.notes.push((key.span(), note.to_string()));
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
        let owned = self.by_participant((&table, rows), (&keys.file, &keys.id), roster)?;
        let chosen = self.settle(&table, &owned, keys)?;
        let mut rows: Vec<_> = chosen.iter().flatten().copied().collect();
        rows.sort_unstable();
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
