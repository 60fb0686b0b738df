//! The Kruskal-Wallis test for several independent groups.

use serde::Serialize;
use statrs::distribution::{ChiSquared, ContinuousCDF};

use super::ranks::doubled_rank;

/// The result of [`kruskal_wallis`].
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct KruskalWallis {
    /// The statistic, with tie correction.
    pub h: f64,
    /// One less than the number of groups that have values.
    pub df: usize,
    /// From the chi-squared approximation.
    pub p: f64,
}

/// Tests whether any group tends to larger values than another, so it has no direction.
/// `None` unless two groups have values, all values are finite and some differ.
pub fn kruskal_wallis(groups: &[&[f64]]) -> Option<KruskalWallis> {
    let groups: Vec<&[f64]> = groups.iter().copied().filter(|group| !group.is_empty()).collect();
    let mut all = groups.concat();
    all.sort_by(f64::total_cmp);
    if groups.len() < 2 || all.first() == all.last() || !all.iter().all(|value| value.is_finite()) {
        return None;
    }
    let n = all.len() as f64;
    let from_mean = |value: &f64| doubled_rank(&all, value) as f64 - n - 1.0;
    let between = |group: &&[f64]| group.iter().map(from_mean).sum::<f64>().powi(2) / group.len() as f64;
    let total: f64 = all.iter().map(|value| from_mean(value).powi(2)).sum();
    let (h, df) = ((n - 1.0) * groups.iter().map(between).sum::<f64>() / total, groups.len() - 1);
    Some(KruskalWallis { h, df, p: ChiSquared::new(df as f64).ok()?.sf(h) })
}
