//! The test of more than two conditions, with an effect for each pair.

use super::{Cells, EffectSize, Measure, Run, two_groups::samples};
use crate::{cliff_delta, stats::stratified_kruskal_wallis};

pub(super) fn run(cells: &Cells, names: &[String]) -> Result<Run, String> {
    let test = stratified_kruskal_wallis(cells).ok_or("everyone has the same value")?;
    let name = if cells.len() > 1 { "stratified Kruskal-Wallis test" } else { "Kruskal-Wallis test" };
    let pairs =
        (0..names.len()).flat_map(|first| (first + 1..names.len()).map(move |second| [first, second]));
    let effects = pairs.filter_map(|pair| {
        let effect = cliff_delta(&samples(cells, pair))?;
        Some(EffectSize {
            measure: Measure::CliffDelta,
            between: Some(pair.map(|at| names[at].clone())),
            effect,
        })
    });
    Ok(Run { effects: effects.collect(), ..Run::new(name, test.p).with("H", test.h, &[test.df as f64]) })
}
