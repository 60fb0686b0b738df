//! The errors and weaknesses of a study that only show when its workbooks are calculated or its data are read.

mod faults;
mod participants;
mod solution;
mod trial;
mod visible;

use sheetlab_fault_seeds::{SeedError, seed};

use crate::study::{Problems, Study, StudyWorkbook, without_spans};

/// Every error and warning.
pub fn all(study: &Study) -> Problems {
    let mut problems = study.problems();
    solution::find_error_values(study, &mut problems);
    solution::find_untested_outputs(study, &mut problems);
    participants::check(study, &mut problems);
    if let Some(file) = &study.workbooks.reference {
        let reference = trial::Trial::at_addresses(study, &file.book);
        visible::check(study, &reference, &mut problems);
        match handout(study, file) {
            Ok(_) => faults::find_unnoticed(study, &reference, &mut problems),
            Err(errors) => problems.extend(errors),
        }
    }
    problems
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
