//! Fisher's exact test of a two-by-two table.

use super::{Alternative, Counts};

/// The p-value for equal shares of yes in both groups. Two-sided, it sums the tables with the same margins
/// that are no more probable than the observed one. [`odds_ratio`](crate::odds_ratio) is its effect size.
pub fn fisher(counts: &Counts, alternative: Alternative) -> f64 {
    counts.distribution(0.0).p_value(counts.observed(), alternative)
}
