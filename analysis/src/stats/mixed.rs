//! The linear mixed model with a random intercept for each participant, fitted by REML.
//!
//! The degrees of freedom are Satterthwaite's, as Giesbrecht and Burns (1985) apply them to one contrast, and
//! Fai and Cornelius (1996) to several.

use std::collections::BTreeMap;

use nalgebra::{DMatrix, DVector};
use serde::Serialize;
use statrs::distribution::{ContinuousCDF, FisherSnedecor};

use super::{
    Alternative, Covariate, Effect, TTest,
    ancova::{MAX_COEFFICIENTS, centred},
    basis::Basis,
    cohen_d::standardised,
    minimise,
};

/// The search runs over ln(1 + attempts × the ratio of the two variances). Here, the residual one is nothing.
const LARGEST_LOG_RATIO: f64 = 24.0;
/// Below this, the participants' variance is 0.
const SMALLEST_LOG_RATIO: f64 = 1e-6;
/// The step of the numerical derivatives.
const STEP: f64 = 2e-3;
/// A deviance that bends less than this does not tell the two variances apart.
const FLAT: f64 = 1e-5;

/// Why [`MixedModel::fit`] has no result.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MixedError {
    /// The columns do not fit together.
    #[error("every column needs one finite value for each attempt")]
    Incomplete,
    /// The model is past the limit.
    #[error("the mixed model would have more than {MAX_COEFFICIENTS} coefficients")]
    TooLarge,
    /// The variance within participants cannot be told from that between them.
    #[error("too few participants have several attempts for the mixed model")]
    TooFew,
    /// No residual is left to test against.
    #[error("the mixed model explains every difference between a participant’s attempts")]
    PerfectFit,
}

/// A fitted model. Its terms are numbered in the order given.
pub struct MixedModel {
    terms: Vec<Covariate>,
    /// For each coefficient after the intercept, its term and category.
    coefficients: Vec<(usize, Option<usize>)>,
    /// The attempts less the coefficients.
    residual_df: f64,
    best: Fit,
    /// The fits one step to either side. `None` if the participants' variance is 0, and so cannot move.
    neighbours: Option<[Fit; 2]>,
}

/// The difference of two categories in a [`MixedModel`].
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Contrast {
    /// The difference and its interval.
    #[serde(flatten)]
    pub difference: Effect,
    /// Its standard error.
    pub se: f64,
    /// The difference over its standard error.
    pub t: f64,
    /// Satterthwaite's degrees of freedom.
    pub df: f64,
    /// The p-value.
    pub p: f64,
}

/// The test of whether any of several categories differ.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FTest {
    /// The statistic.
    pub f: f64,
    /// The degrees of freedom of its numerator and denominator.
    pub df: [f64; 2],
    /// The p-value.
    pub p: f64,
}

/// The model at one ratio of the participants' variance to the residual one.
struct Fit {
    ratio: f64,
    deviance: f64,
    residual_variance: f64,
    estimates: DVector<f64>,
    covariance: DMatrix<f64>,
}

/// Cross products of the columns, with the outcome last. They are all that the likelihood depends on.
struct Products {
    /// Of each attempt's distance from its participant's mean.
    within: DMatrix<f64>,
    /// By the number of attempts: how many participants have it, and the products of their means.
    between: BTreeMap<usize, (f64, DMatrix<f64>)>,
    residual_df: f64,
}

impl Products {
    fn new(columns: &[DVector<f64>], participants: &[usize]) -> Self {
        let (all, width) = (DMatrix::from_columns(columns), columns.len());
        let mut rows_of = BTreeMap::<_, Vec<_>>::new();
        participants.iter().enumerate().for_each(|(row, who)| rows_of.entry(who).or_default().push(row));
        let (mut distances, mut between) = (all.clone(), BTreeMap::new());
        for rows in rows_of.values() {
            let mean = all.select_rows(rows).row_mean();
            rows.iter().for_each(|&row| distances.set_row(row, &(all.row(row) - &mean)));
            let (count, products) = between.entry(rows.len()).or_insert((0.0, DMatrix::zeros(width, width)));
            *count += 1.0;
            *products += mean.tr_mul(&mean) * rows.len() as f64;
        }
        let residual_df = participants.len() as f64 - (width - 1) as f64;
        Self { within: distances.tr_mul(&distances), between, residual_df }
    }

    fn ratio(&self, log_ratio: f64) -> f64 {
        log_ratio.exp_m1() / self.between.keys().last().map_or(1.0, |most| *most as f64)
    }

