//! The Kruskal-Wallis test with ranks taken within strata.

use nalgebra::{DMatrix, DVector};
use statrs::distribution::{ChiSquared, ContinuousCDF};

use super::{KruskalWallis, ranks::doubled_rank};

/// Each stratum holds the values of every group. Its ranks are weighted by 1 / (n + 1), as van Elteren's are.
/// `None` if no stratum has two groups and two different values.
pub(crate) fn stratified_kruskal_wallis(strata: &[Vec<Vec<f64>>]) -> Option<KruskalWallis> {
    let count = strata.first()?.len();
    let (mut sums, mut covariance) = (DVector::<f64>::zeros(count), DMatrix::<f64>::zeros(count, count));
    for groups in strata {
        let mut all = groups.concat();
        all.sort_by(f64::total_cmp);
        let n = all.len() as f64;
        let score = |value: &f64| doubled_rank(&all, value) as f64 / (n + 1.0) - 1.0;
        let variance = all.iter().map(|value| score(value).powi(2)).sum::<f64>() / (n - 1.0).max(1.0);
        let sizes = DVector::from_iterator(count, groups.iter().map(|group| group.len() as f64));
        sums +=
            DVector::from_iterator(count, groups.iter().map(|group| group.iter().map(score).sum::<f64>()));
        covariance += (DMatrix::from_diagonal(&sizes) - &sizes * sizes.transpose() / n) * variance;
    }
    // The sums add up to 0, and groups that share no stratum cannot be compared: such directions are skipped.
    let eigen = covariance.symmetric_eigen();
    let informative: Vec<_> = (0..count).filter(|&at| eigen.eigenvalues[at] > 1e-9).collect();
    let h = informative
        .iter()
        .map(|&at| eigen.eigenvectors.column(at).dot(&sums).powi(2) / eigen.eigenvalues[at])
        .sum();
    let df = informative.len();
    Some(KruskalWallis { h, df, p: ChiSquared::new(df as f64).ok()?.sf(h) })
}
