//! The chance that a planned test finds an effect, and the group size that a wanted chance needs.

mod exact;
mod simulated;

use std::collections::HashMap;

use statrs::distribution::{ContinuousCDF, Normal};

use super::{Alternative, solve};

/// A test, and the effect that it is meant to find. Two groups are of equal size.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum PlannedTest {
    /// Student's t-test at this Cohen's d.
    T(f64),
    /// The paired or one-sample t-test at this Cohen's d of the differences.
    OneSampleT(f64),
    /// The rank-sum test on normal values at this Cohen's d.
    RankSum(f64),
    /// The rank-sum test on tied values: each group's shares or counts of the same values, ascending.
    OrdinalRankSum(Vec<f64>, Vec<f64>),
    /// The signed-rank test on normal differences at this Cohen's d.
    SignedRank(f64),
    /// Fisher's exact test at each group's share of yes.
    Fisher(f64, f64),
    /// Two conditions of a crossover on normal values: by the crossover test for AB/BA, and by the mixed model
    /// for a Williams design. Each sequence of conditions is a group.
    Crossover {
        /// Cohen's d, as a study of independent groups would find it.
        d: f64,
        /// The correlation of one participant's attempts, from 0 to below 1.
        correlation: f64,
        /// The number of conditions, and so of periods.
        conditions: usize,
    },
}

/// The result of [`PlannedTest::sample_size`].
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct SampleSize {
    /// The size of each group, or the number of pairs.
    pub n: usize,
    /// For a t-test, the size before it is rounded up.
    pub unrounded: Option<f64>,
    /// The power at `n`.
    pub power: f64,
}

impl PlannedTest {
    /// The number of groups of size n. A Williams design for an odd number of conditions has two squares.
    pub fn groups(&self) -> usize {
        match self {
            Self::OneSampleT(_) | Self::SignedRank(_) => 1,
            Self::Crossover { conditions, .. } => conditions * (1 + conditions % 2),
            _ => 2,
        }
    }

    /// For a crossover, the like test of two independent groups.
    pub fn independent(&self) -> Option<Self> {
        let Self::Crossover { d, conditions, .. } = *self else { return None };
        Some(if conditions == 2 { Self::RankSum(d) } else { Self::T(d) })
    }

    /// The largest group size that is worked out.
    pub fn max_size(&self) -> usize {
        if matches!(self, Self::T(_) | Self::OneSampleT(_)) { 100_000 } else { 2_000 }
    }

    /// The number of seeded runs that the power is estimated from; `None` if it is calculated.
    pub fn runs(&self) -> Option<usize> {
        matches!(
            self,
            Self::RankSum(_)
                | Self::OrdinalRankSum(..)
                | Self::SignedRank(_)
                | Self::Crossover { conditions: 2, .. }
        )
        .then_some(simulated::RUNS)
    }

    /// The chance of a p-value up to `alpha` with `n` in each group.
    ///
    /// `None` if `n` is below 2 or above [`max_size`](Self::max_size), `alpha` is not between 0 and 0.5,
    /// or the effect is impossible.
    pub fn power(&self, n: usize, alpha: f64, alternative: Alternative) -> Option<f64> {
        if !(2..=self.max_size()).contains(&n) || !self.is_possible(alpha) {
            return None;
        }
        match self {
            Self::T(d) => exact::t(*d, 2.0, n as f64, alpha, alternative),
            Self::OneSampleT(d) => exact::t(*d, 1.0, n as f64, alpha, alternative),
            Self::Fisher(first, second) => exact::fisher([*first, *second], n, alpha, alternative),
            Self::RankSum(d) => Some(simulated::normal_rank_sum(*d, n, alpha, alternative)),
            Self::OrdinalRankSum(first, second) => {
                simulated::ordinal_rank_sum([first, second], n, alpha, alternative)
            }
            &Self::Crossover { d, correlation, conditions } => {
                // In standard deviations of the difference of one participant's two attempts.
                let d = d / (2.0 * (1.0 - correlation)).sqrt();
                if conditions == 2 {
                    return Some(simulated::normal_rank_sum(2.0 * d, n, alpha, alternative));
                }
                // Within participants, the conditions, periods and tasks each take their degrees of freedom.
                let people = (n * self.groups()) as f64;
                exact::of_t(d * people.sqrt(), (people - 3.0) * (conditions - 1) as f64, alpha, alternative)
            }
            Self::SignedRank(d) => Some(simulated::normal_signed_rank(*d, n, alpha, alternative)),
        }
    }

    /// The least group size whose [`power`](Self::power) reaches `wanted`. `None` if none within the limit does.
    pub fn sample_size(&self, wanted: f64, alpha: f64, alternative: Alternative) -> Option<SampleSize> {
        if !(wanted > alpha && wanted < 1.0 && self.is_possible(alpha)) {
            return None;
        }
        let (d, groups) = match self {
            Self::T(d) => (*d, 2.0),
            Self::OneSampleT(d) => (*d, 1.0),
            _ => return self.search(wanted, alpha, alternative),
        };
        let too_few = |n| exact::t(d, groups, n, alpha, alternative).is_none_or(|power| power < wanted);
        let unrounded = solve(2.0, self.max_size() as f64 + 1.0, too_few);
        let n = if too_few(2.0) { unrounded.ceil() as usize } else { 2 };
        Some(SampleSize { n, unrounded: Some(unrounded), power: self.power(n, alpha, alternative)? })
    }

    /// Each power is costly, so this jumps to where a normal statistic would reach it, and then steps.
    fn search(&self, wanted: f64, alpha: f64, alternative: Alternative) -> Option<SampleSize> {
        let mut known = HashMap::new();
        let mut power = |n| *known.entry(n).or_insert_with(|| self.power(n, alpha, alternative));
        let quantile = |p: f64| Normal::standard().inverse_cdf(p.clamp(1e-6, 1.0 - 1e-6));
        let signal = |power| (quantile(power) - quantile(alternative.tail(alpha))).max(0.01);
        let mut n = 30;
        for _ in 0..8 {
            let factor = (signal(wanted) / signal(power(n)?)).powi(2).clamp(0.25, 16.0);
            let next = ((n as f64 * factor).round() as usize).clamp(2, self.max_size());
            if std::mem::replace(&mut n, next).abs_diff(next) <= 1 + next / 50 {
                break;
            }
        }
        while power(n)? < wanted {
            n += 1 + n / 100;
        }
        // The power of Fisher's test rises in a sawtooth, so a size that fails does not rule out smaller ones.
        let reach = if self.runs().is_some() { 1 } else { 25 };
        while let Some(fewer) = (n.saturating_sub(reach)..n).find(|&fewer| power(fewer) >= Some(wanted)) {
            n = fewer;
        }
        Some(SampleSize { n, unrounded: None, power: power(n)? })
    }

    fn is_possible(&self, alpha: f64) -> bool {
        let effect = match self {
            Self::T(d) | Self::OneSampleT(d) | Self::RankSum(d) | Self::SignedRank(d) => d.is_finite(),
            Self::Crossover { d, correlation, conditions } => {
                d.is_finite() && (0.0..1.0).contains(correlation) && *conditions >= 2
            }
            Self::OrdinalRankSum(first, second) => first.len() == second.len(),
            Self::Fisher(first, second) => [first, second].iter().all(|share| (0.0..=1.0).contains(*share)),
        };
        effect && alpha > 0.0 && alpha < 0.5
    }
}

impl Alternative {
    /// The part of `alpha` that lies on one side.
    fn tail(self, alpha: f64) -> f64 {
        if self == Self::TwoSided { alpha / 2.0 } else { alpha }
    }
}
