//! Effects in one measure, each as a mark with its interval.

use sheetlab_analysis::{Effect, EffectSize, Hypothesis, Measure};

use super::{
    axis::{Axis, label_below},
    canvas::{Align, Canvas, INK, LEFT, LINE, MUTED, SERIES, SIZE, Width},
    text::{width, wrap},
};
use crate::words;

/// The room beyond each end of the axis, for intervals without an end.
const OVERHANG: f64 = 10.0;

pub(super) struct Intervals {
    pub measure: Measure,
    /// The value that means no effect.
    pub null: f64,
    /// What the effect is of, to follow the measure's name.
    pub contrast: String,
    /// What it means to lie left and right of `null`.
    pub sides: Option<[String; 2]>,
    /// Each with its heading.
    pub blocks: Vec<(String, Vec<Line>)>,
}

pub(super) struct Line {
    pub label: String,
    pub effect: Option<Effect>,
    pub stands_out: bool,
}

impl Line {
    /// `pooled (n = 29 + 28)`, and the pair of conditions if there are several.
    pub fn new(name: &str, size: Option<&EffectSize>, n: &str, stands_out: bool) -> Self {
        let pair = size.and_then(|size| size.between.as_ref()).map(|pair| pair.join(" − "));
        let names = Vec::from_iter([name].into_iter().chain(pair.as_deref()).filter(|name| !name.is_empty()));
        let label = if names.is_empty() {
            format!("n = {n}")
        } else {
            format!("{} (n\u{a0}=\u{a0}{n})", names.join(", "))
        };
        Self { label, effect: size.map(|size| size.effect), stands_out }
    }

    fn numbers(&self) -> String {
        self.effect.map_or("no estimate".to_owned(), words::interval)
    }
}

impl Intervals {
    pub fn new(measure: Measure, hypothesis: Option<&Hypothesis>) -> Self {
        let null = match measure {
            Measure::OddsRatio => 1.0,
            Measure::Share => hypothesis.and_then(|hypothesis| hypothesis.against).unwrap_or(0.0),
            _ => 0.0,
        };
        Self { measure, null, contrast: String::new(), sides: None, blocks: Vec::new() }
    }

    pub fn lines(&self) -> impl Iterator<Item = &Line> {
        self.blocks.iter().flat_map(|(_, lines)| lines)
    }

    fn is_ratio(&self) -> bool {
        self.measure == Measure::OddsRatio
    }

    fn scaled(&self, value: f64) -> f64 {
        if self.is_ratio() { value.log10() } else { value }
    }

    /// Where the sides are named, no effect lies in the middle, so that each name has room.
    fn range(&self) -> (f64, f64) {
        let null = self.scaled(self.null);
        let values = self
            .lines()
            .filter_map(|line| line.effect)
            .flat_map(|effect| [effect.low, effect.estimate, effect.high]);
        let finite = values.map(|value| self.scaled(value)).filter(|value| value.is_finite());
        let (low, high) = finite.fold((null, null), |(low, high), value| (value.min(low), value.max(high)));
        let reach = f64::max(null - low, high - null);
        match (&self.sides, self.measure) {
            (None, _) => (low, high),
            (_, Measure::Share) => (0.0, 1.0),
            _ => (null - reach, null + reach),
        }
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        let widest = self.lines().map(|line| width(&line.numbers(), SIZE)).fold(0.0, f64::max).min(260.0);
        let left = canvas.plot_left(self.lines().map(|line| line.label.as_str()));
        // One column has no room beside the plot, so the words stand above each interval.
        let is_narrow = canvas.width == Width::OneColumn;
        let pixels = if is_narrow {
            (LEFT + 2.0 * OVERHANG, canvas.right - 2.0 * OVERHANG)
        } else {
            (left + 2.0 * OVERHANG, canvas.right - widest - 3.0 * OVERHANG)
        };
        let axis = Axis::new(self.range(), pixels, 6.0, self.is_ratio());
        let null = axis.at(self.scaled(self.null));
        let rule = |canvas: &mut Canvas, top: f64| {
            axis.grid(canvas, top);
            canvas.line((null, top), (null, canvas.y), INK, 1);
        };
        for (heading, lines) in &self.blocks {
            canvas.heading(heading);
            for line in lines {
                let top;
                let y = if is_narrow {
                    let y = canvas.y + LINE / 2.0;
                    canvas.text(&line.numbers(), (canvas.right, y), Align::Right, INK);
                    for words in wrap(&line.label, SIZE, canvas.right - LEFT - widest - 8.0) {
                        canvas.text(&words, (LEFT, canvas.y + LINE / 2.0), Align::Left, MUTED);
                        canvas.y += LINE;
                    }
                    top = canvas.y + 2.0;
                    canvas.y += 24.0;
                    top + 11.0
                } else {
                    top = canvas.y;
                    let y = canvas.row(&line.label, left, 24.0);
                    canvas.text(&line.numbers(), (canvas.right, y), Align::Right, INK);
                    y
                };
                rule(canvas, top);
                self.mark(canvas, line, y, |value| {
                    axis.at(self.scaled(value)).clamp(pixels.0 - OVERHANG, pixels.1 + OVERHANG)
                });
            }
        }
        canvas.line((pixels.0, canvas.y), (pixels.1, canvas.y), MUTED, 1);
        let tick = |(value, label): &(f64, String)| {
            (axis.at(*value), if self.is_ratio() { words::number(10f64.powf(*value)) } else { label.clone() })
        };
        let title =
            format!("{}{}, with 95% CI", words::capitalised(&self.measure.to_string()), self.contrast);
        label_below(canvas, &Vec::from_iter(axis.ticks.iter().map(tick)), pixels, &title);
        self.name_sides(canvas, (pixels.0 - 2.0 * OVERHANG, pixels.1 + 2.0 * OVERHANG));
    }

    fn mark(&self, canvas: &mut Canvas, line: &Line, y: f64, x: impl Fn(f64) -> f64) {
        let Some(effect) = line.effect else { return };
        let (colour, size) = if line.stands_out { (SERIES[0], 6.0) } else { (MUTED, 4.0) };
        canvas.line((x(effect.low), y), (x(effect.high), y), colour, 2);
        for (end, inwards) in [(effect.low, 6.0), (effect.high, -6.0)] {
            for side in [-4.0, 4.0].into_iter().filter(|_| self.scaled(end).is_infinite()) {
                canvas.line((x(end), y), (x(end) + inwards, y + side), colour, 2);
            }
        }
        if self.scaled(effect.estimate).is_finite() {
            canvas.bar((x(effect.estimate) - size, y - size), (x(effect.estimate) + size, y + size), colour);
        }
    }

    fn name_sides(&self, canvas: &mut Canvas, (from, to): (f64, f64)) {
        let Some([lower, higher]) = &self.sides else { return };
        let top = canvas.y + 2.0;
        for (text, x, align) in
            [(format!("← {lower}"), from, Align::Left), (format!("{higher} →"), to, Align::Right)]
        {
            let mut y = top;
            for line in wrap(&text, SIZE, (to - from) / 2.0 - 6.0) {
                canvas.text(&line, (x, y + LINE / 2.0), align, MUTED);
                y += LINE;
            }
            canvas.y = canvas.y.max(y + 4.0);
        }
    }
}
