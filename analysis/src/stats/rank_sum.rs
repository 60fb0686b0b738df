//! The Wilcoxon rank-sum (Mann-Whitney) test for two independent groups.

use serde::Serialize;

use super::{Alternative, Samples, ranks::Ranks};

/// The result of [`rank_sum`].
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RankSum {
    /// The pairs in which the first group's value is the larger; a tie counts half. R calls it W.
    pub w: f64,
    /// From the normal approximation, with tie and continuity correction.
    pub p_normal: f64,
    /// From the permutation distribution of the mid-ranks; two-sided means at least as far from its mean.
    /// `None` above 200 observations.
    pub p_exact: Option<f64>,
}

/// Tests whether one group tends to larger values than the other. `None` if all values are equal.
pub fn rank_sum(samples: &Samples, alternative: Alternative) -> Option<RankSum> {
    let ranks = Ranks::new(samples);
    if ranks.variance == 0.0 {
        return None;
    }
    let (m, n) = samples.sizes();
    Some(RankSum {
        w: ranks.distance + m * n / 2.0,
        p_normal: alternative.p_corrected(ranks.distance, ranks.variance),
        p_exact: ranks.distribution().map(|distribution| alternative.p_exact(&distribution, ranks.distance)),
    })
}
