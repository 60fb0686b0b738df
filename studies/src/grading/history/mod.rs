//! How each hosted attempt went: its workbook graded as it was at each moment, on a clock of working time.

mod assess;
mod clock;
mod faults;
mod findings;
mod moments;
mod rated;
pub mod stored;
mod work;

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use sheetlab_model::CellId;

pub use self::{assess::Assess, clock::Time, faults::MadeFault, findings::ShownFinding, work::Work};
use crate::{
    files::database::Database,
    grading::{
        decisions::Decisions,
        grades::{Graded, Grades},
    },
    study::{Task, triage::fold},
    task::workers::Workers,
};

/// One attempt. It holds nothing that was typed.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct History {
    /// Until it was handed in, or else until the last sign of work.
    pub worked: Time,
    /// What the clock left out. It is not known of work in the participant's own spreadsheet.
    pub away: Option<Time>,
    pub is_handed_in: bool,
    /// The handout, and each moment at which the grade changed.
    pub stretches: Vec<Stretch>,
    pub faults_made: Vec<MadeFault>,
    /// They cannot be followed from one upload to the next.
    pub findings: Option<Vec<ShownFinding>>,
}

/// The workbook's grade from one moment until the next stretch.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Stretch {
    pub from: Time,
    /// `None` if the grade is not decided.
    pub state: Option<State>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct State {
    pub wrong_outputs: Vec<CellId>,
    /// With no fault forgiven.
    pub is_strictly_correct: bool,
    /// Whether each seeded fault is fixed, if that is known.
    pub fixed: BTreeMap<String, bool>,
}

impl State {
    pub fn is_correct(&self) -> bool {
        self.wrong_outputs.is_empty()
    }
}

/// When something first held. `None` is never. The two differ if it may have held while the grade was not decided.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct First {
    pub earliest: Option<Time>,
    pub latest: Option<Time>,
}

impl History {
    /// `holds` gives `None` if a state does not tell.
    pub fn first(&self, holds: impl Fn(&State) -> Option<bool>) -> First {
        let first = |if_unknown| {
            let mut stretches = self.stretches.iter();
            let found = stretches.find(|one| one.state.as_ref().and_then(&holds).unwrap_or(if_unknown));
            found.map(|one| one.from)
        };
        First { earliest: first(true), latest: first(false) }
    }

    /// After the end, the workbook stays as it was left.
    pub fn at(&self, time: Time) -> Option<&State> {
        self.stretches[..self.stretches.partition_point(|one| one.from <= time)].last()?.state.as_ref()
    }

    pub fn last(&self) -> Option<&State> {
        self.stretches.last()?.state.as_ref()
    }

    pub fn is_ever_undecided(&self, task: &Task) -> bool {
        self.stretches
            .iter()
            .any(|one| one.state.as_ref().is_none_or(|state| state.fixed.len() < task.faults.len()))
    }

    /// The working time during which the grade was not decided.
    pub fn undecided(&self) -> Time {
        let ends = self.stretches.iter().skip(1).map(|next| next.from).chain([self.worked]);
        let undecided = self.stretches.iter().zip(ends).filter(|(one, _)| one.state.is_none());
        undecided.fold(Time::ZERO, |sum, (one, end)| sum + end.since(one.from))
    }
}

/// Those who worked in the browser's grid, by their folded ids.
pub fn in_grid(task: &Task) -> Result<HashSet<String>> {
    let packaged = stored::read(task)?;
    let packaged = packaged.iter().filter(|(_, history)| history.away.is_some()).map(|(id, _)| id);
    let hosted = task.hosted.attempts_at(task).filter(|attempt| attempt.has_log);
    Ok(packaged.chain(hosted.map(|attempt| &attempt.participant)).map(|id| fold(id.as_str())).collect())
}

/// In the order of the grades. There is none for someone who neither opened the task in a browser nor uploaded a file.
pub fn of(task: &Task, grades: &Grades) -> Result<Vec<Option<History>>> {
    let stored = stored::read(task)?;
    let stored = |graded: &Graded| stored.get(&graded.participant).cloned();
    let Some(database) = Database::read(&task.study)?.filter(|_| task.has_history) else {
        return Ok(grades.participants.iter().map(stored).collect());
    };
    let attempts = task.hosted.attempts_at(task).map(|attempt| (fold(attempt.participant.as_str()), attempt));
    let (attempts, decisions) = (HashMap::<_, _>::from_iter(attempts), Decisions::read(task)?);
    let (workers, ()) = Workers::start(task, &grades.out, attempts.len())?;
    let grading = moments::Grading { task, workers: &workers, decisions: &decisions };
    let progress = crate::terminal::progress("Grading each moment", attempts.len())?;
    let histories = workers.map(&grades.participants, |graded| {
        let Some(attempt) = attempts.get(&fold(graded.participant.as_str())) else {
            return Ok(stored(graded));
        };
        let history =
            || Work::read(attempt, &database)?.map(|work| grading.history(&work, graded)).transpose();
        let history = history().with_context(|| {
            format!(
                "the work of {} cannot be graded; if they have just withdrawn, run this again",
                graded.participant
            )
        });
        progress.inc(1);
        history
    })?;
    progress.finish_and_clear();
    workers.finish()?;
    Ok(histories)
}
