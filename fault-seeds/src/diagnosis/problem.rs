//! What is known about a faulty workbook.

use std::collections::{BTreeMap, BTreeSet};

use sheetlab_inspect::{
    Anchors, Configuration, Expected, Scenario, StorageError, authored::Authored, inspect,
};
use sheetlab_model::{Finding, Value};
use sheetlab_workbook::{CellRef, Workbook};

/// Values to put in, and what cells must then hold.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Test {
    /// Its name in messages. May be empty.
    pub name: String,
    /// The values to put in. Other cells keep what the workbook has.
    pub inputs: BTreeMap<CellRef, Value>,
    /// What cells must hold. They need not be outputs, and need not be wrong now.
    pub expected: BTreeMap<CellRef, Expected>,
    /// Cells whose value is right in this test. That does not clear their formulas.
    pub right: BTreeSet<CellRef>,
}

impl Test {
    /// A test without a name.
    pub fn new(inputs: BTreeMap<CellRef, Value>, expected: BTreeMap<CellRef, Expected>) -> Self {
        Self { inputs, expected, ..Self::default() }
    }

    /// The test that a scenario stands for. Cells that were deleted are left out.
    pub fn of_scenario(scenario: &Scenario, anchors: &Anchors) -> Self {
        let inputs =
            scenario.inputs.iter().filter_map(|(&name, value)| Some((anchors.cell(name)?, value.clone())));
        let checks =
            scenario.checks().filter_map(|(name, expected)| Some((anchors.cell(name)?, expected.clone())));
        Self {
            name: scenario.name.clone(),
            inputs: inputs.collect(),
            expected: checks.collect(),
            ..Self::default()
        }
    }

    /// The scenarios that a handout carries or a user wrote, and the doubts for which some are left out.
    pub fn carried_by(book: &Workbook) -> Result<(Vec<Self>, Vec<Finding>), StorageError> {
        let mut carried = Configuration::carried_by(book)?.unwrap_or_default();
        carried.rules = Default::default();
        let mut doubts = inspect(book, &carried);
        doubts.retain(|finding| !finding.rule.is_alarm());
        let anchors = carried.anchors_in(book);
        let mut tests = Vec::from_iter(carried.scenarios.iter().map(|it| Self::of_scenario(it, &anchors)));
        for draft in Authored::read(book).unwrap_or_default().drafts {
            let expected =
                draft.checks.iter().map(|(cell, written)| (*cell, written.within(draft.tolerance)));
            tests.push(Self {
                name: draft.name,
                ..Self::new(draft.inputs.into_iter().collect(), expected.collect())
            });
        }
        tests.retain(|test| doubts.iter().all(|finding| finding.subject != test.name));
        Ok((tests, doubts))
    }
}

/// The tests, and which cells may be blamed.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Problem {
    /// The tests, passing ones too.
    pub tests: Vec<Test>,
    /// Cells whose formula or constant is known to be right. They are never blamed.
    pub right_formulas: BTreeSet<CellRef>,
    /// Constants and empty cells that may be blamed, besides those that stand where a formula belongs.
    pub suspect_constants: BTreeSet<CellRef>,
    /// Whether every constant that no test sets may be blamed.
    pub all_constants: bool,
    /// The most faults in one diagnosis. The default is 3.
    pub max_faults: usize,
    /// Whether a blamed cell may only hold whole numbers where it holds a number.
    pub integers_only: bool,
    /// Bounds the search. A unit is about one operator calculated or one cell read.
    pub max_work: u64,
}

impl Problem {
    /// These tests, with the default for everything else.
    pub fn new(tests: Vec<Test>) -> Self {
        Self { tests, ..Self::default() }
    }
}

impl Default for Problem {
    fn default() -> Self {
        Self {
            tests: Vec::new(),
            right_formulas: BTreeSet::new(),
            suspect_constants: BTreeSet::new(),
            all_constants: false,
            max_faults: 3,
            integers_only: false,
            max_work: 10_000_000,
        }
    }
}
