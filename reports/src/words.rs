//! Numbers and lists as a paper prints them.

use sheetlab_analysis::{
    Comparison, Effect, EffectSize, Hypothesis, Measure, MetaAnalysis, Method, Question, Test,
};

use crate::user_text::clipped;

/// `1 workbook`, `2 workbooks`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `a`, `a and b`, `a, b and c`.
pub fn listed(items: &[String]) -> String {
    match items {
        [rest @ .., last] if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// With a true minus sign, and none before a zero.
pub(crate) fn fixed(value: f64, decimals: usize) -> String {
    let digits = format!("{:.decimals$}", value.abs());
    if value < 0.0 && digits.contains(|c| ('1'..='9').contains(&c)) { format!("−{digits}") } else { digits }
}

/// Two decimals, or three significant digits for a small value.
pub(crate) fn precise(value: f64) -> String {
    let size = value.abs();
    if size >= 1e12 || (size > 0.0 && size < 1e-6) {
        return format!("{value:.2e}").replace('-', "−");
    }
    let decimals = if size > 0.0 && size < 0.1 { (2.0 - size.log10().floor()) as usize } else { 2 };
    fixed(value, decimals)
}

/// [`precise`] without trailing zeros.
pub(crate) fn number(value: f64) -> String {
    let text = precise(value);
    if text.contains('e') { text } else { text.trim_end_matches('0').trim_end_matches('.').to_owned() }
}

/// Three decimals, or more where three would put the value on the wrong side of `alpha`.
pub(crate) fn p_value(p: f64, alpha: f64) -> String {
    if p < 0.001 && alpha < 0.001 {
        return format!("{p:.3e}").replace('-', "−");
    }
    if p < 0.001 {
        return "<\u{a0}0.001".to_owned();
    }
    let faithful = |text: &String| text.parse().is_ok_and(|shown: f64| (shown <= alpha) == (p <= alpha));
    (3..10).map(|decimals| fixed(p, decimals)).find(faithful).unwrap_or_else(|| p.to_string())
}

/// `p = 0.032` or `p < 0.001`.
pub(crate) fn p_clause(p: f64, alpha: f64) -> String {
    format!("p\u{a0}{}{}", if p < 0.001 && alpha >= 0.001 { "" } else { "=\u{a0}" }, p_value(p, alpha))
}

/// Two decimals, or what it takes to tell a small value from 0.
fn bound(value: f64) -> String {
    match value {
        f64::INFINITY => "∞".to_owned(),
        f64::NEG_INFINITY => "−∞".to_owned(),
        _ if (0.01..1e12).contains(&value.abs()) || value.abs() < 1e-12 => fixed(value, 2),
        _ if (0.001..0.01).contains(&value.abs()) => fixed(value, 3),
        _ => precise(value),
    }
}

/// `−0.31, 95% CI −0.55 to 0.02`.
pub(crate) fn effect(effect: Effect) -> String {
    let [estimate, low, high] = [effect.estimate, effect.low, effect.high].map(bound);
    format!("{estimate}, 95%\u{a0}CI {low} to {high}")
}

/// `−0.31 (−0.55 to 0.02)`.
pub(crate) fn interval(effect: Effect) -> String {
    bounds(vec![effect.estimate, effect.low, effect.high])
}

/// [`interval`] for templates, of an estimate and its ends.
pub(crate) fn bounds(values: Vec<f64>) -> String {
    let texts: Vec<_> = values.into_iter().map(bound).collect();
    texts
        .split_first()
        .map(|(estimate, ends)| format!("{estimate} ({})", ends.join(" to ")))
        .unwrap_or_default()
}

/// `Cliff’s δ`, or `Cliff’s δ of a − b`.
pub(crate) fn measure(size: &EffectSize) -> String {
    let pair =
        size.between.as_ref().map(|[first, second]| format!(" of {} − {}", clipped(first), clipped(second)));
    format!("{}{}", size.measure, pair.unwrap_or_default())
}

/// For templates, which know a measure by its key.
pub(crate) fn measure_of_key(key: String) -> String {
    serde_json::from_value::<Measure>(key.as_str().into()).map_or(key, |measure| measure.to_string())
}

pub(crate) fn question(question: Question) -> &'static str {
    match question {
        Question::Realistic => "judged rightly",
        Question::ConfidentAmongWrong => "confident among wrong",
        Question::ConfidentAmongCorrect => "confident among correct",
        _ => "another share",
    }
}

pub(crate) fn test_name(test: &Test) -> String {
    format!("{}{}", if test.exact && !test.name.contains("exact") { "exact " } else { "" }, test.name)
}

/// `29 + 28`.
pub(crate) fn summed(sizes: impl Iterator<Item = usize>) -> String {
    Vec::from_iter(sizes.map(|n| n.to_string())).join("\u{a0}+\u{a0}")
}

/// The sizes of the groups behind an effect. Where people make several attempts, it counts the people tested.
pub(crate) fn sizes(comparison: &Comparison, size: Option<&EffectSize>) -> String {
    if let Some(repeated) = &comparison.repeated {
        return repeated.tested.iter().sum::<usize>().to_string();
    }
    let pair = size.and_then(|size| size.between.as_ref());
    let groups = comparison.groups.iter().filter(|group| pair.is_none_or(|pair| pair.contains(&group.name)));
    summed(groups.map(|group| group.n))
}

/// The test's own effect, or that of each pair of groups.
pub(crate) fn main_effects(comparison: &Comparison) -> impl Iterator<Item = &EffectSize> {
    let effects = comparison.effects.iter().enumerate();
    effects.filter(|(at, size)| *at == 0 || size.between.is_some()).map(|(_, size)| size)
}

/// The effect with its interval, the sizes of the groups, and the p-value.
pub(crate) fn evidence(comparison: &Comparison, alpha: f64) -> Option<String> {
    let test = comparison.test.as_ref()?;
    let stated = |size: &EffectSize| format!("{}\u{a0}=\u{a0}{}", measure(size), effect(size.effect));
    let effects = match Vec::from_iter(main_effects(comparison).map(stated)) {
        none if none.is_empty() => "no effect can be estimated".to_owned(),
        effects => effects.join("; "),
    };
    let p = match test.p_holm {
        Some(corrected) => format!("{} after Holm’s correction", p_clause(corrected, alpha)),
        None => p_clause(test.p, alpha),
    };
    let unit = if comparison.repeated.is_some() { " participants" } else { "" };
    Some(format!("{effects}; n\u{a0}=\u{a0}{}{unit}; {p}", sizes(comparison, None)))
}

/// What a hypothesis measures, as it stands within a sentence.
pub(crate) fn outcome(hypothesis: &Hypothesis) -> String {
    hypothesis.label.clone().unwrap_or_else(|| hypothesis.quantity())
}

/// The same for an axis.
pub(crate) fn outcome_title(hypothesis: &Hypothesis) -> String {
    let outcome = outcome(hypothesis);
    capitalised(outcome.strip_prefix("the ").unwrap_or(&outcome))
}

/// What one group is compared with.
pub(crate) fn fixed_value(hypothesis: &Hypothesis, comparison: &Comparison) -> String {
    let value = hypothesis.against.unwrap_or(0.0);
    let is_share = comparison.effects.first().is_some_and(|size| size.measure == Measure::Share);
    if is_share { format!("{}%", number(100.0 * value)) } else { value.to_string().replace('-', "−") }
}

/// Each group's typical value, and its name. A share has none.
///
/// Means stand in where the test is of means, and where the medians do not show which way it goes.
pub(crate) fn centres(comparison: &Comparison) -> (&'static str, Vec<String>) {
    if comparison.binary {
        return ("", comparison.groups.iter().map(|group| share(group.ones(), group.n)).collect());
    }
    let summaries = Vec::from_iter(comparison.groups.iter().filter_map(|group| group.summary));
    let suit_medians = comparison.test.as_ref().is_none_or(|test| {
        let are_telling = match &summaries[..] {
            [first, second] => {
                first.median != second.median && test.higher == Some(first.median > second.median)
            }
            _ => true,
        };
        are_telling
            && matches!(
                test.method,
                Method::RankSum | Method::SignedRank | Method::KruskalWallis | Method::Crossover
            )
    });
    let values =
        summaries.iter().map(|summary| number(if suit_medians { summary.median } else { summary.mean }));
    (if suit_medians { "median" } else { "mean" }, values.collect())
}

/// `3 in the plain condition and 5 in the helped one`, from each value and its condition.
pub(crate) fn by_condition<'a>(parts: impl IntoIterator<Item = (String, &'a str)>) -> String {
    let part =
        |(at, (value, name))| format!("{value} in the {name} {}", if at == 0 { "condition" } else { "one" });
    listed(&Vec::from_iter(parts.into_iter().enumerate().map(part)))
}

