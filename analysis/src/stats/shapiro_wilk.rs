//! The Shapiro-Wilk test of normality, with Royston's approximations (Statistics and Computing 2, 1992).

use std::f64::consts::PI;

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, Normal};

use super::moments;

/// Corrections to the outermost weight and the next, as polynomials in 1 / √n.
const CORRECTIONS: [[f64; 6]; 2] = [
    [0.0, 0.221157, -0.147981, -2.071190, 4.434685, -2.706056],
    [0.0, 0.042981, -0.293762, -1.752461, 5.682633, -3.582633],
];

/// The result of [`shapiro_wilk`].
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ShapiroWilk {
    /// The statistic; near 1 for normal values.
    pub w: f64,
    /// A small p-value speaks against a normal distribution.
    pub p: f64,
}

/// Tests whether values come from a normal distribution.
/// `None` for fewer than 3 or more than 5,000 values, or if all are equal.
pub fn shapiro_wilk(values: &[f64]) -> Option<ShapiroWilk> {
    let (mean, squares) = moments(values);
    if !(3..=5000).contains(&values.len()) || !squares.is_normal() {
        return None;
    }
    let mut sorted: Vec<_> = values.iter().map(|value| value - mean).collect();
    sorted.sort_by(f64::total_cmp);
    let ranges = sorted.iter().rev().zip(&sorted).map(|(high, low)| high - low);
    let slope: f64 = weights(values.len()).iter().zip(ranges).map(|(weight, range)| weight * range).sum();
    let w = (slope * slope / squares).min(1.0);
    Some(ShapiroWilk { w, p: p_value(w, values.len()) })
}

/// The weights of the upper half of the values, from the largest inwards.
fn weights(n: usize) -> Vec<f64> {
    if n == 3 {
        return vec![0.5f64.sqrt()];
    }
    let score = |rank: usize| -Normal::standard().inverse_cdf((rank as f64 - 0.375) / (n as f64 + 0.25));
    let scores: Vec<_> = (1..=n / 2).map(score).collect();
    let squares = |half: &[f64]| 2.0 * half.iter().map(|value| value * value).sum::<f64>();
    let (outer, inner) = scores.split_at(if n > 5 { 2 } else { 1 });
    let corrected = |(score, correction): (&f64, &[f64; 6])| {
        score / squares(&scores).sqrt() + polynomial(correction, 1.0 / (n as f64).sqrt())
    };
    let mut weights: Vec<_> = outer.iter().zip(&CORRECTIONS).map(corrected).collect();
    let scale = ((1.0 - squares(&weights)) / squares(inner)).sqrt();
    weights.extend(inner.iter().map(|score| score * scale));
    weights
}

fn p_value(w: f64, size: usize) -> f64 {
    let (n, gap) = (size as f64, (1.0 - w).ln());
    let (normalised, mean, ln_sd) = match size {
        3 => return (6.0 / PI * w.sqrt().asin() - 2.0).clamp(0.0, 1.0),
        4..=11 => (
            -(0.459 * n - 2.273 - gap).max(0.0).ln(),
            polynomial(&[0.5440, -0.39978, 0.025054, -0.0006714], n),
            polynomial(&[1.3822, -0.77857, 0.062767, -0.0020322], n),
        ),
        _ => (
            gap,
            polynomial(&[-1.5861, -0.31082, -0.083751, 0.0038915], n.ln()),
            polynomial(&[-0.4803, -0.082676, 0.0030302], n.ln()),
        ),
    };
    Normal::standard().sf((normalised - mean) / ln_sd.exp())
}

/// The constant comes first.
fn polynomial(coefficients: &[f64], x: f64) -> f64 {
    coefficients.iter().rev().fold(0.0, |sum, coefficient| sum * x + coefficient)
}
