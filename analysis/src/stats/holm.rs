//! Holm's correction for several tests.

/// The adjusted p-values, in the order given. Rejecting those up to α keeps the chance of any false
/// positive at or below α.
pub fn holm(p_values: &[f64]) -> Vec<f64> {
    let mut order: Vec<_> = (0..p_values.len()).collect();
    order.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let (mut adjusted, mut highest) = (vec![0.0; p_values.len()], 0.0f64);
    for (smaller, at) in order.into_iter().enumerate() {
        highest = highest.max((p_values.len() - smaller) as f64 * p_values[at]).min(1.0);
        adjusted[at] = highest;
    }
    adjusted
}
