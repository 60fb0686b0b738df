//! What testing a hypothesis gives.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Method, Repeated};
use crate::{Ancova, Effect, Group, holm};

/// Groups compared with each other, or one group with a fixed value.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The values that were compared.
    pub groups: Vec<Group>,
    /// Whether the values are 0 or 1, so that a group's mean is a share.
    pub binary: bool,
    /// The test that decides; `None` if the data allow none, and then a note says why.
    pub test: Option<Test>,
    /// The effect that belongs to the test comes first.
    pub effects: Vec<EffectSize>,
    /// The whole model, if the test is an analysis of covariance.
    pub ancova: Option<Ancova>,
    /// In a pooled result on more than two groups, each pair. Their p-values are corrected together.
    pub pairs: Vec<Comparison>,
    /// Where participants have several values. Each group's `n` then counts attempts.
    pub repeated: Option<Repeated>,
    /// Every row that is in no group's values.
    pub left_out: Vec<LeftOut>,
    /// The best and worst case, in a pooled result that lacks values of a known range.
    pub extremes: Option<Extremes>,
    /// Sentences on what could not be calculated.
    pub notes: Vec<String>,
}

/// The test whose p-value decides a comparison.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Test {
    /// Its kind.
    pub method: Method,
    /// Its full name.
    pub name: &'static str,
    /// Why it was this test, as a clause.
    pub why: String,
    /// An exact test of counts has none.
    pub statistic: Option<Statistic>,
    /// The exact p-value where there is one, otherwise the approximate one.
    pub p: f64,
    /// Whether `p` counts every arrangement of the data, and rests on no assumed distribution.
    pub exact: bool,
    /// The p-value after Holm's correction, in a pooled result that is one of several primary ones.
    pub p_holm: Option<f64>,
    /// Whether `p_holm`, or else `p`, is at most the hypothesis's alpha.
    pub significant: bool,
    /// Whether the first group lies above the second or the fixed value; `None` for more than two groups.
    pub higher: Option<bool>,
}

/// A test's statistic.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Statistic {
    /// Its usual letter.
    pub symbol: &'static str,
    /// Its value.
    pub value: f64,
    /// Its degrees of freedom: none, one or two numbers.
    pub df: Vec<f64>,
}

/// A way to state the size of an effect.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Measure {
    /// Cliff's delta.
    CliffDelta,
    /// Cohen's d.
    CohenD,
    /// The Hodges-Lehmann shift, in the outcome's unit.
    Shift,
    /// The difference of the means, adjusted for any covariates.
    MeanDifference,
    /// The first group's share of 1s less the second's.
    RiskDifference,
    /// The first group's odds of a 1 over the second's.
    OddsRatio,
    /// The share of 1s.
    Share,
}

impl fmt::Display for Measure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::CliffDelta => "Cliff’s δ",
            Self::CohenD => "Cohen’s d",
            Self::Shift => "Hodges-Lehmann shift",
            Self::MeanDifference => "mean difference",
            Self::RiskDifference => "risk difference",
            Self::OddsRatio => "odds ratio",
            Self::Share => "share",
        })
    }
}

/// An effect and its 95% interval in a named measure.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct EffectSize {
    /// Its measure.
    pub measure: Measure,
    /// The two conditions, where more than two are compared.
    pub between: Option<[String; 2]>,
    /// An odds ratio and the ends of an interval can be infinite.
    #[serde(flatten)]
    pub effect: Effect,
}

impl EffectSize {
    /// An effect with these ends of its interval.
    pub fn new(measure: Measure, estimate: f64, [low, high]: [f64; 2]) -> Self {
        Self::of(measure, Effect { estimate, low, high })
    }

    pub(crate) fn of(measure: Measure, effect: Effect) -> Self {
        Self { measure, between: None, effect }
    }
}

/// Rows that were left out for one reason.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct LeftOut {
    /// How many.
    pub count: usize,
    /// A phrase that follows the count, such as `in control without a value`.
    pub reason: String,
}

/// The result if the unknown values were as extreme as they can be.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Extremes {
    /// How many values are unknown.
    pub unknown: usize,
    /// The case with the lowest effect and the one with the highest.
    /// With more than two groups: the one with the highest p-value and the one with the lowest.
    pub cases: Vec<Comparison>,
    /// Whether both cases come to the same conclusion as the known values.
    pub same_conclusion: bool,
}

impl Comparison {
    /// Corrects the test by Holm's method, given the p-values of the rest of its family.
    pub fn correct(&mut self, others: &[f64], alpha: f64) {
        if let Some(test) = self.test.as_mut().filter(|_| !others.is_empty()) {
            let corrected = holm(&[&[test.p], others].concat())[0];
            (test.p_holm, test.significant) = (Some(corrected), corrected <= alpha);
        }
        if let Some(Extremes { unknown, mut cases, .. }) = self.extremes.take() {
            cases.iter_mut().for_each(|case| case.correct(others, alpha));
            self.set_extremes(unknown, cases);
        }
    }

    pub(crate) fn set_extremes(&mut self, unknown: usize, cases: Vec<Self>) {
        let found = |result: &Self| result.test.as_ref().filter(|test| test.significant).map(|t| t.higher);
        let same_conclusion = cases.iter().all(|case| found(case) == found(self));
        self.extremes = Some(Extremes { unknown, cases, same_conclusion });
    }
}
