//! Cohen's d: the difference of the means in pooled standard deviations.

use super::{Effect, Samples, TAIL, moments, noncentral_t::noncentrality};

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
    let estimate: f64 = difference / weights / f64::sqrt(squares / df);
    if !estimate.is_finite() || !squares.is_finite() {
        return None;
    }
    let scale = f64::sqrt(weights);
    let [low, high] = [1.0 - TAIL, TAIL].map(|p| noncentrality(estimate * scale, df, p) / scale);
    Some(Effect { estimate, low, high })
}
