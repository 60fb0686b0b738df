//! The tests of a crossover in two periods, which compare the two orders of conditions (Koch, 1972).

use serde::Serialize;

use super::{
    Alternative, Counts, Effect, Samples, cmh, difference, hodges_lehmann, odds_ratio, stratified_rank_sum,
};

/// The participants of one stratum, each with their values in the first and the second period.
/// Those who began with the first condition come first.
pub type Orders = [Vec<[f64; 2]>; 2];

/// A comparison of the two orders.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct OrderTest {
    /// The participants in each order, in the strata that have both.
    pub n: [usize; 2],
    /// The exact p-value where there is one, otherwise the approximate one.
    pub p: f64,
    /// `None` past the limits of [`stratified_rank_sum`].
    pub p_exact: Option<f64>,
    /// Whether the first condition lies above the second.
    pub higher: bool,
    /// A shift or an odds ratio, if the data give one.
    pub effect: Option<Effect>,
}

/// The rank-sum test of the first period less the second. An effect of the period cancels, since both orders
/// have it. The conditions' difference counts twice, so the effect is half the Hodges-Lehmann shift.
/// `None` unless a stratum has both orders.
pub fn crossover(strata: &[Orders], alternative: Alternative) -> Option<OrderTest> {
    let test = by_ranks(strata, |[first, second]| difference(first, second), alternative)?;
    Some(OrderTest { effect: test.effect.map(|shift| shift.map(|value| value / 2.0)), ..test })
}

/// The rank-sum test of each participant's total, which differs between the orders if a condition leaves
/// something behind. `None` unless a stratum has both orders.
pub fn carry_over(strata: &[Orders]) -> Option<OrderTest> {
    by_ranks(strata, |[first, second]| difference(first, -second), Alternative::TwoSided)
}

/// Mainland and Gart's exact test for values of 0 or 1: of those whose values differ, does the period of the 1
/// depend on the order? The effect is the odds ratio within a participant. `None` unless a stratum has both orders.
pub fn mainland_gart(strata: &[Orders], alternative: Alternative) -> Option<OrderTest> {
    let changed = |order: &Vec<[f64; 2]>| {
        let fell = order.iter().filter(|[first, second]| first > second).count();
        (fell, order.iter().filter(|[first, second]| first != second).count())
    };
    let tables = Vec::from_iter(strata.iter().filter_map(|[ab, ba]| Counts::new(changed(ab), changed(ba))));
    let p = cmh(&tables, alternative).map_or(1.0, |test| test.p_exact);
    // Each order holds the odds ratio once, so the table holds its square.
    let effect = odds_ratio(&tables).map(|squared| squared.map(f64::sqrt));
    let higher = effect.is_some_and(|ratio| ratio.estimate > 1.0);
    Some(OrderTest { n: sizes(strata)?, p, p_exact: Some(p), higher, effect })
}

fn sizes(strata: &[Orders]) -> Option<[usize; 2]> {
    let with_both = strata.iter().filter(|orders| orders.iter().all(|order| !order.is_empty()));
    with_both.map(|[ab, ba]| [ab.len(), ba.len()]).reduce(|sum, n| [sum[0] + n[0], sum[1] + n[1]])
}

fn by_ranks(strata: &[Orders], score: fn([f64; 2]) -> f64, alternative: Alternative) -> Option<OrderTest> {
    let scores = |order: &Vec<[f64; 2]>| order.iter().copied().map(score).collect();
    let samples = Vec::from_iter(strata.iter().filter_map(|[ab, ba]| Samples::new(scores(ab), scores(ba))));
    let (n, effect) = (sizes(strata)?, Some(hodges_lehmann(&samples)?));
    Some(match stratified_rank_sum(&samples, alternative) {
        Some(test) => {
            let p = test.p_exact.unwrap_or(test.p_normal);
            OrderTest { n, p, p_exact: test.p_exact, higher: test.z > 0.0, effect }
        }
        // Where all scores tie, no regrouping is less extreme.
        None => OrderTest { n, p: 1.0, p_exact: Some(1.0), higher: false, effect },
    })
}
