//! The errors and weaknesses of a study that only show when its workbooks are calculated or its data are read.

mod faults;
mod participants;
mod solution;
mod trial;
mod validations;
mod visible;

use sheetlab_fault_seeds::{SeedError, seed};
use sheetlab_grade::Grader;
use sheetlab_workbook::{LibreOffice, Workbook};

use self::trial::Trial;
use crate::study::{Problems, Study, StudyWorkbook, without_spans};

/// Every error and warning.
pub fn all(study: &Study) -> Problems {
    let mut problems = study.problems();
    solution::find_untested_outputs(study, &mut problems);
    participants::check(study, &mut problems);
    validations::check(study, &mut problems);
    if let Err(errors) = grader(study, LibreOffice::find()) {
        problems.extend(errors);
    } else if let Some(reference) = Trial::of_reference(study) {
        visible::check(study, &reference, &mut problems);
        faults::find_unnoticed(study, &reference, &mut problems);
    }
    problems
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
