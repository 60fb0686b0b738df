//! Inspects one workbook with static rules, test scenarios and validation rules.
//!
//! ```
//! use sheetlab_inspect::{Configuration, inspect};
//! use sheetlab_workbook::Workbook;
//!
//! # let mut file = rust_xlsxwriter::Workbook::new();
//! # file.add_worksheet().write(0, 0, 12)?.write_formula(1, 0, "=A1*1.19")?;
//! # let bytes = file.save_to_buffer()?;
//! // A2 holds =A1*1.19.
//! let book = Workbook::from_bytes(bytes)?;
//! let findings = inspect(&book, &Configuration::of_rules("constant-in-formula".parse()?));
//! assert_eq!(findings[0].cell.to_string(), "Sheet1!A2");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod anchors;
pub mod authored;
mod configuration;
mod rules;
mod scenario;
mod storage;
mod validation;

pub use anchors::Anchors;
pub use configuration::{Configuration, Report, inspect, inspect_at, report};
pub use rules::{Guide, Rules, RulesError};
pub use scenario::{Baseline, Expected, FailedCheck, FailedScenario, Scenario, Setting, captions};
pub use storage::StorageError;
pub use validation::{Criterion, Heading, Operand, PatternError, Requirement, Validation};
