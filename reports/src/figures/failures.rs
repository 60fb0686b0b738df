//! How often each output is wrong.

use super::{
    bars::{self, Series},
    canvas::Canvas,
};
use crate::Report;

pub(super) fn draw(canvas: &mut Canvas, report: &Report) {
    if report.everyone.graded() == 0 {
        return canvas.remark("No workbook has a grade.");
    }
    let outputs: Vec<_> = report.outputs.iter().map(|output| report.labels.of(output)).collect();
    let series = report.groups().iter();
    let series: Vec<_> = series
        .map(|group| Series { condition: group.name(), counts: &group.by_output, of: group.graded() })
        .collect();
    let title = "Share of graded workbooks in which the output is wrong";
    bars::draw(canvas, report, (&outputs, "outputs"), &series, title);
}
