//! How alike one person's values turn out. Counts correlate less than was assumed, as the tasks differ.

use std::collections::BTreeMap;

use anyhow::Result;
use sheetlab_fault_seeds::Work;

use super::{Simulation, outcomes, schedule::Step, stream};
use crate::study::same_name;

/// Enough for a standard error of about 0.015.
const PEOPLE: usize = 4_000;

/// Between the first two periods, among people with the same tasks and conditions. `None` if nothing varies.
pub fn of(simulation: &Simulation, outcome: &str) -> Result<Option<f64>> {
    let schedule = &simulation.schedule;
    if schedule.periods() < 2 {
        return Ok(None);
    }
    let place = |task| outcomes::of_task(task).iter().position(|(name, _)| same_name(name, outcome));
    let places = Vec::from_iter(simulation.study.tasks.iter().map(place));
    let value = |(step, work): &(Step, Option<Work>)| {
        Some(outcomes::values(work.as_ref()?).nth(places[step.task.0]?)? as f64)
    };
    let (random, mut alike) = (&mut stream(simulation.seed, "correlation"), BTreeMap::<_, Vec<_>>::new());
    for person in 0..PEOPLE {
        let steps = schedule.steps(person % schedule.groups(), person / schedule.groups());
        let works = simulation.works(&steps[..2], random)?;
        let sequence = [0, 1].map(|period| (steps[period].task, steps[period].condition));
        alike.entry(sequence).or_default().extend(value(&works[0]).zip(value(&works[1])));
    }
    let (mut products, mut first_squares, mut second_squares) = (0.0, 0.0, 0.0);
    for pairs in alike.values() {
        let mean = |part: fn(&(f64, f64)) -> f64| pairs.iter().map(part).sum::<f64>() / pairs.len() as f64;
        let means = (mean(|pair| pair.0), mean(|pair| pair.1));
        for (first, second) in pairs.iter().map(|pair| (pair.0 - means.0, pair.1 - means.1)) {
            products += first * second;
            first_squares += first * first;
            second_squares += second * second;
        }
    }
    Ok(Some(products / (first_squares * second_squares).sqrt()).filter(|correlation| correlation.is_finite()))
}
