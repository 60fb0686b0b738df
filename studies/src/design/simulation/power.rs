//! The power of the study's own tests, from many cohorts of true grades.

use std::collections::BTreeSet;

use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;
use sheetlab_analysis::{Comparison, Design, Hypothesis, Table, Test, compare};

use super::{CONDITION, STRATUM, Simulation, correlation, outcomes, schedule::Schedule, stream};
use crate::{study::columns, terminal::progress};

/// Sizes of a group that are tried until every hypothesis has the wanted power.
const LADDER: [usize; 11] = [10, 15, 20, 30, 40, 50, 70, 100, 150, 200, 300];
/// A crossover starts lower, as it may have many orders and need few people in each.
const FOR_CROSSOVER: [usize; 3] = [4, 6, 8];

/// What to try.
pub struct Search {
    /// Participants in each group. Without any, sizes rise until the power is `wanted`.
    pub sizes: BTreeSet<usize>,
    /// Of each size.
    pub cohorts: usize,
    pub wanted: f64,
}

/// One hypothesis at every size that was tried.
#[derive(Serialize, Default)]
pub struct Curve<'a> {
    pub name: &'a str,
    /// The test that most cohorts had.
    pub test: Option<&'static str>,
    pub sizes: Vec<Point>,
    /// The smallest of the sizes with the wanted power.
    pub needed: Option<usize>,
    /// The same in all groups together.
    pub people_needed: Option<usize>,
    /// Of one person's values, where there are several tasks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub correlation: Option<f64>,
    /// For a crossover, the curve with one task for each person.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub independent: Option<Box<Self>>,
}

#[derive(Serialize)]
pub struct Point {
    /// Participants in each group, before dropout.
    pub size: usize,
    /// The same in all groups together.
    pub people: usize,
    /// The share of cohorts in which the report would call the result significant.
    pub power: f64,
    /// Its standard error.
    pub monte_carlo_error: f64,
    /// The share without Holm's correction.
    pub power_uncorrected: f64,
}

/// The curve of each hypothesis on simulated columns.
pub fn curves<'a>(simulation: &Simulation<'a>, search: &Search) -> Result<Vec<Curve<'a>>> {
    let (simulated, others): (Vec<_>, Vec<_>) =
        simulation.study.hypotheses.iter().partition(|(_, own)| simulation.lacking(own).is_none());
    let applicable = |(name, hypothesis): &'a (String, Hypothesis)| {
        let mut hypothesis = hypothesis.clone();
        hypothesis.exclude.retain(|rule| simulation.can_apply(rule));
        (name.as_str(), hypothesis)
    };
    let mut planned = Experiment {
        simulation,
        schedule: &simulation.schedule,
        hypotheses: simulated.into_iter().map(applicable).collect(),
        silent: others.iter().filter(|(_, own)| !own.exploratory).count(),
    };
    let mut curves = planned.curves(search)?;
    for (curve, (_, hypothesis)) in curves.iter_mut().zip(&planned.hypotheses) {
        curve.correlation = correlation::of(simulation, &hypothesis.outcome)?;
    }
    if simulation.schedule.is_crossover {
        let schedule = &Schedule::independent(simulation.study, simulation.conditions.len());
        // A test that was chosen for repeated attempts would not suit.
        planned.hypotheses.iter_mut().for_each(|(_, hypothesis)| hypothesis.test = None);
        let as_many_people = |size: &usize| size * simulation.schedule.groups() / schedule.groups();
        let search = Search { sizes: search.sizes.iter().map(as_many_people).collect(), ..*search };
        for (curve, other) in curves.iter_mut().zip(Experiment { schedule, ..planned }.curves(&search)?) {
            curve.independent = Some(Box::new(other));
        }
    }
    Ok(curves)
}

