//! Makes up the first hidden scenarios.

use sheetlab_model::Value;
use sheetlab_workbook::{Calculator, Workbook};

use super::cells::{Choice, Input, gives_value};

pub struct Scenario {
    pub name: &'static str,
    /// One for each input.
    pub values: Vec<f64>,
    /// One for each output.
    pub results: Vec<Option<Value>>,
}

/// Whether the input with this index goes up, or `None` if it stays.
type Direction = fn(usize) -> Option<bool>;

const PLANS: [(&str, Direction); 5] = [
    ("the solution's values", |_| None),
    ("higher", |_| Some(true)),
    ("lower", |_| Some(false)),
    ("high and low", |index| Some(index.is_multiple_of(2))),
    ("low and high", |index| Some(!index.is_multiple_of(2))),
];

pub fn propose(book: &Workbook, choice: &Choice) -> Vec<Scenario> {
    let mut scenarios: Vec<Scenario> = Vec::new();
    for (round, (name, direction)) in PLANS.into_iter().enumerate() {
        let mut calculator = Calculator::new(book);
        let mut values = Vec::new();
        for (index, input) in choice.inputs.iter().enumerate() {
            // Each input moves by its own factor, so that mixing two of them up shows.
            let factor = 1.5 + ((index * 5 + round * 3) % 13) as f64 * 0.25;
            let mut value = direction(index).map_or(input.value, |up| moved(input, up, factor));
            calculator.set_value(input.at.cell, Value::Number(value));
            if !choice.outputs.iter().all(|output| gives_value(&mut calculator, output.cell)) {
                calculator.restore(input.at.cell);
                value = input.value;
            }
            values.push(value);
        }
        if scenarios.iter().all(|earlier| earlier.values != values) {
            let results = choice.outputs.iter().map(|output| calculator.value(output.cell).ok()).collect();
            scenarios.push(Scenario { name, values, results });
        }
    }
    scenarios
}

/// Whole numbers stay whole, shares stay below 1, and data pass the ends of their column.
fn moved(input: &Input, up: bool, factor: f64) -> f64 {
    let (low, high) = input.extremes.unwrap_or((input.value, input.value));
    let is_share = low >= 0.0 && high < 1.0 && high > 0.0;
    let value = match up {
        true if is_share => high + (1.0 - high) * factor / 20.0,
        true if high == 0.0 => 8.0 * factor,
        true => high * factor,
        false => low / factor,
    };
    if input.value.fract() == 0.0 && !is_share {
        if up { value.ceil() } else { value.floor() }
    } else {
        format!("{value:.3e}").parse().unwrap_or(value)
    }
}
