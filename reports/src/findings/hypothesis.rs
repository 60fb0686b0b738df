//! A hypothesis's result in sentences.

use sheetlab_analysis::{Alternative, Comparison, Hypothesis};

use super::{Finding, Rank};
use crate::{
    HypothesisResult,
    words::{self, capitalised, counted, effect, evidence, listed},
};

pub(super) fn finding(tested: &HypothesisResult, place: usize) -> Finding {
    let (lead, detail) = sentences(tested).unwrap_or_else(|problem| {
        ("This was not tested.".to_owned(), problem.replacen("No test:", "The reason:", 1))
    });
    let rank = if tested.hypothesis.exploratory { Rank::Exploratory } else { Rank::Main };
    Finding {
        rank,
        subject: Some(tested.name.clone()),
        ..Finding::new(&format!("hypothesis-{place}"), lead, detail)
    }
}

/// The plain sentence and those with the statistics, or why there is no test.
fn sentences(tested: &HypothesisResult) -> Result<(String, String), String> {
    let (hypothesis, result) = (&tested.hypothesis, tested.result.as_ref().map_err(Clone::clone)?);
    let pooled = &result.accepted.pooled;
    let found = evidence(pooled, hypothesis.alpha).ok_or_else(|| pooled.notes.join(" "))?;
    let sided = if hypothesis.direction == Alternative::TwoSided { "" } else { ", one-sided" };
    let mut detail = vec![format!("{}{sided}.", capitalised(&found))];
    if let Some(people) = pooled.repeated.as_ref().filter(|people| people.dropouts > 0) {
        let all = counted(people.participants, "participant");
        detail.push(format!("Of {all}, {} did not complete every task.", people.dropouts));
    }
    if !pooled.pairs.is_empty() {
        detail.push(differing_pairs(&pooled.pairs, hypothesis.alpha));
    }
    if let Some(extremes) = pooled.extremes.as_ref().filter(|extremes| !extremes.same_conclusion) {
        detail.push(format!(
            "The conclusion could change with {}.",
            counted(extremes.unknown, "unknown grade")
        ));
    }
    match &result.strict {
        Some(strict) => detail.push(strictly(hypothesis, pooled, &strict.pooled)),
        None if tested.forgives => detail.push("This forgives a fault.".to_owned()),
        None => {}
    }
    for family in tested.families.iter().map(|ways| &ways.accepted) {
        let Some(together) = family.pooled else { continue };
        let random = together.random.map(|mean| format!(", and {} with random effects", effect(mean.effect)));
        detail.push(format!(
            "Over {} studies, {} is {} with a fixed effect{}.",
            family.studies.len(),
            family.measure,
            effect(together.fixed.effect),
            random.unwrap_or_default()
        ));
    }
    Ok((format!("{}: {}.", capitalised(&conclusion(pooled, hypothesis)), values(pooled)), detail.join(" ")))
}

fn strictly(hypothesis: &Hypothesis, accepted: &Comparison, strict: &Comparison) -> String {
    let Some(found) = evidence(strict, hypothesis.alpha) else {
        return "This forgives a fault; with none forgiven, no test is possible.".to_owned();
    };
    let is_same = conclusion_of(strict) == conclusion_of(accepted);
    let conclusion =
        if is_same { "the conclusion is the same".to_owned() } else { conclusion(strict, hypothesis) };
    let is_open = strict.extremes.as_ref().is_some_and(|extremes| !extremes.same_conclusion);
    let doubt = if is_open { ", though the unknown grades could change that" } else { "" };
    format!("This forgives a fault; with none forgiven, {conclusion} ({found}){doubt}.")
}

/// `None` unless a difference was found, and otherwise which way it goes.
pub(super) fn conclusion_of(comparison: &Comparison) -> Option<Option<bool>> {
    comparison.test.as_ref().filter(|test| test.significant).map(|test| test.higher)
}

fn differing_pairs(pairs: &[Comparison], alpha: f64) -> String {
    let differing = pairs.iter().filter_map(|pair| {
        let way = if conclusion_of(pair)? == Some(true) { "higher" } else { "lower" };
        Some(format!(
            "{way} in {} than in {} ({})",
            pair.groups[0].name,
            pair.groups[1].name,
            evidence(pair, alpha)?
        ))
    });
    match Vec::from_iter(differing).as_slice() {
        [] => "After Holm’s correction, no single pair differs significantly.".to_owned(),
        found => format!("It was {}.", listed(found)),
    }
}

/// `a median of 3 against 8.5`, in the order in which the conclusion names the groups.
fn values(comparison: &Comparison) -> String {
    let (centre, values) = words::centres(comparison);
    match (centre, &values[..]) {
        ("", [_, _]) => values.join(" against "),
        ("", _) => listed(&values),
        (_, [_] | [_, _]) => format!("a {centre} of {}", values.join(" against ")),
        _ => format!("{centre}s of {}", listed(&values)),
    }
}

/// A p-value above alpha does not show that the groups are alike, so the words never say that.
fn conclusion(comparison: &Comparison, hypothesis: &Hypothesis) -> String {
    let (outcome, found) = (words::outcome(hypothesis), conclusion_of(comparison));
    let kind = if hypothesis.by.is_some() { "group" } else { "condition" };
    let is_higher = match hypothesis.direction {
        Alternative::TwoSided => found == Some(Some(true)),
        direction => direction == Alternative::Greater,
    };
    let (claim, difference) = match &hypothesis.compare[..] {
        [first, second] => {
            let way = if is_higher { "higher" } else { "lower" };
            (
                format!("{outcome} was {way} in the {first} {kind} than in the {second} one"),
                format!("in {outcome} between the {first} and the {second} {kind}"),
            )
        }
        several @ [_, _, ..] => {
            let among = format!("among the {kind}s {}", listed(several));
            (format!("{outcome} differed {among}"), format!("in {outcome} {among}"))
        }
        one => {
            let place = one.first().map(|name| format!(" in the {name} {kind}")).unwrap_or_default();
            let (way, fixed) =
                (if is_higher { "above" } else { "below" }, words::fixed_value(hypothesis, comparison));
            (format!("{outcome} was {way} {fixed}{place}"), format!("between {outcome}{place} and {fixed}"))
        }
    };
    match (found, hypothesis.direction) {
        (Some(_), _) => claim,
        (None, Alternative::TwoSided) => format!("the data show no clear difference {difference}"),
        (None, _) => format!("the data do not show clearly that {claim}"),
    }
}
