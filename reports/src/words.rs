//! Numbers and lists as a paper prints them.

use sheetlab_analysis::{Comparison, Effect, EffectSize, Measure, MetaAnalysis, Question, Test};

use crate::user_text::clipped;

/// `1 workbook`, `2 workbooks`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `a`, `a and b`, `a, b and c`.
pub(crate) fn listed(items: &[String]) -> String {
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

/// The test's effect with its interval, and the p-value.
pub(crate) fn evidence(comparison: &Comparison, alpha: f64) -> Option<String> {
    let test = comparison.test.as_ref()?;
    let sizes = comparison.effects.iter().enumerate().filter(|(at, size)| *at == 0 || size.between.is_some());
    let sizes: String =
        sizes.map(|(_, size)| format!("{}\u{a0}=\u{a0}{}; ", measure(size), effect(size.effect))).collect();
    let holm = test.p_holm.map(|p| format!(" ({} after Holm’s correction)", p_value(p, alpha)));
    Some(format!("{sizes}{}{}", p_clause(test.p, alpha), holm.unwrap_or_default()))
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
