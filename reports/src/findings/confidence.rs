//! Confidence against correctness, in sentences.

use sheetlab_analysis::SelfAssessment;

use super::Finding;
use crate::{
    ConfidenceResult,
    words::{by_condition, counted, effect, share},
};

pub(super) fn finding(confidence: &ConfidenceResult) -> Finding {
    let result = match &confidence.result {
        Ok(result) => result,
        Err(problem) => {
            return Finding::new("confidence", "Confidence was not counted.".to_owned(), problem.clone())
                .ranked(super::Rank::Attention);
        }
    };
    let groups = &result.accepted.pooled;
    let per_group = |groups: &[SelfAssessment], text: fn(&SelfAssessment) -> String| match groups {
        [only] => text(only),
        _ => by_condition(groups.iter().map(|group| (text(group), group.condition.as_str()))),
    };
    let among_wrong = |g: &SelfAssessment| share(g.confident_among_wrong.count, g.confident_among_wrong.of);
    let among_correct =
        |g: &SelfAssessment| share(g.confident_among_correct.count, g.confident_among_correct.of);
    let lead = if groups.iter().all(|group| group.confident_among_wrong.of == 0) {
        "No author of a wrong workbook gave a clear answer on confidence.".to_owned()
    } else {
        format!("Among the authors of wrong workbooks, {} were confident.", per_group(groups, among_wrong))
    };
    let mut detail = Vec::new();
    if groups.iter().any(|group| group.confident_among_correct.of > 0) {
        detail
            .push(format!("Among the authors of correct ones, it was {}.", per_group(groups, among_correct)));
    }
    let unsure: usize = groups.iter().map(|group| group.unsure).sum();
    detail.extend((unsure > 0).then(|| format!("This leaves out {}.", counted(unsure, "unsure answer"))));
    let everyone = confidence.calibration.as_ref().and_then(|ways| ways.accepted.separation.last());
    detail.extend(everyone.and_then(|everyone| everyone.auc).map(|auc| {
        format!("Confidence tells correct from wrong with an AUC of {}, where 0.5 is chance.", effect(auc))
    }));
    detail.extend(result.strict.as_ref().map(|strict| {
        let shares = per_group(&strict.pooled, among_wrong);
        format!("All this forgives a fault; with none forgiven, the confident among the wrong are {shares}.")
    }));
    Finding::new("confidence", lead, detail.join(" "))
}
