//! What each inspection flags, and what became of each seeded fault.

use super::{
    canvas::{BLUE, Canvas, GRID, SKY, VERMILION},
    stacked::{self, Panel},
};
use crate::{Flagged, Protection};

pub(super) fn alarms(canvas: &mut Canvas, protection: &Protection) {
    let split = |f: Flagged| [f.beyond_solution, f.any - f.beyond_solution, f.of - f.any];
    let panels = protection.inspections.iter().filter_map(|alarms| {
        let everyone = alarms.groups.first()?;
        let bars =
            vec![("wrong", split(everyone.wrong)), ("strictly correct", split(everyone.strictly_correct))];
        Some(Panel { heading: Some(alarms.name.as_str()), bars })
    });
    let categories =
        [("more findings than the solution", BLUE), ("no more than the solution", SKY), ("none", GRID)];
    stacked::draw(canvas, categories, &Vec::from_iter(panels), "Share of workbooks");
}

pub(super) fn fates(canvas: &mut Canvas, protection: &Protection) {
    let panels = protection.faults.iter().map(|fault| Panel {
        heading: Some(fault.id.as_str()),
        bars: fault.groups.iter().map(|(name, counts)| (name.as_str(), counts)).collect(),
    });
    let categories = [("fixed", BLUE), ("rewritten", SKY), ("left", VERMILION), ("unknown", GRID)];
    stacked::draw(canvas, categories, &Vec::from_iter(panels), "Share of graded workbooks");
}
