//! What inspection finds in the submitted workbooks, and what became of the seeded faults.

use serde::Serialize;
use sheetlab_model::Address;

/// The results on inspection and seeded faults. Only graded workbooks of participants who are not excluded count.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Protection {
    /// Each distinct inspection of the study's conditions, applied to everyone's workbook.
    pub inspections: Vec<Alarms>,
    /// Each rule on its own.
    pub rules: Vec<Alarms>,
    /// The seeded faults, in the study's order.
    pub faults: Vec<FaultFates>,
}

/// The workbooks in which one inspection or rule finds something.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Alarms {
    /// What was applied, such as "static rules and scenarios".
    pub name: String,
    /// Its findings in the fault-free solution.
    pub in_solution: usize,
    /// For everyone, and then for the authors in each condition.
    pub groups: Vec<GroupAlarms>,
}

/// The alarms in the workbooks of one group of authors.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct GroupAlarms {
    /// Their condition; `None` for everyone.
    pub condition: Option<String>,
    /// Wrong workbooks, where an alarm is wanted.
    pub wrong: Flagged,
    /// Workbooks that are correct with no fault forgiven, where an alarm is false.
    pub strictly_correct: Flagged,
}

/// How many workbooks are flagged.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Flagged {
    /// All workbooks of the kind.
    pub of: usize,
    /// Those with any finding.
    pub any: usize,
    /// Those in which some rule finds more than it does in the solution.
    pub beyond_solution: usize,
}

/// What became of one seeded fault.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FaultFates {
    /// The researcher's name for it.
    pub id: String,
    /// Its cell in the handout.
    pub cell: Address,
    /// Whether it was left in a workbook that only an accepted variant makes correct.
    pub is_forgiven: bool,
    /// For each condition, or for everyone: its name, and its workbooks in the order of `Fate::ALL`.
    pub groups: Vec<(String, [usize; 4])>,
}

impl FaultFates {
    /// A fault that nobody has seen yet.
    pub fn new(id: String, cell: Address) -> Self {
        Self { id, cell, is_forgiven: false, groups: Vec::new() }
    }
}
