//! The people who took the study in a browser, as they were when the study was opened.

use std::{
    collections::{HashMap, HashSet},
    path::Path,
};

use anyhow::{Context, Result};
use sheetlab_analysis::{Table, TableError};
use sheetlab_model::ParticipantId;

use super::{
    Attempt, Task, Way,
    file::StudyFile,
    same_name,
    steps::Step,
    triage::{Entry, fold},
};
use crate::{
    files::{
        database::{Database, Person, Stop, StoredAttempt},
        hash::FileHash,
    },
    terminal::counted,
};

/// The column that says whether someone reached the last page.
pub const COMPLETED: &str = "completed";

#[derive(Default)]
pub struct Hosted {
    /// The name of the database.
    pub name: String,
    /// Whether the study has steps or people, or is about to be served. It then needs no table and no submissions.
    pub is_used: bool,
    /// Whether real people take the place of the study's simulated tables and submissions. The two are never mixed.
    pub replaces_simulated: bool,
    /// Those who were assigned or turned away, in the order in which they came. Previews are not among them.
    people: Vec<(Person, Entry)>,
    by_id: HashMap<String, usize>,
    /// How many began and have not come that far.
    unplaced: usize,
    /// With training, and with those that were not handed in.
    pub attempts: Vec<StoredAttempt>,
}

/// Where triage has put a person, if it has.
pub fn entry_of(person: &Person) -> Result<Option<Entry>> {
    let entry = person.place.clone().map(serde_json::from_value).transpose();
    entry.with_context(|| format!("the stored assignment of {} is damaged", person.id))
}

impl Hosted {
    pub(super) fn read(study_file: &Path, keys: &StudyFile, is_served: bool) -> Result<Self> {
        let name =
            Database::path_beside(study_file).file_name().unwrap_or_default().to_string_lossy().into_owned();
        let mut hosted = Self { name, ..Self::default() };
        if let Some(database) = Database::read(study_file)? {
            // People last, so that every attempt's owner is among them unless they have just withdrawn.
            hosted.attempts = database.attempts()?;
            for person in database.people()?.into_iter().filter(|person| !person.is_preview) {
                match entry_of(&person)? {
                    Some(entry) => hosted.people.push((person, entry)),
                    None => hosted.unplaced += 1,
                }
            }
        }
        hosted.by_id = hosted.people.iter().map(|(person, _)| fold(person.id.as_str())).zip(0..).collect();
        let has_people = is_served || !hosted.people.is_empty();
        hosted.is_used = has_people || !keys.step.is_empty();
        let has_table = keys.participants.as_ref().is_some_and(|table| table.file.is_some());
        hosted.replaces_simulated = has_people && keys.simulated && has_table;
        Ok(hosted)
    }

    /// Takes back what the study file says of simulated people, and gives the hosted ones a table.
    pub(super) fn adapt(&self, keys: &mut StudyFile) {
        if self.is_used {
            keys.participants.get_or_insert_default();
        }
        if self.replaces_simulated {
            keys.simulated = false;
            keys.submissions = None;
        }
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.people.iter().map(|(_, entry)| entry)
    }

    fn person(&self, id: &str) -> Option<&Person> {
        Some(&self.people[*self.by_id.get(&fold(id))?].0)
    }

    /// The attempts at a task, whether or not they were handed in.
    pub fn attempts_at<'a>(&'a self, task: &'a Task) -> impl Iterator<Item = &'a StoredAttempt> {
        let name = task.name.as_deref().unwrap_or_default();
        self.attempts.iter().filter(move |attempt| {
            !attempt.is_training
                && same_name(&attempt.task, name)
                && self.person(attempt.participant.as_str()).is_some()
        })
    }

    /// A participant and a cell for each flag that was handed in. `none` says that someone flagged nothing.
    pub(super) fn flags_at(&self, task: &Task) -> Vec<Vec<String>> {
        let mut rows = Vec::new();
        for attempt in self.attempts_at(task) {
            let Some(flags) = &attempt.flags else { continue };
            let cells =
                flags.iter().map(ToString::to_string).chain(flags.is_empty().then(|| "none".to_owned()));
            rows.extend(cells.map(|cell| vec![attempt.participant.to_string(), cell]));
        }
        rows
    }

    /// Whether a file or folder of people's work is not to be read, because it is simulated or not needed.
    pub fn does_without(&self, path: &Path) -> bool {
        self.replaces_simulated || (self.is_used && !path.exists())
    }

