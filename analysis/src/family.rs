//! A family of experiments: the same effect from several studies, pooled.

use serde::Serialize;

use crate::{
    Comparison, Effect, EffectSize, Estimate, Group, Measure, MetaAnalysis, PooledEffect, Stratified,
    meta_analysis,
};

/// Studies that state an effect in one measure, and what they show together.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Family {
    /// The measure.
    pub measure: Measure,
    /// The names of the studies that are pooled.
    pub studies: Vec<String>,
    /// The names of those that lack a finite effect and interval in this measure.
    pub left_out: Vec<String>,
    /// `None` for fewer than two studies. An odds ratio's standard errors and τ² are those of its logarithm.
    pub pooled: Option<MetaAnalysis>,
}

impl Family {
    /// Pools named estimates from [`Estimate::of_effect`] and [`Estimate::of_result`].
    pub fn new(measure: Measure, members: Vec<(String, Option<Estimate>)>) -> Self {
        let (mut studies, mut estimates, mut left_out) = (Vec::new(), Vec::new(), Vec::new());
        for (name, estimate) in members {
            match estimate.filter(Estimate::is_usable) {
                Some(estimate) => {
                    studies.push(name);
                    estimates.push(estimate);
                }
                None => left_out.push(name),
            }
        }
        let mut pooled = meta_analysis(&estimates);
        if let Some(pooled) = pooled.as_mut().filter(|_| measure == Measure::OddsRatio) {
            let as_ratio = |mean: &mut PooledEffect| mean.effect = mean.effect.map(f64::exp);
            [&mut pooled.fixed].into_iter().chain(&mut pooled.random).for_each(as_ratio);
        }
        Self { measure, studies, left_out, pooled }
    }
}

impl Estimate {
    /// An effect, or an odds ratio's logarithm, with the standard error that the width of its interval implies.
    pub fn of_effect(size: &EffectSize) -> Self {
        let scaled: Effect =
            if size.measure == Measure::OddsRatio { size.effect.map(f64::ln) } else { size.effect };
        Self::from_interval(scaled)
    }

    /// A comparison's pooled effect in this measure, if it has one.
    pub fn of_result(result: &Stratified<Comparison>, measure: Measure) -> Option<Self> {
        let size =
            result.pooled.effects.iter().find(|size| size.measure == measure && size.between.is_none())?;
        if measure != Measure::OddsRatio
            || result.pooled.repeated.is_some()
            || result.pooled.groups.len() != 2
        {
            return Some(Self::of_effect(size));
        }
        // An exact interval is wider than the standard error implies, and has no end if a cell is empty.
        let strata = result.strata.iter().map(|stratum| &stratum.result);
        let tables = strata.chain(result.strata.is_empty().then_some(&result.pooled));
        Some(Self::common(&Vec::from_iter(tables.filter_map(|table| log_odds_ratio(&table.groups)))))
    }
}

/// Woolf's estimate. A table with an empty cell gains a half in each.
fn log_odds_ratio(groups: &[Group]) -> Option<Estimate> {
    let [first, second] = groups else { return None };
    let mut cells =
        [first.ones(), first.n - first.ones(), second.ones(), second.n - second.ones()].map(|n| n as f64);
    if first.n == 0 || second.n == 0 {
        return None;
    } else if cells.contains(&0.0) {
        cells = cells.map(|count| count + 0.5);
    }
    let [a, b, c, d] = cells;
    Some(Estimate {
        value: (a * d / (b * c)).ln(),
        se: cells.iter().map(|count| count.recip()).sum::<f64>().sqrt(),
    })
}
