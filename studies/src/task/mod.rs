//! What is made of a task's workbooks: the handout, the grader, the inspections and the answer key.

pub mod answer_key;
pub mod inspection;
mod trial;

pub use trial::Trial;
