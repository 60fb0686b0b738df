//! Suggests a small set of scenarios that kill mutants and reach thresholds.

mod candidates;
mod comparisons;
mod cover;
mod screen;
mod thresholds;

use std::collections::HashSet;

pub use candidates::Candidate;
pub use cover::choose;
use rand::{SeedableRng, rngs::ChaCha8Rng};
use sheetlab_model::{Role, StudyCell, Value};
use sheetlab_workbook::{Calculator, CellRef, Unsupported, Workbook};

use self::screen::Screen;
use crate::{
    Domain,
    mutation::{Alteration, Case, Check, Outcome, Suite, Until},
};

/// The most inputs that get cases of their own.
const MOST_VARIED: usize = 40;
/// Random cases among the first candidates.
const RANDOM: usize = 24;
/// A mutant that the first so many of them all kill is left out of the search.
const PROBES: usize = 4;
/// The search ends with the first round that kills no survivor, or after these.
const ROUNDS: usize = 6;
const CASES_IN_ROUND: usize = 100;
/// In mutants: the worth of a value at which a result jumps. People get these wrong most.
const DECIDING_EDGE: f64 = 10.0;

/// What scenarios are suggested for.
#[non_exhaustive]
pub struct Request<'a> {
    /// The fault-free workbook.
    pub solution: &'a Workbook,
    /// Variants with its layout, which must not give an error either.
    pub accepted: Vec<&'a Workbook>,
    /// The study's cells. Scenarios check every output.
    pub cells: &'a [StudyCell],
    /// The inputs.
    pub domains: &'a [Domain],
    /// The formulas whose thresholds are to be reached.
    pub formulas: &'a [CellRef],
    /// The mutants to kill.
    pub mutants: &'a [Alteration],
    /// The most scenarios to keep.
    pub most: usize,
    /// For the search.
    pub seed: u64,
}

/// The chosen scenarios, and what they achieve.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Suggestion {
    /// Fit for grading, best first, each with the number of mutants that no earlier one kills.
    pub scenarios: Vec<(Candidate, usize)>,
    /// Fit for grading, but not chosen.
    pub spare: Vec<Candidate>,
    /// Cases with a value that is not allowed, on which an output is an error, or with a near tie.
    pub robustness: Vec<Candidate>,
    /// The mutants that some tried case kills.
    pub killable: usize,
    /// The allowed values on and next to thresholds.
    pub edges: usize,
    /// Those of them that the scenarios have.
    pub edges_reached: usize,
}

impl<'a> Request<'a> {
    /// A request for up to 12 scenarios, as yet without variants, thresholds or mutants.
    pub fn new(solution: &'a Workbook, cells: &'a [StudyCell], domains: &'a [Domain]) -> Self {
        Self {
            solution,
            accepted: Vec::new(),
            cells,
            domains,
            formulas: &[],
            mutants: &[],
            most: 12,
            seed: 0,
        }
    }

    /// The candidate as a case that checks every output.
    pub fn case(&self, values: &[Value]) -> Case {
        let outputs = self.cells.iter().filter(|cell| cell.role == Role::Output);
        let check =
            |cell: &StudyCell| Some(Check::Original(self.solution.find(&cell.address)?, cell.tolerance));
        Case {
            inputs: self.domains.iter().map(|domain| domain.cell).zip(values.iter().cloned()).collect(),
            checks: outputs.filter_map(check).collect(),
        }
    }

    /// Makes the candidates, searches for more, and keeps the best.
    ///
    /// It fails if the results depend on the clock, on chance or on what cannot be calculated.
    pub fn suggest(&self) -> Result<Suggestion, Unsupported> {
        self.suggest_with_progress(|| {})
    }

    /// The most steps that a search takes.
    pub const STEPS: usize = 3 + ROUNDS;

