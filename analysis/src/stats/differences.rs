//! Differences within pairs, or from a fixed value.

/// Spreadsheets save 15 digits, so a difference is uncertain by this share of the numbers it came from.
const NOISE: f64 = 1e-14;

/// What the paired and the one-sample tests work on.
///
/// Differences whose sizes differ only by the noise of subtraction are made equal, so that 0.3 − 0.2 ties
/// with 0.2 − 0.1.
#[derive(Debug, Clone, PartialEq)]
pub struct Differences {
    /// Ascending.
    pub(super) values: Vec<f64>,
}

impl Differences {
    /// Each pair's first value minus its second. `None` without a pair, or if a value is not finite.
    pub fn paired(pairs: impl IntoIterator<Item = (f64, f64)>) -> Option<Self> {
        let with_noise = |(first, second): (f64, f64)| {
            let whole = first.fract() == 0.0 && second.fract() == 0.0;
            (first - second, if whole { 0.0 } else { NOISE * first.abs().max(second.abs()) })
        };
        let mut noisy: Vec<_> = pairs.into_iter().map(with_noise).collect();
        if noisy.is_empty() || noisy.iter().any(|(difference, _)| !difference.is_finite()) {
            return None;
        }
        noisy.sort_by(|a, b| a.0.abs().total_cmp(&b.0.abs()));
        let (mut size, mut size_noise) = (0.0, 0.0);
        let tied = |(difference, noise): (f64, f64)| {
            if difference.abs() - size > noise + size_noise {
                (size, size_noise) = (difference.abs(), noise);
            }
            if size == 0.0 { 0.0 } else { size.copysign(difference) }
        };
        let mut values: Vec<f64> = noisy.into_iter().map(tied).collect();
        values.sort_by(f64::total_cmp);
        Some(Self { values })
    }

    /// Each value minus `fixed`. `None` without a value, or if one is not finite.
    pub fn from_fixed(values: &[f64], fixed: f64) -> Option<Self> {
        Self::paired(values.iter().map(|&value| (value, fixed)))
    }

    /// The differences, ascending.
    pub fn values(&self) -> &[f64] {
        &self.values
    }
}

/// `a − b` to twelve digits of the larger, so that 0.3 − 0.1 ties with 0.5 − 0.3.
pub(crate) fn difference(a: f64, b: f64) -> f64 {
    let decimals = (11.0 - a.abs().max(b.abs()).log10().floor()).clamp(0.0, 300.0) as usize;
    format!("{:.decimals$}", a - b).parse().map_or(a - b, |rounded: f64| rounded + 0.0)
}
