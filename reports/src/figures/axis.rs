//! A linear scale with round ticks.

use super::{
    canvas::{Align, Canvas, INK, LEFT, LINE, MUTED, SIZE},
    text::{width, wrap},
};
use crate::words::{fixed, number};

pub(super) struct Axis {
    /// The lowest and highest value, and the pixels that they map to.
    values: (f64, f64),
    pixels: (f64, f64),
    pub ticks: Vec<(f64, String)>,
}

impl Axis {
    /// Covers `low` to `high` in about `steps` round steps, which are whole numbers if `whole`.
    pub fn new((low, high): (f64, f64), pixels: (f64, f64), steps: f64, whole: bool) -> Self {
        let (low, high) = if high > low { (low, high) } else { (low - 1.0, high + 1.0) };
        let rough = (high - low) / steps;
        let power = 10f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0].map(|m| m * power).into_iter().find(|&step| step >= rough);
        let step = step.unwrap_or(10.0 * power).max(if whole { 1.0 } else { 0.0 });
        let (first, last) = ((low / step).floor(), (high / step).ceil());
        let decimals = -step.log10().floor().min(0.0);
        let label = |value: f64| match decimals as usize {
            decimals @ ..=8 if value.abs() < 1e12 => fixed(value, decimals),
            _ => number(value),
        };
        let ticks = (0..=(last - first).min(2.0 * steps) as u32).map(|at| (first + f64::from(at)) * step);
        Self { values: (first * step, last * step), pixels, ticks: ticks.map(|v| (v, label(v))).collect() }
    }

    /// From 0% to 100%, for values from 0 to 1.
    pub fn percent(pixels: (f64, f64)) -> Self {
        let ticks = (0..=4).map(|quarter| (f64::from(quarter) / 4.0, format!("{}%", quarter * 25)));
        Self { values: (0.0, 1.0), pixels, ticks: ticks.collect() }
    }

    /// Percentages that reach at least this far, from 0 to 1, to the left and to the right of zero.
    pub fn diverging(reach: [f64; 2], pixels: (f64, f64)) -> Self {
        let [left, right] = reach.map(|share| ((4.0 * share).ceil() as i32).max(1));
        let tick = |quarter: i32| (f64::from(quarter) / 4.0, format!("{}%", quarter.abs() * 25));
        Self { values: (tick(-left).0, tick(right).0), pixels, ticks: (-left..=right).map(tick).collect() }
    }

    pub fn at(&self, value: f64) -> f64 {
        let share = (value - self.values.0) / (self.values.1 - self.values.0);
        self.pixels.0 + share * (self.pixels.1 - self.pixels.0)
    }

    /// Vertical lines at the ticks, from `top` down to where the canvas has got to.
    pub fn grid(&self, canvas: &mut Canvas, top: f64) {
        for (value, _) in &self.ticks {
            canvas.grid_line((self.at(*value), top), (self.at(*value), canvas.y));
        }
    }

    /// Draws it as a horizontal axis.
    pub fn draw(&self, canvas: &mut Canvas, title: &str) {
        canvas.line((self.pixels.0, canvas.y), (self.pixels.1, canvas.y), MUTED, 1);
        let labels: Vec<_> =
            self.ticks.iter().map(|(value, label)| (self.at(*value), label.clone())).collect();
        label_below(canvas, &labels, self.pixels, title);
    }
}

/// Labels at evenly spaced positions, thinned until they fit, and a title beneath them.
pub(super) fn label_below(canvas: &mut Canvas, labels: &[(f64, String)], span: (f64, f64), title: &str) {
    let widest = labels.iter().map(|(_, label)| width(label, SIZE)).fold(0.0, f64::max);
    let gap = if let [first, second, ..] = labels { second.0 - first.0 } else { f64::INFINITY };
    let strides = (0..6).flat_map(|power| [1, 2, 5].map(|m| m * 10usize.pow(power)));
    let stride =
        strides.into_iter().find(|&stride| stride as f64 * gap >= widest + 8.0).unwrap_or(usize::MAX);
    // Zero keeps its label.
    let zero = labels.iter().position(|(_, label)| label.chars().all(|c| "0.%".contains(c)));
    for (x, label) in labels.iter().skip(zero.unwrap_or(0) % stride).step_by(stride) {
        let half = width(label, SIZE) / 2.0;
        canvas.line((*x, canvas.y), (*x, canvas.y + 4.0), MUTED, 1);
        if x - half >= 0.0 && x + half <= canvas.right + LEFT {
            canvas.text(label, (*x, canvas.y + 14.0), Align::Centre, MUTED);
        }
    }
    canvas.y += 26.0;
    for line in wrap(title, SIZE, canvas.right - LEFT) {
        let half = width(&line, SIZE) / 2.0;
        let middle = span.0.midpoint(span.1).min(canvas.right - half).max(LEFT + half);
        canvas.text(&line, (middle, canvas.y + 8.0), Align::Centre, INK);
        canvas.y += LINE;
    }
}
