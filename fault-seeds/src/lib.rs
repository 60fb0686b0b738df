//! Seeds faults into workbooks.
//!
//! [`seed`] patches the faults into the fault-free reference, so that nothing else in the file changes.
//! A [`Tracker`] tells what became of them in a submission.

mod fault;
pub mod mutation;
mod seed;
mod tracker;

pub use fault::Fault;
pub use seed::{SeedError, seed};
pub use tracker::Tracker;
