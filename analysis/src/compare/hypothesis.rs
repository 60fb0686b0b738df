//! What is to be tested, and how.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Alternative, Exclusion};

const NO_DIRECTION: &str = "a comparison of more than two conditions has no direction";

/// A claim about an outcome: that conditions differ in it, or that one group differs from a fixed value.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Hypothesis {
    /// A column of numbers.
    pub outcome: String,
    /// What is tested, in words for a sentence: `the time on the task`. It changes no result.
    pub label: Option<String>,
    /// A column that is subtracted from the outcome in each row, such as the score before a course.
    pub paired_with: Option<String>,
    /// The conditions. Effects are the first minus the second. With none, everyone is one group.
    pub compare: Vec<String>,
    /// The column whose values `compare` names, if not that of the conditions: the strata, for example.
    pub by: Option<String>,
    /// The value that a single group is compared with; 0 if there is none.
    pub against: Option<f64>,
    /// The test; `None` leaves the choice to the kind of outcome.
    pub test: Option<Method>,
    /// Columns that an analysis of covariance adjusts for.
    pub covariates: Vec<String>,
    /// Which way the first group is expected to differ.
    pub direction: Alternative,
    /// The p-value at or below which a difference counts as found.
    pub alpha: f64,
    /// Whether it stands outside the family of primary hypotheses, which are corrected together.
    pub exploratory: bool,
    /// Who is left out of this hypothesis alone.
    pub exclude: Vec<Exclusion>,
}

/// A test that a hypothesis can name. Each has a form for pooled strata.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Method {
    /// Wilcoxon's rank-sum test of two conditions.
    RankSum,
    /// Wilcoxon's signed-rank test of one group or of pairs.
    SignedRank,
    /// Student's t-test of two conditions, of one group or of pairs.
    T,
    /// Welch's t-test of two conditions.
    Welch,
    /// A t-test if Shapiro-Wilk's test finds every group normal, and otherwise Wilcoxon's.
    TIfNormal,
    /// Fisher's exact test of conditions with an outcome of 0 or 1.
    Fisher,
    /// The exact binomial test of a share, or McNemar's of pairs.
    Binomial,
    /// The Kruskal-Wallis test of several conditions.
    KruskalWallis,
    /// An analysis of covariance.
    Ancova,
    /// The exact test of a crossover in two periods; Mainland and Gart's for 0 or 1.
    Crossover,
    /// The linear mixed model of attempts, with a random intercept for each participant.
    Mixed,
    /// A randomisation test that keeps each participant's attempts together.
    Randomisation,
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl Hypothesis {
    /// A primary, two-sided hypothesis about two conditions at the 5% level.
    pub fn new(outcome: &str, first: &str, second: &str) -> Self {
        Self::about(outcome, vec![first.to_owned(), second.to_owned()])
    }

    /// The same about any number of conditions.
    pub fn about(outcome: &str, compare: Vec<String>) -> Self {
        Self {
            outcome: outcome.to_owned(),
            label: None,
            paired_with: None,
            compare,
            by: None,
            against: None,
            test: None,
            covariates: Vec::new(),
            direction: Alternative::TwoSided,
            alpha: 0.05,
            exploratory: false,
            exclude: Vec::new(),
        }
    }

    /// Whether conditions are compared with each other.
    pub fn is_between_groups(&self) -> bool {
        self.compare.len() > 1
    }

    /// What is tested: `minutes`, or `after − before`.
    pub fn quantity(&self) -> String {
        match &self.paired_with {
            Some(other) => format!("{} − {other}", self.outcome),
            None => self.outcome.clone(),
        }
    }

    /// The tests that suit its conditions and covariates, where participants do or do not make several attempts.
    pub fn possible_tests(&self, has_attempts: bool) -> &'static [Method] {
        use Method::*;
        match (self.compare.len(), self.covariates.is_empty()) {
            (0 | 1, true) => &[SignedRank, T, TIfNormal, Binomial],
            (0 | 1, false) => &[],
            (2, true) if has_attempts => &[Crossover, Mixed, Randomisation],
            _ if has_attempts => &[Mixed, Randomisation],
            (2, true) => &[RankSum, T, Welch, TIfNormal, Fisher, Ancova],
            (_, true) => &[KruskalWallis, Fisher, Ancova],
            (_, false) => &[Ancova],
        }
    }

    /// The test for an outcome that is or is not 0 or 1, and why it is that one.
    pub(super) fn method(&self, binary: bool) -> Result<(Method, &'static str), String> {
        let (method, why) = match (self.test, self.compare.len()) {
            (Some(Method::Mixed), _) => {
                (Method::Ancova, "the mixed model comes to that when each participant has one value")
            }
            (Some(Method::Crossover | Method::Randomisation), _) => {
                return Self { test: None, ..self.clone() }.method(binary);
            }
            (Some(named), _) => (named, "the hypothesis names it"),
            _ if !self.covariates.is_empty() => (Method::Ancova, "the hypothesis has covariates"),
            (None, 0 | 1) if binary => (Method::Binomial, "the outcome is 0 or 1"),
            (None, 0 | 1) => (Method::SignedRank, "it is the default for one group and assumes no normality"),
            (None, _) if self.is_share(binary) => (Method::Fisher, "the outcome is 0 or 1"),
            (None, 2) => (Method::RankSum, "it is the default for two groups and assumes no normality"),
            (None, _) => (Method::KruskalWallis, "more than two conditions are compared"),
        };
        if !self.possible_tests(false).contains(&method) {
            Err(format!("the test “{method}” does not suit these conditions and covariates"))
        } else if self.compare.len() > 2 && self.direction != Alternative::TwoSided {
            Err(NO_DIRECTION.to_owned())
        } else if (method == Method::Fisher && !self.is_share(binary))
            || (method == Method::Binomial && !binary)
        {
            Err(format!("the test “{method}” needs 0 or 1, and {} has other values", self.quantity()))
        } else {
            Ok((method, why))
        }
    }

    /// The test of conditions where participants have several values, and why it is that one.
    pub(super) fn method_for_attempts(
        &self,
        share: bool,
        is_crossover: bool,
    ) -> Result<(Method, &'static str), String> {
        match self.test {
            _ if self.compare.len() > 2 && self.direction != Alternative::TwoSided => {
                Err(NO_DIRECTION.to_owned())
            }
            Some(named) if self.possible_tests(true).contains(&named) => {
                Ok((named, "the hypothesis names it"))
            }
            Some(named) => {
                Err(format!("the test “{named}” does not suit several attempts of one participant"))
            }
            None if is_crossover && self.covariates.is_empty() => {
                Ok((Method::Crossover, "participants meet both conditions in two periods"))
            }
            None if share => {
                Ok((Method::Randomisation, "participants make several attempts, and the outcome is 0 or 1"))
            }
            None => Ok((Method::Mixed, "participants make several attempts")),
        }
    }

    /// The difference of two columns of 0 or 1 can also be −1.
    pub(super) fn is_share(&self, binary: bool) -> bool {
        binary && self.paired_with.is_none()
    }
}
