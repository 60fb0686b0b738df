//! Hedges' g: Cohen's d without its upward bias in small samples.

use statrs::function::gamma::ln_gamma;

use super::{Differences, Effect, Samples, cohen_d, one_sample_cohen_d};

/// [`cohen_d`] and its interval, times Hedges' exact factor.
/// `None` where there is no d, or only one degree of freedom.
pub fn hedges_g(strata: &[Samples]) -> Option<Effect> {
    unbiased(cohen_d(strata)?, strata.iter().map(Samples::sizes).map(|(m, n)| m + n - 2.0).sum())
}

/// [`one_sample_cohen_d`] and its interval, times Hedges' exact factor.
/// `None` where there is no d, or only two differences.
pub fn one_sample_hedges_g(differences: &Differences) -> Option<Effect> {
    unbiased(one_sample_cohen_d(differences)?, differences.values.len() as f64 - 1.0)
}

fn unbiased(d: Effect, df: f64) -> Option<Effect> {
    (df > 1.0).then(|| {
        let factor = (ln_gamma(df / 2.0) - ln_gamma((df - 1.0) / 2.0)).exp() / (df / 2.0).sqrt();
        Effect { estimate: d.estimate * factor, low: d.low * factor, high: d.high * factor }
    })
}
