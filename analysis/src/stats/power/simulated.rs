//! Power of the rank tests, by seeded simulation.

use std::f64::consts::TAU;

use rand::{
    RngExt, SeedableRng,
    distr::{Distribution, weighted::WeightedIndex},
    rngs::ChaCha8Rng,
};
use statrs::function::factorial::binomial;

use crate::stats::{Alternative, ranks::Ranks, signed_rank::sum_distribution};

pub(super) const RUNS: usize = 10_000;
/// Up to this many observations, every run can afford the exact test.
const SMALL: usize = 40;
/// The most ways to share out tied values that a larger run goes through.
const MAX_SPLITS: usize = 3_000;

fn share_of_runs(mut rejects: impl FnMut(&mut ChaCha8Rng) -> bool) -> f64 {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    (0..RUNS).filter(|_| rejects(&mut random)).count() as f64 / RUNS as f64
}

/// Box and Muller's method.
fn normal(random: &mut ChaCha8Rng) -> f64 {
    (-2.0 * (1.0 - random.random::<f64>()).ln()).sqrt() * (TAU * random.random::<f64>()).cos()
}

/// The sum of the ranks, by size, of the marked values.
fn marked_rank_sum(mut values: Vec<(f64, bool)>) -> f64 {
    values.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    values.iter().zip(1..).filter(|((_, marked), _)| *marked).map(|(_, rank)| f64::from(rank)).sum()
}

/// Without ties, all runs share the distribution of the rank sum's distance from its mean.
fn untied(
    exact: Option<Vec<(f64, f64)>>,
    variance: f64,
    alpha: f64,
    alternative: Alternative,
    distance: impl Fn(&mut ChaCha8Rng) -> f64,
) -> f64 {
    let mut decided = std::collections::HashMap::new();
    share_of_runs(|random| {
        let distance = distance(random);
        *decided.entry(distance.to_bits()).or_insert_with(|| match &exact {
            Some(exact) => alternative.p_exact(exact, distance) <= alpha,
            None => alternative.p_corrected(distance, variance) <= alpha,
        })
    })
}

pub(super) fn normal_rank_sum(d: f64, n: usize, alpha: f64, alternative: Alternative) -> f64 {
    let null = Ranks::untied(n, n);
    untied(null.distribution(), null.variance, alpha, alternative, |random| {
        let values = (0..2 * n).map(|at| (normal(random) + if at < n { d } else { 0.0 }, at < n));
        marked_rank_sum(values.collect()) - (n * (2 * n + 1)) as f64 / 2.0
    })
}

pub(super) fn normal_signed_rank(d: f64, n: usize, alpha: f64, alternative: Alternative) -> f64 {
    let mean = (n * (n + 1)) as f64 / 4.0;
    let exact = (n <= crate::stats::signed_rank::EXACT_LIMIT).then(|| {
        let sums = sum_distribution(&Vec::from_iter(1..=n)).into_iter().zip(0..);
        sums.map(|(p, sum)| (f64::from(sum) - mean, p)).collect()
    });
    untied(exact, mean * (2 * n + 1) as f64 / 6.0, alpha, alternative, |random| {
        let differences = (0..n).map(|_| normal(random) + d);
        marked_rank_sum(differences.map(|difference| (difference.abs(), difference > 0.0)).collect()) - mean
    })
}

/// The exact test decides in small groups and where few values occur, which is where the normal
/// approximation is poor. `None` if a share is negative or a group has none.
pub(super) fn ordinal_rank_sum(
    shares: [&[f64]; 2],
    n: usize,
    alpha: f64,
    alternative: Alternative,
) -> Option<f64> {
    let groups = [WeightedIndex::new(shares[0]).ok()?, WeightedIndex::new(shares[1]).ok()?];
    Some(share_of_runs(|random| {
        let mut counts = vec![[0, 0]; shares[0].len()];
        for (group, values) in groups.iter().enumerate() {
            (0..n).for_each(|_| counts[values.sample(random)][group] += 1);
        }
        let ranks = Ranks::of_ties(&counts);
        if ranks.variance == 0.0 {
            return false;
        }
        let approximate = alternative.p_corrected(ranks.distance, ranks.variance);
        let exact = match 2 * n {
            _ if approximate < alpha / 100.0 || approximate > 0.5 => None,
            ..=SMALL => ranks.distribution(),
            size if size <= crate::stats::ranks::EXACT_LIMIT => by_splits(&counts, n),
            _ => None,
        };
        exact.map_or(approximate, |exact| alternative.p_exact(&exact, ranks.distance)) <= alpha
    }))
}

/// The distribution of the rank sum's distance from its mean, from each way to split the tied values into
/// two groups of `n`. `None` if there are too many.
fn by_splits(counts: &[[usize; 2]], n: usize) -> Option<Vec<(f64, f64)>> {
    let mut below = 0;
    let mut ties = Vec::new();
    for size in counts.iter().map(|[first, second]| first + second) {
        ties.push((size, below as f64 + size as f64 / 2.0 - n as f64));
        below += size;
    }
    ties.sort_by_key(|(size, _)| *size);
    // The commonest value fills up the group, so it leaves no choice.
    let ((commonest, its_distance), rest) = ties.split_last()?;
    rest.iter()
        .try_fold(1, |splits, (size, _)| Some(splits * (size + 1)).filter(|splits| *splits <= MAX_SPLITS))?;
    let ways = |size: usize| Vec::from_iter((0..=size).map(|chosen| binomial(size as u64, chosen as u64)));
    let mut splits = vec![(0, 0.0, 1.0 / binomial(2 * n as u64, n as u64))];
    for &(size, distance) in rest {
        let ways = ways(size);
        let extend = |(taken, sum, p): (usize, f64, f64)| {
            ways.iter()
                .enumerate()
                .map(move |(more, ways)| (taken + more, sum + more as f64 * distance, p * ways))
        };
        splits = splits.into_iter().flat_map(extend).collect();
    }
    let ways = ways(*commonest);
    let complete = |(taken, sum, p): (usize, f64, f64)| {
        let more = n.checked_sub(taken)?;
        Some((sum + more as f64 * its_distance, p * ways.get(more)?))
    };
    Some(splits.into_iter().filter_map(complete).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splitting_ties_gives_the_p_of_the_exact_test() {
        let counts = [[9, 4], [0, 0], [2, 3], [1, 5]];
        let ranks = Ranks::of_ties(&counts);
        for alternative in [Alternative::TwoSided, Alternative::Less, Alternative::Greater] {
            let p =
                |distribution: Option<Vec<_>>| alternative.p_exact(&distribution.unwrap(), ranks.distance);
            assert!((p(by_splits(&counts, 12)) - p(ranks.distribution())).abs() < 1e-12);
        }
    }
}
