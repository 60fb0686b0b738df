//! The worth and the rate of return of a series of cash flows.

use sheetlab_model::ErrorValue;

use super::{Call, Function, eager};
use crate::calc::operand::{Operand, Outcome, require};

pub(super) const FUNCTIONS: &[Function] = &[
    eager("XNPV", "xaa", |call| match (call.number(0)?, dated_flows(call)?) {
        (rate, flows) if rate > 0.0 => Ok(present_value(&flows, rate).into()),
        _ => call.unsupported("a rate that is not positive"),
    }),
    eager("MIRR", "avv", modified_rate),
];

/// An amount, and the years from the first flow to it.
type Flow = (f64, f64);

fn present_value(flows: &[Flow], rate: f64) -> f64 {
    flows.iter().map(|(amount, years)| amount / (1.0 + rate).powf(*years)).sum()
}

fn dated_flows(call: &mut Call) -> Outcome<Vec<Flow>> {
    let ((rows, columns), other) = (call.size(1)?, call.size(2)?);
    require(rows * columns == other.0 * other.1, ErrorValue::Num)?;
    let [amounts, dates] = call.pairs(1)?;
    if amounts.len() != rows * columns || dates.iter().any(|&date| date < dates[0] || date.fract() != 0.0) {
        return call.unsupported("gaps, times of day or dates before the first");
    }
    Ok(amounts.into_iter().zip(&dates).map(|(amount, date)| (amount, (date - dates[0]) / 365.0)).collect())
}

fn modified_rate(call: &mut Call) -> Outcome<Operand> {
    let (amounts, finance, reinvestment) = (call.numbers_of(0)?, call.number(1)?, call.number(2)?);
    if finance <= -1.0 || reinvestment <= -1.0 {
        return call.unsupported("a rate of -100% or less");
    }
    let (gains, costs): (Vec<Flow>, Vec<Flow>) =
        amounts.iter().copied().zip((0..).map(f64::from)).partition(|flow| flow.0 >= 0.0);
    let (gains, costs) = (present_value(&gains, reinvestment), -present_value(&costs, finance));
    require(gains > 0.0 && costs > 0.0, ErrorValue::DivisionByZero)?;
    Ok(((gains / costs).powf(1.0 / (amounts.len() - 1) as f64) * (1.0 + reinvestment) - 1.0).into())
}
