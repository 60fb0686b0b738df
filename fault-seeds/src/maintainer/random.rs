//! The source of a simulation's choices.

use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};

/// Random choices that a seed fixes, the same on every machine.
#[derive(Debug)]
pub struct Random(pub(super) ChaCha8Rng);

impl Random {
    /// The choices that follow from a seed, such as the hash of a number and a purpose.
    pub fn new(seed: [u8; 32]) -> Self {
        Self(ChaCha8Rng::from_seed(seed))
    }

    /// The seed of further choices, which can then be made more than once.
    pub fn next_seed(&mut self) -> [u8; 32] {
        self.0.random()
    }

    /// Whether something with this chance happens. Below 0 it never does, and above 1 always.
    pub fn happens(&mut self, chance: f64) -> bool {
        self.0.random_bool(if chance > 0.0 { chance.min(1.0) } else { 0.0 })
    }
}
