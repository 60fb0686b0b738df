//! How often each likely cause occurs.

use super::{
    bars::{self, Series},
    canvas::Canvas,
};
use crate::{Causes, Report};

pub(super) fn draw(canvas: &mut Canvas, report: &Report, causes: &Causes) {
    if report.forgives {
        canvas.remark("A forgiven fault makes no workbook wrong, so it is not counted here.");
    }
    let deeds = Vec::from_iter(causes.kinds.iter().map(|kind| kind.deed.as_str()));
    let column = |group: usize| Vec::from_iter(causes.kinds.iter().map(|kind| kind.counts[group]));
    let counts = Vec::from_iter((0..causes.groups.len()).map(column));
    let series = causes.groups.iter().zip(&counts).map(|((condition, of), counts)| Series {
        condition,
        counts,
        of: *of,
    });
    bars::draw(
        canvas,
        report,
        (&deeds, "causes"),
        &Vec::from_iter(series),
        "Share of graded workbooks with the cause",
    );
}
