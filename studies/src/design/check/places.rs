//! Where the study's cells lie in the reference.

use std::fmt;

use serde::Serialize;
use sheetlab_grade::Locator;
use sheetlab_model::{Address, CellId};

use crate::study::{Task, without_spans};

#[derive(Serialize)]
pub struct Place {
    id: CellId,
    solution: Address,
    /// `None` if the tasks add the cell.
    reference: Option<Address>,
    /// The study file's key, which the cells of a range share.
    #[serde(skip)]
    key: usize,
}

/// Empty unless the study has a reference that differs from its solution.
pub fn in_reference(task: &Task) -> Vec<Place> {
    let solution = &task.workbooks.solution;
    let Some(reference) = task.workbooks.reference.as_ref().filter(|file| file.bytes != solution.bytes)
    else {
        return Vec::new();
    };
    let locator = Locator::new(Some(&reference.book), &solution.book, &without_spans(&task.cells));
    let locations = locator.map(|locator| locator.locate(&reference.book)).unwrap_or_default();
    let places = task.cells.iter().zip(locations).map(|(cell, location)| Place {
        id: cell.get_ref().id.clone(),
        solution: cell.get_ref().address.clone(),
        reference: location.address().cloned(),
        key: cell.span().start,
    });
    places.collect()
}

/// A line for each cell, or for each part of a range that moved as one.
pub struct Listing<'a>(pub &'a [Place]);

impl fmt::Display for Listing<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shift = |place: &Place| {
            let (from, to) = (place.solution.position, place.reference.as_ref()?.position);
            Some((to.row.wrapping_sub(from.row), to.column.wrapping_sub(from.column)))
        };
        let mut rows = vec![["Cell", "In the solution", "In the reference"].map(str::to_owned)];
        for run in self.0.chunk_by(|a, b| a.key == b.key && shift(a) == shift(b)) {
            let (first, last) = (&run[0], &run[run.len() - 1]);
            let span =
                |a: &Address, b: &Address| if a == b { a.to_string() } else { format!("{a}:{}", b.position) };
            let ends = first.reference.as_ref().zip(last.reference.as_ref());
            rows.push([
                if run.len() == 1 {
                    first.id.to_string()
                } else {
                    format!("{} and {} more", first.id, run.len() - 1)
                },
                span(&first.solution, &last.solution),
                ends.map_or_else(|| "not found: the tasks add it".to_owned(), |(a, b)| span(a, b)),
            ]);
        }
        let [ids, addresses] =
            [0, 1].map(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
        rows.iter().try_for_each(|[id, solution, reference]| {
            write!(f, "\n  {id:ids$}  {solution:addresses$}  {reference}")
        })
    }
}
