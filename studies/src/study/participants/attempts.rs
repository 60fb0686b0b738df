//! From people to attempts: who works on which task, when, and under which condition.

use std::{
    collections::{HashMap, HashSet},
    mem,
    path::Path,
};

use sheetlab_analysis::{Table, TableError, cell};
use sheetlab_model::ParticipantId;

use super::{Participants, Reader, keys::Source};
use crate::study::{
    Problems, Task, TaskId, Way, did_you_mean, file,
    hosted::Hosted,
    task_called,
    triage::{self, Triage},
};

/// One participant at one task.
#[derive(Debug, Clone, PartialEq)]
pub struct Attempt {
    pub participant: ParticipantId,
    pub task: TaskId,
    /// As the table spells it, or from 1 in a drawn sequence.
    pub period: Option<String>,
    /// As the table spells it.
    pub condition: Option<String>,
}

/// The first row of each person.
pub(super) fn first_rows(attempts: &[Attempt]) -> Vec<usize> {
    let mut seen = HashSet::new();
    (0..attempts.len()).filter(|&row| seen.insert(&attempts[row].participant)).collect()
}

impl Reader<'_> {
    /// `task` and `period` need `[[task]]`.
    pub(super) fn require_tasks(&mut self, keys: &file::Participants) -> Option<()> {
        let owners = keys.join.iter().map(Source::owner).chain(keys.diary.iter().map(|keys| keys.owner()));
        let mut used =
            keys.task.iter().chain(&keys.period).chain(owners.flat_map(|owner| owner.task.or(owner.period)));
        if let Some(key) = used.next().filter(|_| self.tasks[0].name.is_none()) {
            self.problems.error(
                key.span(),
                "the study has no `[[task]]`",
                "add one for each task, or remove this key",
            );
            return None;
        } else if let (None, Some(key)) = (&keys.task, &keys.period) {
            self.problems.error(
                key.span(),
                "nothing says which task was done in a period",
                "name that column in `task`",
            );
            return None;
        }
        Some(())
    }

    /// What each row of the participants' file stands for. Without a column of tasks, only its participant counts.
    pub(super) fn attempts(&mut self, table: &Table, id: &str, keys: &Source) -> Option<Vec<Attempt>> {
        let at_first_task =
            |id: &str| Attempt { participant: id.into(), task: TaskId(0), period: None, condition: None };
        let Some(key) = &keys.task else {
            return Some(self.at(&keys.id, table.ids(id))?.into_iter().map(at_first_task).collect());
        };
        let (ids, tasks) =
            (self.at(&keys.id, table.texts(id))?, self.at(key, table.texts(&keys.renamed(key)))?);
        let periods = match &keys.period {
            Some(key) => self.at(key, table.texts(&keys.renamed(key)))?,
            None => vec![None; ids.len()],
        };
        let (mut attempts, mut spellings, mut taken) = (Vec::new(), HashMap::new(), HashSet::new());
        for (row, (id, name)) in ids.into_iter().zip(tasks).enumerate() {
            let (name, period) = (name.unwrap_or_default(), periods[row]);
            if let Some(key) = keys.period.as_ref().filter(|_| period.is_none_or(cell::is_missing)) {
                self.note(
                    key,
                    table.remark(row, "the attempt has no period, so no test counts it. Fill it in."),
                );
            }
            let (problem, help) = match (id, task_called(self.tasks, name)) {
                (None, _) => ("the row has no id.".to_owned(), "give it one, or delete it".to_owned()),
                (_, None) => {
                    let known = self.tasks.iter().filter_map(|task| task.name.as_deref());
                    (format!("\"{name}\" is no task of the study."), did_you_mean(name, known))
                }
                (Some(id), _)
                    if period.is_some_and(|period| !taken.insert([id, period].map(Table::fold))) =>
                {
                    (
                        format!("{id} has another task in the same period."),
                        "correct one of the periods".to_owned(),
                    )
                }
                (Some(id), Some(task)) => {
                    let id = *spellings.entry(Table::fold(id)).or_insert(id);
                    attempts.push(Attempt {
                        task: task.id,
                        period: period.map(str::to_owned),
                        ..at_first_task(id)
                    });
                    continue;
                }
            };
            self.problems.error(key.span(), table.remark(row, problem), help);
        }
        (attempts.len() == table.height()).then_some(attempts)
    }
}

