//! Seeds faults into workbooks.
//!
//! [`seed`] patches the faults into the fault-free reference, so that nothing else in the file changes.

mod fault;
mod seed;

pub use fault::Fault;
pub use seed::{SeedError, seed};
