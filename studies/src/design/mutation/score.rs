//! Mutation scores.

use std::fmt;

use serde::Serialize;
use sheetlab_fault_seeds::mutation::Share;

use super::{Judged, Status};

/// So many of so many.
#[derive(Clone, Copy, Serialize)]
pub struct Ratio {
    pub count: usize,
    pub of: usize,
}

impl From<Share> for Ratio {
    fn from(share: Share) -> Self {
        Self { count: share.covered, of: share.total }
    }
}

impl fmt::Display for Ratio {
    /// Rounded down, so that only all of them is 100%.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (1000 * self.count).checked_div(self.of) {
            Some(share) => write!(f, "{}.{}% ({}/{})", share / 10, share % 10, self.count, self.of),
            None => f.write_str("–"),
        }
    }
}

/// What became of a group of mutants.
#[derive(Serialize)]
pub struct Score {
    pub name: String,
    pub mutants: usize,
    /// By the hidden scenarios, which are the ones that grade.
    pub killed: usize,
    pub killed_by_visible: usize,
    pub survived: usize,
    pub indistinguishable: usize,
    pub uncalculated: usize,
    /// `killed` as a share of `killed` and `survived`.
    pub score: Option<f64>,
}

impl Score {
    pub fn new(name: String, mutants: &[&Judged]) -> Self {
        let count = |status| mutants.iter().filter(|mutant| mutant.status == status).count();
        let (killed, survived) = (count(Status::Killed), count(Status::Survived));
        Self {
            name,
            mutants: mutants.len(),
            killed_by_visible: mutants.iter().filter(|it| it.status.counts() && it.visible_kills > 0).count(),
            indistinguishable: count(Status::Indistinguishable),
            uncalculated: count(Status::Uncalculated),
            score: (killed + survived > 0).then(|| killed as f64 / (killed + survived) as f64),
            killed,
            survived,
        }
    }

    pub fn hidden(&self) -> Ratio {
        Ratio { count: self.killed, of: self.killed + self.survived }
    }

    pub fn visible(&self) -> Ratio {
        Ratio { count: self.killed_by_visible, ..self.hidden() }
    }

    /// A header, and a row for each group.
    pub fn table<'a>(group: &str, scores: impl IntoIterator<Item = &'a Self>) -> Vec<Vec<String>> {
        let header = [group, "Mutants", "Set apart", "Survived", "Killed by hidden", "Killed by visible"];
        let rows = scores.into_iter().map(|score| {
            let counts = [score.mutants, score.indistinguishable + score.uncalculated, score.survived];
            let ratios = [score.hidden(), score.visible()].map(|ratio| ratio.to_string());
            [score.name.clone()].into_iter().chain(counts.map(|n| n.to_string())).chain(ratios).collect()
        });
        [header.map(str::to_owned).to_vec()].into_iter().chain(rows).collect()
    }
}
