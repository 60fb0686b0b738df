//! Colours by their everyday names.

use std::fmt;

use serde::{Deserialize, Serialize};
use sheetlab_workbook::Colour;

/// A colour as a task sheet names it. Pale and dark shades have the name of their hue.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Hue {
    Red,
    Orange,
    Yellow,
    Green,
    Blue,
    Purple,
    #[serde(alias = "gray")]
    Grey,
}

/// A colour whose channels are closer together than this is grey.
const LEAST_CHROMA: f64 = 16.0;

/// Each hue, with the angle on the colour wheel at which it ends.
const WHEEL: [(Hue, f64); 6] = [
    (Hue::Red, 15.0),
    (Hue::Orange, 43.0),
    (Hue::Yellow, 70.0),
    (Hue::Green, 170.0),
    (Hue::Blue, 255.0),
    (Hue::Purple, 330.0),
];

impl Hue {
    /// The name of a colour.
    pub fn of(colour: Colour) -> Self {
        let [red, green, blue] = colour.0.map(f64::from);
        if red.max(green).max(blue) - red.min(green).min(blue) < LEAST_CHROMA {
            return Self::Grey;
        }
        let angle =
            (3_f64.sqrt() * (green - blue)).atan2(2.0 * red - green - blue).to_degrees().rem_euclid(360.0);
        WHEEL.iter().find(|(_, end)| angle < *end).map_or(Self::Red, |(hue, _)| *hue)
    }
}

impl fmt::Display for Hue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}
