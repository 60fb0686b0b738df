//! A share of yes, and the difference of two.

use super::{Counts, Effect, critical_z};

/// The share that `yes` is of `size`, with Wilson's interval. `None` if the counts are impossible.
pub fn proportion(yes: usize, size: usize) -> Option<Effect> {
    (size > 0 && yes <= size).then(|| wilson(yes as f64 / size as f64, size as f64))
}

/// The first group's share of yes minus the second's, with Newcombe's interval from the two Wilson intervals.
///
/// Several strata are weighted by n₁n₂ / (n₁ + n₂), as in [`cmh`](crate::cmh). Each group's weighted share
/// then counts as one of 1 / Σ(weight² / size) observations. `None` without a stratum.
pub fn risk_difference(strata: &[Counts]) -> Option<Effect> {
    if strata.is_empty() {
        return None;
    }
    let [first, second] = [0, 2].map(|group| {
        let (mut weights, mut share, mut spread) = (0.0, 0.0, 0.0);
        for cells @ [a, b, c, d] in strata.iter().map(Counts::cells) {
            let (weight, size) = ((a + b) * (c + d) / (a + b + c + d), cells[group] + cells[group + 1]);
            weights += weight;
            share += weight * (cells[group] / size);
            spread += weight * weight / size;
        }
        wilson(share / weights, weights * weights / spread)
    });
    let estimate = first.estimate - second.estimate;
    Some(Effect {
        estimate,
        low: estimate - (first.estimate - first.low).hypot(second.high - second.estimate),
        high: estimate + (first.high - first.estimate).hypot(second.estimate - second.low),
    })
}

fn wilson(share: f64, size: f64) -> Effect {
    let pull = critical_z().powi(2) / size;
    let reach = (pull * (share * (1.0 - share) + pull / 4.0)).sqrt();
    let [low, high] = [-reach, reach].map(|reach| (share + pull / 2.0 + reach) / (1.0 + pull));
    Effect { estimate: share, low: low.max(0.0).min(share), high: high.min(1.0).max(share) }
}
