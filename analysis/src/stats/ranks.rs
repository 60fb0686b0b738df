//! Mid-ranks of two groups, and the distribution of their sum when the groups do not differ.

use super::Samples;

/// The largest number of observations whose exact distribution is worked out.
pub(super) const EXACT_LIMIT: usize = 200;

/// Twice the mid-rank of a value among sorted ones, which is a whole number.
pub(crate) fn doubled_rank(sorted: &[f64], value: &f64) -> usize {
    sorted.partition_point(|other| other < value) + sorted.partition_point(|other| other <= value) + 1
}

pub(super) struct Ranks {
    /// Twice each mid-rank, so that all are whole numbers; ascending.
    doubled: Vec<usize>,
    first_size: usize,
    /// How far the first group's rank sum lies above its mean.
    pub distance: f64,
    /// The variance of that sum, given the ties.
    pub variance: f64,
}

impl Ranks {
    pub fn new(samples: &Samples) -> Self {
        let mut values = [samples.first.as_slice(), &samples.second].concat();
        values.sort_by(f64::total_cmp);
        let counts = values.chunk_by(|a, b| a == b).scan(0, |seen, tied| {
            let first = samples.first[*seen..].partition_point(|value| *value <= tied[0]);
            *seen += first;
            Some([first, tied.len() - first])
        });
        Self::of_ties(&counts.collect::<Vec<_>>())
    }

    /// Groups of these sizes in which no two values are equal.
    pub fn untied(m: usize, n: usize) -> Self {
        Self::of_ties(&[vec![[1, 0]; m], vec![[0, 1]; n]].concat())
    }

    /// From how often each group has each value, ascending.
    pub fn of_ties(counts: &[[usize; 2]]) -> Self {
        let [first_size, second_size] =
            [0, 1].map(|group| counts.iter().map(|count| count[group]).sum::<usize>());
        let (m, n) = (first_size as f64, second_size as f64);
        let (mut doubled, mut distance, mut squares) = (Vec::new(), 0.0, 0.0);
        for &[first, second] in counts {
            let rank = 2 * doubled.len() + first + second + 1;
            let from_mean = (rank as f64 - m - n - 1.0) / 2.0;
            distance += first as f64 * from_mean;
            squares += (first + second) as f64 * from_mean * from_mean;
            doubled.resize(doubled.len() + first + second, rank);
        }
        Self { doubled, first_size, distance, variance: m * n * squares / ((m + n) * (m + n - 1.0)) }
    }

    /// Every possible [`distance`](Self::distance) with its probability; `None` past the limit.
    pub fn distribution(&self) -> Option<Vec<(f64, f64)>> {
        let total = self.doubled.len();
        if total > EXACT_LIMIT {
            return None;
        }
        // The two groups' distances mirror each other, and the smaller group is cheaper.
        let size = self.first_size.min(total - self.first_size);
        let sign = if size == self.first_size { 1.0 } else { -1.0 };
        // ways[k][s] counts the choices of k ranks, among those seen so far, that sum to least[k] + s.
        let least: Vec<usize> = (0..=size).map(|k| self.doubled[..k].iter().sum()).collect();
        let mut ways = vec![Vec::new(); size + 1];
        ways[0].push(1.0);
        for (seen, rank) in self.doubled.iter().enumerate() {
            let fewest_useful = (size + seen + 1).saturating_sub(total).max(1);
            for k in (fewest_useful..=size.min(seen + 1)).rev() {
                let (fewer, rest) = ways.split_at_mut(k);
                let (from, to): (&Vec<f64>, &mut Vec<f64>) = (&fewer[k - 1], &mut rest[0]);
                let shift = least[k - 1] + rank - least[k];
                to.resize(to.len().max(shift + from.len()), 0.0);
                to[shift..].iter_mut().zip(from).for_each(|(to, from)| *to += from);
            }
        }
        let choices: f64 = ways[size].iter().sum();
        let mean = (size * (total + 1)) as f64;
        let possible = ways[size].iter().zip(least[size]..).filter(|(count, _)| **count > 0.0);
        Some(possible.map(|(count, sum)| (sign * (sum as f64 - mean) / 2.0, count / choices)).collect())
    }
}
