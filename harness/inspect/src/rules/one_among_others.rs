//! A cell that has no neighbour of its type.
//!
//! The types are number, text, truth value and error.

use std::num::NonZeroU8;

use serde::{Deserialize, Serialize};
use sheetlab_model::{Severity, Value};
use sheetlab_workbook::CellRef;

use super::{
    Complaint, Guide, Inspected, Rule,
    inspected::{beside, is_blank_text},
};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct OneAmongOthers {
    /// Where neighbours are: `"horizontal"`, `"vertical"` or `"cross"`.
    direction: Direction,
    /// How many cells to each side are neighbours.
    reach: NonZeroU8,
    /// Report only a typed value between two cells of one other type.
    enclosed_only: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Direction {
    Horizontal,
    Vertical,
    Cross,
}

impl OneAmongOthers {
    pub const SIF: Self = Self { direction: Direction::Cross, reach: NonZeroU8::MIN, enclosed_only: false };

    fn offends(&self, inspected: &Inspected, at: CellRef, value: &Value) -> bool {
        let axes: &[(i32, i32)] = match self.direction {
            Direction::Horizontal => &[(0, 1)],
            Direction::Vertical => &[(1, 0)],
            Direction::Cross => &[(0, 1), (1, 0)],
        };
        let neighbour =
            |(rows, columns): (i32, i32), far: i32| inspected.value(beside(at, (rows * far, columns * far))?);
        // A formula that cannot be calculated may be of any type.
        let is_alike = |other: &Value| *other == Value::Empty || kind(other) == kind(value);
        let has_company = axes.iter().any(|&axis| {
            (1..=self.reach.get().into())
                .flat_map(|far: i32| [-far, far])
                .filter_map(|far| neighbour(axis, far))
                .any(is_alike)
        });
        let is_enclosed = |&axis: &(i32, i32)| {
            let [before, after] =
                [-1, 1].map(|far| neighbour(axis, far).filter(|it| !is_blank_text(it)).and_then(kind));
            before.is_some() && before == after
        };
        !has_company && (!self.enclosed_only || !inspected.has_formula(at) && axes.iter().any(is_enclosed))
    }
}

fn kind(value: &Value) -> Option<&'static str> {
    match value {
        Value::Empty => None,
        Value::Number(_) => Some("a number"),
        Value::Text(_) => Some("text"),
        Value::Bool(_) => Some("a truth value"),
        Value::Error(_) => Some("an error value"),
    }
}

impl Rule for OneAmongOthers {
    const SEVERITY: Severity = Severity::Warning;
    const GUIDE: Guide = Guide {
        title: "Unlike its neighbours",
        explanation: "Cells next to each other usually hold the same type. A sum skips text, even if it looks like a number.",
        advice: "Check that the entry belongs here, and that a number was not typed as text.",
    };

    fn recommended() -> Self {
        Self { direction: Direction::Vertical, enclosed_only: true, ..Self::SIF }
    }

    fn check(&self, inspected: &Inspected) -> Vec<Complaint> {
        let complaint = |(at, value)| {
            let kind = kind(value).filter(|_| self.offends(inspected, at, value))?;
            Some(Complaint::new(at, format!("The cell holds {kind}, unlike its neighbours.")))
        };
        inspected.values().filter_map(complaint).collect()
    }
}
