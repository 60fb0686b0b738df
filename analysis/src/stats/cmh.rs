//! The Cochran-Mantel-Haenszel test, for pooling two-by-two tables.

use serde::Serialize;

use super::{Alternative, Counts, counts::Discrete};

/// The result of [`cmh`].
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Cmh {
    /// The statistic, with continuity correction. It has one degree of freedom.
    pub chi_squared: f64,
    /// From the normal approximation.
    pub p: f64,
    /// From all tables with the strata's margins. With one stratum, it is Fisher's.
    pub p_exact: f64,
}

/// Tests whether the share of yes differs between the groups within strata.
/// `None` if no stratum has both a yes and a no.
pub fn cmh(strata: &[Counts], alternative: Alternative) -> Option<Cmh> {
    let (mut distance, mut variance) = (0.0, 0.0);
    for [a, b, c, d] in strata.iter().map(Counts::cells) {
        let n = a + b + c + d;
        distance += (a * d - b * c) / n;
        variance += (a + b) * (c + d) * (a + c) * (b + d) / (n * n * (n - 1.0));
    }
    if variance == 0.0 {
        return None;
    }
    // As in R, a distance below one half is left as it is. One of exactly a half may be summed a bit short.
    let size = f64::abs(distance);
    let corrected = if size >= 0.5 - 1e-12 { (size - 0.5).max(0.0) } else { size };
    let z = corrected.copysign(distance) / f64::sqrt(variance);
    let observed = strata.iter().map(Counts::observed).sum();
    Some(Cmh {
        chi_squared: z * z,
        p: alternative.p_normal(z),
        p_exact: Discrete::of_strata(strata, 0.0).p_value(observed, alternative),
    })
}
