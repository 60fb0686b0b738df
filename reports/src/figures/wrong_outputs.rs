//! A histogram of wrong outputs for each condition.

use super::{
    axis::{Axis, label_below},
    canvas::{Align, Canvas, INK, LEFT, MUTED, SIZE},
    colour_of,
    text::width,
};
use crate::{Report, words::counted};

const PANEL_HEIGHT: f64 = 104.0;

pub(super) fn draw(canvas: &mut Canvas, report: &Report) {
    let Some(worst) = report.everyone.by_wrong_outputs.iter().rposition(|&count| count > 0) else {
        return canvas.remark("No workbook has a grade.");
    };
    // Show the whole range that is possible, unless most of it would be empty.
    let bars = report.outputs.len().min(worst.max(12)).max(worst) + 1;
    let tallest =
        report.groups().iter().flat_map(|group| &group.by_wrong_outputs).copied().max().unwrap_or(1);
    let left = LEFT + 40.0;
    let step = (canvas.right - left) / bars as f64;
    let middle = |wrong: usize| left + (wrong as f64 + 0.5) * step;
    let half = (0.4 * step).clamp(1.0, 36.0);
    let counts_fit = width(&tallest.to_string(), SIZE) + 2.0 <= step;
    canvas.remark(&format!("Each bar counts {}s.", report.unit()));
    for group in report.groups() {
        canvas.heading(&format!("{} ({})", group.name(), counted(group.graded(), "graded workbook")));
        let base = canvas.y + 16.0 + PANEL_HEIGHT;
        let scale = Axis::new((0.0, tallest as f64), (base, base - PANEL_HEIGHT), 4.0, true);
        for (value, label) in &scale.ticks {
            canvas.grid_line((left, scale.at(*value)), (canvas.right, scale.at(*value)));
            canvas.text(label, (left - 8.0, scale.at(*value)), Align::Right, MUTED);
        }
        for (wrong, &count) in group.by_wrong_outputs.iter().enumerate().filter(|(_, count)| **count > 0) {
            let (x, top) = (middle(wrong), scale.at(count as f64).min(base - 1.0));
            canvas.bar((x - half, top), (x + half, base), colour_of(report, group.name()));
            if counts_fit {
                canvas.text(&count.to_string(), (x, top - 9.0), Align::Centre, INK);
            }
        }
        canvas.line((left, base), (canvas.right, base), MUTED, 1);
        canvas.y = base + 8.0;
    }
    canvas.y -= 8.0;
    let labels: Vec<_> = (0..bars).map(|wrong| (middle(wrong), wrong.to_string())).collect();
    // Tasks differ in their numbers of outputs.
    let title = match report.outputs.len() {
        0 => "Wrong outputs".to_owned(),
        outputs => format!("Wrong outputs, of {outputs}"),
    };
    label_below(canvas, &labels, (left, canvas.right), &title);
}
