//! The values that each input can take.

mod domain;
mod infer;
pub(crate) mod resolve;

use std::collections::BTreeMap;

pub use domain::{Description, Domain, InputType};
pub use infer::domains;
use rand::{SeedableRng, rngs::ChaCha8Rng};
use sheetlab_model::{CellId, HiddenScenario, ScenarioKind};

/// Scenarios called `random 1`, `random 2` and so on, which set every input and check these outputs.
///
/// A larger `count` gives the same scenarios first. The solution may give an error on some.
pub fn random_scenarios(
    domains: &[Domain],
    check: &[CellId],
    count: usize,
    seed: u64,
) -> Vec<HiddenScenario> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let draw = |number| {
        HiddenScenario::new(
            format!("random {number}"),
            ScenarioKind::default(),
            BTreeMap::from_iter(domains.iter().map(|input| (input.id.clone(), input.random(&mut rng)))),
            check.to_vec(),
        )
    };
    (1..=count).map(draw).collect()
}