    /// Those who have no row yet, in the order in which they came.
    pub(super) fn absent_from(&self, rows: &[Attempt]) -> impl Iterator<Item = &ParticipantId> + use<'_> {
        let listed: HashSet<_> = rows.iter().map(|row| fold(row.participant.as_str())).collect();
        self.people
            .iter()
            .map(|(person, _)| &person.id)
            .filter(move |id| !listed.contains(&fold(id.as_str())))
    }

    /// Adds what the steps asked and timed once for each person.
    pub(super) fn with_answers(
        &self,
        table: Table,
        way: &Way,
        rows: &[Attempt],
    ) -> Result<Table, TableError> {
        let rows = Vec::from_iter(rows.iter().map(|row| (self.person(row.participant.as_str()), "")));
        let table = filled(table, way.steps.iter().filter(|step| !step.each_task), &rows)?;
        let completed = |(person, _): &(Option<&Person>, _)| {
            Some(if (*person)?.finished.is_some() { "yes" } else { "no" }.to_owned())
        };
        overlaid(table, COMPLETED, rows.iter().map(completed).collect())
    }

    /// Adds what the steps asked and timed for each task.
    pub(super) fn with_answers_by_task(
        &self,
        table: Table,
        way: &Way,
        attempts: &[Attempt],
        tasks: &[Task],
    ) -> Result<Table, TableError> {
        let row = |attempt: &Attempt| {
            (
                self.person(attempt.participant.as_str()),
                tasks[attempt.task.0].name.as_deref().unwrap_or_default(),
            )
        };
        filled(
            table,
            way.steps.iter().filter(|step| step.each_task),
            &Vec::from_iter(attempts.iter().map(row)),
        )
    }

    /// Stands for the database among a report's inputs. The file itself changes with every page that is shown.
    pub(super) fn hash(&self, table: &Table) -> Option<FileHash> {
        let name = format!("the table from {}", self.name);
        (!self.people.is_empty()).then(|| FileHash::new(&name, Some(&table.to_csv())))
    }

    /// What a researcher must know before trusting the results.
    pub(super) fn doubts(&self, attempts: &[Attempt], tasks: &[Task]) -> Vec<String> {
        let listed: HashMap<_, _> =
            attempts.iter().map(|row| ((fold(row.participant.as_str()), row.task), row)).collect();
        let mut doubts = Vec::new();
        for task in tasks {
            for StoredAttempt { participant, condition: had, .. } in self.attempts_at(task) {
                let row = listed.get(&(fold(participant.as_str()), task.id));
                match row.map(|row| row.condition.as_deref().unwrap_or_default()) {
                    Some(own) if same_name(own, had) => {}
                    Some(own) => doubts.push(
                        task.labelled(format!("{participant} is in \"{own}\", but worked under \"{had}\".")),
                    ),
                    None => doubts.push(
                        task.labelled(format!("{participant} worked on this task, but has no row for it.")),
                    ),
                }
            }
        }
        doubts
    }

    /// That the study's own data are not used, if so.
    pub fn warning(&self) -> Option<String> {
        let real = counted(self.people.len(), "real participant");
        self.replaces_simulated.then(|| {
            format!(
                "{} has {real}, so the study's simulated tables and submissions are set aside.",
                self.name
            )
        })
    }

    /// How many began and take no part, if any.
    pub fn account(&self) -> Option<String> {
        (self.unplaced > 0).then(|| {
            format!(
                "Of those who began in a browser, {} did not reach the assignment. They are in no result.",
                self.unplaced
            )
        })
    }
}

/// `rows` has the person and the task's name for each row of the table.
fn filled<'a>(
    mut table: Table,
    steps: impl Iterator<Item = &'a Step>,
    rows: &[(Option<&Person>, &str)],
) -> Result<Table, TableError> {
    for step in steps {
        for column in step.questions().iter().map(|question| question.column.get_ref()) {
            let answer =
                |&(person, task): &(Option<&Person>, &str)| Some(answer(person?, task, column)?.to_owned());
            table = overlaid(table, column, rows.iter().map(answer).collect())?;
        }
        if let Some(column) = &step.minutes {
            let minutes = |&(person, task): &(Option<&Person>, &str)| {
                let visit = person?.visit(&Stop { step: step.name.clone(), task: task.to_owned() })?;
                Some(format!("{:.2}", visit.closed?.minutes_since(visit.opened)))
            };
            table = overlaid(table, column.get_ref(), rows.iter().map(minutes).collect())?;
        }
    }
    Ok(table)
}

/// `task` is empty for a question that is asked once.
pub(super) fn answer<'a>(person: &'a Person, task: &str, column: &str) -> Option<&'a str> {
    let mut answers = person.answers.iter();
    Some(&answers.find(|answer| same_name(&answer.task, task) && same_name(&answer.column, column))?.value)
}

/// Others may have answered on paper, so a column that the table has keeps their cells.
fn overlaid(table: Table, column: &str, mut cells: Vec<Option<String>>) -> Result<Table, TableError> {
    if let Ok(earlier) = table.texts(column) {
        if cells.iter().all(Option::is_none) {
            return Ok(table);
        }
        for (cell, earlier) in cells.iter_mut().zip(earlier).filter(|(cell, _)| cell.is_none()) {
            *cell = earlier.map(str::to_owned);
        }
    }
    table.with_filled(column, &cells)
}
