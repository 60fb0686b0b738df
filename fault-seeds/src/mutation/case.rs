//! A scenario whose cells have been found in one workbook.

use std::collections::BTreeMap;

use sheetlab_grade::Placed;
use sheetlab_inspect::Expected;
use sheetlab_model::{CellId, StudyCell, Tolerance, Value};
use sheetlab_workbook::{Calculator, CellRef};

/// Values for input cells, and the cells to check under them.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Case {
    /// A cell that is not here keeps what the workbook has in it.
    pub inputs: BTreeMap<CellRef, Value>,
    /// A mutant is killed if any of them fails.
    pub checks: Vec<Check>,
}

/// What one cell must hold.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Check {
    /// What the original gives, within a tolerance.
    Original(CellRef, Tolerance),
    /// What the scenario's author wrote down.
    Written(CellRef, Expected),
}

impl Case {
    /// A case with these inputs and checks.
    pub fn new(inputs: BTreeMap<CellRef, Value>, checks: Vec<Check>) -> Self {
        Self { inputs, checks }
    }

    /// A case with the `named` inputs, in which `outputs` must stay as the original has them.
    pub fn checking<'a>(
        placed: &Placed,
        named: &BTreeMap<CellId, Value>,
        outputs: impl IntoIterator<Item = (&'a StudyCell, CellRef)>,
    ) -> Self {
        let checks = outputs.into_iter().map(|(output, at)| Check::Original(at, output.tolerance));
        Self::new(placed.inputs(named).map(|(_, at, value)| (at, value)).collect(), checks.collect())
    }

    /// Sets its inputs, and takes back those that only the `previous` case had set.
    pub(super) fn enter(&self, calculator: &mut Calculator, previous: Option<&Self>) {
        for &cell in previous.iter().flat_map(|case| case.inputs.keys()) {
            if !self.inputs.contains_key(&cell) {
                calculator.restore(cell);
            }
        }
        for (&cell, value) in &self.inputs {
            calculator.set_value(cell, value.clone());
        }
    }
}

impl Check {
    /// `None` if the original does not pass, so that a failure would say nothing about a mutant.
    pub(super) fn settle(&self, original: &mut Calculator) -> Option<(CellRef, Expected)> {
        let (Self::Original(cell, _) | Self::Written(cell, _)) = self;
        let value = original.value(*cell).ok()?;
        let expected = match self {
            &Self::Original(_, tolerance) => Expected::Value { value: value.clone(), tolerance },
            Self::Written(_, expected) => expected.clone(),
        };
        expected.accepts(&value).then_some((*cell, expected))
    }
}
