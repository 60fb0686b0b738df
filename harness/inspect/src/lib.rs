//! Inspects one workbook with static rules, test scenarios and validation rules.

mod anchors;
pub mod authored;
mod configuration;
mod rules;
mod scenario;
mod storage;
mod validation;

pub use anchors::Anchors;
pub use configuration::{Configuration, inspect, inspect_at};
pub use rules::{Guide, Rules, RulesError};
pub use scenario::{Baseline, Expected, Scenario};
pub use storage::StorageError;
pub use validation::{Criterion, Heading, Operand, PatternError, Requirement, Validation};
