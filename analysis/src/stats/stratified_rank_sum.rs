//! Van Elteren's stratified rank-sum test, for pooling experiments.

use serde::Serialize;

use super::{Alternative, Samples, ranks::Ranks};

/// The most combinations of the strata's rank sums that the exact test goes through.
const EXACT_LIMIT: usize = 2_000_000;

/// The result of [`stratified_rank_sum`].
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct StratifiedRankSum {
    /// The standardised statistic; positive if the first group tends to larger values.
    pub z: f64,
    /// From the normal approximation with tie correction. Weighted sums have no common step, so there is
    /// no continuity correction.
    pub p_normal: f64,
    /// From permutations within strata. `None` if a stratum has more than 200 observations, or the strata's
    /// rank sums combine in more than two million ways.
    pub p_exact: Option<f64>,
}

/// Ranks within each stratum, and weights its rank sum by 1 / (observations + 1).
/// `None` if no stratum has two different values.
pub fn stratified_rank_sum(strata: &[Samples], alternative: Alternative) -> Option<StratifiedRankSum> {
    let weight = |(m, n): (f64, f64)| 1.0 / (m + n + 1.0);
    let strata: Vec<_> =
        strata.iter().map(|samples| (weight(samples.sizes()), Ranks::new(samples))).collect();
    let distance: f64 = strata.iter().map(|(weight, ranks)| weight * ranks.distance).sum();
    let variance: f64 = strata.iter().map(|(weight, ranks)| weight * weight * ranks.variance).sum();
    if variance == 0.0 {
        return None;
    }
    let z = distance / variance.sqrt();
    let p_exact = distribution(&strata).map(|distribution| alternative.p_exact(&distribution, distance));
    Some(StratifiedRankSum { z, p_normal: alternative.p_normal(z), p_exact })
}

fn distribution(strata: &[(f64, Ranks)]) -> Option<Vec<(f64, f64)>> {
    strata.iter().try_fold(vec![(0.0, 1.0)], |so_far, (weight, ranks)| {
        let next = ranks.distribution().filter(|next| so_far.len() * next.len() <= EXACT_LIMIT)?;
        let extend =
            |(sum, p): (f64, f64)| next.iter().map(move |(distance, q)| (sum + weight * distance, p * q));
        Some(so_far.into_iter().flat_map(extend).collect())
    })
}
