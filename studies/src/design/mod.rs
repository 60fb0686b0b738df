//! Before anyone takes part: proposing a study, checking it, and testing its scenarios and its size.

pub mod check;
pub mod init;
pub mod mutation;
pub mod simulation;
pub mod suggested;
