//! Analysis of covariance: whether groups still differ once background is allowed for.

use std::{collections::BTreeSet, ops::Range};

use nalgebra::{DMatrix, DVector};
use serde::Serialize;
use statrs::function::beta::beta_reg;

use super::{Alternative, TTest, moments};

/// The most coefficients that a model may have.
pub(super) const MAX_COEFFICIENTS: usize = 200;

/// Something that may explain an outcome, with one value for each observation.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Covariate {
    /// A quantity, which gets a slope.
    Numbers(Vec<f64>),
    /// Categories, told apart by any numbering.
    Categories(Vec<usize>),
}

/// The result of [`ancova`].
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Ancova {
    /// The share of the outcome's variance that the model explains.
    pub r_squared: f64,
    /// The same, less what its number of coefficients would explain by chance.
    pub adjusted_r_squared: f64,
    /// Near 2 if the residuals of neighbouring observations are unrelated.
    pub durbin_watson: f64,
    /// The residual sum of squares.
    pub residual_ss: f64,
    /// The residual degrees of freedom.
    pub residual_df: usize,
    /// The covariates, in the order given.
    pub covariates: Vec<AncovaTerm>,
    /// The group, which enters the model last.
    pub group: AncovaTerm,
    /// The first group minus each other group, at equal covariates.
    pub differences: Vec<TTest>,
}

/// One line of the analysis of variance.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct AncovaTerm {
    /// Its degrees of freedom.
    pub df: usize,
    /// What it explains beyond the terms before it.
    pub ss_type1: f64,
    /// The F statistic of `ss_type1`.
    pub f_type1: f64,
    /// The p-value of `ss_type1`.
    pub p_type1: f64,
    /// What it explains beyond all other terms.
    pub ss_type3: f64,
    /// The F statistic of `ss_type3`.
    pub f: f64,
    /// The p-value of `ss_type3`.
    pub p: f64,
}

/// Why [`ancova`] has no result.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum AncovaError {
    /// The columns do not fit together.
    #[error("every column needs one finite value for each observation")]
    Incomplete,
    /// There is nothing to compare.
    #[error("fewer than two groups have complete rows")]
    OneGroup,
    /// The model would fit any outcome, or is past the limit.
    #[error("the model has {coefficients} coefficients, and {rows} complete rows allow {}", MAX_COEFFICIENTS.min(rows.saturating_sub(1)))]
    TooLarge {
        /// The intercept, the slopes, and all but one category of each other term.
        coefficients: usize,
        /// The observations.
        rows: usize,
    },
    /// The named covariate adds nothing.
    #[error("\"{0}\" is the same for everyone, or follows from the covariates before it")]
    Redundant(String),
    /// The groups cannot be told from the covariates.
    #[error("the group follows from the covariates, so their effects cannot be told apart")]
    Confounded,
    /// No residual is left to test against.
    #[error("the outcome is the same for everyone, or the model explains it completely")]
    PerfectFit,
}

