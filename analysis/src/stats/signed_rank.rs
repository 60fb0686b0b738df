//! The Wilcoxon signed-rank test, for pairs or for one group against a fixed value.

use serde::Serialize;

use super::{Alternative, Differences, ranks::doubled_rank};

/// The largest number of differences whose exact distribution is worked out.
pub(super) const EXACT_LIMIT: usize = 500;

/// The result of [`signed_rank`].
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SignedRank {
    /// The sum of the positive differences' ranks. R calls it V.
    pub v: f64,
    /// How many differences are 0, and are left out.
    pub zeros: usize,
    /// From the normal approximation, with tie and continuity correction.
    pub p_normal: f64,
    /// From all ways to give signs to the mid-ranks. `None` above 500 differences that are not 0.
    pub p_exact: Option<f64>,
}

/// Tests whether the differences lie symmetrically about 0. `None` if all are 0.
pub fn signed_rank(differences: &Differences, alternative: Alternative) -> Option<SignedRank> {
    let mut sizes: Vec<_> = differences.values.iter().map(|d| d.abs()).filter(|size| *size > 0.0).collect();
    if sizes.is_empty() {
        return None;
    }
    sizes.sort_by(f64::total_cmp);
    let doubled: Vec<_> = sizes.iter().map(|size| doubled_rank(&sizes, size)).collect();
    let positive = differences.values.iter().filter(|difference| **difference > 0.0);
    let v = positive.fold(0.0, |sum, size| sum + doubled_rank(&sizes, size) as f64 / 2.0);
    let mean = sizes.len() as f64 * (sizes.len() as f64 + 1.0) / 4.0;
    let variance: f64 = doubled.iter().map(|&rank| (rank as f64 / 4.0).powi(2)).sum();
    let p_exact = (sizes.len() <= EXACT_LIMIT).then(|| {
        let sums = sum_distribution(&doubled).into_iter().zip(0..);
        let distances: Vec<_> = sums.map(|(p, sum)| (f64::from(sum) / 2.0 - mean, p)).collect();
        alternative.p_exact(&distances, v - mean)
    });
    Some(SignedRank {
        v,
        zeros: differences.values.len() - sizes.len(),
        p_normal: alternative.p_corrected(v - mean, variance),
        p_exact,
    })
}

/// The probability of each sum, from 0 up, when a coin decides for each rank whether it counts.
pub(super) fn sum_distribution(ranks: &[usize]) -> Vec<f64> {
    let ways = ranks.iter().fold(vec![1.0], |without, &rank| {
        let mut ways = without.clone();
        ways.resize(without.len() + rank, 0.0);
        ways[rank..].iter_mut().zip(&without).for_each(|(ways, with)| *ways += with);
        ways
    });
    let all = (ranks.len() as f64).exp2();
    ways.into_iter().map(|ways| ways / all).collect()
}
