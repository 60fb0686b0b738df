//! What each inspection flags, and what became of each seeded fault.

use super::{
    canvas::{BLUE, Canvas, GRID, SKY, VERMILION},
    stacked::{self, Panel},
};
use crate::{FaultFates, Flagged, Protection, Report, in_words};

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

pub(super) fn fates(canvas: &mut Canvas, report: &Report) {
    if report.forgives {
        canvas.remark("A fault counts as left here even if grading forgives it.");
    }
    let heading = |fault: &FaultFates| {
        let remark = if fault.is_forgiven { " (forgiven in grading)" } else { "" };
        format!("{}{remark}", in_words(&fault.id))
    };
    let headings = Vec::from_iter(report.protection.faults.iter().map(heading));
    let panels = report.protection.faults.iter().zip(&headings).map(|(fault, heading)| Panel {
        heading: Some(heading),
        bars: fault.groups.iter().map(|(name, counts)| (name.as_str(), counts)).collect(),
    });
    let categories = [("fixed", BLUE), ("rewritten", SKY), ("left", VERMILION), ("unknown", GRID)];
    stacked::draw(canvas, categories, &Vec::from_iter(panels), "Share of graded workbooks");
}
