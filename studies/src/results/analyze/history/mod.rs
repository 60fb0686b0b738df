//! What the attempts' histories give: columns of `outcomes.csv`, `events.csv`, and correctness over time.
//!
//! Someone who never gets there has no time, and leaving them out would favour the condition in which fewer do. So no
//! column holds a plain time: each is capped, and never counts as the cap.

mod curves;
mod events;
mod row;

use anyhow::Result;
use sheetlab_reports::Report;

use super::{Outcomes, outcomes::Row};
use crate::{
    grading::{
        grades::{GradedAttempt, StudyGrades},
        history::{self, History, Time},
    },
    study::{Task, columns, same_name},
    terminal::counted,
};

pub use curves::fill;
pub use row::ranges;

/// By task.
pub struct Histories(Vec<OfTask>);

struct OfTask {
    /// In the order of the task's grades.
    attempts: Vec<Option<History>>,
    cap: Time,
}

impl Histories {
    pub fn new(grades: &StudyGrades) -> Result<Self> {
        let of_task = |(task, grades): (&Task, _)| {
            let attempts = history::of(task, grades)?;
            // It is the same for all conditions, and later than anyone's last edit.
            let longest = attempts.iter().flatten().map(|history| history.worked).max().unwrap_or_default();
            let cap = task.cap_minutes.map_or(longest.minutes().floor() + 1.0, |cap| cap.get().into());
            Ok(OfTask { attempts, cap: Time::of_minutes(cap) })
        };
        Ok(Self(grades.tasks().map(of_task).collect::<Result<_>>()?))
    }

    pub fn of(&self, attempt: &GradedAttempt) -> Option<&History> {
        self.0[attempt.task.id.0].attempts[attempt.place].as_ref()
    }

    pub(super) fn cap(&self, task: &Task) -> Time {
        self.0[task.id.0].cap
    }

    pub(super) fn row(&self, attempt: &GradedAttempt) -> Row {
        self.of(attempt)
            .map(|history| row::of(history, attempt.task, self.cap(attempt.task)))
            .unwrap_or_default()
    }
}

/// Whom a hypothesis on the course of the work leaves out, and whose history does not end in their grade.
pub fn warnings(report: &Report, grades: &StudyGrades, outcomes: &Outcomes) -> Vec<String> {
    let attempts = grades.attempts();
    let included =
        || attempts.iter().enumerate().filter(|(row, _)| report.participants[*row].excluded.is_none());
    let mut warnings = Vec::new();
    let timed = Vec::from_iter(grades.study.tasks.iter().flat_map(columns::of_history));
    for (name, hypothesis) in &grades.study.hypotheses {
        let used =
            [&hypothesis.outcome].into_iter().chain(&hypothesis.paired_with).chain(&hypothesis.covariates);
        for column in used.filter(|used| timed.iter().any(|column| same_name(column, used))) {
            let Ok(values) = outcomes.table.texts(column) else { continue };
            let open = included().filter(|(row, attempt)| {
                values[*row].is_none()
                    && outcomes
                        .histories
                        .of(attempt)
                        .is_some_and(|history| history.is_ever_undecided(attempt.task))
            });
            let open =
                Vec::from_iter(open.map(|(_, attempt)| attempt.task.labelled(&attempt.graded.participant)));
            if !open.is_empty() {
                let advice = if column.to_lowercase().ends_with(columns::TO_CORRECT) {
                    format!("; test `{column}_earliest` and `{column}_latest` too, which have everyone")
                } else {
                    String::new()
                };
                warnings.push(format!(
                    "\"{name}\" leaves out {} whose `{column}` is unknown, because some moments have no decided grade{advice}: {}.",
                    counted(open.len(), "attempt"),
                    open.join(", ")
                ));
            }
        }
    }
    for (_, attempt) in included() {
        let last = outcomes.histories.of(attempt).and_then(History::last);
        if last
            .zip(attempt.graded.grade.tally.as_ref())
            .is_some_and(|(last, tally)| last.wrong_outputs != tally.wrong_outputs)
        {
            warnings.push(attempt.task.labelled(format!(
                "The last moment of {} has another grade than their submission. Either another file counts, or the \
                 grading has changed since the history was packaged.",
                attempt.graded.participant
            )));
        }
    }
    warnings
}

/// In minutes, as the tables have them.
fn minutes(time: Time) -> String {
    format!("{:.3}", time.minutes())
}
