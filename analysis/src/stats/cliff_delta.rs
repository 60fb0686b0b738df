//! Cliff's delta: the share of pairs in which the first group is higher, minus the share in which it is lower.

use std::collections::{BTreeMap, BTreeSet};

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
    Some(interval(sum / weights, variance / (weights * weights), bound / (weights * weights)))
}

/// Cliff's delta where a participant can have several values, in one group or both. Each value comes with its
/// participant. The variance is Obuchowski's (1997), and never less than that of independent values.
pub(crate) fn clustered_cliff_delta(groups: [&[(usize, f64)]; 2]) -> Option<Effect> {
    let [first, second] = groups.map(|group| Vec::from_iter(group.iter().map(|(_, value)| *value)));
    let samples = Samples::new(first, second)?;
    let ((delta, independent), (m, n)) = (dominance(&samples), samples.sizes());
    // How far each participant's values together move delta.
    let mut pulls = BTreeMap::<usize, f64>::new();
    for (group, others, sign) in [(groups[0], &samples.second, 1.0), (groups[1], &samples.first, -1.0)] {
        for (participant, value) in group {
            let (below, above) = below_and_above(value, others);
            *pulls.entry(*participant).or_default() +=
                (sign * (below - above) - delta * others.len() as f64) / (m * n);
        }
    }
    let people = pulls.len() as f64;
    let clustered = pulls.values().map(|pull| pull * pull).sum::<f64>() * people / (people - 1.0).max(1.0);
    let [first, second] = groups.map(|group| BTreeSet::from_iter(group.iter().map(|(who, _)| who)).len());
    let variance = match first.min(second) {
        1 => 1.0,
        _ if people == m + n => independent,
        _ => independent.max(clustered),
    };
    Some(interval(delta, variance, 1.0 / first.min(second) as f64))
}

fn interval(delta: f64, variance: f64, bound: f64) -> Effect {
    let rest = 1.0 - delta * delta;
    // Groups that are all tied or do not overlap show no variance, yet prove no certainty. They get the
    // largest variance that a delta can have: (1 − δ²) / the smaller group's size.
    let relative = if variance > 0.0 && rest > 0.0 { variance / rest } else { bound };
    let spread = critical_z().powi(2) * relative;
    let reach = (spread * (rest + spread)).sqrt();
    let [low, high] = [-reach, reach].map(|reach| ((delta + reach) / (1.0 + spread)).clamp(-1.0, 1.0));
    Effect { estimate: delta, low: low.min(delta), high: high.max(delta) }
}

fn below_and_above(value: &f64, others: &[f64]) -> (f64, f64) {
    let above = others.len() - others.partition_point(|other| other <= value);
    (others.partition_point(|other| other < value) as f64, above as f64)
}

/// Delta and Cliff's consistent estimate of its variance.
fn dominance(samples: &Samples) -> (f64, f64) {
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
