//! The errors and weaknesses of a study that only show when its workbooks are calculated or its data are read.

mod faults;
mod participants;
mod reference;
mod solution;
mod trial;
mod visible;

use sheetlab_fault_seeds::{SeedError, seed};
use sheetlab_grade::Grader;
use sheetlab_workbook::LibreOffice;

use crate::study::{Problems, Study, StudyWorkbook, without_spans};

/// Every error and warning.
pub fn all(study: &Study) -> Problems {
    let mut problems = study.problems();
    if let Err(errors) = grader(study, LibreOffice::find()) {
        problems.extend(errors);
    }
    solution::find_untested_outputs(study, &mut problems);
    participants::check(study, &mut problems);
    if let Some(file) = &study.workbooks.reference {
        let reference = reference::located(study, file);
        visible::check(study, &reference, &mut problems);
        match handout(study, file) {
            Ok(_) => faults::find_unnoticed(study, &reference, &mut problems),
            Err(errors) => problems.extend(errors),
        }
    }
    problems
}

/// The study's grader, or the errors that keep it from having expected values.
pub fn grader(study: &Study, office: Option<LibreOffice>) -> Result<Grader, Problems> {
    let mut problems = study.problems();
    solution::find_error_values(study, &mut problems);
    let mut problems = problems.into_result()?;
    Grader::new(study.task(), office).map_err(|error| {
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
