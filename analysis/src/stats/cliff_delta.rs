//! Cliff's delta: the share of pairs in which the first group is higher, minus the share in which it is lower.

use super::{Effect, Samples, critical_z, moments};

/// Cliff's delta with his asymmetric interval, which stays within −1 and 1. Pass one stratum for the usual delta.
///
/// Several strata give the mean of their deltas, weighted by n₁n₂ / (n₁ + n₂ + 1) as in
/// [`stratified_rank_sum`](crate::stratified_rank_sum), so that the two agree in sign. `None` without a stratum.
pub fn cliff_delta(strata: &[Samples]) -> Option<Effect> {
    if strata.is_empty() {
        return None;
    }
    let (mut sum, mut weights, mut variance, mut bound) = (0.0, 0.0, 0.0, 0.0);
    for samples in strata {
        let (m, n) = samples.sizes();
        let weight = m * n / (m + n + 1.0);
        let (delta, own_variance) = dominance(samples);
        sum += weight * delta;
        weights += weight;
        variance += weight * weight * own_variance;
        bound += weight * weight / m.min(n);
    }
    let delta: f64 = sum / weights;
    let rest = 1.0 - delta * delta;
    // Groups that are all tied or do not overlap show no variance, yet prove no certainty. They get the
    // largest variance that a delta can have: (1 − δ²) / the smaller group's size.
    let relative = if variance > 0.0 && rest > 0.0 { variance / rest } else { bound } / (weights * weights);
    let spread = critical_z().powi(2) * relative;
    let reach = (spread * (rest + spread)).sqrt();
    let [low, high] = [-reach, reach].map(|reach| ((delta + reach) / (1.0 + spread)).clamp(-1.0, 1.0));
    Some(Effect { estimate: delta, low: low.min(delta), high: high.max(delta) })
}

/// Delta and Cliff's consistent estimate of its variance.
fn dominance(samples: &Samples) -> (f64, f64) {
    let below_and_above = |value: &f64, others: &[f64]| {
        let above = others.len() - others.partition_point(|other| other <= value);
        (others.partition_point(|other| other < value) as f64, above as f64)
    };
    let (m, n) = samples.sizes();
    let rows: Vec<_> = samples.first.iter().map(|value| below_and_above(value, &samples.second)).collect();
    let columns = samples.second.iter().map(|value| below_and_above(value, &samples.first));
    let delta = rows.iter().map(|(below, above)| below - above).sum::<f64>() / (m * n);
    if m.min(n) < 2.0 {
        // One observation says nothing of its group's spread, so assume the worst.
        return (delta, 1.0);
    }
    let row_means: Vec<_> = rows.iter().map(|(below, above)| (below - above) / n).collect();
    let column_means: Vec<_> = columns.map(|(below, above)| (above - below) / m).collect();
    let untied: f64 = rows.iter().map(|(below, above)| below + above).sum();
    let of_rows = moments(&row_means).1 / (m - 1.0);
    let of_columns = moments(&column_means).1 / (n - 1.0);
    let of_pairs = (untied - m * n * delta * delta) / ((m - 1.0) * (n - 1.0));
    (delta, ((n - 1.0) * of_rows + (m - 1.0) * of_columns + of_pairs) / (m * n))
}
