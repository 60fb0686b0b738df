//! The power of the study's own tests, from many cohorts of true grades.

use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;
use sheetlab_analysis::{Comparison, Design, Hypothesis, Table, compare};

use super::{CONDITION, STRATUM, Simulation, stream};

/// Sizes of a condition that are tried until every hypothesis has the wanted power.
const LADDER: [usize; 11] = [10, 15, 20, 30, 40, 50, 70, 100, 150, 200, 300];

/// One hypothesis at every size that was tried.
#[derive(Serialize)]
pub struct Curve<'a> {
    pub name: &'a str,
    #[serde(skip)]
    hypothesis: Hypothesis,
    /// The test that most cohorts had.
    pub test: Option<&'static str>,
    pub sizes: Vec<Point>,
    /// The smallest of the sizes with the wanted power.
    pub needed: Option<usize>,
}

#[derive(Serialize)]
pub struct Point {
    /// Participants in each condition, before dropout.
    pub size: usize,
    /// The share of cohorts in which the report would call the result significant.
    pub power: f64,
    /// Its standard error.
    pub monte_carlo_error: f64,
    /// The share without Holm's correction.
    pub power_uncorrected: f64,
}

/// The curve of each hypothesis on simulated columns. Without `sizes`, it climbs the ladder up to `wanted`.
pub fn curves<'a>(
    simulation: &Simulation<'a>,
    sizes: &[usize],
    cohorts: usize,
    wanted: f64,
) -> Result<Vec<Curve<'a>>> {
    let (simulated, others): (Vec<_>, Vec<_>) =
        simulation.study.hypotheses.iter().partition(|(_, own)| simulation.lacking(own).is_none());
    let silent = others.iter().filter(|(_, own)| !own.exploratory).count();
    let curve = |(name, hypothesis): &'a (String, Hypothesis)| {
        let mut hypothesis = hypothesis.clone();
        hypothesis.exclude.retain(|rule| simulation.can_apply(rule));
        Curve { name, hypothesis, test: None, sizes: Vec::new(), needed: None }
    };
    let mut curves: Vec<_> = simulated.into_iter().map(curve).collect();
    for &size in if sizes.is_empty() { &LADDER[..] } else { sizes } {
        if curves.is_empty() || (sizes.is_empty() && curves.iter().all(|curve| curve.needed.is_some())) {
            break;
        }
        let trial = |nth| analyse(simulation, &curves, silent, &cohort(simulation, size, nth)?);
        let results = (0..cohorts).into_par_iter().map(trial).collect::<Result<Vec<_>>>()?;
        for (index, curve) in curves.iter_mut().enumerate() {
            let tests: Vec<_> = results.iter().filter_map(|result| result[index].test.as_ref()).collect();
            let share = |count: usize| count as f64 / cohorts as f64;
            let power = share(tests.iter().filter(|test| test.significant).count());
            curve.sizes.push(Point {
                size,
                power,
                monte_carlo_error: (power * (1.0 - power) / cohorts as f64).sqrt(),
                power_uncorrected: share(
                    tests.iter().filter(|test| test.p <= curve.hypothesis.alpha).count(),
                ),
            });
            let mut names: Vec<_> = tests.iter().map(|test| test.name).collect();
            names.sort_unstable();
            let commonest = names.chunk_by(PartialEq::eq).max_by_key(|same| same.len());
            curve.test = commonest.map(|same| same[0]).or(curve.test);
            curve.needed = curve.needed.or((power >= wanted).then_some(size));
        }
    }
    Ok(curves)
}

/// The outcomes of those who hand in.
fn cohort(simulation: &Simulation, size: usize, nth: usize) -> Result<Table> {
    let mut random = stream(simulation.seed, &format!("cohort {nth} of {size}"));
    let mut rows = Vec::new();
    for (condition, (name, _)) in simulation.conditions.iter().enumerate() {
        for member in 0..size {
            if let Some(work) = simulation.work(condition, &mut random)? {
                let design = [name.clone(), simulation.stratum(member).to_owned()];
                let values = Simulation::values(&work).map(|value| value.to_string());
                rows.push(design.into_iter().chain(values).collect());
            }
        }
    }
    let columns = simulation.columns();
    let header: Vec<_> =
        [CONDITION, STRATUM].into_iter().chain(columns.iter().map(|(name, _)| &**name)).collect();
    Ok(Table::from_rows("a simulated cohort", &header, rows)?)
}

/// The pooled results. `silent` primary hypotheses that are not simulated stay in Holm's family with p = 1.
fn analyse(
    simulation: &Simulation,
    curves: &[Curve],
    silent: usize,
    table: &Table,
) -> Result<Vec<Comparison>> {
    let mut design = Design::new(Some(CONDITION), (!simulation.strata.is_empty()).then_some(STRATUM));
    design.exclude = simulation.study.exclusions.clone();
    design.exclude.retain(|rule| simulation.can_apply(rule));
    let graded = simulation.columns().into_iter().filter(|(name, _)| name != "faults_fixed");
    design.ranges = graded.map(|(name, most)| (name, [0.0, most as f64])).collect();
    let pooled = curves.iter().map(|curve| Ok(compare(table, &design, &curve.hypothesis)?.pooled));
    let mut results = pooled.collect::<Result<Vec<_>>>()?;
    let family: Vec<_> = (0..curves.len())
        .filter(|&index| !curves[index].hypothesis.exploratory)
        .map(|index| (index, results[index].test.as_ref().map_or(1.0, |test| test.p)))
        .collect();
    for &(own, _) in &family {
        let others = family.iter().filter(|(index, _)| *index != own).map(|(_, p)| *p);
        let others: Vec<_> = others.chain(std::iter::repeat_n(1.0, silent)).collect();
        results[own].correct(&others, curves[own].hypothesis.alpha);
    }
    Ok(results)
}
