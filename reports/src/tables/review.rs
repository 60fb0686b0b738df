//! Tables of the raters' decisions and agreement.

use super::{Cell, ResultTable};
use crate::Review;

pub(super) fn all(review: &Review) -> [ResultTable; 3] {
    let columns = ["participant", "decision", "reason"];
    let mut decisions = ResultTable::new("decisions", "What was decided in review.", &columns);
    for one in &review.decisions {
        decisions.push([one.participant.as_str(), &one.decision, &one.reason].map(Cell::from));
    }
    let columns = ["participant", "verdict", "second_verdict"];
    let mut ratings = ResultTable::new("second-ratings", "The second rater's verdicts.", &columns);
    for one in &review.ratings {
        let row = [one.participant.to_string(), one.verdict.to_string(), one.second.to_string()];
        ratings.push(row.map(Cell::from));
    }
    let mut agreement = ResultTable::new(
        "agreement",
        "Agreement of the second rater with the verdicts: Cohen's kappa with its 95% interval.",
        &["n", "agreed", "kappa", "low", "high"],
    );
    if !review.ratings.is_empty() {
        let kappa = review.kappa.map(|kappa| [kappa.estimate, kappa.low, kappa.high].map(Cell::Number));
        let counts = [review.ratings.len(), review.agreed].map(Cell::from);
        agreement.push(counts.into_iter().chain(kappa.unwrap_or([const { Cell::Empty }; 3])));
    }
    [decisions, ratings, agreement]
}