/// Fits `outcome ~ covariates + group` by least squares, without interactions.
///
/// `groups` numbers each observation's group; the lowest number is the first group. `alternative` applies to
/// the [`differences`](Ancova::differences), since an F-test has no direction.
pub fn ancova(
    outcome: &[f64],
    groups: &[usize],
    covariates: &[(&str, Covariate)],
    alternative: Alternative,
) -> Result<Ancova, AncovaError> {
    let rows = outcome.len();
    let group = Covariate::Categories(groups.to_vec());
    let terms: Vec<_> = covariates.iter().map(|(_, covariate)| covariate).chain([&group]).collect();
    if !outcome.iter().all(|value| value.is_finite()) || !terms.iter().all(|term| term.covers(rows)) {
        return Err(AncovaError::Incomplete);
    }
    if group.width() == 0 {
        return Err(AncovaError::OneGroup);
    }
    let mut width = 0;
    let mut span = |term: &&Covariate| {
        let start = width;
        width += term.width();
        start..width
    };
    let spans: Vec<_> = terms.iter().map(&mut span).collect();
    if width + 1 >= rows || width + 1 > MAX_COEFFICIENTS {
        return Err(AncovaError::TooLarge { coefficients: width + 1, rows });
    }

    // Centred columns stand in for the intercept, and keep values such as dates from swamping it.
    let design = DMatrix::from_columns(&terms.iter().flat_map(|term| term.columns()).collect::<Vec<_>>());
    let y = centred(outcome);
    let (q, r) = design.clone().qr().unpack();
    let is_new = |at: usize| r[(at, at)].abs() > 1e-7 * design.column(at).norm();
    if let Some(at) = spans.iter().position(|span| span.is_empty() || !span.clone().all(is_new)) {
        let redundant = |(name, _): &(&str, _)| AncovaError::Redundant((*name).to_owned());
        return Err(covariates.get(at).map_or(AncovaError::Confounded, redundant));
    }
    let effects = q.tr_mul(&y);
    let residuals = &y - q * &effects;
    let (residual_ss, residual_df) = (residuals.norm_squared(), rows - width - 1);
    if !residual_ss.is_normal() || residual_ss <= 1e-20 * y.norm_squared() {
        return Err(AncovaError::PerfectFit);
    }
    let inverse =
        r.solve_upper_triangular(&DMatrix::identity(width, width)).ok_or(AncovaError::Confounded)?;
    let (df, variance) = (residual_df as f64, residual_ss / residual_df as f64);

    let term = |span: &Range<usize>| {
        let test = |ss: f64| {
            let own_df = span.len() as f64;
            (ss / own_df / variance, beta_reg(df / 2.0, own_df / 2.0, residual_ss / (residual_ss + ss)))
        };
        let ss_type1 = effects.rows_range(span.clone()).norm_squared();
        // The term's rows of R⁻¹ span the directions that no other term reaches.
        let ss_type3 = inverse.rows_range(span.clone()).transpose().qr().q().tr_mul(&effects).norm_squared();
        let ((f_type1, p_type1), (f, p)) = (test(ss_type1), test(ss_type3));
        AncovaTerm { df: span.len(), ss_type1, f_type1, p_type1, ss_type3, f, p }
    };
    let difference = |at: usize| {
        let row = inverse.row(at);
        TTest::new(-row.tr_dot(&effects), variance * row.norm_squared(), df, alternative)
    };
    let of_group = &spans[covariates.len()];
    let unexplained = (residual_ss / y.norm_squared()).min(1.0);
    let steps: f64 = residuals.as_slice().windows(2).map(|pair| (pair[1] - pair[0]).powi(2)).sum();
    Ok(Ancova {
        r_squared: 1.0 - unexplained,
        adjusted_r_squared: 1.0 - unexplained * (rows - 1) as f64 / df,
        durbin_watson: steps / residual_ss,
        residual_ss,
        residual_df,
        covariates: spans[..covariates.len()].iter().map(term).collect(),
        group: term(of_group),
        differences: of_group
            .clone()
            .map(difference)
            .collect::<Option<_>>()
            .ok_or(AncovaError::PerfectFit)?,
    })
}

impl Covariate {
    pub(super) fn covers(&self, rows: usize) -> bool {
        match self {
            Self::Numbers(values) => values.len() == rows && values.iter().all(|value| value.is_finite()),
            Self::Categories(values) => values.len() == rows,
        }
    }

    /// Ascending; none for numbers.
    pub(super) fn categories(&self) -> BTreeSet<usize> {
        match self {
            Self::Numbers(_) => BTreeSet::new(),
            Self::Categories(values) => values.iter().copied().collect(),
        }
    }

    pub(super) fn width(&self) -> usize {
        match self {
            Self::Numbers(_) => 1,
            Self::Categories(values) => BTreeSet::from_iter(values).len().saturating_sub(1),
        }
    }

    /// Categories get an indicator for each but the first.
    pub(super) fn columns(&self) -> Vec<DVector<f64>> {
        match self {
            Self::Numbers(values) => vec![centred(values)],
            Self::Categories(values) => {
                let indicator = |level| Vec::from_iter(values.iter().map(|value| f64::from(value == level)));
                BTreeSet::from_iter(values)
                    .into_iter()
                    .skip(1)
                    .map(|level| centred(&indicator(level)))
                    .collect()
            }
        }
    }
}

pub(super) fn centred(values: &[f64]) -> DVector<f64> {
    DVector::from_column_slice(values).add_scalar(-moments(values).0)
}
