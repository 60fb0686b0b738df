//! Rounding and arithmetic.

use sheetlab_model::{ErrorValue, Value};

use super::{Call, Function, eager};
use crate::calc::{
    compare::significant,
    operand::{Operand, Outcome, require},
    operators::{divide, power},
};

pub(super) const FUNCTIONS: &[Function] = &[
    eager("ROUND", "vv", |call| to_digits(call, f64::round)),
    eager("ROUNDUP", "vv", |call| to_digits(call, away_from_zero)),
    eager("ROUNDDOWN", "vv", |call| to_digits(call, f64::trunc)),
    eager("TRUNC", "v|v", |call| to_digits(call, f64::trunc)),
    eager("INT", "v", |call| Ok(whole(call.number(0)?, f64::floor).into())),
    eager("EVEN", "v", |call| Ok((2.0 * whole(call.number(0)? / 2.0, away_from_zero)).into())),
    eager("ODD", "v", odd),
    eager("MROUND", "xx", nearest_multiple),
    eager("CEILING", "vv", |call| signed_multiple(call, f64::ceil, Ok(0.0))),
    eager("FLOOR", "vv", |call| signed_multiple(call, f64::floor, Err(ErrorValue::DivisionByZero))),
    eager("CEILING.MATH", "v|vv", |call| unsigned_multiple(call, f64::ceil, f64::floor)),
    eager("FLOOR.MATH", "v|vv", |call| unsigned_multiple(call, f64::floor, f64::ceil)),
    eager("CEILING.PRECISE ISO.CEILING", "v|v", |call| unsigned_multiple(call, f64::ceil, f64::ceil)),
    eager("FLOOR.PRECISE", "v|v", |call| unsigned_multiple(call, f64::floor, f64::floor)),
    eager("MOD", "vv", remainder),
    eager("QUOTIENT", "xx", |call| Ok(divide(call.number(0)?, call.number(1)?)?.trunc().into())),
    eager("GCD", "a*a", |call| of_whole_numbers(call, 0, |a, b| Some(common_divisor(a, b)))),
    eager("LCM", "a*a", |call| {
        of_whole_numbers(call, 1, |a, b| a.checked_mul(b / common_divisor(a, b).max(1)))
    }),
    eager("ABS", "v", |call| Ok(call.number(0)?.abs().into())),
    eager("SIGN", "v", |call| Ok(call.number(0).map(|x| if x == 0.0 { 0.0 } else { x.signum() })?.into())),
    eager("POWER", "vv", |call| Ok(power(call.number(0)?, call.number(1)?)?.into())),
    eager("SQRT", "v", |call| Ok(call.number(0)?.sqrt().into())),
    eager("EXP", "v", |call| Ok(call.number(0)?.exp().into())),
    eager("LN", "v", |call| Ok(call.number(0)?.ln().into())),
    eager("LOG10", "v", |call| Ok(call.number(0)?.log10().into())),
    eager("LOG", "v|v", logarithm),
    eager("PI", "", |_| Ok(std::f64::consts::PI.into())),
];

/// From here on, a number does not hold every whole number.
const MAX_WHOLE: f64 = (1_u64 << 53) as f64;

type Rounding = fn(f64) -> f64;

fn away_from_zero(number: f64) -> f64 {
    number.abs().ceil().copysign(number)
}

/// Rounds what the number is at 15 digits, so that 434.99999999999994 counts as 435.
fn whole(number: f64, rounding: Rounding) -> f64 {
    let margin = number.abs() * 1e-14;
    let rounded = rounding(number);
    if number.fract() == 0.0 || rounding(number - margin) == rounding(number + margin) {
        rounded
    } else {
        rounding(significant(number))
    }
}

pub(super) fn round(number: f64, digits: i64, rounding: Rounding) -> f64 {
    let scale = 10_f64.powi(digits.abs().min(308) as i32);
    if digits < 0 {
        whole(number / scale, rounding) * scale
    } else if (number * scale).abs() >= 1e15 {
        number
    } else {
        whole(number * scale, rounding) / scale
    }
}

