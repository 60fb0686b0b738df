//! The exact binomial test of one group's share against a fixed one.

use super::{Alternative, counts::Discrete};

/// The p-value for `yes` of `size` if the true share is `share`. Two-sided, it sums the counts that are no
/// more probable than the observed one. `None` if the counts or the share are impossible.
pub fn binomial(yes: usize, size: usize, share: f64, alternative: Alternative) -> Option<f64> {
    (size > 0 && yes <= size && (0.0..=1.0).contains(&share))
        .then(|| Discrete::binomial(size, share).p_value(yes, alternative))
}
