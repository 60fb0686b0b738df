//! From submissions to grades, with people's decisions, likely causes and points.

pub mod authoring;
pub mod causes;
pub mod decisions;
pub mod finding;
pub mod grades;
pub mod history;
pub mod points;
pub mod random;
pub mod unused_decisions;
