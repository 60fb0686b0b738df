//! The exact binomial test of one group's share against a fixed one.

use statrs::function::beta::beta_reg;

use super::{Alternative, Effect, TAIL, counts::Discrete, critical_z, moments, solve, t_test::critical_t};

/// The p-value for `yes` of `size` if the true share is `share`. Two-sided, it sums the counts that are no
/// more probable than the observed one. `None` if the counts or the share are impossible.
pub fn binomial(yes: usize, size: usize, share: f64, alternative: Alternative) -> Option<f64> {
    (size > 0 && yes <= size && (0.0..=1.0).contains(&share))
        .then(|| Discrete::binomial(size, share).p_value(yes, alternative))
}

/// The p-value and the share where each participant has their own share of yes among several attempts.
///
/// As Korn and Graubard (1998) propose, the attempts count as so many independent ones as give the observed
/// precision: at least one for each participant, and at most all. Two-sided, it doubles the smaller tail.
pub(crate) fn of_participants(
    shares: &[f64],
    attempts: usize,
    share: f64,
    alternative: Alternative,
) -> Option<(f64, Effect)> {
    let (people, (mean, squares)) = (shares.len() as f64, moments(shares));
    let uncertainty = (critical_t(people - 1.0, TAIL)? / critical_z()).powi(2);
    let size = mean * (1.0 - mean) * people * (people - 1.0) / (squares * uncertainty);
    let size = if size.is_finite() { size.min(attempts as f64).max(people) } else { people };
    let at_least =
        |yes: f64, share: f64| if yes > 0.0 { beta_reg(yes, size - yes + 1.0, share) } else { 1.0 };
    let (yes, no) = (mean * size, (1.0 - mean) * size);
    let (above, below) = (at_least(yes, share), at_least(no, 1.0 - share));
    let p = match alternative {
        Alternative::TwoSided => (2.0 * above.min(below)).min(1.0),
        Alternative::Less => below,
        Alternative::Greater => above,
    };
    let lowest =
        |yes: f64| if yes > 0.0 { solve(0.0, 1.0, |share| at_least(yes, share) < TAIL) } else { 0.0 };
    Some((p, Effect { estimate: mean, low: lowest(yes), high: 1.0 - lowest(no) }))
}
