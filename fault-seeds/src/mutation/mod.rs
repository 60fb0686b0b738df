//! Mutation testing: which scenarios tell a mutant from the original.
//!
//! A [`Suite`] holds [`Case`]s with what the original gives for them. [`Suite::run`] tries any number of
//! [`Alteration`]s on it, and [`Suite::coverage`] tells how much of the workbook it calculates.

mod alteration;
mod case;
mod coverage;
mod suite;

pub use alteration::Alteration;
pub use case::{Case, Check};
pub use coverage::{Coverage, Share};
pub use suite::{Outcome, Suite, Until};
