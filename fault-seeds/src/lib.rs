//! Seeds faults into workbooks.
//!
//! [`seed`] patches the faults into the fault-free reference, so that nothing else in the file changes.
//! A [`Tracker`] tells what became of them in a submission.

mod fault;
mod inputs;
pub mod mutation;
mod seed;
mod tracker;

pub use fault::Fault;
pub use inputs::{Description, Domain, InputType, domains, random_scenarios};
pub use seed::{SeedError, seed};
pub use tracker::Tracker;
