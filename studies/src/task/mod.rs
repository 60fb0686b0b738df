//! What is made of one task: its handouts, grader, inspections and answer key, and the workers that use them.

pub mod answer_key;
mod grader;
pub mod handouts;
pub mod inspection;
mod labels;
pub mod stamp;
pub mod workers;
pub mod worksheet;

pub use grader::grader;
pub use labels::labels;
