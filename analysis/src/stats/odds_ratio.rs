//! The odds of a yes in the first group over those in the second.

use super::{Alternative, Counts, Effect, TAIL, counts::Discrete, critical_z, solve};

/// No table that fits in memory has a finite log odds ratio beyond this.
const REACH: f64 = 50.0;

/// The conditional maximum-likelihood odds ratio with its exact interval, as it goes with
/// [`fisher`](crate::fisher). Several strata give their common odds ratio, as for the exact [`cmh`](crate::cmh).
///
/// With an empty cell, the estimate and one end can be 0 or **infinite**.
/// `None` if no stratum has both a yes and a no.
pub fn odds_ratio(strata: &[Counts]) -> Option<Effect> {
    let observed: usize = strata.iter().map(Counts::observed).sum();
    let (least, most) = strata.iter().map(Counts::bounds).fold((0, 0), |sum, b| (sum.0 + b.0, sum.1 + b.1));
    if least == most {
        return None;
    }
    // Centred on the observed count, the distribution keeps its precision at both ends of the interval.
    let target = (observed as f64).clamp(least as f64 + 0.5, most as f64 - 0.5);
    let mean = |ln_ratio| strata.iter().map(|counts| counts.distribution(ln_ratio).mean()).sum::<f64>();
    let centre = solve(-REACH, REACH, |ln_ratio| mean(ln_ratio) < target);
    let centred = Discrete::of_strata(strata, centre);
    let tail = |step, side| centred.tilted(step).p_value(observed, side);
    let low = (centre + solve(-REACH, 0.0, |step| tail(step, Alternative::Greater) < TAIL)).exp();
    let high = (centre + solve(0.0, REACH, |step| tail(step, Alternative::Less) > TAIL)).exp();
    Some(if observed == least {
        Effect { estimate: 0.0, low: 0.0, high }
    } else if observed == most {
        Effect { estimate: f64::INFINITY, low, high: f64::INFINITY }
    } else {
        Effect { estimate: centre.exp(), low, high }
    })
}

/// Mantel and Haenszel's common odds ratio, with the interval of Robins, Breslow and Greenland.
/// `None` if it is 0, infinite or undefined.
pub fn mantel_haenszel_odds_ratio(strata: &[Counts]) -> Option<Effect> {
    let (mut above, mut below, mut of_above, mut of_both, mut of_below) = (0.0, 0.0, 0.0, 0.0, 0.0);
    for [a, b, c, d] in strata.iter().map(Counts::cells) {
        let [r, s, p, q] = [a * d, b * c, a + d, b + c].map(|term| term / (a + b + c + d));
        above += r;
        below += s;
        of_above += p * r;
        of_both += p * s + q * r;
        of_below += q * s;
    }
    let variance: f64 =
        (of_above / (above * above) + of_both / (above * below) + of_below / (below * below)) / 2.0;
    let (estimate, factor) = (above / below, (critical_z() * variance.sqrt()).exp());
    (above > 0.0 && below > 0.0).then_some(Effect {
        estimate,
        low: estimate / factor,
        high: estimate * factor,
    })
}
