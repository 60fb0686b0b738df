//! Finds a study's cells in edited workbooks, and grades them against hidden scenarios.
//!
//! A [`Grader`] is made once for a [`Task`] and then grades any number of files, from any number of threads.
//! It is never told a participant's name or condition.

mod follow_through;
mod grader;
mod locate;
mod placing;
mod runs;
mod tally;
mod task;

pub use follow_through::follow_through;
pub use grader::Grader;
pub use locate::{Captioned, Locator, captions};
pub use task::{SetupError, Task};
