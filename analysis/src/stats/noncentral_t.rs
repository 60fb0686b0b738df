//! The noncentral t distribution, which statrs lacks.

use statrs::{
    distribution::{ContinuousCDF, Normal},
    function::gamma::{gamma_ur, ln_gamma},
};

use super::solve;

/// Standard deviations beyond which a normal tail is nothing in double precision.
const REACH: f64 = 9.0;
const PANELS: u32 = 600;

/// P(T ≤ t), where T = (Z + noncentrality) / S and S² is chi-squared over its degrees of freedom.
///
/// This is the mean of Φ(t·S − noncentrality). Simpson's rule covers only the stretch where S has mass and
/// Φ is neither 0 nor 1, so that the integrand is smooth on the grid however large t and df are.
pub(super) fn cdf(t: f64, df: f64, noncentrality: f64) -> f64 {
    let normal = Normal::standard();
    if t == 0.0 {
        return normal.cdf(-noncentrality);
    }
    if t < 0.0 {
        return 1.0 - cdf(-t, df, -noncentrality);
    }
    let (lowest, highest) = ((1.0 - REACH / df.sqrt()).max(1e-100), 1.0 + REACH / df.sqrt());
    let [from, to] = [-REACH, REACH].map(|z| ((noncentrality + z) / t).clamp(lowest, highest));
    let half = df / 2.0;
    let ln_scale = 2f64.ln() + half * half.ln() - ln_gamma(half);
    let step = (to - from) / f64::from(PANELS);
    let term = |at: u32| {
        let s = from + step * f64::from(at);
        let weight = if at == 0 || at == PANELS { 1.0 } else { f64::from(2 + 2 * (at % 2)) };
        weight * normal.cdf(t * s - noncentrality) * (ln_scale + (df - 1.0) * s.ln() - half * s * s).exp()
    };
    (0..=PANELS).map(term).sum::<f64>() * step / 3.0 + gamma_ur(half, half * to * to)
}

/// The noncentrality under which P(T ≤ t) is `probability`.
pub(super) fn noncentrality(t: f64, df: f64, probability: f64) -> f64 {
    let reach = REACH * (1.0 + t.abs() / df.sqrt());
    solve(t - reach, t + reach, |noncentrality| cdf(t, df, noncentrality) > probability)
}