    /// The restricted deviance up to a constant, and the Cholesky factor of the weighted products.
    fn deviance(&self, log_ratio: f64) -> Option<(f64, DMatrix<f64>)> {
        let (mut weighted, mut deviance) = (self.within.clone(), 0.0);
        for (attempts, (count, products)) in &self.between {
            let inflation = 1.0 + *attempts as f64 * self.ratio(log_ratio);
            let cells = weighted.as_mut_slice().iter_mut().zip(products.as_slice());
            cells.for_each(|(sum, product)| *sum += product / inflation);
            deviance += count * inflation.ln();
        }
        let factor = weighted.cholesky()?.unpack_dirty();
        let last = factor.nrows() - 1;
        let of_coefficients: f64 = (0..last).map(|at| factor[(at, at)].ln()).sum();
        Some((deviance + 2.0 * (of_coefficients + self.residual_df * factor[(last, last)].ln()), factor))
    }

    fn fit(&self, log_ratio: f64) -> Option<Fit> {
        let (deviance, factor) = self.deviance(log_ratio)?;
        let last = factor.nrows() - 1;
        let inverse =
            factor.view((0, 0), (last, last)).solve_lower_triangular(&DMatrix::identity(last, last))?;
        let residual_variance = factor[(last, last)].powi(2) / self.residual_df;
        Some(Fit {
            ratio: self.ratio(log_ratio),
            deviance,
            residual_variance,
            estimates: inverse.tr_mul(&factor.row(last).columns(0, last).transpose()),
            covariance: inverse.tr_mul(&inverse) * residual_variance,
        })
    }
}

impl Fit {
    fn variance_of(&self, weights: &DVector<f64>) -> f64 {
        weights.dot(&(&self.covariance * weights))
    }

    fn total_variance(&self) -> f64 {
        self.residual_variance * (1.0 + self.ratio)
    }
}

/// The place of a term, and of its category if it has any.
type Origin = (usize, Option<usize>);

/// The columns that do not follow from earlier ones, each with its term and category.
fn independent_columns(terms: &[Covariate]) -> Vec<(Origin, DVector<f64>)> {
    let (mut basis, mut kept) = (Basis::default(), Vec::new());
    for (at, term) in terms.iter().enumerate() {
        let mut categories = term.categories().into_iter().skip(1);
        for column in term.columns() {
            let category = categories.next();
            if basis.add(column.as_slice().to_vec()) {
                kept.push(((at, category), column));
            }
        }
    }
    kept
}

impl MixedModel {
    /// Fits `outcome ~ terms + (1 | participant)`, without interactions.
    ///
    /// Terms may overlap, as task and period do when everyone takes the tasks in one order. Differences that
    /// the data then cannot tell apart have no result.
    pub fn fit(outcome: &[f64], participants: &[usize], terms: Vec<Covariate>) -> Result<Self, MixedError> {
        let rows = outcome.len();
        if participants.len() != rows
            || !outcome.iter().all(|value| value.is_finite())
            || !terms.iter().all(|term| term.covers(rows))
        {
            return Err(MixedError::Incomplete);
        }
        if terms.iter().map(Covariate::width).sum::<usize>() >= MAX_COEFFICIENTS {
            return Err(MixedError::TooLarge);
        }
        let (coefficients, mut columns): (Vec<_>, Vec<_>) = independent_columns(&terms).into_iter().unzip();
        columns.insert(0, DVector::repeat(rows, 1.0));
        columns.push(centred(outcome));
        if rows <= columns.len() {
            return Err(MixedError::TooFew);
        }
        let products = Products::new(&columns, participants);
        if products.between.keys().all(|attempts| *attempts == 1) {
            return Err(MixedError::TooFew);
        }
        let deviance = |log_ratio| products.deviance(log_ratio).map_or(f64::INFINITY, |found| found.0);
        if (deviance(0.0) - deviance(1.0)).abs() + (deviance(1.0) - deviance(2.0)).abs() < FLAT {
            return Err(MixedError::TooFew);
        }
        let found = Some(minimise(LARGEST_LOG_RATIO, deviance)).filter(|at| *at > SMALLEST_LOG_RATIO);
        let fit = |log_ratio| products.fit(log_ratio).ok_or(MixedError::PerfectFit);
        let best = fit(found.unwrap_or(0.0))?;
        let spread = columns[columns.len() - 1].norm_squared() / rows as f64;
        if best.residual_variance < 1e-9 * spread.min(best.total_variance())
            || best.total_variance() < 1e-13 * spread
        {
            return Err(MixedError::PerfectFit);
        }
        let neighbours = found.map(|at| Ok([fit(at - STEP)?, fit(at + STEP)?])).transpose()?;
        let model = Self { terms, coefficients, residual_df: products.residual_df, best, neighbours };
        if model.bend().is_some_and(|bend| bend < FLAT * STEP * STEP) {
            return Err(MixedError::TooFew);
        }
        Ok(model)
    }

