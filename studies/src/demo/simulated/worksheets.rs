//! What a simulated participant of E1 hands in: two scenarios for the tariff Surf, and some faults mended.

use anyhow::{Context, Result};
use sheetlab_workbook::{Patch, SavedValues, Workbook};

use super::Dice;

/// Participants work from the price list, not from the workbook's formulas.
const PRICES_IN_CENTS: [u32; 6] = [15, 12, 19, 12, 1, 7];
const BASE_PRICE_IN_CENTS: u32 = 995;
/// The usage that the task sheet prescribes.
const GIVEN_USAGE: [u32; 6] = [50, 40, 30, 20, 840, 5];
const STUDENT_USAGE: [(u32, u32); 6] = [(0, 30), (5, 60), (5, 40), (60, 150), (2000, 9000), (1, 10)];
const REPAIRS: [(&str, &str, f64); 3] = [
    ("K33", "=D33+E33+F33+G33+H33+I33+J33", 0.85),
    ("K34", "=D34+E34+F34+G34+H34+I34+J34", 0.95),
    ("J34", "=J30", 0.8),
];
const FIRST_INPUT_ROW: usize = 13;
const FIRST_OUTPUT_ROW: usize = 30;

/// The handout as the participant leaves it. Some forget an input, mark a needless cell or miscalculate.
pub fn worksheet(handout: &Workbook, dice: &mut Dice) -> Result<Vec<u8>> {
    let mut patch = Patch::new(handout);
    let cell = |address: String| -> Result<_> {
        handout.find(&address.parse()?).with_context(|| format!("the handout has no {address}"))
    };
    let field = |column: char, row: usize| cell(format!("My scenarios!{column}{row}"));
    patch.set_value(field('A', 9)?, "Filled in by a simulated participant.".into());

    // The seventh cell is the empty one below the inputs.
    let marked = dice.pick(&[(5, 1), (6, 6), (7, 1)]);
    for input in 0..marked {
        patch.set_formula(field('C', FIRST_INPUT_ROW + input)?, &format!("=Dashboard!C{}", 5 + input));
    }
    patch.set_formula(field('C', FIRST_OUTPUT_ROW)?, "=Dashboard!C15");
    patch.set_formula(field('C', FIRST_OUTPUT_ROW + 1)?, "=Dashboard!D15");

    let invented = STUDENT_USAGE.map(|(low, high)| dice.around(low, high));
    for (column, usage) in [('D', GIVEN_USAGE), ('E', invented)] {
        for input in 0..marked {
            let value = usage.get(input).copied().unwrap_or(0);
            patch.set_value(field(column, FIRST_INPUT_ROW + input)?, f64::from(value).into());
        }
        let base_price = if dice.chance(0.15) { 0 } else { BASE_PRICE_IN_CENTS };
        let cents =
            base_price + usage.iter().zip(PRICES_IN_CENTS).map(|(used, price)| used * price).sum::<u32>();
        for (row, cents) in [(FIRST_OUTPUT_ROW, cents), (FIRST_OUTPUT_ROW + 1, cents * 12)] {
            patch.set_value(field(column, row)?, (f64::from(cents) / 100.0).into());
        }
    }

    for (address, formula, probability) in REPAIRS {
        if dice.chance(probability) {
            patch.set_formula(cell(format!("Calculation!{address}"))?, formula);
        }
    }
    Ok(patch.write(SavedValues::Refreshed)?)
}
