//! Inputs that sheetlab makes up itself.

use anyhow::Result;
use sheetlab_fault_seeds::random_scenarios;

use super::cases::Inputs;
use crate::study::Study;

const RANDOM_SCENARIOS: usize = 1000;

pub enum Generated {
    /// Each input at each of its boundaries, with the others as the solution has them.
    Boundary,
    Random,
}

impl Generated {
    pub fn inputs(self, study: &Study) -> Result<Vec<Inputs>> {
        let domains = study.domains();
        Ok(match self {
            Self::Boundary => Vec::from_iter(domains.iter().flat_map(|input| {
                input.boundaries().into_iter().map(|value| Inputs::from([(input.id.clone(), value)]))
            })),
            Self::Random => {
                let scenarios = random_scenarios(&domains, &[], RANDOM_SCENARIOS, study.seed);
                scenarios.into_iter().map(|scenario| scenario.inputs).collect()
            }
        })
    }
}
