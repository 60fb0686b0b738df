//! When a value counts as the expected one.

use serde::{Deserialize, Serialize};

use crate::Value;

/// Differences this small, relative to the expected value, come from the order of operations.
const ROUNDING_NOISE: f64 = 1e-12;

/// How far a number may lie from the expected one. The wider of the two bounds counts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Tolerance {
    /// The largest difference.
    pub absolute: f64,
    /// The largest difference as a share of the expected value.
    pub relative: f64,
}

impl Tolerance {
    /// What the order of operations can change.
    pub const NOISE: Self = Self { absolute: 1e-9, relative: 1e-9 };

    /// Like [`Self::accepts`], but the same error value on both sides is no difference.
    pub fn agrees(self, expected: &Value, actual: &Value) -> bool {
        expected == actual || self.accepts(expected, actual)
    }

    /// Whether `actual` counts as `expected`.
    ///
    /// Text is compared trimmed and without case, and an empty cell equals empty text.
    /// Text, an error or an empty cell never equals a number, and an error equals nothing.
    pub fn accepts(self, expected: &Value, actual: &Value) -> bool {
        match (expected, actual) {
            (Value::Number(expected), Value::Number(actual)) => {
                let bound = self.absolute.max(self.relative * expected.abs());
                (expected - actual).abs() <= bound + ROUNDING_NOISE * expected.abs().max(1.0)
            }
            (Value::Text(expected), Value::Text(actual)) => {
                expected.trim().to_lowercase() == actual.trim().to_lowercase()
            }
            (Value::Text(text), Value::Empty) | (Value::Empty, Value::Text(text)) => text.trim().is_empty(),
            (Value::Bool(expected), Value::Bool(actual)) => expected == actual,
            (Value::Empty, Value::Empty) => true,
            _ => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ErrorValue;

    #[test]
    fn rounding_to_the_cent_is_within_half_a_cent() {
        let half_cent = Tolerance { absolute: 0.005, relative: 0.0 };
        assert!(half_cent.accepts(&1.005.into(), &1.01.into()));
        assert!(!half_cent.accepts(&1.004.into(), &1.01.into()));
    }

    #[test]
    fn a_relative_tolerance_grows_with_the_expected_value() {
        let percent = Tolerance { absolute: 0.0, relative: 0.01 };
        assert!(percent.accepts(&(-1000.0).into(), &(-1010.0).into()));
        assert!(!percent.accepts(&10.0.into(), &10.2.into()));
    }

    #[test]
    fn only_a_number_equals_a_number() {
        let any = Tolerance { absolute: 9.0, relative: 0.0 };
        for actual in [Value::Empty, "0".into(), false.into(), ErrorValue::Num.into()] {
            assert!(!any.accepts(&0.0.into(), &actual), "{actual:?}");
        }
        assert!(any.accepts(&"Flex".into(), &" FLEX ".into()));
    }
}
