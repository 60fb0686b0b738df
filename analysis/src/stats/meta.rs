//! Pooling the effects of several studies, weighted by their precision.

use serde::Serialize;
use statrs::distribution::{ChiSquared, ContinuousCDF};

use super::{Alternative, Effect, TTest, critical_z, minimise};

/// One study's effect, on a scale on which it is about normal.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Estimate {
    /// The effect.
    pub value: f64,
    /// Its standard error.
    pub se: f64,
}

/// The result of [`meta_analysis`].
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct MetaAnalysis {
    /// If all studies have the same true effect.
    pub fixed: PooledEffect,
    /// How far they disagree.
    pub heterogeneity: Heterogeneity,
    /// The mean of true effects that vary, by REML with Knapp and Hartung's interval.
    /// `None` if all estimates are equal, which leaves that interval no width.
    pub random: Option<PooledEffect>,
}

/// A weighted mean of effects.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PooledEffect {
    /// The mean and its interval.
    #[serde(flatten)]
    pub effect: Effect,
    /// Its standard error.
    pub se: f64,
    /// The two-sided p-value against 0.
    pub p: f64,
    /// The variance of the true effects.
    pub tau2: f64,
}

/// Cochran's test of whether studies differ by more than chance.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Heterogeneity {
    /// The statistic.
    pub q: f64,
    /// One less than the number of studies.
    pub df: usize,
    /// From the chi-squared approximation.
    pub p: f64,
    /// The share of a typical estimate's variance that is τ².
    pub i2: f64,
}

/// The studies weighted for one variance of the true effects.
struct Weighted {
    weights: f64,
    mean: f64,
    squares: f64,
}

impl Weighted {
    fn new(studies: &[Estimate], tau2: f64) -> Self {
        let sum = |of: &dyn Fn(f64) -> f64| -> f64 {
            studies.iter().map(|study| of(study.value) / (study.se.powi(2) + tau2)).sum()
        };
        let weights = sum(&|_| 1.0);
        let mean = sum(&|value| value) / weights;
        Self { weights, mean, squares: sum(&|value| (value - mean).powi(2)) }
    }
}

impl Estimate {
    /// The inverse-variance mean. Its standard error is infinite without an estimate.
    pub(crate) fn common(estimates: &[Self]) -> Self {
        let Weighted { weights, mean, .. } = Weighted::new(estimates, 0.0);
        Self { value: mean, se: weights.recip().sqrt() }
    }

    /// The estimate whose normal 95% interval is as wide as this one.
    pub(crate) fn from_interval(effect: Effect) -> Self {
        Self { value: effect.estimate, se: (effect.high - effect.low) / (2.0 * critical_z()) }
    }

    /// Whether it is finite and has a standard error above 0.
    pub fn is_usable(&self) -> bool {
        self.value.is_finite() && self.se > 0.0 && self.se.powi(2).is_normal()
    }

    /// Its normal 95% interval.
    pub fn effect(&self) -> Effect {
        let reach = critical_z() * self.se;
        Effect { estimate: self.value, low: self.value - reach, high: self.value + reach }
    }
}

/// `None` unless there are two studies, and all are [usable](Estimate::is_usable).
pub fn meta_analysis(studies: &[Estimate]) -> Option<MetaAnalysis> {
    if studies.len() < 2 || !studies.iter().all(Estimate::is_usable) {
        return None;
    }
    let (common, df) = (Estimate::common(studies), studies.len() - 1);
    let p = Alternative::TwoSided.p_normal(Some(common.value / common.se).filter(|z| z.is_finite())?);
    let fixed = PooledEffect { effect: common.effect(), se: common.se, p, tau2: 0.0 };

    let tau2 = between_studies(studies);
    let Weighted { weights, mean, squares } = Weighted::new(studies, tau2);
    let variance = squares / df as f64 / weights;
    let random = TTest::new(mean, variance, df as f64, Alternative::TwoSided)
        .filter(|_| studies.iter().any(|study| study.value != studies[0].value))
        .map(|test| PooledEffect { effect: test.difference, se: variance.sqrt(), p: test.p, tau2 });

    // Higgins and Thompson's typical variance within a study.
    let Weighted { weights, squares: q, .. } = Weighted::new(studies, 0.0);
    let squared_weights: f64 = studies.iter().map(|study| study.se.powi(-4)).sum();
    let typical = df as f64 / (weights - squared_weights / weights);
    let p = ChiSquared::new(df as f64).ok().filter(|_| q.is_finite())?.sf(q);
    Some(MetaAnalysis {
        fixed,
        heterogeneity: Heterogeneity { q, df, p, i2: tau2 / (tau2 + typical) },
        random,
    })
}

/// The τ² of the highest restricted likelihood.
fn between_studies(studies: &[Estimate]) -> f64 {
    let least = studies.iter().map(|study| study.se.powi(2)).fold(f64::INFINITY, f64::min);
    let spread = studies.iter().map(|study| (study.value - studies[0].value).powi(2) + study.se.powi(2));
    let tau2 = |log_ratio: f64| least * log_ratio.exp_m1();
    let deviance = |log_ratio: f64| {
        let Weighted { weights, squares, .. } = Weighted::new(studies, tau2(log_ratio));
        let variances = studies.iter().map(|study| (study.se.powi(2) + tau2(log_ratio)).ln());
        variances.sum::<f64>() + weights.ln() + squares
    };
    let found = minimise((4.0 * spread.sum::<f64>() / least).ln_1p(), deviance);
    if found < 1e-7 { 0.0 } else { tau2(found) }
}
