//! Choosing between a t-test and Wilcoxon's by Shapiro-Wilk's test, as the Spreadsheet Guardian paper does.

use super::{Cells, Method};
use crate::shapiro_wilk;

const LEVEL: f64 = 0.05;

/// The test and why. Every group of every stratum must pass.
pub(super) fn choose(cells: &Cells, between_groups: bool) -> (Method, String) {
    let (t, ranks) =
        if between_groups { (Method::Welch, Method::RankSum) } else { (Method::T, Method::SignedRank) };
    let lowest =
        cells.iter().flatten().try_fold(1.0, |lowest, values| Some(shapiro_wilk(values)?.p.min(lowest)));
    match lowest {
        None => {
            (ranks, "a group is too small, too large or too uniform for the Shapiro-Wilk test".to_owned())
        }
        Some(p) if p <= LEVEL => {
            (ranks, format!("the Shapiro-Wilk test rejects normality in a group at {LEVEL}"))
        }
        Some(p) => {
            (t, format!("the Shapiro-Wilk test rejects normality in no group (lowest p-value {p:.3})"))
        }
    }
}
