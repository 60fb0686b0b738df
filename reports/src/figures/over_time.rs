//! The share of correct workbooks as time goes on: a line of steps for each condition, and the counts beneath.

use super::{
    axis::Axis,
    canvas::{Align, Canvas, Colour, INK, LINE, MUTED, Width},
    colour_of,
};
use crate::{Curve, CurvePoint, OverTime, Report};

const HEIGHT: f64 = 240.0;
/// Lines that would cover each other lie this far apart.
const OFFSET: f64 = 2.0;

/// Gives a count of a point.
pub(super) type Count = fn(&CurvePoint) -> usize;

pub(super) fn draw(canvas: &mut Canvas, report: &Report, correct: Count) {
    for task in &report.over_time {
        if let Some(name) = task.task.as_ref().filter(|_| report.task.is_none()) {
            canvas.heading(name);
        }
        panel(canvas, report, task, correct);
    }
    canvas
        .remark("A line is the share of correct workbooks. One that was handed in or left stays as it was.");
    if report.over_time.iter().any(has_unknown) {
        canvas.remark(
            "A band shows how high its line would be if every workbook of unknown grade were correct.",
        );
    }
}

fn has_unknown(task: &OverTime) -> bool {
    task.curves.iter().flat_map(|curve| &curve.points).any(|point| point.unknown > 0)
}

fn panel(canvas: &mut Canvas, report: &Report, task: &OverTime, correct: Count) {
    let curves = task.curves.iter().filter(|curve| curve.attempts > 0);
    let curves = Vec::from_iter(curves.map(|curve| (curve, colour_of(report, curve.name()))));
    let names =
        Vec::from_iter(curves.iter().map(|(curve, _)| format!("{} (n = {})", curve.name(), curve.attempts)));
    canvas.legend(&Vec::from_iter(
        names.iter().zip(&curves).map(|(name, (_, colour))| (name.as_str(), *colour)),
    ));

    let left = canvas.plot_left(curves.iter().map(|(curve, _)| curve.name()));
    // The counts beneath the ticks need room.
    let steps = if canvas.width == Width::OneColumn { 5.0 } else { 10.0 };
    let time = Axis::new((0.0, task.cap_minutes), (left + 10.0, canvas.right - 16.0), steps, false);
    let (top, bottom) = (canvas.y + 8.0, canvas.y + 8.0 + HEIGHT);
    let share = Axis::percent((bottom, top));
    let end = time.ticks.last().map_or(canvas.right, |(minutes, _)| time.at(*minutes));
    for (value, label) in &share.ticks {
        canvas.grid_line((time.at(0.0), share.at(*value)), (end, share.at(*value)));
        canvas.text(label, (left - 12.0, share.at(*value)), Align::Right, MUTED);
    }
    let height = |curve: &Curve, count: usize| share.at(count as f64 / curve.attempts as f64);
    for &(curve, colour) in &curves {
        let upper = |point: &CurvePoint| correct(point) + point.unknown;
        for (from, to) in
            runs(curve, |point| (correct(point), point.unknown)).filter(|(from, _)| from.unknown > 0)
        {
            let corners = [(from, upper(from)), (to, correct(from))];
            let [from, to] = corners.map(|(point, count)| (time.at(point.minutes), height(curve, count)));
            canvas.veil(from, to, colour);
        }
    }
    for (&(curve, colour), place) in curves.iter().zip(0..) {
        let offset = OFFSET * (f64::from(place) - (curves.len() - 1) as f64 / 2.0);
        for (from, to) in runs(curve, correct) {
            let [before, after] = [from, to].map(|point| height(curve, correct(point)) + offset);
            let x = time.at(to.minutes);
            canvas.line((time.at(from.minutes), before), (x, before), colour, 2);
            canvas.line((x, before), (x, after), colour, 2);
        }
    }
    canvas.y = bottom + 6.0;
    time.grid(canvas, top);
    time.draw(canvas, "Minutes of work");
    counts(canvas, "Still working", &curves, (&time, left), |point| point.working);
    if has_unknown(task) {
        counts(canvas, "Grade unknown", &curves, (&time, left), |point| point.unknown);
    }
    canvas.y += 8.0;
}

/// Each run of points with the same value, as its first point and the one that ends it.
fn runs<T: PartialEq>(
    curve: &Curve,
    value: impl Fn(&CurvePoint) -> T,
) -> impl Iterator<Item = (&CurvePoint, &CurvePoint)> {
    let runs = curve.points.chunk_by(|before, after| value(before) == value(after));
    let firsts = Vec::from_iter(runs.map(|run| &run[0]));
    firsts.clone().into_iter().zip(firsts.into_iter().skip(1).chain(curve.points.last()))
}

/// A row for each curve, with its count under each tick.
fn counts(
    canvas: &mut Canvas,
    heading: &str,
    curves: &[(&Curve, Colour)],
    (time, left): (&Axis, f64),
    count: Count,
) {
    canvas.heading(heading);
    for (curve, _) in curves {
        let y = canvas.row(curve.name(), left, LINE);
        for (minutes, _) in &time.ticks {
            if let Some(point) = curve.points.iter().find(|point| (point.minutes - minutes).abs() < 1e-6) {
                canvas.text(&count(point).to_string(), (time.at(*minutes), y), Align::Centre, INK);
            }
        }
    }
}