impl Participants {
    /// Whether the file says who works on which task, so that nothing is left to draw.
    pub fn lists_attempts(&self) -> bool {
        !self.attempt_columns.is_empty()
    }

    /// Turns the rows of those who take part into attempts, and adds the tables that have a row for each attempt.
    pub(in crate::study) fn by_attempt(
        mut self,
        keys: &file::Participants,
        folder: &Path,
        (tasks, way, hosted): (&[Task], &Way, &Hosted),
        triage: &Triage,
        problems: &mut Problems,
    ) -> Option<Self> {
        let (files, notes) = (mem::take(&mut self.files), mem::take(&mut self.notes));
        let mut reader = Reader { folder, tasks, hosted, problems, files, notes };
        let spread = match self.listed.take() {
            Some((table, attempts)) => self.keep_listed(&table, attempts),
            None => self.spread_over_tasks(tasks, triage),
        };
        let file = file::Text::new(self.span.clone(), self.name.clone());
        reader.at(&file, spread)?;
        if hosted.replaces_simulated {
            reader.only_columns_by_attempt(&mut self.table, keys, &self.attempts)?;
        } else {
            reader.further_tables(&mut self.table, keys, &self.attempts, true)?;
        }
        let completed = self.complete(&mut reader, way);
        reader.at(&file, completed)?;
        Some(Self { files: reader.files, notes: reader.notes, ..self })
    }

    fn conditions_in(&self, table: &Table) -> Vec<Option<String>> {
        let cells = self.design.condition.as_ref().and_then(|column| table.texts(column).ok());
        let cells = cells.unwrap_or_else(|| vec![None; table.height()]);
        cells.into_iter().map(|cell| cell.map(str::to_owned)).collect()
    }

    /// The file's own rows, with each person's score and track.
    fn keep_listed(&mut self, listed: &Table, attempts: Vec<Attempt>) -> Result<(), TableError> {
        let people: HashMap<_, _> = self.ids.iter().zip(0..).collect();
        let rows = Vec::from_iter(
            (0..attempts.len()).filter(|&row| people.contains_key(&attempts[row].participant)),
        );
        let mut table = listed.only_rows(&rows)?;
        for column in [triage::SCORE, triage::TRACK].into_iter().chain(self.design.condition.as_deref()) {
            if let (Ok(cells), Err(_)) = (self.table.texts(column), listed.texts(column)) {
                let own = |&row: &usize| cells[people[&attempts[row].participant]].map(str::to_owned);
                table = table.with_filled(column, &Vec::from_iter(rows.iter().map(own)))?;
            }
        }
        let with_condition = |(&row, condition): (&usize, _)| Attempt { condition, ..attempts[row].clone() };
        self.attempts = rows.iter().zip(self.conditions_in(&table)).map(with_condition).collect();
        self.table = table;
        Ok(())
    }

    /// A row for each step of a person's drawn sequence. Without one, they do every task under their own condition.
    fn spread_over_tasks(&mut self, tasks: &[Task], triage: &Triage) -> Result<(), TableError> {
        let sequences: HashMap<_, _> = triage
            .stored
            .entries
            .iter()
            .map(|entry| (Table::fold(entry.id.as_str()), &entry.sequence[..]))
            .collect();
        let (mut rows, mut is_drawn) = (Vec::new(), false);
        for (row, (id, condition)) in self.ids.iter().zip(self.conditions_in(&self.table)).enumerate() {
            let attempt = |task: &Task| Attempt {
                participant: id.clone(),
                task: task.id,
                period: None,
                condition: condition.clone(),
            };
            match sequences.get(&Table::fold(id.as_str())).filter(|steps| !steps.is_empty()) {
                None => self.attempts.extend(tasks.iter().map(attempt)),
                Some(steps) => {
                    is_drawn = true;
                    self.attempts.extend(steps.iter().zip(1_u32..).filter_map(|(step, period)| {
                        let (period, condition) = (Some(period.to_string()), step.condition.clone());
                        Some(Attempt { period, condition, ..attempt(task_called(tasks, &step.task)?) })
                    }));
                }
            }
            rows.resize(self.attempts.len(), row);
        }
        self.table = self.table.only_rows(&rows)?;
        if let Some(column) = self.design.condition.as_ref().filter(|_| is_drawn) {
            let conditions = Vec::from_iter(self.attempts.iter().map(|attempt| attempt.condition.clone()));
            self.table = self.table.with_filled(column, &conditions)?;
        }
        Ok(())
    }
}
