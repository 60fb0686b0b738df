//! The errors and weaknesses of a study that only show when its workbooks are calculated or its data are read.

mod faults;
mod participants;
pub mod places;
mod revealed;
mod solution;
mod validations;
mod visible;

use sheetlab_fault_seeds::{SeedError, seed};
use sheetlab_grade::Grader;
use sheetlab_workbook::{LibreOffice, Workbook};

pub use self::revealed::Revealed;
use crate::{
    study::{Problems, Study, StudyWorkbook, without_spans},
    task::Trial,
    task::inspection::Inspections,
};

/// What the conditions' inspections show in the researcher's own workbooks.
#[derive(Default)]
pub struct Preview {
    /// For each condition, the seeded faults that it reveals.
    pub revealed: Vec<Revealed>,
    /// The visible scenarios that are outdated in the solution.
    pub outdated: Vec<String>,
}

/// Every error and warning, and a preview of the inspections.
pub fn all(study: &Study) -> (Problems, Preview) {
    let (mut problems, mut preview) = (study.problems(), Preview::default());
    solution::find_untested_outputs(study, &mut problems);
    participants::check(study, &mut problems);
    validations::check(study, &mut problems);
    let grader = grader(study, study.limits.office()).map_err(|errors| problems.extend(errors));
    if let Ok(grader) = grader
        && let Some(reference) = Trial::of_reference(study)
    {
        faults::find_passing_handout(study, &grader, &mut problems);
        faults::find_unnoticed(study, &reference, &mut problems);
        match Inspections::new(study, &reference, &mut problems) {
            Ok(inspections) => {
                preview.outdated = visible::check(study, &inspections, &mut problems);
                match revealed::by_each_condition(study, &inspections) {
                    Ok(revealed) => preview.revealed = revealed,
                    Err(error) => problems.error(0..0, error, "save the reference again"),
                }
            }
            Err(errors) => problems.extend(errors),
        }
    }
    (problems, preview)
}

/// The study's grader, or the errors that keep it from having expected values.
pub fn grader(study: &Study, office: Option<LibreOffice>) -> Result<Grader, Problems> {
    let mut problems = study.problems();
    solution::find_error_values(study, &mut problems);
    let seeded = study.workbooks.reference.as_ref().and_then(|reference| {
        if study.faults.is_empty() {
            return Some(reference.book.clone());
        }
        let bytes = handout(study, reference).map_err(|errors| problems.extend(errors)).ok()?;
        Workbook::from_bytes(bytes).map_err(|error| problems.error(reference.span.clone(), error, "")).ok()
    });
    let mut problems = problems.into_result()?;
    Grader::new(study.task(seeded), office).map_err(|error| {
        problems.error(study.workbooks.solution.span.clone(), error, "");
        problems
    })
}

/// The reference with its faults, or the error that keeps one out.
pub fn handout(study: &Study, reference: &StudyWorkbook) -> Result<Vec<u8>, Problems> {
    seed(&reference.book, &without_spans(&study.faults)).map_err(|error| {
        let mut problems = study.problems();
        match &error {
            SeedError::Refused { fault, .. } => {
                let table = study.faults.iter().find(|table| table.get_ref().id == *fault);
                let help = "a fault's cell is an address in the reference, and its formula has English names and commas";
                problems.error(table.map(|table| table.span()).unwrap_or_default(), &error, help);
            }
            _ => problems.error(reference.span.clone(), &error, "save the reference again"),
        }
        problems
    })
}
