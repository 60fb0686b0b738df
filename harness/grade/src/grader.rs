//! From the bytes of one file to its grade.

use rustc_hash::FxHashMap;
use sheetlab_model::{CellId, Grade, HiddenScenario, Role, Settled, StudyCell};
use sheetlab_workbook::{Calculator, Circumstances, LibreOffice, Limits, OfficeError, ReadError, Workbook};

use crate::{
    Locator, Placed, SetupError, Task,
    judge::Judge,
    runs::{Run, run_all},
    tally::{AnswerKey, Variant},
    task::find,
};

/// Grades submissions against one [`Task`].
pub struct Grader {
    locator: Locator,
    key: AnswerKey,
    office: Option<LibreOffice>,
    limits: Limits,
    circumstances: Circumstances,
}

impl Grader {
    /// Calculates the expected values. `office` is the second grader, for what sheetlab cannot read or calculate.
    pub fn new(task: Task, office: Option<LibreOffice>) -> Result<Self, SetupError> {
        let Task { handout, solution, accepted, cells, hidden } = task;
        let circumstances = solution.circumstances();
        let solution = solution.under(circumstances);
        let indexes = FxHashMap::from_iter(cells.iter().enumerate().map(|(index, cell)| (&cell.id, index)));
        let placed = Placed::at_addresses(&solution, &solution, &cells);
        let runs = hidden
            .iter()
            .map(|scenario| plan(scenario, &cells, &indexes, &placed))
            .collect::<Result<Vec<_>, _>>()?;
        if runs.iter().all(|run| run.outputs.is_empty()) {
            return Err(SetupError::NothingChecked);
        }
        let variant = |name: &str, book: &Workbook| {
            let places =
                cells.iter().map(|cell| find(book, name, cell).map(Some)).collect::<Result<Vec<_>, _>>()?;
            let results = run_all(book, &places, &runs, office.as_ref(), false)
                .map_err(|reason| SetupError::Untrusted { workbook: name.to_owned(), reason })?;
            let values = results
                .values
                .into_iter()
                .map(|run| run.into_iter().map(Option::unwrap_or_default).collect());
            Ok(Variant { name: name.to_owned(), values: values.collect() })
        };
        let expected = variant("solution", &solution)?;
        let accepted = accepted
            .iter()
            .map(|(name, book)| variant(name, &book.under(circumstances)))
            .collect::<Result<_, _>>()?;
        let locator = Locator::new(handout.as_ref(), &solution, &cells)?;
        let mut calculator = Calculator::new(&solution);
        let saved =
            cells.iter().map(|cell| solution.find(&cell.address).and_then(|at| calculator.value(at).ok()));
        let saved = saved.map(Option::unwrap_or_default).collect();
        let mut checked_in = vec![Vec::new(); cells.len()];
        for (number, run) in runs.iter().enumerate() {
            run.outputs
                .iter()
                .enumerate()
                .for_each(|(place, &output)| checked_in[output].push((number, place)));
        }
        let key = AnswerKey { cells, hidden, runs, solution: expected, accepted, saved, checked_in };
        Ok(Self { locator, key, office, limits: Limits::default(), circumstances })
    }

    /// Sets how large a submission may be. One past a limit is `unreadable`.
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Grades the bytes of a file of any kind. What keeps it from being graded becomes the verdict's reason.
    pub fn grade(&self, file: &[u8]) -> Grade {
        self.grade_settled(file, &Settled::default()).0
    }

    /// The grade with a rater's list of wrong outputs in place of the calculated one.
    pub fn overridden(&self, grade: &Grade, wrong: &[CellId], reason: &str) -> Grade {
        let (tally, checks) = self.key.overridden(grade, wrong);
        Grade::decided(tally, grade.locations.clone(), checks, format!("decided in review: {reason}"))
    }

    /// Like [`Self::grade`], with what people have settled. It also gives the workbook, under
    /// the solution's circumstances, if it could be read.
    pub fn grade_settled(&self, file: &[u8], settled: &Settled) -> (Grade, Option<Workbook>) {
        let without_workbook = |grade| (grade, None);
        match (Workbook::from_bytes_within(file, self.limits), &self.office) {
            (Ok(book), _) => {
                let book = book.under(self.circumstances);
                (self.grade_workbook(&book, settled), Some(book))
            }
            (Err(ReadError::OtherFormat(format)), Some(office)) => {
                match office.convert(file, format, self.limits) {
                    Ok(book) => {
                        let book = book.under(self.circumstances);
                        let mut grade = self.grade_workbook(&book, settled);
                        if grade.tally.is_some() {
                            let separator = if grade.reason.is_empty() { "" } else { "; " };
                            grade.reason =
                                format!("LibreOffice converted it from .{format}{separator}{}", grade.reason);
                        }
                        (grade, Some(book))
                    }
                    Err(error @ OfficeError::NotOpened) => {
                        without_workbook(Grade::unreadable(error.to_string()))
                    }
                    Err(OfficeError::Read(error @ ReadError::PastLimit(_))) => {
                        without_workbook(Grade::unreadable(error.to_string()))
                    }
                    Err(error) => without_workbook(Grade::review(
                        format!("the file is an .{format} workbook, and {error}"),
                        Vec::new(),
                    )),
                }
            }
            (Err(error @ ReadError::OtherFormat(_)), None) => {
                without_workbook(Grade::review(error.to_string(), Vec::new()))
            }
            (Err(error), _) => without_workbook(Grade::unreadable(error.to_string())),
        }
    }

    fn grade_workbook(&self, book: &Workbook, settled: &Settled) -> Grade {
        let (aligner, office) = (&self.locator.aligner, self.office.as_ref());
        Judge { book, key: &self.key, aligner, office, settled }.grade()
    }
}

/// The scenario with each cell given by its place in the task's list.
fn plan(
    scenario: &HiddenScenario,
    cells: &[StudyCell],
    indexes: &FxHashMap<&CellId, usize>,
    solution: &Placed,
) -> Result<Run, SetupError> {
    let place = |id: &CellId, role| {
        let found = indexes.get(id).copied().filter(|&index| cells[index].role == role);
        found.ok_or_else(|| SetupError::UnknownCell { scenario: scenario.name.clone(), cell: id.clone() })
    };
    scenario.inputs.keys().try_for_each(|id| place(id, Role::Input).map(drop))?;
    Ok(Run {
        inputs: solution.inputs(&scenario.inputs).map(|(id, _, value)| (indexes[id], value)).collect(),
        outputs: scenario.check.iter().map(|id| place(id, Role::Output)).collect::<Result<_, _>>()?,
    })
}
