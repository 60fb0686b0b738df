//! Tests and effect sizes on plain numbers, one to a file. Effects are the first group minus the second.

mod cliff_delta;
mod cohen_d;
mod noncentral_t;
mod rank_sum;
mod ranks;
mod stratified_rank_sum;

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, Normal};

pub use cliff_delta::cliff_delta;
pub use cohen_d::cohen_d;
pub use rank_sum::{RankSum, rank_sum};
pub use stratified_rank_sum::{StratifiedRankSum, stratified_rank_sum};

/// The probability that an interval leaves out on each side.
const TAIL: f64 = 0.025;

/// The observations of two independent groups.
#[derive(Debug, Clone, PartialEq)]
pub struct Samples {
    /// Both are sorted.
    first: Vec<f64>,
    second: Vec<f64>,
}

impl Samples {
    /// `None` if a group is empty or a value is not finite.
    pub fn new(mut first: Vec<f64>, mut second: Vec<f64>) -> Option<Self> {
        first.sort_by(f64::total_cmp);
        second.sort_by(f64::total_cmp);
        let usable = |values: &[f64]| !values.is_empty() && values.iter().all(|value| value.is_finite());
        (usable(&first) && usable(&second)).then_some(Self { first, second })
    }

    fn sizes(&self) -> (f64, f64) {
        (self.first.len() as f64, self.second.len() as f64)
    }
}

/// The direction of a hypothesis.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Alternative {
    /// The groups differ.
    #[default]
    TwoSided,
    /// The first group tends to smaller values.
    Less,
    /// The first group tends to larger values.
    Greater,
}

impl Alternative {
    /// The p-value of a standard normal statistic.
    fn p_normal(self, z: f64) -> f64 {
        let normal = Normal::standard();
        match self {
            Self::TwoSided => 2.0 * normal.sf(z.abs()),
            Self::Less => normal.sf(-z),
            Self::Greater => normal.sf(z),
        }
    }

    /// The probability of a distance from the mean that is at least as extreme as the observed one.
    fn p_exact(self, distribution: &[(f64, f64)], observed: f64) -> f64 {
        // Sums of weighted ranks that are equal may differ in their last bits.
        const NOISE: f64 = 1e-11;
        let extreme = distribution.iter().filter(|(distance, _)| match self {
            Self::TwoSided => distance.abs() >= observed.abs() - NOISE,
            Self::Less => *distance <= observed + NOISE,
            Self::Greater => *distance >= observed - NOISE,
        });
        extreme.map(|(_, probability)| probability).sum::<f64>().min(1.0)
    }
}

/// An effect size with its two-sided 95% confidence interval.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Effect {
    /// The effect in the sample.
    pub estimate: f64,
    /// The interval's lower end.
    pub low: f64,
    /// The interval's upper end.
    pub high: f64,
}

/// The mean and the sum of squared distances from it. Equal values give exactly that value and 0.
pub(crate) fn moments(values: &[f64]) -> (f64, f64) {
    let origin = values.first().copied().unwrap_or(0.0);
    let mean = origin + values.iter().map(|value| value - origin).sum::<f64>() / values.len() as f64;
    (mean, values.iter().map(|value| (value - mean).powi(2)).sum())
}