fn to_digits(call: &mut Call, rounding: Rounding) -> Outcome<Operand> {
    Ok(round(call.number(0)?, call.integer(1)?, rounding).into())
}

fn odd(call: &mut Call) -> Outcome<Operand> {
    let number = call.number(0)?;
    let magnitude = 2.0 * whole((number.abs() + 1.0) / 2.0, f64::ceil) - 1.0;
    Ok(if number < 0.0 { -magnitude } else { magnitude }.into())
}

fn multiple(number: f64, step: f64, rounding: Rounding) -> f64 {
    if step == 0.0 { 0.0 } else { whole(number / step, rounding) * step }
}

fn nearest_multiple(call: &mut Call) -> Outcome<Operand> {
    let (number, step) = (call.number(0)?, call.number(1)?);
    require(number * step >= 0.0, ErrorValue::Num)?;
    // Excel documents the direction as undefined here.
    if step.fract() != 0.0 && (number / step).fract() != 0.5 && significant(number / step).fract() == 0.5 {
        return call.unsupported("a number halfway between two decimal multiples");
    }
    Ok(multiple(number, step, f64::round).into())
}

fn signed_multiple(
    call: &mut Call,
    rounding: Rounding,
    for_zero: Result<f64, ErrorValue>,
) -> Outcome<Operand> {
    let (number, step) = (call.number(0)?, call.number(1)?);
    require(number <= 0.0 || step >= 0.0, ErrorValue::Num)?;
    Ok(if step == 0.0 && number != 0.0 { for_zero? } else { multiple(number, step, rounding) }.into())
}

/// A third argument other than 0 turns the direction for negative numbers.
fn unsigned_multiple(call: &mut Call, rounding: Rounding, turned: Rounding) -> Outcome<Operand> {
    let number = call.number(0)?;
    let step = if call.given(1) { call.number(1)?.abs() } else { 1.0 };
    let turns = call.number(2)? != 0.0 && number < 0.0;
    Ok(multiple(number, step, if turns { turned } else { rounding }).into())
}

fn remainder(call: &mut Call) -> Outcome<Operand> {
    let (number, divisor) = (call.number(0)?, call.number(1)?);
    require(divide(number, divisor)?.abs() < 1_125_900_000_000.0, ErrorValue::Num)?;
    let rest = number % divisor;
    Ok(if rest != 0.0 && (rest < 0.0) != (divisor < 0.0) { rest + divisor } else { rest }.into())
}

fn common_divisor(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { common_divisor(b, a % b) }
}

fn of_whole_numbers(call: &mut Call, start: u64, combine: fn(u64, u64) -> Option<u64>) -> Outcome<Operand> {
    let numbers = call.numbers(call.arguments)?;
    let mut count = 0;
    for index in 0..call.arguments.len() {
        count += call.array(index)?.count();
    }
    if count != numbers.len()
        || (0..call.arguments.len()).any(|index| matches!(call.raw(index), Value::Bool(_)))
    {
        return call.unsupported("an empty cell, text or a truth value");
    }
    let step = |so_far, &number: &f64| {
        combine(so_far, number as u64)
            .filter(|&result| (0.0..MAX_WHOLE).contains(&number) && (result as f64) < MAX_WHOLE)
    };
    Ok((numbers.iter().try_fold(start, step).ok_or(ErrorValue::Num)? as f64).into())
}

fn logarithm(call: &mut Call) -> Outcome<Operand> {
    let (number, base) = (call.number(0)?, call.number_or(1, 10.0)?);
    require(number > 0.0 && base > 0.0, ErrorValue::Num)?;
    Ok(if base == 10.0 { number.log10() } else { divide(number.ln(), base.ln())? }.into())
}
