//! The Hodges-Lehmann shift: the effect that goes with a rank test, in the outcome's own unit.
//!
//! Its interval inverts the test for values without ties. With ties, that covers at least as often.

use super::{Differences, Effect, Samples, TAIL, critical_z, ranks::Ranks, signed_rank::sum_distribution};

/// Up to this many observations, the interval comes from the exact distribution.
const EXACT_LIMIT: usize = 100;

/// The median of all differences between a value of the first group and one of the second.
/// Pass one stratum for the usual shift.
///
/// Several strata give the median of the differences within strata, weighted as in
/// [`stratified_rank_sum`](crate::stratified_rank_sum). The interval's ends are **infinite** if the groups are
/// too small for 95%, as 3 against 4 are. `None` without a stratum.
pub fn hodges_lehmann(strata: &[Samples]) -> Option<Effect> {
    let largest = strata.iter().map(Samples::sizes).map(|(m, n)| m + n).reduce(f64::max)?;
    let weight = |(m, n): (f64, f64)| (largest + 1.0) / (m + n + 1.0);
    let (mut pairs, mut variance) = (0.0, 0.0);
    for (m, n) in strata.iter().map(Samples::sizes) {
        pairs += weight((m, n)) * m * n;
        variance += weight((m, n)).powi(2) * m * n * (m + n + 1.0) / 12.0;
    }
    let exact = match strata {
        [only] if only.first.len() + only.second.len() <= EXACT_LIMIT => {
            Ranks::untied(only.first.len(), only.second.len()).distribution()
        }
        _ => None,
    };
    // The distribution is symmetric, so its order does not matter.
    let exact = exact.map(|distribution| distribution.into_iter().map(|(_, p)| p).collect());
    let at_most = |shift: f64| {
        let within = |samples: &Samples| {
            let count = |b: &f64| samples.first.partition_point(|a| a - b <= shift) as f64;
            weight(samples.sizes()) * samples.second.iter().map(count).sum::<f64>()
        };
        strata.iter().map(within).sum()
    };
    Some(median_and_interval(pairs, variance, exact, at_most))
}

/// The median of the means of any two differences, each also with itself: the pseudomedian.
/// Differences of 0 count. The interval's ends are **infinite** for fewer than six differences.
pub fn one_sample_hodges_lehmann(differences: &Differences) -> Effect {
    let values = &differences.values;
    let n = values.len() as f64;
    let exact = (values.len() <= EXACT_LIMIT).then(|| sum_distribution(&Vec::from_iter(1..=values.len())));
    let at_most = |shift: f64| {
        let count = |(at, a): (usize, &f64)| values[at..].partition_point(|b| a.midpoint(*b) <= shift) as f64;
        values.iter().enumerate().map(count).sum()
    };
    median_and_interval(n * (n + 1.0) / 2.0, n * (n + 1.0) * (2.0 * n + 1.0) / 24.0, exact, at_most)
}

/// `at_most` counts the pairs up to a shift. At the true shift, that count has this `variance`, and `exact`
/// holds its probabilities from 0 up.
fn median_and_interval(
    pairs: f64,
    variance: f64,
    exact: Option<Vec<f64>>,
    at_most: impl Fn(f64) -> f64,
) -> Effect {
    let rejected = exact.map_or(pairs / 2.0 - critical_z() * variance.sqrt() - 0.5, |probabilities| {
        let cumulative = probabilities.iter().scan(0.0, |sum, p| {
            *sum += p;
            Some(*sum)
        });
        cumulative.take_while(|sum| *sum < TAIL - 1e-12).count() as f64 - 1.0
    });
    let noise = pairs * 1e-14;
    let ends = |outside: f64| {
        let low = first_number(|shift| at_most(shift) > outside + noise);
        (low, first_number(|shift| at_most(shift) >= pairs - outside - noise))
    };
    let (above, below) = ends(pairs / 2.0);
    let (low, high) = if rejected < 0.0 { (f64::NEG_INFINITY, f64::INFINITY) } else { ends(rejected) };
    Effect { estimate: below.midpoint(above), low, high }
}

/// The least number from which `holds` is true. Halving the range of bit patterns finds it exactly, so the
/// pairs, of which large groups have billions, are never listed.
fn first_number(holds: impl Fn(f64) -> bool) -> f64 {
    let number = |key: i64| f64::from_bits(key.unsigned_abs()).copysign(key as f64);
    let mut high = f64::MAX.to_bits() as i64;
    let mut low = -high;
    while low + 1 < high {
        let middle = low.midpoint(high);
        if holds(number(middle)) { high = middle } else { low = middle }
    }
    number(high)
}
