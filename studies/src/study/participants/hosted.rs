//! The rows of those who took the study in a browser.

use sheetlab_analysis::{Design, Table, TableError};
use sheetlab_model::ParticipantId;

use super::{Attempt, Participants, Reader, keys::Source};
use crate::study::{TaskId, Way, file};

impl Reader<'_> {
    /// The table of a study without a participants' file, and its column of ids.
    pub(super) fn blank(&mut self, keys: &Source) -> Option<(Table, String)> {
        if let Some(key) = keys.task.as_ref().or(keys.columns.keys().next()) {
            self.problems.error(
                key.span(),
                "there is no participants' file to take this column from",
                "add `file`, or remove this key",
            );
            return None;
        }
        let table = Table::from_rows(keys.file.get_ref(), &[keys.id.get_ref()], Vec::new());
        Some((self.at(&keys.id, table)?, keys.id.to_string()))
    }

    /// Adds a row for everyone who came by the open link, unless the file itself lists the attempts.
    pub(super) fn enrol(
        &mut self,
        table: &mut Table,
        attempts: &mut Vec<Attempt>,
        id: &str,
        keys: &Source,
    ) -> Option<()> {
        let absent =
            self.hosted.absent_from(attempts).filter(|_| keys.task.is_none()).cloned().collect::<Vec<_>>();
        if !absent.is_empty() {
            *table = self.at(
                &keys.file,
                table.with_rows(id, &Vec::from_iter(absent.iter().map(ParticipantId::as_str))),
            )?;
        }
        let attempt = |participant| Attempt { participant, task: TaskId(0), period: None, condition: None };
        attempts.extend(absent.into_iter().map(attempt));
        Some(())
    }

    /// Keeps only the columns of the simulated tables, so that the study's hypotheses and figures still find them.
    pub(super) fn set_aside(&mut self, table: &Table, keys: &Source) -> Option<Table> {
        self.files.clear();
        self.notes.clear();
        self.at(&keys.file, table.only_rows(&[]))
    }

    /// The same for the tables with a row for each attempt. No hosted id is in them, so their cells stay empty.
    pub(super) fn only_columns_by_attempt(
        &mut self,
        table: &mut Table,
        keys: &file::Participants,
        attempts: &[Attempt],
    ) -> Option<()> {
        self.further_tables(table, keys, attempts, true)?;
        self.files.clear();
        self.notes.clear();
        Some(())
    }
}

impl Participants {
    /// Some people with a row each, as triage needs them.
    pub(in crate::study) fn of_people(
        name: &str,
        table: Table,
        ids: Vec<ParticipantId>,
        design: Design,
    ) -> Self {
        let id_column = table.columns().next().unwrap_or_default().to_owned();
        Self {
            name: name.to_owned(),
            span: 0..0,
            id_column,
            in_file: 0,
            attempts: Vec::new(),
            attempt_columns: Vec::new(),
            listed: None,
            files: Vec::new(),
            notes: Vec::new(),
            rules: Vec::new(),
            table,
            ids,
            design,
        }
    }

    /// Adds what was asked for each task, and what must be said of the hosted people.
    pub(super) fn complete(&mut self, reader: &mut Reader, way: &Way) -> Result<(), TableError> {
        let (hosted, tasks) = (reader.hosted, reader.tasks);
        if hosted.is_used {
            self.table = hosted.with_answers_by_task(self.table.clone(), way, &self.attempts, tasks)?;
            reader.files.extend(hosted.hash(&self.table));
            reader.notes.extend(
                hosted.doubts(&self.attempts, tasks).into_iter().map(|doubt| (self.span.clone(), doubt)),
            );
        }
        Ok(())
    }
}
