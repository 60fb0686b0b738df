//! One test with a calculator of its own, in which cells are given other contents.

use std::collections::BTreeMap;

use sheetlab_inspect::Expected;
use sheetlab_model::{Tolerance, Value};
use sheetlab_workbook::{Calculator, CellRef, Workbook};

use super::{Explanation, Failure, Test};

pub struct Trial<'a> {
    pub test: &'a Test,
    pub calculator: Calculator<'a>,
    pub checks: BTreeMap<CellRef, Check>,
}

pub struct Check {
    pub expected: Expected,
    /// Whether the workbook passes it as it stands.
    pub passes: bool,
}

impl Check {
    /// Unlike a scenario, a test can say that an error value is right.
    pub fn accepts(&self, actual: &Value) -> bool {
        self.expected.accepts(actual) || self.value() == Some(actual)
    }

    pub fn value(&self) -> Option<&Value> {
        match &self.expected {
            Expected::Value { value, .. } => Some(value),
            Expected::Range { .. } => None,
        }
    }

    /// Bounds that hold every number that passes; `None` if no number does.
    pub fn band(&self) -> Option<(f64, f64)> {
        let noise = |number: f64| 2e-12 * number.abs().max(1.0);
        match self.expected {
            Expected::Value { value: Value::Number(number), tolerance } => {
                let margin = tolerance.absolute.max(tolerance.relative * number.abs()) + noise(number);
                Some((number - margin, number + margin))
            }
            Expected::Value { .. } => None,
            Expected::Range { min, max } => Some((
                min.map_or(f64::NEG_INFINITY, |min| min - noise(min)),
                max.map_or(f64::INFINITY, |max| max + noise(max)),
            )),
        }
    }

    /// How far a number lies above what is expected.
    pub fn miss(&self, actual: f64) -> Option<f64> {
        match self.expected {
            Expected::Value { value: Value::Number(number), .. } => Some(actual - number),
            Expected::Value { .. } => None,
            Expected::Range { min, max } => {
                Some(actual - actual.max(min.unwrap_or(actual)).min(max.unwrap_or(f64::INFINITY)))
            }
        }
    }
}

impl<'a> Trial<'a> {
    /// Runs the test, and notes what fails or cannot be checked.
    pub fn run(book: &'a Workbook, test: &'a Test, index: usize, notes: &mut Explanation) -> Self {
        let mut trial = Self { test, calculator: Calculator::new(book), checks: BTreeMap::new() };
        test.inputs.iter().for_each(|(&cell, value)| trial.calculator.set_value(cell, value.clone()));
        let mut wanted: BTreeMap<_, _> = test.right.iter().map(|&cell| (cell, None)).collect();
        wanted.extend(test.expected.iter().map(|(&cell, expected)| (cell, Some(expected.clone()))));
        for (cell, expected) in wanted {
            match trial.calculator.value(cell) {
                Ok(actual) => {
                    let same = || Expected::Value { value: actual.clone(), tolerance: Tolerance::default() };
                    let mut check = Check { expected: expected.unwrap_or_else(same), passes: true };
                    if !check.accepts(&actual) {
                        check.passes = false;
                        notes.failures.push(Failure {
                            test: index,
                            cell,
                            expected: check.expected.clone(),
                            actual,
                        });
                    }
                    trial.checks.insert(cell, check);
                }
                Err(_) if notes.unchecked.iter().any(|(other, _)| *other == cell) => {}
                Err(cause) => notes.unchecked.push((cell, cause)),
            }
        }
        trial
    }

    /// The cells that are wrong as the workbook stands.
    pub fn failing(&self) -> impl Iterator<Item = CellRef> {
        self.checks.iter().filter(|(_, check)| !check.passes).map(|(&cell, _)| cell)
    }

    pub fn fails(&self) -> bool {
        self.failing().next().is_some()
    }

    /// Whether a checked cell is right now; `None` if it cannot be calculated.
    pub fn holds(&mut self, cell: CellRef) -> Option<bool> {
        Some(self.checks[&cell].accepts(&self.calculator.value(cell).ok()?))
    }

    /// An input keeps the test's value, whatever the cell holds.
    pub fn is_input(&self, cell: CellRef) -> bool {
        self.test.inputs.contains_key(&cell)
    }

    pub fn set(&mut self, cell: CellRef, value: Value) {
        if !self.is_input(cell) {
            self.calculator.set_value(cell, value);
        }
    }

    pub fn restore(&mut self, cells: &[CellRef]) {
        for &cell in cells {
            if !self.is_input(cell) {
                self.calculator.restore(cell);
            }
        }
    }

    pub fn value(&mut self, cell: CellRef) -> Value {
        self.calculator.value(cell).unwrap_or_default()
    }
}
