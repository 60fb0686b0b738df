//! Finds a study's cells in edited workbooks, and grades them against hidden scenarios.
//!
//! A [`Grader`] is made once for a [`Task`] and then grades any number of files, from any number of threads.
//! It is never told a participant's name or condition.
//!
//! ```
//! use sheetlab_grade::{Grader, Task};
//! use sheetlab_model::{HiddenScenario, Role, ScenarioKind, StudyCell, Verdict};
//! use sheetlab_workbook::Workbook;
//!
//! # let order = |top: u32, total: &str| {
//! #     let mut file = rust_xlsxwriter::Workbook::new();
//! #     let sheet = file.add_worksheet().set_name("Order")?.write_column(top, 0, ["Pieces", "Total"])?;
//! #     sheet.write(top, 1, 3)?.write_formula(top + 1, 1, total)?;
//! #     file.save_to_buffer()
//! # };
//! # let (solution, submission) = (order(0, "=B1*2.5")?, order(4, "=B5*2+B5/2")?);
//! let pieces = StudyCell::unlisted("Order!B1".parse()?, Role::Input);
//! let total = StudyCell::unlisted("Order!B2".parse()?, Role::Output);
//! let dozen = [(pieces.id.clone(), 12.0.into())].into();
//! let scenario = HiddenScenario::new("a dozen".into(), ScenarioKind::New, dozen, vec![total.id.clone()]);
//! let task = Task::new(Workbook::from_bytes(solution)?, vec![pieces, total], vec![scenario]);
//!
//! // The submission has its cells four rows lower, and another formula with the same result.
//! let grade = Grader::new(task, None)?.grade(&submission);
//! assert_eq!(grade.verdict, Verdict::Correct);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod align;
mod bench;
mod follow_through;
mod grader;
mod judge;
mod locator;
mod placed;
mod placing;
mod runs;
mod tally;
mod task;

pub use align::{Aligner, Alignment, Captioned, align, captions};
pub use bench::{Bench, Goal, Trace};
pub use follow_through::follow_through;
pub use grader::Grader;
pub use locator::Locator;
pub use placed::Placed;
pub use task::{SetupError, Task};
