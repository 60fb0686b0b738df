//! For each of many items, a bar for each condition.

use super::{
    axis::Axis,
    canvas::{Align, Canvas, LINE, MUTED, SIZE},
    colour_of,
    text::width,
};
use crate::Report;

/// One condition's counts.
pub(super) struct Series<'a> {
    pub condition: &'a str,
    /// One for each item.
    pub counts: &'a [usize],
    pub of: usize,
}

/// More would not fit a printed page.
const MAX_BARS: usize = 44;

/// Draws the most frequent items first. `noun` is their name in the plural.
pub(super) fn draw(
    canvas: &mut Canvas,
    report: &Report,
    (items, noun): (&[&str], &str),
    series: &[Series],
    axis_title: &str,
) {
    let count = |series: &Series, at: usize| series.counts.get(at).copied().unwrap_or(0);
    let series: Vec<_> = series.iter().filter(|series| series.of > 0).collect();
    let mut shown: Vec<_> = (0..items.len()).collect();
    shown.sort_by_key(|&at| std::cmp::Reverse(series.iter().map(|series| count(series, at)).sum::<usize>()));
    shown.truncate((MAX_BARS / series.len().max(1)).max(5));
    if shown.len() < items.len() {
        canvas.remark(&format!("The {} most frequent of {} {noun}.", shown.len(), items.len()));
    }
    if !report.conditions.is_empty() {
        canvas.legend(
            &series.iter().map(|s| (s.condition, colour_of(report, s.condition))).collect::<Vec<_>>(),
        );
    }

    let left = canvas.plot_left(shown.iter().map(|&at| items[at]));
    let most = series.iter().map(|series| series.of).max().unwrap_or(0);
    let widest = width(&format!("{most} of {most}"), SIZE);
    let axis = Axis::percent((left, canvas.right - widest - 16.0));
    let (top, height) = (canvas.y, series.len() as f64 * LINE);
    for at in shown {
        let mut y = canvas.row(items[at], left, height + 9.0) - (height - LINE) / 2.0;
        for series in &series {
            let count = count(series, at);
            let end = axis.at(count as f64 / series.of as f64);
            if count > 0 {
                canvas.bar(
                    (left, y - 7.0),
                    (end.max(left + 1.0), y + 7.0),
                    colour_of(report, series.condition),
                );
            }
            canvas.text(&format!("{count} of {}", series.of), (canvas.right, y), Align::Right, MUTED);
            y += LINE;
        }
    }
    axis.grid(canvas, top);
    axis.draw(canvas, axis_title);
}