/// The study's hypotheses under one schedule.
struct Experiment<'s, 'a> {
    simulation: &'s Simulation<'a>,
    schedule: &'s Schedule,
    hypotheses: Vec<(&'a str, Hypothesis)>,
    /// How many primary hypotheses are not simulated. They stay in Holm's family with p = 1.
    silent: usize,
}

impl<'a> Experiment<'_, 'a> {
    fn curves(&self, search: &Search) -> Result<Vec<Curve<'a>>> {
        let mut curves =
            Vec::from_iter(self.hypotheses.iter().map(|(name, _)| Curve { name, ..Curve::default() }));
        let ladder = FOR_CROSSOVER.into_iter().filter(|_| self.schedule.is_crossover).chain(LADDER);
        let is_climbing = search.sizes.is_empty();
        for size in if is_climbing { ladder.collect() } else { search.sizes.clone() } {
            if curves.iter().all(|curve| is_climbing && curve.needed.is_some()) {
                break;
            }
            let people = size * self.schedule.groups();
            let progress = progress(&format!("Cohorts of {people}"), search.cohorts)?;
            let trial = |nth| self.analyse(&self.cohort(size, nth)?).inspect(|_| progress.inc(1));
            let results = (0..search.cohorts).into_par_iter().map(trial).collect::<Result<Vec<_>>>()?;
            let share = |count: usize| count as f64 / search.cohorts as f64;
            for (index, curve) in curves.iter_mut().enumerate() {
                let tests = Vec::from_iter(results.iter().filter_map(|result| result[index].test.as_ref()));
                let alpha = self.hypotheses[index].1.alpha;
                let power = share(tests.iter().filter(|test| test.significant).count());
                curve.sizes.push(Point {
                    size,
                    people,
                    power,
                    monte_carlo_error: (power * (1.0 - power) / search.cohorts as f64).sqrt(),
                    power_uncorrected: share(tests.iter().filter(|test| test.p <= alpha).count()),
                });
                curve.test = commonest(&tests).or(curve.test);
                if curve.needed.is_none() && power >= search.wanted {
                    (curve.needed, curve.people_needed) = (Some(size), Some(people));
                }
            }
        }
        Ok(curves)
    }

    /// Independent groups whose people do different tasks are compared within each task.
    fn are_tasks_strata(&self) -> bool {
        self.schedule.periods() < self.simulation.study.tasks.len()
    }

    /// The outcomes of the attempts that are handed in.
    fn cohort(&self, size: usize, nth: usize) -> Result<Table> {
        let (simulation, tasks) = (self.simulation, &self.simulation.study.tasks);
        let place = |(name, _): &(String, usize)| simulation.outcomes.get_index_of(name);
        let places = Vec::from_iter(
            tasks.iter().map(|task| Vec::from_iter(outcomes::of_task(task).iter().filter_map(place))),
        );
        let (random, mut rows) =
            (&mut stream(simulation.seed, &format!("cohort {nth} of {size}")), Vec::new());
        for person in 0..size * self.schedule.groups() {
            for (step, work) in
                simulation.works(&self.schedule.steps(person / size, person % size), random)?
            {
                let Some(work) = work else { continue };
                let mut values = vec![String::new(); simulation.outcomes.len()];
                for (&place, value) in places[step.task.0].iter().zip(outcomes::values(&work)) {
                    values[place] = value.to_string();
                }
                let mut stratum = simulation.stratum(&step).to_owned();
                if self.are_tasks_strata() {
                    stratum = tasks[step.task.0].labelled(stratum);
                }
                let mut row = simulation.attempt_cells(person.to_string(), &step);
                row.extend(
                    [simulation.conditions[step.condition].0.clone(), stratum].into_iter().chain(values),
                );
                rows.push(row);
            }
        }
        let mut header = [columns::of_attempt(tasks), &[CONDITION, STRATUM]].concat();
        header.extend(simulation.outcomes.keys().map(String::as_str));
        Ok(Table::from_rows("a simulated cohort", &header, rows)?)
    }

    fn design(&self) -> Design {
        let simulation = self.simulation;
        let has_strata = !simulation.strata.is_empty() || self.are_tasks_strata();
        let mut design = Design::new(Some(CONDITION), has_strata.then_some(STRATUM));
        if self.schedule.periods() > 1 {
            [design.participant, design.task, design.period] =
                [columns::PARTICIPANT, columns::TASK, columns::PERIOD].map(|name| Some(name.to_owned()));
        }
        design.exclude = simulation.study.exclusions.clone();
        design.exclude.retain(|rule| simulation.can_apply(rule));
        let graded = simulation.outcomes.iter().filter(|(name, _)| *name != columns::FAULTS_FIXED);
        design.ranges = graded.map(|(name, &most)| (name.clone(), [0.0, most as f64])).collect();
        design
    }

    /// The pooled results, after Holm's correction.
    fn analyse(&self, table: &Table) -> Result<Vec<Comparison>> {
        let design = self.design();
        let pooled = self.hypotheses.iter().map(|(_, own)| Ok(compare(table, &design, own)?.pooled));
        let mut results = pooled.collect::<Result<Vec<_>>>()?;
        let family: Vec<_> = (0..results.len())
            .filter(|&index| !self.hypotheses[index].1.exploratory)
            .map(|index| (index, results[index].test.as_ref().map_or(1.0, |test| test.p)))
            .collect();
        for &(own, _) in &family {
            let others = family.iter().filter(|(index, _)| *index != own).map(|(_, p)| *p);
            let others: Vec<_> = others.chain(std::iter::repeat_n(1.0, self.silent)).collect();
            results[own].correct(&others, self.hypotheses[own].1.alpha);
        }
        Ok(results)
    }
}

fn commonest(tests: &[&Test]) -> Option<&'static str> {
    let mut names = Vec::from_iter(tests.iter().map(|test| test.name));
    names.sort_unstable();
    names.chunk_by(PartialEq::eq).max_by_key(|same| same.len()).map(|same| same[0])
}
