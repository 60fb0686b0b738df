//! A rehearsal of a study with simulated maintainers: a cohort of files, the grader's record on it, and power.

pub mod cohort;
pub mod power;
pub mod record;
mod study_file;

use sha2::{Digest, Sha256};
use sheetlab_analysis::{Exclusion, Hypothesis};
use sheetlab_fault_seeds::{Chances, Maintainers, Random, SimulationError, Work};

use crate::study::{Study, Task, same_name};

/// The columns of the simulated participants' table.
const PARTICIPANT: &str = "participant";
const CONDITION: &str = "condition";
const STRATUM: &str = "stratum";

/// A study, and what is assumed of its participants.
pub struct Simulation<'a> {
    pub study: &'a Study,
    pub task: &'a Task,
    pub maintainers: Maintainers,
    pub conditions: Vec<(String, Chances)>,
    /// Empty unless there are several. Each condition is spread evenly over them.
    pub strata: Vec<String>,
    /// The chance of handing in nothing.
    pub dropout: f64,
    pub seed: u64,
}

/// A stream of its own for each purpose, so that the order in which threads work changes nothing.
pub fn stream(seed: u64, purpose: &str) -> Random {
    Random::new(Sha256::digest(format!("{seed} {purpose}")).into())
}

impl Simulation<'_> {
    /// `None` for someone who drops out.
    fn work(&self, condition: usize, random: &mut Random) -> Result<Option<Work>, SimulationError> {
        let stays = !random.happens(self.dropout);
        stays.then(|| self.maintainers.work(self.conditions[condition].1, random)).transpose()
    }

    /// The stratum of a condition's nth participant.
    fn stratum(&self, nth: usize) -> &str {
        self.strata.get(nth % self.strata.len().max(1)).map_or("", String::as_str)
    }

    /// The columns of `outcomes.csv` that a work settles, each with its highest value.
    fn columns(&self) -> Vec<(String, usize)> {
        let (outputs, faults) =
            (self.task.cells_with(sheetlab_model::Role::Output).count(), &self.task.faults);
        let graded = [
            ("correct", 1),
            ("strict_correct", 1),
            ("wrong_outputs", outputs),
            ("strict_wrong_outputs", outputs),
            ("regression_failures", outputs),
            ("new_failures", outputs),
            ("faults_fixed", faults.len()),
        ];
        let fixed = faults.iter().map(|fault| (format!("fixed_{}", fault.get_ref().id), 1));
        graded.into_iter().map(|(name, most)| (name.to_owned(), most)).chain(fixed).collect()
    }

    /// A work's values for [`Self::columns`].
    fn values(work: &Work) -> impl Iterator<Item = usize> {
        let (grade, fixed) = (&work.grade, work.missed().iter().map(|missed| usize::from(!missed)));
        let graded = [
            grade.is_correct().into(),
            (grade.strict_wrong_outputs == 0).into(),
            grade.wrong_outputs,
            grade.strict_wrong_outputs,
            grade.regression_failures,
            grade.new_failures,
            fixed.clone().sum(),
        ];
        graded.into_iter().chain(fixed)
    }

    fn has_column(&self, name: &str) -> bool {
        self.columns().iter().any(|(column, _)| same_name(column, name))
    }

    /// The first column that a hypothesis needs and that is not simulated.
    pub fn lacking<'h>(&self, hypothesis: &'h Hypothesis) -> Option<&'h String> {
        let needed = [&hypothesis.outcome].into_iter().chain(&hypothesis.paired_with);
        needed.chain(&hypothesis.covariates).find(|column| !self.has_column(column))
    }

    pub fn can_apply(&self, rule: &Exclusion) -> bool {
        self.has_column(&rule.column)
    }
}
