//! The tests of one group against a fixed value, and of pairs.

use statrs::distribution::{Beta, ContinuousCDF};

use super::{Hypothesis, Measure, Method, Run};
use crate::{
    Differences, Effect, binomial, one_sample_cohen_d, one_sample_hodges_lehmann, one_sample_t, proportion,
    signed_rank, stats::binomial_of_participants,
};

/// Each value is one participant's, and may be the mean of several of the `attempts`.
pub(super) fn run(
    method: Method,
    values: &[f64],
    attempts: usize,
    hypothesis: &Hypothesis,
) -> Result<Run, String> {
    let (fixed, direction) = (hypothesis.against.unwrap_or(0.0), hypothesis.direction);
    let paired = hypothesis.paired_with.is_some();
    if method == Method::Binomial {
        return if paired { mcnemar(values, hypothesis) } else { of_share(values, attempts, hypothesis) };
    }
    let differences =
        Differences::from_fixed(values, fixed).ok_or("the values are too large to calculate with")?;
    let d = (Measure::CohenD, one_sample_cohen_d(&differences));
    let shift = (Measure::Shift, Some(one_sample_hodges_lehmann(&differences)));
    if method == Method::T {
        let test = one_sample_t(&differences, direction).ok_or("a t-test needs a spread of values")?;
        let run = Run::new(if paired { "paired t-test" } else { "one-sample t-test" }, test.p);
        return Ok(run
            .with("t", test.t, &[test.df])
            .sized(0.0, [d, (Measure::MeanDifference, Some(test.difference)), shift]));
    }
    let test =
        signed_rank(&differences, direction).ok_or_else(|| format!("everyone has the value {fixed}"))?;
    let run =
        Run::exact_or_normal("Wilcoxon signed-rank test", test.p_exact, test.p_normal).with("V", test.v, &[]);
    let run = run.sized(0.0, [shift, d]);
    // With many ties the shift can be 0 although the test finds a difference.
    let ranked = (values.len() - test.zeros) as f64;
    Ok(Run { higher: Some(test.v > ranked * (ranked + 1.0) / 4.0), unranked: test.zeros, ..run })
}

fn count(values: &[f64], wanted: f64) -> usize {
    values.iter().filter(|value| **value == wanted).count()
}

fn of_share(values: &[f64], attempts: usize, hypothesis: &Hypothesis) -> Result<Run, String> {
    const NO_SHARE: &str =
        "the outcome is 0 or 1, so the fixed value must be a share between them, such as 0.8";
    let share = hypothesis.against.filter(|share| *share > 0.0 && *share < 1.0).ok_or(NO_SHARE)?;
    let yes = count(values, 1.0);
    if yes + count(values, 0.0) < values.len() {
        let (p, effect) =
            binomial_of_participants(values, attempts, share, hypothesis.direction).ok_or(NO_SHARE)?;
        let run = Run::new("binomial test at the effective sample size", p);
        return Ok(run.sized(share, [(Measure::Share, Some(effect))]));
    }
    let p = binomial(yes, values.len(), share, hypothesis.direction).ok_or(NO_SHARE)?;
    let run = Run { exact: true, ..Run::new("exact binomial test", p) };
    Ok(run.sized(share, [(Measure::Share, proportion(yes, values.len()))]))
}

/// Only the pairs that changed count. The interval is Clopper and Pearson's, as odds.
fn mcnemar(differences: &[f64], hypothesis: &Hypothesis) -> Result<Run, String> {
    if hypothesis.against.is_some_and(|fixed| fixed != 0.0) {
        return Err("pairs of 0 or 1 cannot be tested against a fixed value".to_owned());
    }
    // A participant with several pairs counts once, by the sign of their mean.
    let [up, down] = [1.0, -1.0].map(|sign| differences.iter().filter(|value| **value * sign > 0.0).count());
    let p = binomial(up, up + down, 0.5, hypothesis.direction).filter(|_| up + down > 0);
    let run = Run { exact: true, ..Run::new("exact McNemar test", p.ok_or("no pair differs")?) };
    let lowest_odds = |yes: usize, no: usize| {
        let share = Beta::new(yes as f64, no as f64 + 1.0).map_or(0.0, |beta| beta.inverse_cdf(0.025));
        share / (1.0 - share)
    };
    let odds = Effect {
        estimate: up as f64 / down as f64,
        low: lowest_odds(up, down),
        high: 1.0 / lowest_odds(down, up),
    };
    Ok(run.sized(1.0, [(Measure::OddsRatio, Some(odds))]))
}
