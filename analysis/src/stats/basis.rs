//! What a set of columns can explain, by Gram and Schmidt's method.

/// A column follows from the earlier ones if less than this share of its length is left.
const NOTHING_LEFT: f64 = 1e-7;

/// Columns of length 1 at right angles to each other.
#[derive(Default)]
pub(super) struct Basis(Vec<Vec<f64>>);

pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl Basis {
    /// The part of a column that the basis does not explain, at length 1. `None` if there is no such part.
    pub fn unexplained(&self, mut column: Vec<f64>) -> Option<Vec<f64>> {
        let before = dot(&column, &column).sqrt();
        for known in &self.0 {
            let share = dot(known, &column);
            column.iter_mut().zip(known).for_each(|(value, known)| *value -= share * known);
        }
        let left = dot(&column, &column).sqrt();
        column.iter_mut().for_each(|value| *value /= left);
        (left > NOTHING_LEFT * before).then_some(column)
    }

    /// Tells whether the column adds anything.
    pub fn add(&mut self, column: Vec<f64>) -> bool {
        self.unexplained(column).map(|new| self.0.push(new)).is_some()
    }

    pub fn columns(&self) -> &[Vec<f64>] {
        &self.0
    }
}
