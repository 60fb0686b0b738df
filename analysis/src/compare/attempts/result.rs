//! What a design with several attempts for each participant shows besides its test.

use serde::Serialize;

use crate::{Contrast, EffectSize, FTest, OrderTest, Statistic};

/// The participants behind a comparison of attempts, and its further results.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Repeated {
    /// Those who have a value. All of them are in the mixed model.
    pub participants: usize,
    /// Their attempts that have one, also in conditions that are not compared.
    pub attempts: usize,
    /// The participants among them who have fewer values than the design gives them attempts.
    pub dropouts: usize,
    /// The participants in the test that decides: all together, or those of each order of conditions.
    pub tested: Vec<usize>,
    /// The mixed model, if it can be fitted.
    pub mixed: Option<MixedResult>,
    /// For two periods, the crossover test or Mainland and Gart's.
    pub crossover: Option<OrderTest>,
    /// For two periods, the test of each participant's total.
    pub carry_over: Option<OrderTest>,
    /// The results that stand beside the test. None is corrected, and none decides.
    pub checks: Vec<Check>,
    /// For each participant, their mean in each compared group.
    pub lines: Vec<Vec<Option<f64>>>,
}

/// The mixed model's result for the compared conditions.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct MixedResult {
    /// The first of two conditions minus the second.
    #[serde(flatten)]
    pub contrast: Option<Contrast>,
    /// The test of more than two.
    #[serde(flatten)]
    pub several: Option<FTest>,
    /// The standard deviation of the participants' own levels.
    pub sd_participant: f64,
    /// That of attempts about their participant's level.
    pub sd_residual: f64,
}

/// A test that stands beside the one that decides.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Check {
    /// What is tested, such as `Carry-over`.
    pub subject: String,
    /// The test's full name.
    pub test: &'static str,
    /// The participants in it: all together, or those of each group.
    pub n: Vec<usize>,
    /// An exact test has none.
    pub statistic: Option<Statistic>,
    /// The p-value.
    pub p: f64,
    /// Its effects.
    pub effects: Vec<EffectSize>,
}
