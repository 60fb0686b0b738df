//! A randomisation test that draws conditions anew for whole participants, never for single attempts.

use std::collections::BTreeMap;

use rand::{SeedableRng, rngs::ChaCha8Rng, seq::SliceRandom};

use super::{
    Alternative, Covariate,
    basis::{Basis, dot},
};

/// Statistics that are equal may differ in their last bits.
const NOISE: f64 = 1e-9;
/// With the observed assignment, these make 20,000 and 2,000.
const MOST_DRAWS: usize = 19_999;
const FEWEST_DRAWS: usize = 1_999;
/// The draws times the attempts that one test can afford.
const BUDGET: usize = 20_000_000;

/// One value of one participant.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Assigned {
    /// Whose it is, in any numbering.
    pub participant: usize,
    /// Participants trade conditions only within a stratum.
    pub stratum: usize,
    /// The compared conditions are numbered from 0. Any others follow, and stay as they are.
    pub condition: usize,
    /// The outcome.
    pub value: f64,
}

/// The result of [`randomisation`].
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Randomisation {
    /// The share of assignments, the observed one among them, that are at least as extreme.
    pub p: f64,
    /// Whether the first of two conditions lies above the second.
    pub higher: Option<bool>,
}

impl Randomisation {
    /// The number of draws that a study's test makes for so many attempts.
    pub fn draws(attempts: usize) -> usize {
        (BUDGET / attempts.max(1)).clamp(FEWEST_DRAWS, MOST_DRAWS)
    }
}

/// Tests how much of the outcome the `compared` conditions explain, by least squares, beyond the `others` terms.
///
/// Where most participants meet several of those conditions, each draw renames them for each participant, and
/// only differences within a participant count. Otherwise participants trade their conditions. The draws are
/// seeded. `None` if the conditions follow from the other terms.
pub fn randomisation(
    attempts: &[Assigned],
    compared: usize,
    others: &[Covariate],
    alternative: Alternative,
    draws: usize,
) -> Option<Randomisation> {
    let observed = Vec::from_iter(attempts.iter().map(|attempt| attempt.condition));
    let scheme = Scheme::new(attempts, compared);
    let uncompared =
        Covariate::Categories(observed.iter().map(|own| (own + 1).saturating_sub(compared)).collect());
    let strata = Covariate::Categories(attempts.iter().map(|attempt| attempt.stratum).collect());
    let mut known = Basis::default();
    known.add(scheme.centred(vec![1.0; attempts.len()]));
    for column in others.iter().chain([&uncompared, &strata]).flat_map(Covariate::columns) {
        known.add(scheme.centred(column.as_slice().to_vec()));
    }
    let outcome = known.unexplained(scheme.centred(attempts.iter().map(|attempt| attempt.value).collect()));

    // The partial correlations of the outcome with each contrast of the conditions.
    let correlations = |conditions: &[usize]| {
        let mut contrasts = Basis::default();
        for group in 0..compared.saturating_sub(1) {
            let indicator = conditions.iter().map(|own| f64::from(*own == group)).collect();
            known.unexplained(scheme.centred(indicator)).map(|column| contrasts.add(column));
        }
        let with_outcome = |column: &Vec<f64>| outcome.as_ref().map_or(0.0, |outcome| dot(outcome, column));
        Vec::from_iter(contrasts.columns().iter().map(with_outcome))
    };
    let extremity = |correlations: &[f64]| match (alternative, correlations) {
        (Alternative::Less, [only]) => -only,
        (Alternative::Greater, [only]) => *only,
        _ => dot(correlations, correlations).sqrt(),
    };
    let found = Some(correlations(&observed)).filter(|found| found.len() + 1 == compared)?;
    let (mut random, mut conditions, mut as_extreme) = (ChaCha8Rng::seed_from_u64(1), observed, 1);
    for _ in 0..draws {
        scheme.draw(&mut conditions, &mut random);
        as_extreme += usize::from(extremity(&correlations(&conditions)) >= extremity(&found) - NOISE);
    }
    let higher = (compared == 2).then(|| found[0] > 0.0);
    Some(Randomisation { p: as_extreme as f64 / (draws + 1) as f64, higher })
}

/// How conditions are drawn. Each participant is the list of their rows.
enum Scheme {
    Within {
        participants: Vec<Vec<usize>>,
        compared: usize,
    },
    /// Those of each stratum who have one of the compared conditions, with their rows in it.
    Between {
        strata: Vec<Vec<Vec<usize>>>,
    },
}

impl Scheme {
    fn new(attempts: &[Assigned], compared: usize) -> Self {
        let mut rows_of = BTreeMap::<_, Vec<_>>::new();
        for (row, attempt) in attempts.iter().enumerate() {
            rows_of.entry(attempt.participant).or_default().push(row);
        }
        let (mut strata, mut changing, mut staying) = (BTreeMap::<_, Vec<_>>::new(), 0, 0);
        for rows in rows_of.values() {
            let own = Vec::from_iter(rows.iter().copied().filter(|&row| attempts[row].condition < compared));
            let Some(first) = own.first().map(|&row| attempts[row]) else { continue };
            if own.iter().any(|&row| attempts[row].condition != first.condition) {
                changing += 1;
            } else {
                staying += usize::from(own.len() > 1);
                strata.entry(first.stratum).or_default().push(own);
            }
        }
        if changing > 0 && changing >= staying {
            Self::Within { participants: rows_of.into_values().collect(), compared }
        } else {
            Self::Between { strata: strata.into_values().collect() }
        }
    }

    /// Without each participant's own level, if only differences within participants count.
    fn centred(&self, mut column: Vec<f64>) -> Vec<f64> {
        let Self::Within { participants, .. } = self else { return column };
        for rows in participants {
            // Measured from the first, equal values leave exactly 0.
            let origin = column[rows[0]];
            let mean = rows.iter().map(|&row| column[row] - origin).sum::<f64>() / rows.len() as f64;
            rows.iter().for_each(|&row| column[row] = column[row] - origin - mean);
        }
        column
    }

    fn draw(&self, conditions: &mut [usize], random: &mut ChaCha8Rng) {
        match self {
            Self::Within { participants, compared } => {
                let mut renamed = Vec::from_iter(0..*compared);
                for rows in participants {
                    renamed.shuffle(random);
                    for &row in rows {
                        conditions[row] = renamed.get(conditions[row]).copied().unwrap_or(conditions[row]);
                    }
                }
            }
            Self::Between { strata } => {
                for participants in strata {
                    let mut drawn = Vec::from_iter(participants.iter().map(|rows| conditions[rows[0]]));
                    drawn.shuffle(random);
                    for (rows, condition) in participants.iter().zip(drawn) {
                        rows.iter().for_each(|&row| conditions[row] = condition);
                    }
                }
            }
        }
    }
}
