//! The tests of two conditions.

use super::{Cells, EffectSize, Measure, Method, Run};
use crate::{
    Alternative, Counts, Effect, Samples, cliff_delta, cmh, cohen_d, fisher, hodges_lehmann, odds_ratio,
    rank_sum, risk_difference, stats::stratified_t, stratified_rank_sum,
};

const CONSTANT: &str = "everyone has the same value";

pub(super) fn run(method: Method, cells: &Cells, direction: Alternative) -> Result<Run, String> {
    if method == Method::Fisher {
        return of_counts(cells, direction).ok_or(CONSTANT.into());
    }
    let strata = samples(cells, [0, 1]);
    let (delta, d) = ((Measure::CliffDelta, cliff_delta(&strata)), (Measure::CohenD, cohen_d(&strata)));
    if method == Method::RankSum {
        let run = if let [samples] = &strata[..] {
            let test = rank_sum(samples, direction).ok_or(CONSTANT)?;
            Run::exact_or_normal("Wilcoxon rank-sum test", test.p_exact, test.p_normal).with("W", test.w, &[])
        } else {
            let test = stratified_rank_sum(&strata, direction).ok_or(CONSTANT)?;
            let name = "stratified Wilcoxon rank-sum test (van Elteren)";
            Run::exact_or_normal(name, test.p_exact, test.p_normal).with("z", test.z, &[])
        };
        return Ok(run.sized(0.0, [delta, d, (Measure::Shift, hodges_lehmann(&strata))]));
    }
    let test = stratified_t(&strata, method == Method::T, direction)
        .ok_or("a t-test needs a spread of values within the groups, and Welch’s needs two values in each")?;
    let name = match (method, strata.len()) {
        (Method::T, 1) => "Student t-test",
        (Method::T, _) => "stratified Student t-test",
        (_, 1) => "Welch t-test",
        _ => "stratified Welch t-test",
    };
    let difference = (Measure::MeanDifference, Some(test.difference));
    Ok(Run::new(name, test.p).with("t", test.t, &[test.df]).sized(0.0, [d, difference, delta]))
}

/// The strata in which both of these groups have values.
pub(super) fn samples(cells: &Cells, [first, second]: [usize; 2]) -> Vec<Samples> {
    cells.iter().filter_map(|groups| Samples::new(groups[first].clone(), groups[second].clone())).collect()
}

/// The same for values of 0 or 1.
pub(super) fn counts(cells: &Cells, [first, second]: [usize; 2]) -> Vec<Counts> {
    cells.iter().filter_map(|groups| Counts::new(ones(&groups[first]), ones(&groups[second]))).collect()
}

/// How many values are 1, and how many there are.
pub(super) fn ones(values: &[f64]) -> (usize, usize) {
    (values.iter().filter(|value| **value == 1.0).count(), values.len())
}

fn of_counts(cells: &Cells, direction: Alternative) -> Option<Run> {
    let strata = counts(cells, [0, 1]);
    let run = match &strata[..] {
        [counts] => Run::new("Fisher exact test", fisher(counts, direction)),
        _ => Run::new("exact Cochran-Mantel-Haenszel test", cmh(&strata, direction)?.p_exact),
    };
    let effects =
        [(Measure::OddsRatio, odds_ratio(&strata)), (Measure::RiskDifference, risk_difference(&strata))];
    Some(Run { exact: true, ..run }.sized(1.0, effects))
}

impl Run {
    /// Adds the effects that exist. The first says which way the difference goes from `null`.
    pub(super) fn sized<const N: usize>(self, null: f64, effects: [(Measure, Option<Effect>); N]) -> Self {
        let known =
            effects.into_iter().filter_map(|(measure, effect)| Some(EffectSize::of(measure, effect?)));
        let effects: Vec<_> = known.collect();
        Self { higher: effects.first().map(|first| first.effect.estimate > null), effects, ..self }
    }
}
