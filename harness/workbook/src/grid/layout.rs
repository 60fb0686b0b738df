//! What a sheet has besides its cells.

use serde::{Deserialize, Serialize};
use sheetlab_model::Area;

use crate::{Colour, Format};

/// Files measure columns in digits, and rows in points.
pub(super) const PIXELS_PER_DIGIT: f64 = 7.0;
pub(super) const PIXELS_PER_POINT: f64 = 4.0 / 3.0;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Layout {
    /// Of the columns and rows that have none of their own, in pixels.
    pub width: u32,
    pub height: u32,
    pub columns: Vec<Lines>,
    pub rows: Vec<Lines>,
    pub frozen_columns: u32,
    pub frozen_rows: u32,
    pub has_gridlines: bool,
    pub merged: Vec<Area>,
    pub validations: Vec<Validation>,
    /// The first wins.
    pub conditional_formats: Vec<ConditionalFormat>,
}

impl Default for Layout {
    fn default() -> Self {
        Self {
            width: 64,
            height: 20,
            columns: Vec::new(),
            rows: Vec::new(),
            frozen_columns: 0,
            frozen_rows: 0,
            has_gridlines: true,
            merged: Vec::new(),
            validations: Vec::new(),
            conditional_formats: Vec::new(),
        }
    }
}

/// Neighbouring rows or columns that look alike, counted from zero.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Lines {
    pub first: u32,
    pub last: u32,
    /// In pixels.
    pub size: Option<u32>,
    pub is_hidden: bool,
    pub format: u32,
}

/// What cells accept. The words for `kind` and `operator` are those of files.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Validation {
    pub areas: Vec<Area>,
    pub kind: String,
    pub operator: Option<String>,
    /// The bounds, or the list. References are written as seen from the first cell.
    pub formulas: Vec<String>,
    pub allows_blank: bool,
    /// Whether other entries are refused.
    pub refuses: bool,
    pub error: Option<String>,
    pub prompt: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct ConditionalFormat {
    pub areas: Vec<Area>,
    pub rule: Rule,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub(super) enum Rule {
    /// Every rule that highlights cells comes down to a formula, written as seen from the first cell.
    Formula {
        formula: String,
        format: Format,
    },
    Scale {
        stops: Vec<Stop>,
        colours: Vec<Colour>,
    },
    Bar {
        stops: Vec<Stop>,
        colours: Vec<Colour>,
    },
}

/// A point of a scale, such as `percentile` and `50`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Stop {
    pub kind: String,
    pub value: Option<String>,
}
