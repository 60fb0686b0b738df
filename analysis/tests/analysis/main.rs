//! Tests of tables and statistics through the public API.

mod against_r;
mod attempts;
mod comparisons;
mod error_rates;
mod families;
mod laws;
mod methods_against_r;
mod named_tests;
mod self_assessments;
mod tables;

use sheetlab_analysis::{Effect, Samples, Table};

fn table(text: &str) -> Table {
    Table::from_bytes("people.csv", text.as_bytes()).unwrap()
}

fn samples(first: &[i32], second: &[i32]) -> Samples {
    let floats = |values: &[i32]| values.iter().copied().map(f64::from).collect();
    Samples::new(floats(first), floats(second)).unwrap()
}

fn ends(effect: Option<Effect>) -> [f64; 3] {
    effect.map(|effect| [effect.estimate, effect.low, effect.high]).unwrap()
}

#[track_caller]
fn assert_close<const N: usize>(actual: [f64; N], expected: [f64; N]) {
    let close = actual.iter().zip(expected).all(|(a, e)| (a - e).abs() <= 1e-7 * e.abs() + 1e-14);
    assert!(close, "{actual:?} is not {expected:?}");
}

/// R's optimisers stop at about five digits.
#[track_caller]
fn assert_fitted<const N: usize>(actual: [f64; N], expected: [f64; N]) {
    let close = actual.iter().zip(expected).all(|(a, e)| (a - e).abs() <= 1e-4 * e.abs());
    assert!(close, "{actual:?} is not {expected:?}");
}
