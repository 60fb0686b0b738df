//! A hypothesis's result in sentences.

use sheetlab_analysis::{Alternative, Comparison, Group, Hypothesis};

use super::Finding;
use crate::{
    HypothesisResult,
    words::{counted, effect, evidence, listed, number, p_clause, share, test_name},
};

pub(super) fn finding(tested: &HypothesisResult, place: usize) -> Finding {
    let hypothesis = &tested.hypothesis;
    let name = format!("{}{}", tested.name, if hypothesis.exploratory { " (exploratory)" } else { "" });
    let section = format!("hypothesis-{place}");
    let untested =
        |detail| Finding { section: section.clone(), lead: format!("{name} was not tested."), detail };
    let result = match &tested.result {
        Ok(result) => result,
        Err(problem) => return untested(problem.clone()),
    };
    let pooled = &result.accepted.pooled;
    let Some((found, test)) = evidence(pooled, hypothesis.alpha).zip(pooled.test.as_ref()) else {
        return untested(pooled.notes.join(" "));
    };
    let sided = if hypothesis.direction == Alternative::TwoSided { "" } else { "one-sided " };
    let mut detail = format!("{}; {found} by the {sided}{}.", described(pooled, hypothesis), test_name(test));
    if let Some(repeated) = &pooled.repeated {
        detail += &format!(" These are attempts of {}", counted(repeated.participants, "participant"));
        detail += &if repeated.dropouts > 0 {
            format!(", of whom {} did not complete all.", repeated.dropouts)
        } else {
            ".".to_owned()
        };
    }
    if !pooled.pairs.is_empty() {
        detail += &differing_pairs(&pooled.pairs, hypothesis.alpha);
    }
    if let Some(extremes) = &pooled.extremes {
        let unknown = counted(extremes.unknown, "unknown grade");
        detail += &if extremes.same_conclusion {
            // Only with two groups or one are the ends of the range the best and the worst case.
            let cases = if pooled.groups.len() > 2 { "extreme cases tried" } else { "best and worst case" };
            format!(" The conclusion holds in the {cases} for {unknown}.")
        } else {
            format!(" The conclusion could change with {unknown}.")
        };
    }
    if let Some(strict) = result.strict.as_ref().map(|strict| &strict.pooled) {
        let strictly = evidence(strict, hypothesis.alpha)
            .map(|found| format!("{} ({found})", conclusion(strict, hypothesis)));
        detail +=
            &format!(" With no fault forgiven: {}.", strictly.as_deref().unwrap_or("no test is possible"));
        if strict.extremes.as_ref().is_some_and(|extremes| !extremes.same_conclusion) {
            detail += " That could change with the unknown grades.";
        }
    }
    for family in tested.families.iter().map(|ways| &ways.accepted) {
        let Some(together) = family.pooled else { continue };
        let random = together.random.map(|mean| format!(", and {} with random effects", effect(mean.effect)));
        detail += &format!(
            " Over {} studies, {} is {} with a fixed effect{}.",
            family.studies.len(),
            family.measure,
            effect(together.fixed.effect),
            random.unwrap_or_default()
        );
    }
    Finding { section, lead: format!("{name} — {}.", conclusion(pooled, hypothesis)), detail }
}

fn differing_pairs(pairs: &[Comparison], alpha: f64) -> String {
    let differing = pairs.iter().filter_map(|pair| {
        let test = pair.test.as_ref().filter(|test| test.significant)?;
        let way = if test.higher == Some(true) { "higher" } else { "lower" };
        let p = p_clause(test.p_holm.unwrap_or(test.p), alpha);
        Some(format!("{way} in {} than in {} ({p})", pair.groups[0].name, pair.groups[1].name))
    });
    match Vec::from_iter(differing).as_slice() {
        [] => " After Holm’s correction, no single pair differs significantly.".to_owned(),
        found => format!(" After Holm’s correction of the pairs, it is {}.", listed(found)),
    }
}

/// Medians, or counts for an outcome of 0 or 1, whose median says nothing.
fn described(comparison: &Comparison, hypothesis: &Hypothesis) -> String {
    let part = |group: &Group| {
        let place = if hypothesis.compare.is_empty() { String::new() } else { format!(" in {}", group.name) };
        if comparison.binary {
            return format!("{}{place}", share(group.ones(), group.n));
        }
        let median = group.summary.map(|summary| number(summary.median)).unwrap_or_default();
        format!("{median}{place} (n\u{a0}=\u{a0}{})", group.n)
    };
    let (quantity, parts) =
        (hypothesis.quantity(), listed(&comparison.groups.iter().map(part).collect::<Vec<_>>()));
    if comparison.binary {
        format!("The value of {quantity} is 1 for {parts}")
    } else {
        format!("The median of {quantity} is {parts}")
    }
}

/// A p-value above alpha does not show that the groups are alike, so the words never say that.
fn conclusion(comparison: &Comparison, hypothesis: &Hypothesis) -> String {
    let found = comparison.test.as_ref().filter(|test| test.significant);
    let (than, from) = match (&hypothesis.compare[..], &hypothesis.paired_with, hypothesis.against) {
        (several @ [_, _, _, ..], ..) => {
            return format!(
                "{} difference among {}",
                if found.is_some() { "a" } else { "no significant" },
                listed(several)
            );
        }
        ([first, second], ..) => {
            (format!("in {first} than in {second}"), format!("between {first} and {second}"))
        }
        (_, Some(other), None) => (
            format!("in {} than in {other}", hypothesis.outcome),
            format!("between {} and {other}", hypothesis.outcome),
        ),
        (.., fixed) => (format!("than {}", fixed.unwrap_or(0.0)), format!("from {}", fixed.unwrap_or(0.0))),
    };
    match (found, hypothesis.direction) {
        (None, Alternative::TwoSided) => format!("no significant difference {from}"),
        (Some(test), Alternative::TwoSided) => {
            format!("{} {than}", if test.higher == Some(true) { "higher" } else { "lower" })
        }
        (_, direction) => {
            let way = if direction == Alternative::Less { "lower" } else { "higher" };
            format!("{}{way} {than}", if found.is_some() { "" } else { "not significantly " })
        }
    }
}
