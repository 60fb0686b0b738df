//! Arithmetic on numbers that depend on one unknown.

/// The numbers from `low` to `high`, both included.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Span {
    pub low: f64,
    pub high: f64,
}

impl Span {
    pub fn between(a: f64, b: f64) -> Self {
        Self { low: a.min(b), high: a.max(b) }
    }

    pub fn contains(self, number: f64) -> bool {
        self.low <= number && number <= self.high
    }

    pub fn width(self) -> f64 {
        self.high - self.low
    }

    /// `None` if they have no number in common.
    pub fn meet(self, other: Self) -> Option<Self> {
        let (low, high) = (self.low.max(other.low), self.high.min(other.high));
        (low <= high).then_some(Self { low, high })
    }

    pub fn hull(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// A number inside with as few decimals as can be, close to `near`.
    pub fn roundest(self, near: f64) -> f64 {
        let near = near.max(self.low).min(self.high);
        let with_decimals = |decimals| {
            let scale = 10_f64.powi(decimals);
            let steps = (near * scale).round();
            [steps, steps + 1.0, steps - 1.0].map(|steps| steps / scale + 0.0)
        };
        (0..=22).flat_map(with_decimals).find(|&number| self.contains(number)).unwrap_or(near)
    }

    /// Halves the orders of magnitude while there are several, and then the width.
    pub fn middle(self) -> f64 {
        let Self { low, high } = self;
        if low < 0.0 && high > 0.0 {
            return 0.0;
        }
        let (small, large) = (low.abs().min(high.abs()).max(1e-15), low.abs().max(high.abs()));
        if large > 8.0 * small { (small * large).sqrt().copysign(low + high) } else { low.midpoint(high) }
    }
}

/// `slope` times the unknown, plus something within `rest`. The slope keeps `x - 0.2 * x` exact.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Line {
    pub slope: f64,
    pub rest: Span,
}

impl From<f64> for Line {
    fn from(number: f64) -> Self {
        Span::between(number, number).into()
    }
}

impl From<Span> for Line {
    fn from(rest: Span) -> Self {
        Self { slope: 0.0, rest }
    }
}

impl Line {
    pub const UNKNOWN: Self = Self { slope: 1.0, rest: Span { low: 0.0, high: 0.0 } };

    pub fn constant(self) -> Option<f64> {
        (self.slope == 0.0 && self.rest.low == self.rest.high).then_some(self.rest.low)
    }

    /// The numbers that it can be while the unknown lies in `unknown`.
    pub fn span(self, unknown: Span) -> Span {
        let moved = Span::between(self.slope * unknown.low, self.slope * unknown.high);
        Span { low: moved.low + self.rest.low, high: moved.high + self.rest.high }
    }

    pub fn plus(self, other: Self) -> Self {
        let slope = self.slope + other.slope;
        Self {
            // What is left of slopes that cancel is rounding noise.
            slope: if slope.abs() < 1e-14 * self.slope.abs() { 0.0 } else { slope },
            rest: Span { low: self.rest.low + other.rest.low, high: self.rest.high + other.rest.high },
        }
    }

    pub fn minus(self, other: Self) -> Self {
        self.plus(other.scaled(-1.0))
    }

    pub fn scaled(self, factor: f64) -> Self {
        Self {
            slope: self.slope * factor,
            rest: Span::between(self.rest.low * factor, self.rest.high * factor),
        }
    }

    pub fn times(self, other: Self, unknown: Span) -> Self {
        match (self.constant(), other.constant()) {
            (Some(factor), _) => other.scaled(factor),
            (_, Some(factor)) => self.scaled(factor),
            _ => {
                let (a, b) = (self.span(unknown), other.span(unknown));
                let by = |factor: f64| Span::between(factor * b.low, factor * b.high);
                by(a.low).hull(by(a.high)).into()
            }
        }
    }

    /// Holds both.
    pub fn either(self, other: Self, unknown: Span) -> Self {
        if self.slope == other.slope {
            Self { rest: self.rest.hull(other.rest), ..self }
        } else {
            self.span(unknown).hull(other.span(unknown)).into()
        }
    }

    /// The part of `unknown` in which it may lie within `band`, with room for rounding noise.
    pub fn solve(self, band: Span, unknown: Span) -> Option<Span> {
        let noise = |number: f64| 1e-13 * number.abs();
        let low = band.low - self.rest.high - noise(self.rest.high);
        let high = band.high - self.rest.low + noise(self.rest.low);
        if self.slope == 0.0 {
            return (low <= 0.0 && 0.0 <= high).then_some(unknown);
        }
        Span::between(low / self.slope, high / self.slope).meet(unknown)
    }
}
