//! The demo's simulated answers. They are seeded draws that show what the reports look like, and are no evidence.

mod crossover;
mod finders;
mod pretest;
mod tables;
mod worksheets;

use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};

pub use crossover::{CROSSERS, crossers};
pub use finders::{FINDERS, finders};
pub use tables::{Person, tables};
pub use worksheets::worksheet;

/// The draws of one simulated experiment.
pub struct Dice(ChaCha8Rng);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    fn chance(&mut self, probability: f64) -> bool {
        self.0.random_bool(probability)
    }

    /// A whole number within the bounds, more often near their middle.
    fn around(&mut self, low: u32, high: u32) -> u32 {
        let mut draw = || self.0.random_range(low..=high);
        (draw() + draw() + self.0.random_range(0..=1)) / 2
    }

    /// One of the choices, each as often as its weight says.
    fn pick<T: Copy>(&mut self, choices: &[(T, u32)]) -> T {
        let urn: Vec<T> =
            choices.iter().flat_map(|&(choice, weight)| vec![choice; weight as usize]).collect();
        urn[self.0.random_range(0..urn.len())]
    }
}
