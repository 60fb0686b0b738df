//! How often each output is wrong.

use std::cmp::Reverse;

use super::{
    axis::Axis,
    canvas::{Align, Canvas, LINE, MUTED, RIGHT, plot_left},
    colour_of, groups,
};
use crate::Report;

/// More would not fit a printed page.
const MAX_BARS: usize = 48;

pub(super) fn draw(canvas: &mut Canvas, report: &Report) {
    if report.everyone.graded() == 0 {
        return canvas.remark("No workbook has a grade.");
    }
    let groups: Vec<_> = groups(report).iter().filter(|group| group.graded() > 0).collect();
    let mut shown: Vec<_> = (0..report.outputs.len()).collect();
    shown.sort_by_key(|&at| Reverse(report.everyone.by_output.get(at)));
    shown.truncate((MAX_BARS / groups.len().max(1)).max(5));
    if shown.len() < report.outputs.len() {
        canvas.remark(&format!(
            "The {} that fail most often, of {} outputs.",
            shown.len(),
            report.outputs.len()
        ));
    }
    if !report.conditions.is_empty() {
        canvas.legend(&groups.iter().map(|g| (g.name(), colour_of(report, g.name()))).collect::<Vec<_>>());
    }

    let left = plot_left(shown.iter().map(|&at| report.outputs[at].as_str()));
    let axis = Axis::percent((left, RIGHT - 96.0));
    let (top, height) = (canvas.y, groups.len() as f64 * LINE);
    for at in shown {
        let mut y = canvas.row(report.outputs[at].as_str(), left, height + 9.0) - (height - LINE) / 2.0;
        for group in &groups {
            let count = group.by_output.get(at).copied().unwrap_or(0);
            let end = axis.at(count as f64 / group.graded() as f64);
            canvas.bar((left, y - 7.0), (end, y + 7.0), colour_of(report, group.name()));
            canvas.text(&format!("{count} of {}", group.graded()), (end + 6.0, y), Align::Left, MUTED);
            y += LINE;
        }
    }
    axis.grid(canvas, top);
    axis.draw(canvas, "Share of graded workbooks in which the output is wrong");
}
