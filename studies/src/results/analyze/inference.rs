//! The study's hypotheses and its confidence, each both ways where a fault is forgiven.

use sheetlab_analysis::{
    Calibration, Comparison, ConfidenceScale, Design, Hypothesis, SelfAssessment, Stratified, Table,
    TableError, calibration, compare, self_assessment,
};
use sheetlab_reports::{BothWays, ConfidenceResult, HypothesisResult};

use super::{
    Outcomes, as_declared, counts,
    outcomes::{can_forgive, strict_form},
    wording,
};
use crate::{grading::grades::StudyGrades, study::columns::CORRECT};

pub fn hypotheses(
    named: &[(String, Hypothesis)],
    outcomes: &Outcomes,
    forgives: bool,
) -> Vec<HypothesisResult> {
    let test = |(name, hypothesis): &(String, Hypothesis)| {
        let strict = Some(strictly(hypothesis)).filter(|strict| forgives && strict != hypothesis);
        let result =
            both_ways(hypothesis, strict.as_ref(), |way| compare(&outcomes.table, &outcomes.design, way));
        let is_share = result.as_ref().is_ok_and(|ways| ways.accepted.pooled.binary);
        let mut tested = HypothesisResult::new(name.clone(), hypothesis.clone(), result);
        tested.hypothesis.label.get_or_insert_with(|| wording::of(hypothesis, is_share));
        let mut columns =
            [&hypothesis.outcome].into_iter().chain(&hypothesis.paired_with).chain(&hypothesis.covariates);
        tested.forgives = forgives && columns.any(|column| can_forgive(column));
        tested
    };
    let mut results: Vec<_> = named.iter().map(test).collect();
    correct_together(results.iter_mut().filter(|tested| !tested.hypothesis.exploratory).collect());
    results
}

/// The same participants, with every column that has a strict form replaced by it.
pub fn strictly(hypothesis: &Hypothesis) -> Hypothesis {
    let mut strict = hypothesis.clone();
    for column in
        [&mut strict.outcome].into_iter().chain(&mut strict.paired_with).chain(&mut strict.covariates)
    {
        if let Some(form) = strict_form(column) {
            form.clone_into(column);
        }
    }
    strict
}

/// Holm's correction of the pooled results. A hypothesis without a test stays in the family with p = 1,
/// so that bad data for one never make another significant.
fn correct_together(mut family: Vec<&mut HypothesisResult>) {
    let p = |result: &Stratified<Comparison>| result.pooled.test.as_ref().map_or(1.0, |test| test.p);
    let both = |ways: &BothWays<_>| [p(&ways.accepted), p(ways.strict.as_ref().unwrap_or(&ways.accepted))];
    let all: Vec<_> = family.iter().map(|tested| tested.result.as_ref().map_or([1.0; 2], both)).collect();
    for (own, tested) in family.iter_mut().enumerate() {
        let Ok(ways) = &mut tested.result else { continue };
        for (way, result) in [&mut ways.accepted].into_iter().chain(&mut ways.strict).enumerate() {
            let others = all.iter().enumerate().filter(|(at, _)| *at != own).map(|(_, p)| p[way]);
            result.pooled.correct(&others.collect::<Vec<_>>(), tested.hypothesis.alpha);
        }
    }
}

pub fn confidence(
    scale: &ConfidenceScale,
    outcomes: &Outcomes,
    declared: &[&str],
    forgives: bool,
) -> ConfidenceResult {
    let mut scale = scale.clone();
    scale.column = outcomes.given(&scale.column);
    let both = both_ways(CORRECT, strict_form(CORRECT).filter(|_| forgives), |correct| {
        assess(&outcomes.table, &outcomes.design, &scale, correct, declared)
    });
    let (result, calibration) = match both {
        Ok(BothWays { accepted, strict }) => {
            let strict = strict.unzip();
            let counts = BothWays { accepted: accepted.0, strict: strict.0 };
            (Ok(counts), Some(BothWays { accepted: accepted.1, strict: strict.1 }))
        }
        Err(problem) => (Err(problem), None),
    };
    ConfidenceResult::new(scale, result, calibration)
}

/// A warning for each answer beyond both ends of a scale of numbers.
pub fn off_scale(scale: &ConfidenceScale, outcomes: &Outcomes, grades: &StudyGrades) -> Vec<String> {
    let listed = scale
        .confident
        .iter()
        .chain(&scale.unconfident)
        .map(|answer| sheetlab_analysis::cell::number(answer));
    let answers = outcomes.table.numbers(&outcomes.given(&scale.column));
    let (Some(listed), Ok(answers)) = (listed.collect::<Option<Vec<_>>>(), answers) else {
        return Vec::new();
    };
    let low = listed.iter().copied().fold(f64::INFINITY, f64::min);
    let high = listed.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let warnings = grades.attempts().into_iter().zip(answers).filter_map(|(attempt, answer)| {
        let answer = answer.filter(|answer| !(low..=high).contains(answer))?;
        Some(format!(
            "The confidence of {} is {answer}, outside the scale from {low} to {high}, and counts as unsure. \
             Correct it, or list it under `missing`.",
            attempt.graded.participant
        ))
    });
    warnings.collect()
}

/// The counts and their tests, with the conditions in the study's order and spelling.
pub fn assess(
    table: &Table,
    design: &Design,
    scale: &ConfidenceScale,
    correct: &str,
    declared: &[&str],
) -> Result<(Stratified<Vec<SelfAssessment>>, Calibration), TableError> {
    let mut counts = self_assessment(table, design, scale, correct)?;
    let mut tests = calibration(table, design, scale, correct)?;
    let strata = counts.strata.iter_mut().map(|stratum| &mut stratum.result);
    for groups in strata.chain([&mut counts.pooled]).chain(tests.extremes.iter_mut().flatten()) {
        groups.iter_mut().for_each(|group| group.condition = as_declared(&group.condition, declared));
        groups.sort_by_key(|group| counts::place(&group.condition, declared));
    }
    for name in tests.separation.iter_mut().filter_map(|group| group.condition.as_mut()) {
        *name = as_declared(name, declared);
    }
    tests.separation.sort_by_key(|group| counts::place(group.condition.as_deref().unwrap_or(""), declared));
    Ok((counts, tests))
}

/// A bad column stops only the results that rest on it.
fn both_ways<Way: Copy, T>(
    accepted: Way,
    strict: Option<Way>,
    analyse: impl Fn(Way) -> Result<T, TableError>,
) -> Result<BothWays<T>, String> {
    let analyse = |way| analyse(way).map_err(|error| error.to_string());
    Ok(BothWays { accepted: analyse(accepted)?, strict: strict.map(analyse).transpose()? })
}
