//! Power that can be calculated.

use crate::stats::{Alternative, Counts, counts::Discrete, noncentral_t, t_test::critical_t};

/// A t-test on one or two `groups` of `n`. Two-sided, both tails count.
pub(super) fn t(d: f64, groups: f64, n: f64, alpha: f64, alternative: Alternative) -> Option<f64> {
    of_t(d * (n / groups).sqrt(), groups * (n - 1.0), alpha, alternative)
}

pub(super) fn of_t(noncentrality: f64, df: f64, alpha: f64, alternative: Alternative) -> Option<f64> {
    let critical = critical_t(df, alternative.tail(alpha))?;
    let beyond = |noncentrality| 1.0 - noncentral_t::cdf(critical, df, noncentrality);
    let power = match alternative {
        Alternative::TwoSided => beyond(noncentrality) + beyond(-noncentrality),
        Alternative::Less => beyond(-noncentrality),
        Alternative::Greater => beyond(noncentrality),
    };
    Some(power.clamp(0.0, 1.0))
}

/// The summed probability of all tables that Fisher's test rejects.
pub(super) fn fisher(shares: [f64; 2], n: usize, alpha: f64, alternative: Alternative) -> Option<f64> {
    let [first, second] = shares.map(|share| Discrete::binomial(n, share));
    let mut power = 0.0;
    // Tables with the same total of yes share one distribution.
    for (total, _) in first.plus(&second).iter().filter(|(_, p)| *p > 1e-14) {
        let null = Counts::new((total / 2, n), (total - total / 2, n))?.distribution(0.0);
        let counts: Vec<_> = (total.saturating_sub(n)..=total.min(n)).collect();
        let rejected = |count: &usize| null.p_value(*count, alternative) <= alpha;
        // The p-value only falls towards either end.
        let (lower, upper) = counts.split_at(counts.len() / 2);
        let lowest = &lower[..lower.partition_point(rejected)];
        let highest = &upper[upper.partition_point(|count| !rejected(count))..];
        let probability = |count: &usize| first.probability(*count) * second.probability(total - count);
        power += lowest.iter().chain(highest).map(probability).sum::<f64>();
    }
    Some(power.min(1.0))
}
