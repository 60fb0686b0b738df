//! Makes a failing sequence short and plain.

use sheetlab_model::Value;

use super::Step;

/// Drops steps and then simplifies values, until no single change of either kind still fails.
pub(super) fn shrink(
    mut steps: Vec<Step>,
    allows: impl Fn(&Step) -> bool,
    mut fails: impl FnMut(&[Step]) -> bool,
) -> Vec<Step> {
    loop {
        let before = steps.clone();
        for index in (0..steps.len()).rev() {
            let step = steps.remove(index);
            if !fails(&steps) {
                steps.insert(index, step);
            }
        }
        for index in 0..steps.len() {
            let original = steps[index].value.clone();
            let is_simplified = simpler(&original).into_iter().any(|value| {
                steps[index].value = value;
                allows(&steps[index]) && fails(&steps)
            });
            if !is_simplified {
                steps[index].value = original;
            }
        }
        if steps == before {
            return steps;
        }
    }
}

/// Simplest first. Each is strictly simpler than `value`, so that shrinking ends.
fn simpler(value: &Value) -> Vec<Value> {
    match value {
        Value::Number(number) => rounder(*number).into_iter().map(Value::Number).collect(),
        Value::Text(text) => {
            let beginnings = text.char_indices().skip(1).map(|(end, _)| Value::from(&text[..end]));
            [Value::Empty].into_iter().chain(beginnings).collect()
        }
        _ => Vec::new(),
    }
}

/// Numbers with fewer decimals, then fewer digits, then nearer to zero.
fn rounder(number: f64) -> Vec<f64> {
    let rank = |number: f64| {
        let text = number.abs().to_string();
        let decimals = text.split_once('.').map_or(0, |(_, decimals)| decimals.len());
        // The bits of a positive number sort as the number does.
        (decimals, text.replace('.', "").trim_matches('0').len(), number.abs().to_bits())
    };
    let round = (0..9).flat_map(|power| (1..10).map(move |digit| f64::from(digit * 10_u32.pow(power))));
    let near = (-6..10).flat_map(|power: i32| {
        let units: f64 = format!("{number}e{}", -power).parse().unwrap_or(number);
        [units.floor(), units.ceil()].map(|units| format!("{units}e{power}").parse().unwrap_or(number))
    });
    let round = round.filter(|round| *round <= number.abs()).map(|round| round.copysign(number));
    let mut all: Vec<f64> = [0.0].into_iter().chain(round).chain(near).map(|other| other + 0.0).collect();
    all.retain(|&other| rank(other) < rank(number) && other.abs() <= (10.0 * number.abs()).max(1.0));
    all.sort_by_key(|&other| rank(other));
    all.dedup();
    all
}
