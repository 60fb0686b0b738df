//! What submissions are graded against.

use sheetlab_model::{Address, CellId, HiddenScenario, StudyCell};
use sheetlab_workbook::{CellRef, Workbook};

/// All that grading knows of a study.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Task {
    /// The workbook that participants started from, with its seeded faults.
    pub handout: Option<Workbook>,
    /// The fault-free workbook after the tasks. Expected values come from it.
    pub solution: Workbook,
    /// Named variants with the solution's layout, whose results also count.
    pub accepted: Vec<(String, Workbook)>,
    /// The inputs and outputs.
    pub cells: Vec<StudyCell>,
    /// The scenarios.
    pub hidden: Vec<HiddenScenario>,
}

impl Task {
    /// A task without a handout or accepted variants.
    pub fn new(solution: Workbook, cells: Vec<StudyCell>, hidden: Vec<HiddenScenario>) -> Self {
        Self { handout: None, solution, accepted: Vec::new(), cells, hidden }
    }
}

/// Why a task cannot be graded against.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    /// A cell is on a sheet that the solution or a variant lacks.
    #[error("{workbook} has no sheet for `{cell}` at {address}; give it the solution's layout")]
    NoSheet {
        /// `solution`, or the variant's name.
        workbook: String,
        /// The cell's id.
        cell: CellId,
        /// Its address.
        address: Address,
    },
    /// A scenario sets something that is no input, or checks something that is no output.
    #[error(
        "the scenario \"{scenario}\" names `{cell}`, which it cannot set or check; list it among the cells"
    )]
    UnknownCell {
        /// The scenario's name.
        scenario: String,
        /// The id that it names.
        cell: CellId,
    },
    /// Without a check, every submission would be correct.
    #[error("no hidden scenario checks an output; add one")]
    NothingChecked,
    /// The expected values cannot be calculated with certainty.
    #[error("the expected values cannot be taken from {workbook}: {reason}")]
    Untrusted {
        /// `solution`, or the variant's name.
        workbook: String,
        /// The cause and what to do.
        reason: String,
    },
}

pub(crate) fn find(book: &Workbook, name: &str, cell: &StudyCell) -> Result<CellRef, SetupError> {
    book.find(&cell.address).ok_or_else(|| SetupError::NoSheet {
        workbook: name.to_owned(),
        cell: cell.id.clone(),
        address: cell.address.clone(),
    })
}
