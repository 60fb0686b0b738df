//! The labels by which a reader would name each value.

use rustc_hash::FxHashSet;
use sheetlab_workbook::{CellRef, Workbook};

use super::{
    outline::Axis,
    survey::{Survey, key_numbers},
};

/// A constant or formula that is no label, with the labels that name it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Captioned {
    /// Where it is.
    pub cell: CellRef,
    /// The label to its left.
    pub row: Option<String>,
    /// The label above it.
    pub column: Option<String>,
    /// Whether the label to its left names no other value.
    pub is_listed: bool,
}

/// Every value outside pivot tables, in reading order.
pub fn captions(book: &Workbook) -> Vec<Captioned> {
    let values = &FxHashSet::default();
    let outlines = Survey { book, values, keys: &key_numbers(book, values) }.outlines();
    let captioned = outlines.iter().flat_map(|outline| {
        let text = move |label: usize| outline[label].value.to_string();
        outline.values().map(move |id| Captioned {
            cell: outline.cell(id),
            row: outline.heading(id, Axis::Row).map(text),
            column: outline.near_heading(id, Axis::Column).map(text),
            is_listed: outline.own_label(id, Axis::Row).is_some(),
        })
    });
    captioned.collect()
}
