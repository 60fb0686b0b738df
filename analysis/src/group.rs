//! Describing one group's values.

use serde::Serialize;

use crate::stats::moments;

/// One group's values of an outcome.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Group {
    /// Its condition.
    pub name: String,
    /// How many have a value.
    pub n: usize,
    /// How many have none, and are left out.
    pub missing: usize,
    /// `None` if nobody has a value.
    #[serde(flatten)]
    pub summary: Option<Summary>,
    /// The values, ascending.
    pub values: Vec<f64>,
}

/// The centre and spread of at least one value.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The mean.
    pub mean: f64,
    /// The sample standard deviation; `None` for a single value.
    pub sd: Option<f64>,
    /// The median.
    pub median: f64,
    /// The lower and upper quartile, interpolated as by R's `quantile` and Excel's `QUARTILE`.
    pub quartiles: [f64; 2],
    /// The lowest and highest value within 1.5 interquartile ranges of the quartiles.
    pub whiskers: [f64; 2],
}

impl Group {
    /// Describes a group's cells, of which `None` are the empty ones.
    pub fn new(name: &str, cells: impl Iterator<Item = Option<f64>>) -> Self {
        let cells: Vec<_> = cells.collect();
        let mut values: Vec<_> = cells.iter().copied().flatten().collect();
        values.sort_by(f64::total_cmp);
        let (n, summary) = (values.len(), Summary::new(&values));
        Self { name: name.to_owned(), n, missing: cells.len() - n, summary, values }
    }

    /// How many have the value 1, which is a yes.
    pub fn ones(&self) -> usize {
        self.values.iter().filter(|value| **value == 1.0).count()
    }
}

impl Summary {
    fn new(sorted: &[f64]) -> Option<Self> {
        let last = sorted.len().checked_sub(1)? as f64;
        let [lower, median, upper] = [0.25, 0.5, 0.75].map(|share| {
            let at = share * last;
            let (below, above) = (sorted[at.floor() as usize], sorted[at.ceil() as usize]);
            below + at.fract() * (above - below)
        });
        let reach = 1.5 * (upper - lower);
        let lowest =
            sorted.iter().find(|value| **value >= lower - reach).map_or(lower, |value| value.min(lower));
        let highest =
            sorted.iter().rfind(|value| **value <= upper + reach).map_or(upper, |value| value.max(upper));
        let (mean, squares) = moments(sorted);
        let sd = Some((squares / last).sqrt()).filter(|sd| sd.is_finite());
        Some(Self { mean, sd, median, quartiles: [lower, upper], whiskers: [lowest, highest] })
    }
}
