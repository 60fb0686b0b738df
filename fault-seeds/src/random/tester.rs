//! Draws sequences, and collects their distinct failures.

use std::collections::{BTreeMap, BTreeSet};

use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};
use sheetlab_grade::Placed;
use sheetlab_model::{CellId, StudyCell, Value};
use sheetlab_workbook::{Calculator, Workbook};

use super::{
    Judgement, Oracles, Symptom,
    oracle::{read, shown},
    shrink::shrink,
};
use crate::Domain;

/// How much is tried.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Budget {
    /// The same seed gives the same sequences, and more sequences give the same ones first.
    pub seed: u64,
    /// The number of sequences.
    pub sequences: usize,
    /// The changes in each.
    pub steps: usize,
}

impl Budget {
    /// So many sequences of so many steps.
    pub fn new(seed: u64, sequences: usize, steps: usize) -> Self {
        Self { seed, sequences, steps }
    }
}

/// One input gets one value.
#[derive(Debug, Clone, PartialEq)]
pub struct Step {
    /// The input.
    pub input: CellId,
    /// Its new value.
    pub value: Value,
}

impl std::fmt::Display for Step {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} = {}", self.input, shown(&self.value))
    }
}

/// A shrunk sequence, and what is wrong after it.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Failure {
    /// Without steps, the solution's own inputs fail.
    pub steps: Vec<Step>,
    /// The steps as they were drawn, up to the one that failed.
    pub original: Vec<Step>,
    /// Each symptom that no earlier failure has, with the values that show it.
    pub symptoms: BTreeMap<Symptom, String>,
    /// The number of sequences that showed one of the symptoms.
    pub sequences: usize,
}

/// The result of a run.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// In the order in which they were found.
    pub failures: Vec<Failure>,
    /// Each reason why an oracle could not tell, with the number of states.
    pub undecided: BTreeMap<String, usize>,
}

/// Tests one workbook.
pub struct Tester<'a> {
    cells: &'a [StudyCell],
    domains: &'a [Domain],
    oracles: &'a Oracles,
    subject: (&'a Placed<'a>, Calculator<'a>),
    expected: Option<(&'a Placed<'a>, Calculator<'a>)>,
    scratch: Calculator<'a>,
}

impl<'a> Tester<'a> {
    /// Only inputs among `domains` are changed. With `expected`, outputs are also compared with that workbook's.
    pub fn new(
        solution: &'a Workbook,
        cells: &'a [StudyCell],
        domains: &'a [Domain],
        oracles: &'a Oracles,
        subject: &'a Placed<'a>,
        expected: Option<&'a Placed<'a>>,
    ) -> Self {
        let calculated = |placed: &'a Placed<'a>| (placed, Calculator::new(placed.book));
        let (subject, expected) = (calculated(subject), expected.map(calculated));
        Self { cells, domains, oracles, subject, expected, scratch: Calculator::new(solution) }
    }

    /// Every judgement after these steps, taken from the solution's own inputs.
    pub fn replay(&mut self, steps: &[Step]) -> BTreeMap<Symptom, Judgement> {
        let mut last = BTreeMap::new();
        last.extend(steps.iter().map(|step| (step.input.clone(), step.value.clone())));
        let read =
            |(placed, calculator): &mut (&Placed, Calculator)| read(self.cells, placed, calculator, &last);
        let (actual, expected) = (read(&mut self.subject), self.expected.as_mut().map(read));
        self.oracles.judge(self.cells, &actual, expected.as_deref(), &mut self.scratch)
    }

    /// Runs every sequence to its end, so that an early failure hides no later one.
    pub fn run(&mut self, budget: Budget) -> Outcome {
        let (mut outcome, mut rng) = (Outcome::default(), ChaCha8Rng::seed_from_u64(budget.seed));
        for _ in 0..budget.sequences {
            let steps: Vec<_> = (0..budget.steps).map_while(|_| self.draw(&mut rng)).collect();
            let mut shown_here = BTreeSet::new();
            for taken in (0..=steps.len()).map(|count| &steps[..count]) {
                let mut reasons = BTreeSet::new();
                for (symptom, judgement) in self.replay(taken) {
                    match judgement {
                        Judgement::Passes => {}
                        Judgement::Undecided(reason) => drop(reasons.insert(reason)),
                        Judgement::Fails(values) => {
                            shown_here.insert(self.file(symptom, values, taken, &mut outcome.failures));
                        }
                    }
                }
                reasons.into_iter().for_each(|reason| *outcome.undecided.entry(reason).or_default() += 1);
            }
            shown_here.into_iter().for_each(|index| outcome.failures[index].sequences += 1);
        }
        outcome
    }

    fn draw(&self, rng: &mut ChaCha8Rng) -> Option<Step> {
        let count = u32::try_from(self.domains.len()).ok().filter(|&count| count > 0)?;
        let domain = &self.domains[rng.random_range(0..count) as usize];
        Some(Step { input: domain.id.clone(), value: domain.random(rng) })
    }

    /// The place of the failure that has this symptom. A new one is shrunk and added.
    fn file(&mut self, symptom: Symptom, values: String, taken: &[Step], known: &mut Vec<Failure>) -> usize {
        let place = |symptom: &Symptom| known.iter().position(|other| other.symptoms.contains_key(symptom));
        if let Some(index) = place(&symptom) {
            return index;
        }
        let domains = self.domains;
        let steps = shrink(
            taken.to_vec(),
            |step| domains.iter().any(|domain| domain.id == step.input && domain.allows(&step.value)),
            |steps| matches!(self.replay(steps).get(&symptom), Some(Judgement::Fails(_))),
        );
        // One fault mostly shows in several outputs at once, which is one failure.
        let mut symptoms = BTreeMap::from([(symptom, values)]);
        for (other, judgement) in self.replay(&steps) {
            if let (Judgement::Fails(values), None) = (judgement, place(&other)) {
                symptoms.insert(other, values);
            }
        }
        known.push(Failure { steps, original: taken.to_vec(), symptoms, sequences: 0 });
        known.len() - 1
    }
}
