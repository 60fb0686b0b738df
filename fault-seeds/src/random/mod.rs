//! Random testing: seeded sequences of input changes, judged by oracles, shrunk and replayed.
//!
//! `docs/hidden-scenarios.md#random-testing` describes it.

mod graded;
mod invariant;
mod oracle;
mod shrink;
mod tester;

pub use graded::{Drawn, LeftOut, draw_graded};
pub(crate) use graded::{Objection, Screen};
pub use invariant::{Invariant, InvariantError};
pub use oracle::{Judgement, Oracles, PatternError, Symptom};
pub use tester::{Budget, Failure, Outcome, Step, Tester};
