//! A rehearsal of a study with simulated maintainers: a cohort of files, the grader's record on it, and power.

mod assumptions;
pub mod cohort;
mod correlation;
mod outcomes;
pub mod power;
pub mod record;
mod schedule;
mod study_file;

use anyhow::{Result, anyhow, bail};
use indexmap::IndexMap;
use sha2::{Digest, Sha256};
use sheetlab_analysis::{Exclusion, Hypothesis};
use sheetlab_fault_seeds::{Chances, Maintainers, Random, Work};
use sheetlab_grade::Grader;
use sheetlab_workbook::LibreOffice;

pub use self::assumptions::{Assumptions, Chance};
use self::schedule::{Schedule, Step};
use crate::study::{Study, Task, columns, same_name, without_spans};

/// Columns of the simulated participants' table.
const CONDITION: &str = "condition";
const STRATUM: &str = "stratum";

/// A study, and what is assumed of its participants.
pub struct Simulation<'a> {
    pub study: &'a Study,
    pub schedule: Schedule,
    pub conditions: Vec<(String, Chances)>,
    /// The chance of handing in nothing, at each attempt.
    pub dropout: f64,
    /// The chance that two attempts of one person rest on the same random choices.
    pub correlation: f64,
    pub seed: u64,
    /// One for each task, like `graders`.
    maintainers: Vec<Maintainers>,
    graders: Vec<Grader>,
    /// Empty unless there are several. Each group is spread evenly over them.
    strata: Vec<String>,
    /// The simulated outcomes, each with its highest value.
    outcomes: IndexMap<String, usize>,
}

/// A stream of its own for each purpose, so that the order in which threads work changes nothing.
fn stream(seed: u64, purpose: &str) -> Random {
    Random::new(Sha256::digest(format!("{seed} {purpose}")).into())
}

impl<'a> Simulation<'a> {
    pub fn new(study: &'a Study, assumed: Assumptions, seed: u64) -> Result<Self> {
        if let Some(task) = study.tasks.iter().find(|task| task.finding.is_some()) {
            bail!(
                "{} has `[fault_finding]`, and `simulate` only simulates people who change a workbook; \
                 plan the number of participants with `sheetlab power`",
                task.file.path().display()
            );
        }
        let conditions = assumed.conditions(study)?;
        let graders = study.tasks.iter().map(|task| crate::task::grader(task, LibreOffice::find()));
        Ok(Self {
            study,
            schedule: Schedule::of(study, conditions.len()),
            conditions,
            dropout: assumed.dropout,
            correlation: assumed.correlation,
            seed,
            graders: graders.collect::<Result<_, _>>()?,
            maintainers: study.tasks.iter().map(|task| maintainers(task, seed)).collect::<Result<_>>()?,
            strata: strata(study),
            outcomes: outcomes::ranges(&study.tasks),
        })
    }

    /// What one person gets wrong at each step; `None` where they hand in nothing.
    ///
    /// A person has habits: random choices of their own. An attempt either repeats those or makes new ones. Both are
    /// equally random, so each condition keeps its chances, while whoever fails once is likelier to fail again.
    fn works(&self, steps: &[Step], random: &mut Random) -> Result<Vec<(Step, Option<Work>)>> {
        let habits = (steps.len() > 1).then(|| random.next_seed());
        // Two attempts are alike only if both follow the habits.
        let by_habit = self.correlation.sqrt();
        let work = |&step: &Step| {
            let mut repeated = habits.filter(|_| random.happens(by_habit)).map(Random::new);
            Ok((step, self.work(step, repeated.as_mut().unwrap_or(random))?))
        };
        steps.iter().map(work).collect()
    }

    fn work(&self, step: Step, random: &mut Random) -> Result<Option<Work>> {
        let stays = !random.happens(self.dropout);
        let work =
            stays.then(|| self.maintainers[step.task.0].work(self.conditions[step.condition].1, random));
        work.transpose().map_err(|error| anyhow!(self.study.tasks[step.task.0].labelled(error)))
    }

    fn stratum(&self, step: &Step) -> &str {
        self.strata.get(step.round % self.strata.len().max(1)).map_or("", String::as_str)
    }

    /// The cells of [`columns::of_attempt`].
    fn attempt_cells(&self, participant: String, step: &Step) -> Vec<String> {
        match &self.study.tasks[step.task.0].name {
            Some(task) => vec![participant, task.clone(), step.period.to_string()],
            None => vec![participant],
        }
    }

    fn has_column(&self, name: &str) -> bool {
        let occasions = [columns::TASK, columns::PERIOD].into_iter().filter(|_| self.study.has_tasks());
        self.outcomes.keys().map(String::as_str).chain(occasions).any(|column| same_name(column, name))
    }

    /// The first column that a hypothesis needs and that is not simulated.
    pub fn lacking<'h>(&self, hypothesis: &'h Hypothesis) -> Option<&'h String> {
        let needed = [&hypothesis.outcome].into_iter().chain(&hypothesis.paired_with);
        needed.chain(&hypothesis.covariates).chain(&hypothesis.by).find(|column| !self.has_column(column))
    }

    pub fn can_apply(&self, rule: &Exclusion) -> bool {
        self.has_column(&rule.column)
    }
}

fn maintainers(task: &Task, seed: u64) -> Result<Maintainers> {
    let reference = task.workbooks.reference.as_ref().map(|file| &file.book);
    let random = &mut stream(seed, &task.labelled("slips"));
    Maintainers::new(task.for_grading(None), reference, &without_spans(&task.faults), random)
        .map_err(|error| anyhow!(task.labelled(error)))
}

/// Those of the study's table, if there are several.
fn strata(study: &Study) -> Vec<String> {
    let levels =
        study.participants.as_ref().and_then(|own| own.table.levels(own.design.stratum.as_ref()?).ok());
    let names: Vec<_> = levels.into_iter().flatten().filter_map(|level| level.name).collect();
    if names.len() > 1 { names } else { Vec::new() }
}
