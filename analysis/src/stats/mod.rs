//! Tests and effect sizes on plain numbers, one to a file. Effects are the first group minus the second.

mod ancova;
mod basis;
mod binomial;
mod cliff_delta;
mod cmh;
mod cohen_d;
mod cohen_kappa;
mod counts;
mod crossover;
mod differences;
mod fisher;
mod hedges_g;
mod hodges_lehmann;
mod holm;
mod kruskal_wallis;
mod meta;
mod mixed;
mod noncentral_t;
mod odds_ratio;
mod power;
mod proportion;
mod randomisation;
mod rank_sum;
mod ranks;
mod shapiro_wilk;
mod signed_rank;
mod stratified_kruskal_wallis;
mod stratified_rank_sum;
mod stratified_t;
mod t_test;

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, Normal};

pub use ancova::{Ancova, AncovaError, AncovaTerm, Covariate, ancova};
pub use binomial::binomial;
pub(crate) use binomial::of_participants as binomial_of_participants;
pub use cliff_delta::cliff_delta;
pub(crate) use cliff_delta::clustered_cliff_delta;
pub use cmh::{Cmh, cmh};
pub use cohen_d::{cohen_d, one_sample_cohen_d, reported_cohen_d};
pub use cohen_kappa::cohen_kappa;
pub use counts::Counts;
pub use crossover::{OrderTest, Orders, carry_over, crossover, mainland_gart};
pub use differences::Differences;
pub(crate) use differences::difference;
pub use fisher::{fisher, fisher_of_several};
pub use hedges_g::{hedges_g, one_sample_hedges_g};
pub use hodges_lehmann::{hodges_lehmann, one_sample_hodges_lehmann};
pub use holm::holm;
pub use kruskal_wallis::{KruskalWallis, kruskal_wallis};
pub use meta::{Estimate, Heterogeneity, MetaAnalysis, PooledEffect, meta_analysis};
pub use mixed::{Contrast, FTest, MixedError, MixedModel};
pub use odds_ratio::{mantel_haenszel_odds_ratio, odds_ratio};
pub use power::{PlannedTest, SampleSize};
pub use proportion::{proportion, risk_difference};
pub use randomisation::{Assigned, Randomisation, randomisation};
pub use rank_sum::{RankSum, rank_sum};
pub(crate) use ranks::doubled_rank;
pub use shapiro_wilk::{ShapiroWilk, shapiro_wilk};
pub use signed_rank::{SignedRank, signed_rank};
pub(crate) use stratified_kruskal_wallis::stratified_kruskal_wallis;
pub use stratified_rank_sum::{StratifiedRankSum, stratified_rank_sum};
pub(crate) use stratified_t::stratified_t;
pub use t_test::{TTest, one_sample_t, student_t, welch_t};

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
        self.p_symmetric(z, |z| Normal::standard().sf(z))
    }

    /// The p-value of a statistic that is symmetric about 0, given its upper tail.
    fn p_symmetric(self, statistic: f64, upper_tail: impl Fn(f64) -> f64) -> f64 {
        match self {
            Self::TwoSided => 2.0 * upper_tail(statistic.abs()),
            Self::Less => upper_tail(-statistic),
            Self::Greater => upper_tail(statistic),
        }
    }

    /// The normal approximation for a rank sum's distance from its mean, with continuity correction.
    fn p_corrected(self, distance: f64, variance: f64) -> f64 {
        let corrected = match self {
            Self::TwoSided => (distance.abs() - 0.5).max(0.0),
            Self::Less => distance + 0.5,
            Self::Greater => distance - 0.5,
        };
        self.p_normal(corrected / variance.sqrt())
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
///
/// Odds ratios and Hodges-Lehmann shifts can have infinite parts, which JSON writes as `null`.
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

impl Effect {
    /// The effect on another scale, which must keep the order of values.
    pub(crate) fn map(self, scale: impl Fn(f64) -> f64) -> Self {
        Self { estimate: scale(self.estimate), low: scale(self.low), high: scale(self.high) }
    }
}

/// The mean and the sum of squared distances from it. Equal values give exactly that value and 0.
pub(crate) fn moments(values: &[f64]) -> (f64, f64) {
    let origin = values.first().copied().unwrap_or(0.0);
    let mean = origin + values.iter().map(|value| value - origin).sum::<f64>() / values.len() as f64;
    (mean, values.iter().map(|value| (value - mean).powi(2)).sum())
}

/// The standard errors that a normal interval reaches to each side.
fn critical_z() -> f64 {
    Normal::standard().inverse_cdf(1.0 - TAIL)
}

/// The point between `low` and `high` at which `too_low` stops being true.
fn solve(mut low: f64, mut high: f64, too_low: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..50 {
        let middle = low.midpoint(high);
        if too_low(middle) { low = middle } else { high = middle }
    }
    low.midpoint(high)
}

/// Where a function is lowest between 0 and `end`. It may have several dips, so a grid finds the deepest, and
/// a golden-section search its bottom.
fn minimise(end: f64, function: impl Fn(f64) -> f64) -> f64 {
    const STEPS: u32 = 40;
    let (step, golden) = (end / f64::from(STEPS), (5f64.sqrt() - 1.0) / 2.0);
    let grid = (0..=STEPS).map(|at| f64::from(at) * step).map(|at| (at, function(at)));
    let best = grid.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0.0, |(at, _)| at);
    // The ends change places whenever the search turns round. `inner` lies nearer to `far`.
    let (mut near, mut far) = ((best - step).max(0.0), (best + step).min(end));
    let mut inner = near + golden * (far - near);
    let mut lowest = function(inner);
    for _ in 0..40 {
        let probe = near + golden * (inner - near);
        match function(probe) {
            lower if lower < lowest => (far, inner, lowest) = (inner, probe, lower),
            _ => (near, far) = (far, probe),
        }
    }
    inner
}
