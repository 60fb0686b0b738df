//! A yes-or-no outcome in two groups, and the distribution of its table given the margins.

use statrs::function::factorial::ln_binomial;

use super::Alternative;

/// Probabilities below this are nothing, so a distribution is only as wide as its spread.
const NEGLIGIBLE: f64 = 1e-300;

/// How many of each of two independent groups have a yes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Counts {
    yes: [usize; 2],
    sizes: [usize; 2],
}

impl Counts {
    /// Each group as (how many have a yes, its size). `None` if a group is empty or smaller than its count.
    pub fn new(first: (usize, usize), second: (usize, usize)) -> Option<Self> {
        let possible = [first, second].iter().all(|&(yes, size)| size > 0 && yes <= size);
        possible.then_some(Self { yes: [first.0, second.0], sizes: [first.1, second.1] })
    }

    /// The first group's yes and no, then the second's.
    pub(super) fn cells(&self) -> [f64; 4] {
        let ([a, c], [m, n]) = (self.yes, self.sizes);
        [a, m - a, c, n - c].map(|count| count as f64)
    }

    /// The first group's count of yes.
    pub(super) fn observed(&self) -> usize {
        self.yes[0]
    }

    /// The least and the most that the margins allow for that count.
    pub(super) fn bounds(&self) -> (usize, usize) {
        let yes = self.yes[0] + self.yes[1];
        (yes.saturating_sub(self.sizes[1]), yes.min(self.sizes[0]))
    }

    /// The distribution of that count under an odds ratio: the noncentral hypergeometric.
    pub(super) fn distribution(&self, ln_odds_ratio: f64) -> Discrete {
        let (least, most) = self.bounds();
        let ([m, n], yes) = (self.sizes, self.yes[0] + self.yes[1]);
        let mut ln_weights = vec![0.0];
        for count in least..most {
            let gained = (m - count) as f64 * (yes - count) as f64;
            let lost = (count + 1) as f64 * (n + count + 1 - yes) as f64;
            ln_weights.push(ln_weights[count - least] + (gained / lost).ln() + ln_odds_ratio);
        }
        Discrete::from_ln_weights(least, ln_weights)
    }
}

/// The distribution of a count.
pub(super) struct Discrete {
    least: usize,
    probabilities: Vec<f64>,
}

impl Discrete {
    /// Logarithms, because the weights of a thousand observations overflow.
    fn from_ln_weights(least: usize, ln_weights: Vec<f64>) -> Self {
        let peak = ln_weights.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        Self::from_weights(least, ln_weights.into_iter().map(|weight| (weight - peak).exp()).collect())
    }

    fn from_weights(least: usize, weights: Vec<f64>) -> Self {
        let total: f64 = weights.iter().sum();
        let from = weights.iter().position(|weight| *weight > NEGLIGIBLE).unwrap_or(0);
        let to = weights.iter().rposition(|weight| *weight > NEGLIGIBLE).unwrap_or(0);
        Self { least: least + from, probabilities: weights[from..=to].iter().map(|w| w / total).collect() }
    }

    /// The number of yes among `size`, each with a probability of `share`.
    pub fn binomial(size: usize, share: f64) -> Self {
        let times = |count: usize, share: f64| if count == 0 { 0.0 } else { count as f64 * share.ln() };
        let ln_weight =
            |yes| ln_binomial(size as u64, yes as u64) + times(yes, share) + times(size - yes, 1.0 - share);
        Self::from_ln_weights(0, (0..=size).map(ln_weight).collect())
    }

    /// The sum of the strata's first counts under a common odds ratio.
    pub fn of_strata(strata: &[Counts], ln_odds_ratio: f64) -> Self {
        let nothing = Self { least: 0, probabilities: vec![1.0] };
        strata.iter().fold(nothing, |sum, counts| sum.plus(&counts.distribution(ln_odds_ratio)))
    }

    /// The sum of two independent counts.
    pub fn plus(&self, other: &Self) -> Self {
        let mut sums = vec![0.0; self.probabilities.len() + other.probabilities.len() - 1];
        for (shift, p) in self.probabilities.iter().enumerate() {
            sums[shift..].iter_mut().zip(&other.probabilities).for_each(|(sum, q)| *sum += p * q);
        }
        Self::from_weights(self.least + other.least, sums)
    }

    /// The same under an odds ratio whose logarithm is larger by `step`.
    pub fn tilted(&self, step: f64) -> Self {
        let ln_weights = self.probabilities.iter().zip(0..).map(|(p, at)| p.ln() + f64::from(at) * step);
        Self::from_ln_weights(self.least, ln_weights.collect())
    }

    /// Each count with its probability.
    pub fn iter(&self) -> impl Iterator<Item = (usize, f64)> {
        (self.least..).zip(self.probabilities.iter().copied())
    }

    pub fn probability(&self, count: usize) -> f64 {
        count.checked_sub(self.least).and_then(|at| self.probabilities.get(at)).copied().unwrap_or(0.0)
    }

    pub fn mean(&self) -> f64 {
        self.iter().map(|(count, p)| count as f64 * p).sum()
    }

    /// Two-sided means every count that is no more probable than the observed one.
    pub fn p_value(&self, observed: usize, alternative: Alternative) -> f64 {
        // Equal probabilities may differ in their last digits.
        let as_probable = self.probability(observed) * (1.0 + 1e-7);
        let extreme = self.iter().filter(|&(count, p)| match alternative {
            Alternative::TwoSided => p <= as_probable,
            Alternative::Less => count <= observed,
            Alternative::Greater => count >= observed,
        });
        extreme.fold(0.0, |sum, (_, p)| sum + p).min(1.0)
    }
}
