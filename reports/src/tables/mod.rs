//! The results as flat tables, and the formats that they are saved in.

mod table;

pub(crate) use table::{Cell, ResultTable};

use crate::Report;

/// Every table that the report has data for, in the page's order.
pub(crate) fn all(report: &Report) -> Vec<ResultTable> {
    let mut tables = Vec::new();
    tables
}
