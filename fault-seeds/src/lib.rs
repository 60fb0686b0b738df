//! Seeds faults into workbooks.
//!
//! [`seed`] patches the faults into the fault-free reference, so that nothing else in the file changes.
//! [`mutants`] lists the small changes that each [`Operator`] makes to a cell.
//! A [`Tracker`] tells what became of them in a submission.

mod causes;
pub mod diagnosis;
mod draw;
mod fault;
mod inputs;
pub mod interview;
mod maintainer;
mod mutant;
pub mod mutation;
mod operators;
pub mod random;
mod seed;
pub mod suggest;
mod tracker;

pub use causes::{Cause, CauseFinder, CauseKind};
pub use draw::{DrawError, Probe, Wish, draw};
pub use fault::{Changes, Fault, FaultSeverity};
pub use inputs::{Description, Domain, InputType, domains, random_scenarios};
pub use maintainer::{Chances, Maintainers, SimulationError, Submission, TrueGrade, Work};
pub use mutant::{Content, Mutant, mutants, mutants_by};
pub use operators::{Operator, UnknownOperator};
pub use seed::{SeedError, seed};
pub use tracker::Tracker;
