//! Fisher's exact test of a yes-or-no outcome in two groups, and Freeman and Halton's form for more.

use std::collections::HashMap;

use statrs::function::factorial::ln_binomial;

use super::{Alternative, Counts};

/// The most ways to fill half of the groups that [`fisher_of_several`] goes through.
const MOST_TABLES: usize = 3_000_000;

/// The p-value for equal shares of yes in both groups. Two-sided, it sums the tables with the same margins
/// that are no more probable than the observed one. [`odds_ratio`](crate::odds_ratio) is its effect size.
pub fn fisher(counts: &Counts, alternative: Alternative) -> f64 {
    counts.distribution(0.0).p_value(counts.observed(), alternative)
}

/// The two-sided p-value for any number of groups, each as (how many have a yes, its size).
/// `None` if a count is impossible, or there are too many tables.
pub fn fisher_of_several(groups: &[(usize, usize)]) -> Option<f64> {
    if groups.iter().any(|(yes, size)| yes > size) {
        return None;
    }
    let ln_ways = |yes: usize, size: usize| ln_binomial(size as u64, yes as u64);
    let (all_yes, everyone) = groups.iter().fold((0, 0), |sum, group| (sum.0 + group.0, sum.1 + group.1));
    // Equal probabilities may differ in their last digits.
    let observed = groups.iter().map(|&(yes, size)| ln_ways(yes, size)).sum::<f64>() + 1e-7;
    // Each way to fill some groups, with its count of yes. Two halves are far fewer than all tables.
    let fillings = |groups: &[(usize, usize)]| {
        groups.iter().try_fold(vec![(0, 0.0)], |so_far, &(_, size)| {
            let own = Vec::from_iter((0..=size.min(all_yes)).map(|yes| (yes, ln_ways(yes, size))));
            let extend = |&(sum, ln_so_far): &(usize, f64)| {
                own.iter().map(move |(yes, ln_own)| (sum + yes, ln_so_far + ln_own))
            };
            (so_far.len() * own.len() <= MOST_TABLES).then(|| {
                so_far.iter().flat_map(extend).filter(|(sum, _)| *sum <= all_yes).collect::<Vec<_>>()
            })
        })
    };
    let (first, second) = groups.split_at(groups.len() / 2);
    let mut second = fillings(second)?;
    second.sort_by(|a, b| a.1.total_cmp(&b.1));
    // For each count of yes, its fillings from the rarest up, each with the ways of all so far. All are logarithms.
    let mut rarest_first = HashMap::<usize, Vec<(f64, f64)>>::new();
    for (yes, ln_own) in second {
        let list = rarest_first.entry(yes).or_default();
        let ln_so_far = list.last().map_or(ln_own, |(_, before)| ln_own + (before - ln_own).exp().ln_1p());
        list.push((ln_own, ln_so_far));
    }
    let ln_all = ln_ways(all_yes, everyone);
    let as_rare = |(yes, ln_own): (usize, f64)| {
        let completions = rarest_first.get(&(all_yes - yes))?;
        let last =
            completions.partition_point(|(ln_other, _)| ln_own + ln_other <= observed).checked_sub(1)?;
        Some((ln_own + completions[last].1 - ln_all).exp())
    };
    Some(fillings(first)?.into_iter().filter_map(as_rare).sum::<f64>().min(1.0))
}
