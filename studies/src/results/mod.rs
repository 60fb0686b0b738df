//! What is done with the grades: the frozen plan, the analysis, review and the replication package.

pub mod analyze;
pub mod freeze;
pub mod identities;
pub mod package;
pub mod review;
