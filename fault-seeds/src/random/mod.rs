//! Random testing: seeded sequences of input changes, judged by oracles, shrunk and replayed.
//!
//! `docs/random-testing.md` describes it.

mod graded;
mod invariant;
mod oracle;
mod shrink;
mod subject;
mod tester;

pub use graded::{Drawn, LeftOut, draw_graded};
pub use invariant::{Invariant, InvariantError};
pub use oracle::{Judgement, Oracles, Symptom};
use sheetlab_model::StudyCell;
use sheetlab_workbook::{Calculator, Workbook};
pub use subject::Subject;
pub use tester::{Budget, Failure, Outcome, Step, Tester};

use crate::Domain;

/// What random sequences made of one faulty workbook.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Detection {
    /// Whether an output differed from the solution's.
    pub found: bool,
    /// Whether the shrunk sequence failed again in a fresh calculation.
    pub replays: bool,
    /// Whether some output could not be compared, so that finding nothing is no pass.
    pub undecided: bool,
}

/// Runs sequences on a faulty calculation with the solution's layout, until one differs from the solution.
pub fn detect(
    faulty: &Calculator,
    solution: &Workbook,
    cells: &[StudyCell],
    domains: &[Domain],
    budget: Budget,
) -> Detection {
    let (expected, oracles) = (Subject::at_addresses(solution, cells), Oracles::default());
    let tester = || {
        let subject = Subject::new(faulty.clone(), expected.places.clone());
        Tester::new(solution, cells, domains, &oracles, subject, Some(expected.clone()))
    };
    let outcome = tester().run_until(budget, 1);
    let replays = |failure: &Failure| {
        let judgements = tester().replay(&failure.steps);
        failure.symptoms.keys().all(|symptom| matches!(judgements.get(symptom), Some(Judgement::Fails(_))))
    };
    Detection {
        found: !outcome.failures.is_empty(),
        replays: outcome.failures.first().is_some_and(replays),
        undecided: !outcome.undecided.is_empty(),
    }
}