    /// The standard deviation of the participants' own levels.
    pub fn sd_participant(&self) -> f64 {
        (self.best.residual_variance * self.best.ratio).sqrt()
    }

    /// The standard deviation of attempts about their participant's level.
    pub fn sd_residual(&self) -> f64 {
        self.best.residual_variance.sqrt()
    }

    /// One category of a term minus another. `None` if other terms could explain that difference as well.
    pub fn contrast(&self, term: usize, pair: [usize; 2], alternative: Alternative) -> Option<Contrast> {
        let weights = self.weights(term, pair)?;
        let (variance, df) = (self.best.variance_of(&weights), self.df(|fit| fit.variance_of(&weights)));
        let TTest { t, df, p, difference } =
            TTest::new(weights.dot(&self.best.estimates), variance, df, alternative)?;
        Some(Contrast { difference, se: variance.sqrt(), t, df, p })
    }

    /// The [`contrast`](Self::contrast) over the standard deviation of single attempts by different people.
    /// A study of independent groups estimates the same d. The noncentral-t interval is approximate.
    pub fn cohen_d(&self, term: usize, pair: [usize; 2]) -> Option<Effect> {
        let weights = self.weights(term, pair)?;
        let total = self.best.total_variance();
        // The interval rests on two estimated variances, so it takes the less certain one's degrees of freedom.
        let df = self.df(Fit::total_variance).min(self.df(|fit| fit.variance_of(&weights)));
        standardised(
            weights.dot(&self.best.estimates),
            total * df,
            df,
            total / self.best.variance_of(&weights),
        )
    }

    /// Whether any of these categories of a term differ. `None` unless each has a contrast with the first.
    pub fn f_test(&self, term: usize, categories: &[usize]) -> Option<FTest> {
        let (first, others) = categories.split_first().filter(|(_, others)| !others.is_empty())?;
        let contrasts = others.iter().map(|other| self.weights(term, [*other, *first]));
        let contrasts = DMatrix::from_columns(&contrasts.collect::<Option<Vec<_>>>()?);
        // Turned so that they are independent, the contrasts each give a t with its own degrees of freedom.
        let turned = &contrasts
            * contrasts.tr_mul(&(&self.best.covariance * &contrasts)).symmetric_eigen().eigenvectors;
        let (count, mut f, mut expected, mut least_df) = (others.len() as f64, 0.0, 0.0, f64::INFINITY);
        for weights in turned.column_iter().map(|column| column.into_owned()) {
            let df = self.df(|fit| fit.variance_of(&weights));
            f += weights.dot(&self.best.estimates).powi(2) / self.best.variance_of(&weights) / count;
            expected += df / (df - 2.0);
            least_df = least_df.min(df);
        }
        // The F distribution with the same mean. Up to two degrees of freedom, there is no mean.
        let df = if least_df > 2.0 { 2.0 * expected / (expected - count) } else { least_df };
        f.is_finite().then_some(FTest { f, df: [count, df], p: FisherSnedecor::new(count, df).ok()?.sf(f) })
    }

    /// A difference can be estimated exactly if the model loses a column when its two categories are merged.
    fn weights(&self, term: usize, [first, second]: [usize; 2]) -> Option<DVector<f64>> {
        let mut merged = self.terms.clone();
        let Covariate::Categories(categories) = merged.get_mut(term)? else { return None };
        categories.iter_mut().filter(|category| **category == second).for_each(|category| *category = first);
        let weight = |&(own, category): &(usize, Option<usize>)| {
            f64::from(own == term)
                * (f64::from(category == Some(first)) - f64::from(category == Some(second)))
        };
        let weights = Vec::from_iter([0.0].into_iter().chain(self.coefficients.iter().map(weight)));
        (independent_columns(&merged).len() < self.coefficients.len()).then(|| weights.into())
    }

    /// The second difference of the deviance about its minimum.
    fn bend(&self) -> Option<f64> {
        self.neighbours
            .as_ref()
            .map(|[below, above]| below.deviance + above.deviance - 2.0 * self.best.deviance)
    }

    /// Satterthwaite's degrees of freedom of an estimated variance. It is uncertain because the residual
    /// variance is, and because the ratio is: the more it moves with the ratio and the flatter the deviance.
    fn df(&self, variance: impl Fn(&Fit) -> f64) -> f64 {
        let from_ratio = self.neighbours.as_ref().zip(self.bend()).map_or(0.0, |([below, above], bend)| {
            ((variance(above) / variance(below)).ln() / 2.0).powi(2) / bend
        });
        1.0 / (1.0 / self.residual_df + from_ratio)
    }
}
