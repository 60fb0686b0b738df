//! Cohen's d: the difference of the means in pooled standard deviations.

use super::{Differences, Effect, Samples, TAIL, moments, noncentral_t::noncentrality};

/// Cohen's d with its noncentral-t interval. Pass one stratum for the usual d.
///
/// Several strata give the mean of their differences, weighted by n₁n₂ / (n₁ + n₂), over the standard
/// deviation within all groups of all strata. `None` if the values within every group are equal.
pub fn cohen_d(strata: &[Samples]) -> Option<Effect> {
    let (mut difference, mut weights, mut squares, mut df) = (0.0, 0.0, 0.0, 0.0);
    for samples in strata {
        let (m, n) = samples.sizes();
        let (first, second) = (moments(&samples.first), moments(&samples.second));
        let weight = m * n / (m + n);
        difference += weight * (first.0 - second.0);
        weights += weight;
        squares += first.1 + second.1;
        df += m + n - 2.0;
    }
    standardised(difference / weights, squares, df, weights)
}

/// The mean difference in standard deviations of the differences, with its noncentral-t interval.
/// For pairs it is also called d_z. `None` if all differences are equal.
pub fn one_sample_cohen_d(differences: &Differences) -> Option<Effect> {
    let n = differences.values.len() as f64;
    let (mean, squares) = moments(&differences.values);
    standardised(mean, squares, n - 1.0, n)
}

/// A d that a paper gives without an interval, with the one that the sizes of its one or two groups imply.
/// `None` for more groups, or too few people.
pub fn reported_cohen_d(d: f64, sizes: &[usize]) -> Option<Effect> {
    let (df, size) = match *sizes {
        [n] if n > 1 => (n as f64 - 1.0, n as f64),
        [m, n] if m > 0 && n > 0 && m + n > 2 => ((m + n - 2) as f64, m as f64 * n as f64 / (m + n) as f64),
        _ => return None,
    };
    standardised(d, df, df, size)
}

/// `difference` is as precise as the mean of `size` values.
pub(super) fn standardised(difference: f64, squares: f64, df: f64, size: f64) -> Option<Effect> {
    let estimate = difference / (squares / df).sqrt();
    if !estimate.is_finite() || !squares.is_finite() {
        return None;
    }
    let scale = size.sqrt();
    let [low, high] = [1.0 - TAIL, TAIL].map(|p| noncentrality(estimate * scale, df, p) / scale);
    Some(Effect { estimate, low, high })
}
