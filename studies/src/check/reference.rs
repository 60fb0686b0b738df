//! The study gives addresses in the solution, so its cells must be looked for in the reference.

use sheetlab_grade::locate;

use super::trial::Trial;
use crate::study::{Study, StudyWorkbook, without_spans};

pub fn located<'a>(study: &Study, reference: &'a StudyWorkbook) -> Trial<'a> {
    let book = &reference.book;
    let locations = locate(Some(book), &study.workbooks.solution.book, &without_spans(&study.cells), book);
    let cells = locations
        .iter()
        .filter_map(|location| Some((location.cell.clone(), book.find(location.address()?)?)));
    Trial::new(study, book, cells.collect())
}
