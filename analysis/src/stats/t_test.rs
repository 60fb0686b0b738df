//! Student's, Welch's, the paired and the one-sample t-test.

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, StudentsT};

use super::{Alternative, Differences, Effect, Samples, TAIL, moments, solve};

/// The result of a t-test.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TTest {
    /// The difference over its standard error.
    pub t: f64,
    /// The degrees of freedom.
    pub df: f64,
    /// The p-value.
    pub p: f64,
    /// The difference of the means. Its interval is two-sided, whatever the alternative.
    pub difference: Effect,
}

impl TTest {
    pub(super) fn new(estimate: f64, variance: f64, df: f64, alternative: Alternative) -> Option<Self> {
        let t = Some(estimate / variance.sqrt()).filter(|t| t.is_finite() && variance.is_finite())?;
        let student = StudentsT::new(0.0, 1.0, df).ok()?;
        let reach = critical_t(df, TAIL)? * variance.sqrt();
        Some(Self {
            t,
            df,
            p: alternative.p_symmetric(t, |t| student.sf(t)),
            difference: Effect { estimate, low: estimate - reach, high: estimate + reach },
        })
    }
}

/// The t that is exceeded with a probability of `tail`, which is below one half.
pub(super) fn critical_t(df: f64, tail: f64) -> Option<f64> {
    let student = StudentsT::new(0.0, 1.0, df).ok()?;
    Some(solve(-40.0, 40.0, |ln_t| student.sf(ln_t.exp()) > tail).exp())
}

/// Student's t-test, which assumes equal spread. `None` if the values within both groups are equal.
pub fn student_t(samples: &Samples, alternative: Alternative) -> Option<TTest> {
    let (m, n) = samples.sizes();
    let (first, second) = (moments(&samples.first), moments(&samples.second));
    let df = m + n - 2.0;
    TTest::new(first.0 - second.0, (first.1 + second.1) / df * (1.0 / m + 1.0 / n), df, alternative)
}

/// Welch's t-test. `None` if a group has a single value, or the values within both groups are equal.
pub fn welch_t(samples: &Samples, alternative: Alternative) -> Option<TTest> {
    let (m, n) = samples.sizes();
    let (first, second) = (moments(&samples.first), moments(&samples.second));
    let (of_first, of_second) = (first.1 / (m * (m - 1.0)), second.1 / (n * (n - 1.0)));
    let variance = of_first + of_second;
    let df = 1.0 / ((of_first / variance).powi(2) / (m - 1.0) + (of_second / variance).powi(2) / (n - 1.0));
    TTest::new(first.0 - second.0, variance, df, alternative)
}

/// The one-sample t-test, which on [`Differences::paired`] is the paired one.
/// `None` if all differences are equal.
pub fn one_sample_t(differences: &Differences, alternative: Alternative) -> Option<TTest> {
    let n = differences.values.len() as f64;
    let (mean, squares) = moments(&differences.values);
    TTest::new(mean, squares / (n * (n - 1.0)), n - 1.0, alternative)
}
