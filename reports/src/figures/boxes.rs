//! A hypothesis's outcome as boxes with every point. plotters' own box plot misplaces the whiskers.

use sheetlab_analysis::{Comparison, Group, Hypothesis, Stratified};

use super::{
    axis::Axis,
    canvas::{Align, Canvas, Colour, MUTED, paler},
    colour_of, panels,
};
use crate::{Report, words};

pub(super) const ROW_HEIGHT: f64 = 50.0;
/// The room that one point takes, across and along.
pub(super) const POINT: f64 = 7.0;
/// The points of a larger group would merge into one blot.
pub(super) const MOST_POINTS: usize = 500;

pub(super) fn draw(
    canvas: &mut Canvas,
    report: &Report,
    hypothesis: &Hypothesis,
    result: &Stratified<Comparison>,
) {
    let values = || {
        panels(result).flat_map(|(_, comparison)| &comparison.groups).flat_map(|g| g.values.iter().copied())
    };
    let Some(range) = values().reduce(f64::min).zip(values().reduce(f64::max)) else {
        return canvas.remark("Nobody has a value.");
    };
    let left = canvas.plot_left(result.pooled.groups.iter().map(|group| group.name.as_str()));
    let axis =
        Axis::new(range, (left + 16.0, canvas.right - 76.0), 8.0, values().all(|value| value.fract() == 0.0));
    for (heading, comparison) in panels(result) {
        if let Some(heading) = heading {
            canvas.heading(heading);
        }
        if let Some(evidence) = words::evidence(comparison, hypothesis.alpha) {
            canvas.remark(&evidence);
        }
        let top = canvas.y;
        for group in &comparison.groups {
            let y = canvas.row(&group.name, left, ROW_HEIGHT);
            draw_group(canvas, &axis, y, group, colour_of(report, &group.name));
            canvas.text(&format!("n = {}", group.n), (canvas.right, y), Align::Right, MUTED);
        }
        axis.grid(canvas, top);
    }
    axis.draw(canvas, &words::outcome_title(hypothesis));
    explain_bars(canvas, &result.pooled.groups);
}

/// A remark, if any of the groups is too large for points.
pub(super) fn explain_bars<'a>(canvas: &mut Canvas, groups: impl IntoIterator<Item = &'a Group>) {
    if groups.into_iter().any(|group| group.values.len() > MOST_POINTS) {
        canvas.remark(&format!(
            "Past {MOST_POINTS} values, a group has bars for points. Their heights compare the counts within a row."
        ));
    }
}

pub(super) fn draw_group(canvas: &mut Canvas, axis: &Axis, y: f64, group: &Group, colour: Colour) {
    let Some(summary) = group.summary else { return };
    let [lower, upper] = summary.quartiles.map(|value| axis.at(value));
    let has_points = group.values.len() <= MOST_POINTS;
    if !has_points {
        draw_bars(canvas, axis, y, &group.values, colour);
    }
    canvas.frame((lower, y - 15.0), (upper, y + 15.0), colour);
    for (edge, end) in [lower, upper].into_iter().zip(summary.whiskers.map(|value| axis.at(value))) {
        canvas.line((edge, y), (end, y), MUTED, 1);
        canvas.line((end, y - 7.0), (end, y + 7.0), MUTED, 1);
    }
    if has_points {
        draw_points(canvas, axis, y, &group.values, colour);
    }
    let median = axis.at(summary.median);
    canvas.median(median, (y - 22.0, y + 22.0));
}

/// A histogram that is mirrored about the row's middle. A lone outlier keeps a visible bar.
fn draw_bars(canvas: &mut Canvas, axis: &Axis, y: f64, values: &[f64], colour: Colour) {
    let slot = |value: &f64| (axis.at(*value) / POINT).floor();
    let stacks = || values.chunk_by(|a, b| slot(a) == slot(b));
    let tallest = stacks().map(<[_]>::len).max().unwrap_or(1);
    for stack in stacks() {
        let half = ((ROW_HEIGHT / 2.0 - 4.0) * stack.len() as f64 / tallest as f64).max(1.0);
        let is_tied = stack.first() == stack.last();
        let left = if is_tied { axis.at(stack[0]) - POINT / 2.0 } else { slot(&stack[0]) * POINT };
        canvas.bar((left, y - half), (left + POINT - 1.0, y + half), paler(colour, 0.55));
    }
}

/// Points that would cover each other spread across the row, as closely as they must.
fn draw_points(canvas: &mut Canvas, axis: &Axis, y: f64, values: &[f64], colour: Colour) {
    // Between the whole numbers of a short scale there is also room to spread sideways.
    let roomy = values.iter().all(|value| value.fract() == 0.0) && axis.at(1.0) - axis.at(0.0) >= 6.0 * POINT;
    let slot = |value: &f64| (axis.at(*value) / POINT).floor();
    let offset = |at: usize, of: usize| at as f64 - (of - 1) as f64 / 2.0;
    for stack in values.chunk_by(|a, b| slot(a) == slot(b)) {
        let across = if roomy { stack.len().div_ceil(4).min(4) } else { 1 };
        let rows = stack.len().div_ceil(across);
        let gap = POINT.min((ROW_HEIGHT - 14.0) / rows as f64);
        for (row, points) in stack.chunks(across).enumerate() {
            for (at, value) in points.iter().enumerate() {
                let x = axis.at(*value) + offset(at, points.len()) * (POINT + 1.0);
                canvas.dot((x, y + offset(row, rows) * gap), colour);
            }
        }
    }
}
