//! The t-test of a difference that is taken within strata.

use super::{Alternative, Samples, TTest, moments};

/// The strata's differences are weighted by n₁n₂ / (n₁ + n₂), as for Cohen's d. With `equal_spread` the variance
/// is that within all groups; otherwise each group has its own, with Satterthwaite's degrees of freedom.
/// One stratum gives Student's or Welch's test.
pub(crate) fn stratified_t(
    strata: &[Samples],
    equal_spread: bool,
    alternative: Alternative,
) -> Option<TTest> {
    let (mut sum, mut weights, mut squares, mut df, mut variance, mut spread) =
        (0.0, 0.0, 0.0, 0.0, 0.0, 0.0);
    for samples in strata {
        let (m, n) = samples.sizes();
        let (first, second) = (moments(&samples.first), moments(&samples.second));
        let weight = m * n / (m + n);
        sum += weight * (first.0 - second.0);
        weights += weight;
        for (own, size) in [(first.1, m), (second.1, n)] {
            let part = weight * weight * own / (size * (size - 1.0));
            squares += own;
            df += size - 1.0;
            variance += part;
            spread += part * part / (size - 1.0);
        }
    }
    if equal_spread {
        TTest::new(sum / weights, squares / df / weights, df, alternative)
    } else {
        TTest::new(sum / weights, variance / (weights * weights), variance * variance / spread, alternative)
    }
}
