//! The test of more than two conditions, with an effect and a corrected test for each pair.

use super::{
    Analysis, Cells, Comparison, EffectSize, Hypothesis, Measure, Method, Row, Run,
    two_groups::{counts, ones, samples},
};
use crate::{
    Alternative, Assigned, Randomisation, cliff_delta, fisher_of_several, holm, odds_ratio, randomisation,
    stats::stratified_kruskal_wallis,
};

const CONSTANT: &str = "everyone has the same value";

/// The places of every two of so many groups, in order.
pub fn pairs_of(groups: usize) -> impl Iterator<Item = [usize; 2]> {
    (0..groups).flat_map(move |first| (first + 1..groups).map(move |second| [first, second]))
}

pub(super) fn run(method: Method, cells: &Cells, names: &[String]) -> Result<Run, String> {
    let run = if method == Method::Fisher { of_counts(cells, names.len())? } else { of_ranks(cells)? };
    let effects = pairs_of(names.len()).filter_map(|pair| {
        let (measure, effect) = match method {
            Method::Fisher => (Measure::OddsRatio, odds_ratio(&counts(cells, pair))?),
            _ => (Measure::CliffDelta, cliff_delta(&samples(cells, pair))?),
        };
        Some(EffectSize { measure, between: Some(pair.map(|at| names[at].clone())), effect })
    });
    Ok(Run { effects: effects.collect(), ..run })
}

fn of_ranks(cells: &Cells) -> Result<Run, String> {
    let test = stratified_kruskal_wallis(cells).ok_or(CONSTANT)?;
    let name = if cells.len() > 1 { "stratified Kruskal-Wallis test" } else { "Kruskal-Wallis test" };
    Ok(Run::new(name, test.p).with("H", test.h, &[test.df as f64]))
}

/// With strata, or too many tables to go through, a seeded sample of them stands in.
fn of_counts(cells: &Cells, compared: usize) -> Result<Run, String> {
    if let [groups] = &cells[..]
        && let Some(p) = fisher_of_several(&Vec::from_iter(groups.iter().map(|values| ones(values))))
    {
        return Ok(Run { exact: true, ..Run::new("Fisher-Freeman-Halton exact test", p) });
    }
    let mut everyone = Vec::new();
    for (stratum, groups) in cells.iter().enumerate() {
        for (condition, values) in groups.iter().enumerate() {
            let (yes, size) = ones(values);
            for at in 0..size {
                everyone.push(Assigned {
                    participant: everyone.len(),
                    stratum,
                    condition,
                    value: f64::from(at < yes),
                });
            }
        }
    }
    let test =
        randomisation(&everyone, compared, &[], Alternative::TwoSided, Randomisation::draws(everyone.len()));
    Ok(Run::new("randomisation test", test.ok_or("some conditions share no stratum with the others")?.p))
}

impl Analysis<'_> {
    /// Each pair by the form of `method` for two groups, with Holm's correction. A pair without a test counts
    /// with p = 1.
    pub(super) fn pairs(&self, rows: &[Row], method: Method) -> Vec<Comparison> {
        let names = &self.hypothesis.compare;
        let test = Some(if method == Method::KruskalWallis { Method::RankSum } else { method });
        let compare = |pair: [usize; 2]| {
            let compare = pair.map(|at| names[at].clone()).into();
            let hypothesis = Hypothesis { compare, test, ..self.hypothesis.clone() };
            let regrouped = |row: &Row| match pair.iter().position(|own| row.group == Ok(*own)) {
                Some(place) => Row { group: Ok(place), ..row.clone() },
                None => Row { group: Err(String::new()), other: row.condition(names.len()), ..row.clone() },
            };
            let analysis = Analysis { hypothesis: &hypothesis, is_detailed: false, is_pair: true, ..*self };
            let result = analysis.compare(rows.iter().map(regrouped).collect(), true);
            Comparison { left_out: Vec::new(), ancova: None, ..result }
        };
        let mut pairs = Vec::from_iter(pairs_of(names.len()).map(compare));
        let corrected =
            holm(&Vec::from_iter(pairs.iter().map(|pair| pair.test.as_ref().map_or(1.0, |test| test.p))));
        for (pair, p) in pairs.iter_mut().zip(corrected) {
            if let Some(test) = &mut pair.test {
                (test.p_holm, test.significant) = (Some(p), p <= self.hypothesis.alpha);
            }
        }
        pairs
    }
}