    /// Like [`Self::suggest`]. It calls `step` after each step.
    pub fn suggest_with_progress(&self, step: impl Fn()) -> Result<Suggestion, Unsupported> {
        let (book, domains) = (self.solution, self.domains);
        let mut rng = ChaCha8Rng::seed_from_u64(self.seed);
        // Scenarios drawn at random from the same seed are not the ones that are searched.
        rng.set_stream(1);
        let varied = self.varied();
        let comparisons =
            comparisons::find(book, self.formulas, &domains.iter().map(|domain| domain.cell).collect());
        let edges = thresholds::edges(book, &comparisons, domains, &varied);

        let mut screen = Screen::new(self, &edges)?;
        let mut pool = screen.pass(candidates::boundary_values(domains));
        let extremes = pool.iter().take_while(|case| case.purpose.starts_with("all at")).count();
        pool.extend(screen.pass(candidates::parameter_values(domains, &varied)));
        pool.extend(screen.pass(candidates::on_edges(domains, &edges, &mut rng)));
        let mut draw = |count| {
            screen.pass(
                (0..count).map(|turn| Candidate::random(domains, turn >= count / 2, &mut rng)).collect(),
            )
        };
        let random = draw(RANDOM);
        step();

        let all = Vec::from_iter(0..self.mutants.len());
        let probes = &random[..random.len().min(PROBES)];
        let probed = self.run(probes, &all, Until::LastCase);
        let (easy, hard): (Vec<_>, Vec<_>) =
            all.iter().partition(|&&mutant| probed[mutant].kills().len() == PROBES);
        pool.extend(random);
        step();
        let mut reached = self.kills(&pool, &hard);
        step();
        for _ in 0..ROUNDS {
            let dead: HashSet<_> = reached.iter().flatten().collect();
            let survivors = Vec::from_iter(hard.iter().copied().filter(|mutant| !dead.contains(mutant)));
            let round = draw(CASES_IN_ROUND);
            let outcomes = self.run(&round, &survivors, Until::FirstKill);
            let useful: HashSet<_> = outcomes.iter().flat_map(Outcome::kills).collect();
            let found = Vec::from_iter(
                (0..round.len()).filter(|case| useful.contains(case)).map(|case| round[case].clone()),
            );
            if found.is_empty() {
                break;
            }
            reached.extend(self.kills(&found, &hard));
            pool.extend(found);
            step();
        }
        let killable = easy.len() + reached.iter().flatten().collect::<HashSet<_>>().len();

        // The goals are the mutants, then the edges, then the extremes.
        let mut weights = vec![1.0; all.len()];
        weights.extend(edges.iter().map(|edge| if edge.decides { DECIDING_EDGE } else { 1.0 }));
        let mut calculator = Calculator::new(book);
        for (place, (case, goals)) in pool.iter_mut().zip(&mut reached).enumerate() {
            domains
                .iter()
                .zip(&case.values)
                .for_each(|(domain, value)| calculator.set_value(domain.cell, value.clone()));
            let own = Vec::from_iter(
                (0..edges.len()).filter(|&edge| edges[edge].is_reached(&case.values, book, &mut calculator)),
            );
            if let Some(&first) = own.first().filter(|_| place >= extremes) {
                case.purpose = edges[first].purpose.clone() + if own.len() > 1 { ", and more" } else { "" };
            }
            goals.extend(own.iter().map(|edge| all.len() + edge));
            if place < extremes {
                goals.push(weights.len());
                weights.push(1.0);
            }
        }
        loop {
            let places = cover::choose(&reached, &weights, self.most);
            let chosen = Vec::from_iter(places.iter().map(|&place| pool[place].clone()));
            let outcomes = self.run(&chosen, &all, Until::FirstKill);
            // An easy mutant that slipped through becomes a goal like the others.
            let known: HashSet<_> = reached.iter().flatten().copied().collect();
            let missed = Vec::from_iter(
                easy.iter()
                    .copied()
                    .filter(|mutant| outcomes[*mutant].kills().is_empty() && !known.contains(mutant)),
            );
            let more = self.kills(&pool, &missed);
            if more.iter().any(|kills| !kills.is_empty()) {
                reached.iter_mut().zip(more).for_each(|(goals, kills)| goals.extend(kills));
                continue;
            }
            let goals: HashSet<_> = places.iter().flat_map(|&place| &reached[place]).collect();
            let first_kills = |place| outcomes.iter().filter(|outcome| outcome.kills() == [place]).count();
            return Ok(Suggestion {
                spare: pool.into_iter().filter(|case| !chosen.contains(case)).collect(),
                scenarios: chosen.into_iter().zip((0..).map(first_kills)).collect(),
                robustness: screen.refused,
                killable,
                edges: edges.len(),
                edges_reached: (0..edges.len()).filter(|edge| goals.contains(&(all.len() + edge))).count(),
            });
        }
    }

    /// For each input, its thresholds in rising order, each as the values between which a result jumps.
    pub fn thresholds(&self) -> Vec<Vec<Vec<f64>>> {
        let (book, domains) = (self.solution, self.domains);
        let comparisons =
            comparisons::find(book, self.formulas, &domains.iter().map(|domain| domain.cell).collect());
        let edges = thresholds::edges(book, &comparisons, domains, &self.varied());
        let of_input = |(input, domain): (usize, &Domain)| {
            let own = edges.iter().filter(|edge| edge.input == input && edge.decides);
            let mut values = Vec::from_iter(own.map(|edge| edge.value));
            values.sort_by(f64::total_cmp);
            let are_neighbours = |a: &f64, b: &f64| domain.round(a + domain.step()) >= *b;
            values.chunk_by(are_neighbours).map(<[f64]>::to_vec).collect()
        };
        domains.iter().enumerate().map(of_input).collect()
    }

    /// The inputs that the formulas read; of very many, an even spread.
    fn varied(&self) -> Vec<usize> {
        let cone = self.solution.cone(self.formulas.iter().copied());
        let is_read = |cell| cone.contains(&cell) || self.solution.cell(cell).is_none();
        let read = Vec::from_iter((0..self.domains.len()).filter(|&input| is_read(self.domains[input].cell)));
        read.iter().copied().step_by(read.len().div_ceil(MOST_VARIED).max(1)).collect()
    }

    fn run(&self, cases: &[Candidate], mutants: &[usize], until: Until) -> Vec<Outcome> {
        if mutants.is_empty() {
            return Vec::new();
        }
        let suite = Suite::new(self.solution, cases.iter().map(|case| self.case(&case.values)).collect());
        suite.run(&Vec::from_iter(mutants.iter().map(|&mutant| self.mutants[mutant].clone())), until)
    }

    /// For each case, those of the mutants that it kills.
    fn kills(&self, cases: &[Candidate], mutants: &[usize]) -> Vec<Vec<usize>> {
        let mut kills = vec![Vec::new(); cases.len()];
        for (outcome, &mutant) in self.run(cases, mutants, Until::LastCase).iter().zip(mutants) {
            outcome.kills().iter().for_each(|&case| kills[case].push(mutant));
        }
        kills
    }
}
