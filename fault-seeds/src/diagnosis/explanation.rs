//! What a diagnosis finds.

use std::fmt;

use sheetlab_inspect::Expected;
use sheetlab_model::{RuleId, Value};
use sheetlab_workbook::{CellRef, Unsupported};

use crate::{Content, Operator};

/// Why a workbook fails its tests. Without a failure, there is nothing to explain.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Explanation {
    /// The checks that fail, test by test.
    pub failures: Vec<Failure>,
    /// Checked cells that cannot be calculated. They count as neither right nor wrong.
    pub unchecked: Vec<(CellRef, Unsupported)>,
    /// The minimal diagnoses, likeliest first.
    pub diagnoses: Vec<Diagnosis>,
    /// The cells that may be blamed, likeliest first. Those in no diagnosis come last.
    pub ranking: Vec<Suspect>,
    /// The groups of copy-equivalent formulas of which the checked cells depend on at least one.
    pub copies: Vec<Vec<CellRef>>,
    /// Edits that each make every test pass, likeliest first.
    pub repairs: Vec<Repair>,
    /// False if a bound ended the search. Diagnoses of several faults, and repairs, may then be missing.
    pub is_complete: bool,
}

/// A cell with a wrong value.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Failure {
    /// The test's place in the problem.
    pub test: usize,
    /// The cell.
    pub cell: CellRef,
    /// What it must hold.
    pub expected: Expected,
    /// What it holds.
    pub actual: Value,
}

/// Cells that together explain every failure.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Diagnosis {
    /// The cells, in reading order.
    pub cells: Vec<CellRef>,
    /// The number of faults. Copies of one formula can count as one.
    pub faults: usize,
    /// For each test, values for the cells with which it passes, where the search found some.
    pub values: Vec<Option<Vec<Value>>>,
    /// Its share of the weight of all diagnoses.
    pub likelihood: f64,
}

impl Diagnosis {
    /// Whether values were found for every test. If not, it could be neither shown nor ruled out.
    pub fn is_confirmed(&self) -> bool {
        self.values.iter().all(Option::is_some)
    }
}

/// A cell in the ranking.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Suspect {
    /// The cell.
    pub cell: CellRef,
    /// The summed likelihood of the diagnoses that hold it. It orders cells, and is not a calibrated probability.
    pub likelihood: f64,
    /// Ochiai's coefficient over the checks that depend on it.
    pub ochiai: f64,
    /// What speaks for or against it, strongest first.
    pub reasons: Vec<Reason>,
}

/// A piece of evidence on a cell. It displays as a phrase.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Reason {
    /// One small edit makes every test pass.
    Repair,
    /// One small edit mends every wrong value that depends on the cell, but others remain.
    PartialRepair(Content),
    /// It departs from the formulas of its row or column.
    BreaksPattern,
    /// It holds no formula.
    NoFormula,
    /// A static rule warns about it.
    Finding(RuleId),
    /// Its formula has this many operators, functions and operands, which is many.
    Complex(usize),
    /// So many failing and passing checks depend on it.
    Spectrum {
        /// The failing checks.
        wrong: usize,
        /// The passing checks.
        right: usize,
    },
    /// It agrees with this many copies, which speaks against a fault in it alone.
    Copies(usize),
    /// No values were found for any diagnosis that holds it.
    Unconfirmed,
    /// No minimal diagnosis holds it.
    InNoDiagnosis,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Repair => f.write_str("one small edit makes every test pass"),
            Self::PartialRepair(content) => {
                write!(f, "={} mends the wrong values that depend on it", content.formula_text())
            }
            Self::BreaksPattern => f.write_str("breaks the pattern of its row or column"),
            Self::NoFormula => f.write_str("holds no formula"),
            Self::Finding(rule) => write!(f, "has a finding of {rule}"),
            Self::Complex(parts) => write!(f, "is a long formula of {parts} parts"),
            Self::Spectrum { wrong, right } => {
                write!(f, "feeds {wrong} wrong and {right} right value{}", if *right == 1 { "" } else { "s" })
            }
            Self::Copies(1) => f.write_str("agrees with its copy"),
            Self::Copies(copies) => write!(f, "agrees with its {copies} copies"),
            Self::Unconfirmed => f.write_str("unconfirmed"),
            Self::InNoDiagnosis => f.write_str("is in no diagnosis"),
        }
    }
}

/// One small edit after which every test passes.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Repair {
    /// One cell, or copies of one formula.
    pub cells: Vec<CellRef>,
    /// What the first cell holds instead. The others get copies of it.
    pub content: Content,
    /// The operator that makes this edit, if one does. Most are their own inverse, and so name the slip.
    pub operator: Option<Operator>,
    /// Whether the edit gives the cell the formula of a neighbour.
    pub restores_pattern: bool,
}
