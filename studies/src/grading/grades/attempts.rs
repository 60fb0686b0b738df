//! The grades of all tasks, attempt by attempt.

use std::iter;

use anyhow::Result;
use sheetlab_analysis::to_csv;

use super::{Graded, Grades, tables};
use crate::{
    files::output::Output,
    study::{Attempt, Study, Task, columns},
};

/// The grades of each of a study's tasks.
pub struct StudyGrades<'a> {
    pub study: &'a Study,
    by_task: Vec<Grades>,
}

/// One attempt with its grade.
#[derive(Clone, Copy)]
pub struct GradedAttempt<'a> {
    pub task: &'a Task,
    /// Those of its task, and its place among them.
    pub grades: &'a Grades,
    pub place: usize,
    pub graded: &'a Graded,
    /// `None` in a study without a participants' table.
    pub planned: Option<&'a Attempt>,
}

impl<'a> StudyGrades<'a> {
    /// Grades every task, and writes `grades.csv`.
    pub fn make(study: &'a Study, out: &Output) -> Result<Self> {
        let grades = Self::of(study, |task| Grades::make(study, task, &task.output(out)))?;
        let key = columns::of_attempt(&study.tasks);
        let header = Vec::from_iter(key.iter().chain(&columns::GRADE).map(|&name| name.to_owned()));
        let row = |attempt: GradedAttempt| {
            attempt.key().into_iter().take(key.len()).chain(attempt.grade_row()).collect()
        };
        out.write("grades.csv", &to_csv(iter::once(header).chain(grades.attempts().into_iter().map(row))))?;
        Ok(grades)
    }

    /// The stored grades, if grading now would start from the same files.
    pub fn read(study: &'a Study, out: &Output) -> Result<Self> {
        Self::of(study, |task| Grades::read(study, task, &task.output(out)))
    }

    pub fn of(study: &'a Study, grades: impl FnMut(&Task) -> Result<Grades>) -> Result<Self> {
        Ok(Self { study, by_task: study.tasks.iter().map(grades).collect::<Result<_>>()? })
    }

    pub fn at(&self, task: &Task) -> &Grades {
        &self.by_task[task.id.0]
    }

    pub fn tasks(&self) -> impl Iterator<Item = (&Task, &Grades)> {
        self.study.tasks.iter().zip(&self.by_task)
    }

    /// In the order of the participants' table, or else task by task.
    pub fn attempts(&self) -> Vec<GradedAttempt<'_>> {
        let mut waiting = Vec::from_iter(self.tasks().map(|(task, grades)| {
            let graded = grades.participants.iter().enumerate();
            graded.map(move |(place, graded)| GradedAttempt { task, grades, place, graded, planned: None })
        }));
        let Some(people) = &self.study.participants else { return waiting.into_iter().flatten().collect() };
        // A task's grades were made from its attempts, in their order.
        let next = |planned: &'a Attempt| {
            Some(GradedAttempt { planned: Some(planned), ..waiting[planned.task.0].next()? })
        };
        people.attempts.iter().filter_map(next).collect()
    }
}

impl GradedAttempt<'_> {
    /// Its participant, task and period.
    pub fn key(&self) -> [String; 3] {
        let period = self.planned.and_then(|planned| planned.period.clone());
        [
            self.graded.participant.to_string(),
            self.task.name.clone().unwrap_or_default(),
            period.unwrap_or_default(),
        ]
    }

    /// The values of [`columns::GRADE`].
    pub fn grade_row(&self) -> [String; columns::GRADE.len()] {
        tables::grade_row(self.graded, &self.grades.basis)
    }

    pub fn condition(&self) -> Option<&str> {
        self.planned?.condition.as_deref()
    }
}
