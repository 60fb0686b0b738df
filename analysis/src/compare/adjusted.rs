//! Comparing conditions at equal covariates. The stratum is one of them.

use super::{EffectSize, Hypothesis, Measure, Observation, Run};
use crate::{Covariate, Covariates, ancova};

/// `seen` may hold further groups after the compared ones.
pub(super) fn run(
    seen: &[Observation],
    covariates: &Covariates,
    hypothesis: &Hypothesis,
) -> Result<Run, String> {
    let mut terms = covariates.at(&Vec::from_iter(seen.iter().map(|one| one.row)));
    if seen.iter().any(|one| one.stratum != seen[0].stratum) {
        terms.push(("stratum", Covariate::Categories(seen.iter().map(|one| one.stratum).collect())));
    }
    let (outcome, groups): (Vec<_>, Vec<_>) = seen.iter().map(|one| (one.value, one.group)).unzip();
    let model = ancova(&outcome, &groups, &terms, hypothesis.direction).map_err(|error| error.to_string())?;
    let name = "analysis of covariance";
    let run = if let ([only, ..], 2) = (&model.differences[..], hypothesis.compare.len()) {
        let effect = (Measure::MeanDifference, Some(only.difference));
        Run::new(name, only.p).with("t", only.t, &[only.df]).sized(0.0, [effect])
    } else {
        let effects =
            model.differences.iter().zip(&hypothesis.compare[1..]).map(|(test, other)| EffectSize {
                measure: Measure::MeanDifference,
                between: Some([hypothesis.compare[0].clone(), other.clone()]),
                effect: test.difference,
            });
        let df = [model.group.df, model.residual_df].map(|df| df as f64);
        Run { effects: effects.collect(), ..Run::new(name, model.group.p).with("F", model.group.f, &df) }
    };
    Ok(Run { ancova: Some(model), ..run })
}
