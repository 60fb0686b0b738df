//! A hypothesis's outcome where participants meet several conditions, with a line for each participant.

use sheetlab_analysis::{Comparison, Hypothesis};

use super::{
    axis::Axis,
    canvas::{Align, Canvas, MUTED, paler},
    colour_of,
    pairs::{GAP, Joins, ROW_HEIGHT},
};
use crate::{Report, words};

/// Each participant's values, if anyone has one in two of the conditions.
pub(super) fn of(comparison: &Comparison) -> Option<&[Vec<Option<f64>>]> {
    let lines = &comparison.repeated.as_ref()?.lines;
    lines.iter().any(|line| line.iter().flatten().count() > 1).then_some(lines)
}

pub(super) fn draw(canvas: &mut Canvas, report: &Report, hypothesis: &Hypothesis, comparison: &Comparison) {
    let lines = of(comparison).unwrap_or_default();
    let values = || lines.iter().flatten().flatten().copied();
    let Some(range) = values().reduce(f64::min).zip(values().reduce(f64::max)) else { return };
    if let Some(evidence) = words::evidence(comparison, hypothesis.alpha) {
        canvas.remark(&evidence);
    }
    let left = canvas.plot_left(comparison.groups.iter().map(|group| group.name.as_str()));
    let axis =
        Axis::new(range, (left + 16.0, canvas.right - 76.0), 8.0, values().all(|value| value.fract() == 0.0));
    let (top, mut joins, mut rows) = (canvas.y, Joins::default(), Vec::new());
    for group in &comparison.groups {
        canvas.y += if rows.is_empty() { 0.0 } else { 2.0 * GAP };
        rows.push(canvas.row(&group.name, left, ROW_HEIGHT));
    }
    for (at, heights) in rows.windows(2).enumerate() {
        let pairs =
            lines.iter().filter_map(|line| Some([line[at]?, line[at + 1]?].map(|value| axis.at(value))));
        joins.draw(canvas, pairs.collect(), [heights[0], heights[1]], paler(MUTED, 0.7));
    }
    for (at, (group, y)) in comparison.groups.iter().zip(rows).enumerate() {
        let own = Vec::from_iter(lines.iter().filter_map(|line| line[at]));
        own.iter().for_each(|value| canvas.dot((axis.at(*value), y), colour_of(report, &group.name)));
        canvas.text(&format!("n = {}", own.len()), (canvas.right, y), Align::Right, MUTED);
    }
    axis.grid(canvas, top);
    axis.draw(canvas, &words::outcome_title(hypothesis));
    joins.explain(canvas);
}
