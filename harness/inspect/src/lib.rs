//! Inspects one workbook with static rules, test scenarios and validation rules.

mod validation;

pub use validation::{Criterion, Heading, Operand, PatternError, Requirement, Validation};
