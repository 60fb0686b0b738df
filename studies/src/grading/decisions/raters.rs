//! Applies the decisions of both raters to one file.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use sheetlab_grade::Grader;
use sheetlab_model::{CellConvention, Grade, Settled, Verdict};

use super::Decisions;
use crate::{
    grading::grades::{Examine, Examined},
    study::{Ruling, Task},
    task::workers::Workers,
};

pub struct Raters<'a> {
    task: &'a Task,
    decisions: &'a Decisions,
    /// Only there if a verdict was overridden, since it takes time to make.
    grader: Option<Grader>,
}

/// The result as the first rater left it, and what the raters had to do with it.
pub struct Rated {
    pub examined: Examined,
    pub involvement: Involvement,
    pub second_verdict: Option<Verdict>,
}

/// The first rater's part in one grade.
#[derive(Default, Serialize, Deserialize)]
pub struct Involvement {
    /// Whether the file has a decision of its own, or would have another grade without those on conventions.
    pub was_needed: bool,
    /// The conventions that the grade rests on, be they accepted, refused, or recognised by the grader.
    pub conventions: Vec<CellConvention>,
}

impl Involvement {
    /// The part that decisions on conventions have in `grade`, which came from `settled`.
    ///
    /// They hold for all files, so only grading again without them shows which files needed them. That grade
    /// is in the cache since before the decision.
    pub fn of_conventions(
        grade: &Grade,
        settled: &Settled,
        grade_with: impl FnOnce(Settled) -> Result<Grade>,
    ) -> Result<Self> {
        let rests_on = if grade.tally.is_some() { grade.conventions.clone() } else { Vec::new() };
        let mut involvement = Self { was_needed: false, conventions: rests_on };
        let is_decided =
            |own: &CellConvention| settled.accepted.contains(own) || settled.refused.contains(own);
        if grade.locations.is_empty() || (settled.accepted.is_empty() && settled.refused.is_empty()) {
            return Ok(involvement);
        }
        let unaided = grade_with(Settled { cells: settled.cells.clone(), ..Settled::default() })?;
        involvement.was_needed = unaided.tally != grade.tally;
        involvement.conventions.extend(unaided.conventions.into_iter().filter(is_decided));
        involvement.conventions.sort();
        involvement.conventions.dedup();
        Ok(involvement)
    }
}

impl<'a> Raters<'a> {
    pub fn new(task: &'a Task, decisions: &'a Decisions) -> Result<Self> {
        let overrides = decisions.entries.iter().any(|entry| entry.get_ref().wrong.is_some());
        let grader = overrides.then(|| crate::task::grader(task, task.limits.office())).transpose()?;
        Ok(Self { task, decisions, grader })
    }

    pub fn examine(
        &self,
        workers: &Workers<Examine>,
        rulings: &[Ruling],
        file: &[u8],
        hash: &str,
    ) -> Result<Rated> {
        let examine = |settled| {
            workers.examine(&Examine { settled, rulings: rulings.to_vec(), ..Examine::default() }, file, hash)
        };
        let settled = self.decisions.settled(self.task, hash, false);
        let mut examined = examine(settled.clone())?;
        let mut involvement =
            Involvement::of_conventions(&examined.grade, &settled, |settled| Ok(examine(settled)?.grade))?;
        involvement.was_needed |= !self.decisions.on(hash, false).is_empty();

        let mut second = self.overridden(&examined.grade, hash, true);
        // Only a rater who placed every cell owes nothing to the locator.
        let placed = Examine { settled: self.decisions.settled(self.task, hash, true), ..Examine::default() };
        if second.is_none() && placed.settled.cells.len() == self.task.cells.len() {
            second = Some(workers.examine(&placed, file, hash)?.grade);
        }
        if let Some(grade) = self.overridden(&examined.grade, hash, false) {
            examined.grade = grade;
            involvement.conventions.clear();
        }
        let second_verdict = second.filter(|grade| grade.tally.is_some()).map(|grade| grade.verdict);
        Ok(Rated { examined, involvement, second_verdict })
    }

    fn overridden(&self, grade: &Grade, hash: &str, second_rater: bool) -> Option<Grade> {
        let verdict = self.decisions.verdict_on(hash, second_rater)?;
        Some(self.grader.as_ref()?.overridden(grade, verdict.wrong.as_ref()?, verdict.reason.as_ref()?))
    }
}