/// `2 correct and 1 open`, without what nobody has.
pub(crate) fn nonzero<const N: usize>(counts: [(usize, &str); N]) -> String {
    let counts = counts.into_iter().filter(|(count, _)| *count > 0);
    listed(&Vec::from_iter(counts.map(|(count, what)| format!("{count} {what}"))))
}

/// [`listed`], with only the number of those past `most`.
pub(crate) fn some_of(items: &[String], most: usize) -> String {
    match items.split_at_checked(most) {
        Some((named, others)) if others.len() > 1 => {
            listed(&[named, &[counted(others.len(), "other")]].concat())
        }
        _ => listed(items),
    }
}

/// For the start of a sentence.
pub(crate) fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// `I² = 40%, τ² = 0.05, Q(2) = 3.3, p = 0.192`.
pub(crate) fn heterogeneity(pooled: &MetaAnalysis) -> String {
    let (spread, tau2) = (pooled.heterogeneity, pooled.random.map_or(0.0, |random| random.tau2));
    let (q, p) = (number(spread.q), p_clause(spread.p, 0.05));
    format!("I² = {:.0}%, τ² = {}, Q({}) = {q}, {p}", 100.0 * spread.i2, number(tau2), spread.df)
}

/// `3 of 8 (38%)`. Only none is 0% and only all is 100%.
pub(crate) fn share(count: usize, of: usize) -> String {
    if of == 0 {
        return "0 of 0".to_owned();
    }
    let percent = match (200 * count + of) / (2 * of) {
        0 if count > 0 => "<1".to_owned(),
        100 if count < of => ">99".to_owned(),
        percent => percent.to_string(),
    };
    format!("{count} of {of} ({percent}%)")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_never_carries_a_p_value_across_alpha() {
        assert_eq!(p_value(0.0504, 0.05), "0.0504");
        assert_eq!(p_value(0.0496, 0.05), "0.050");
        assert_eq!(p_value(0.00004, 0.05), "<\u{a0}0.001");
    }

    #[test]
    fn numbers_keep_their_meaning_when_shortened() {
        let shown = [0.0, 100.0, -2.504, 0.001234, 1.5e15].map(number);
        assert_eq!(shown, ["0", "100", "−2.5", "0.00123", "1.50e15"]);
        assert_eq!(fixed(-0.001, 2), "0.00");
        assert_eq!(share(499, 500), "499 of 500 (>99%)");
    }
}
