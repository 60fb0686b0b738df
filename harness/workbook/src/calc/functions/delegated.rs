//! The functions that formualizer calculates.
//!
//! Arguments are converted here, so that it only ever sees numbers. A function is listed only after a comparison
//! with LibreOffice on awkward arguments; `tests/workbook/differential.rs` makes it.

use sheetlab_model::{ErrorValue, Value};

use super::{
    Call, Function, eager,
    library::{self, Argument},
};
use crate::calc::operand::{Operand, Outcome, require};

pub(super) const FUNCTIONS: &[Function] = &[
    eager("SIN COS TAN ASIN ACOS ATAN SINH COSH TANH ASINH ACOSH ATANH DEGREES RADIANS", "v", scalars),
    eager("FACT FISHER FISHERINV GAMMALN NORMSDIST NORMSINV NORM.S.INV", "v", scalars),
    eager("ATAN2 COMBIN PERMUT NORM.S.DIST T.INV T.INV.2T TINV T.DIST.2T T.DIST.RT", "vv", scalars),
    eager("CHISQ.DIST.RT CHIDIST CHISQ.INV.RT CHIINV", "vv", scalars),
    eager("STANDARDIZE NORM.INV NORMINV T.DIST POISSON POISSON.DIST EXPON.DIST EXPONDIST", "vvv", scalars),
    eager("CONFIDENCE CONFIDENCE.NORM CONFIDENCE.T SLN RRI PDURATION", "vvv", scalars),
    eager("NORM.DIST NORMDIST BINOM.DIST BINOMDIST SYD", "vvvv", scalars),
    eager("EFFECT NOMINAL", "xx", scalars),
    eager("PMT PV FV NPER", "vvv|vv", scalars),
    eager("IPMT PPMT", "vvvv|vv", scalars),
    eager("RATE", "vvv|vvv", scalars),
    eager("DDB DB", "vvvv|v", scalars),
    eager("CUMIPMT CUMPRINC", "xxxxxx", scalars),
    eager("GEOMEAN HARMEAN AVEDEV DEVSQ SKEW KURT", "r*r", sample),
    eager("CORREL PEARSON RSQ SLOPE INTERCEPT STEYX COVAR COVARIANCE.P COVARIANCE.S", "aa", paired),
    eager("FORECAST FORECAST.LINEAR", "vaa", paired),
    eager("NPV", "vr*r", |call| {
        let flows = call.numbers(&call.arguments[1..])?;
        library::calculate(call, vec![Argument::Number(call.number(0)?), Argument::List(flows)])
    }),
    eager("IRR", "a|v", internal_rate),
    eager("XNPV", "xaa", |call| {
        require(call.size(1)? == call.size(2)?, ErrorValue::Num)?;
        let ([flows, dates], (rows, columns)) = (pairs(call, 1)?, call.size(1)?);
        let rate = call.number(0)?;
        if flows.len() != rows * columns
            || rate <= 0.0
            || dates.iter().any(|&date| date < dates[0] || date.fract() != 0.0)
        {
            return call
                .unsupported("gaps, times of day, dates before the first or a rate that is not positive");
        }
        library::calculate(call, vec![Argument::Number(rate), Argument::List(flows), Argument::List(dates)])
    }),
];

fn scalars(call: &mut Call) -> Outcome<Operand> {
    let numbers = (0..call.arguments.len()).map(|index| call.number(index)).collect::<Outcome<Vec<_>>>()?;
    call.calculator.spend(200)?;
    library::with_numbers(call, &numbers)
}

fn sample(call: &mut Call) -> Outcome<Operand> {
    let numbers = call.numbers(call.arguments)?;
    library::calculate(call, vec![Argument::List(numbers)])
}

/// The places at which this argument and the next both hold a number.
fn pairs(call: &mut Call, first: usize) -> Outcome<[Vec<f64>; 2]> {
    let (left, right) = (call.array(first)?, call.array(first + 1)?);
    require(left.count() == right.count(), ErrorValue::NotAvailable)?;
    call.calculator.spend(left.count())?;
    let mut lists = [Vec::new(), Vec::new()];
    for pair in left.items()?.zip(right.items()?) {
        match pair {
            (Value::Error(error), _) | (_, Value::Error(error)) => return Err((*error).into()),
            (Value::Number(a), Value::Number(b)) => {
                lists[0].push(*a);
                lists[1].push(*b);
            }
            _ => {}
        }
    }
    Ok(lists)
}

fn paired(call: &mut Call) -> Outcome<Operand> {
    let first = call.arguments.len() - 2;
    let mut arguments =
        (0..first).map(|index| call.number(index).map(Argument::Number)).collect::<Outcome<Vec<_>>>()?;
    let lists = pairs(call, first)?;
    require(!lists[0].is_empty(), ErrorValue::DivisionByZero)?;
    arguments.extend(lists.map(Argument::List));
    library::calculate(call, arguments)
}

/// With one change of sign there is one rate, whichever way it is searched.
fn internal_rate(call: &mut Call) -> Outcome<Operand> {
    let (flows, guess) = (call.numbers_of(0)?, if call.given(1) { call.number(1)? } else { 0.1 });
    let signs: Vec<_> = flows.iter().filter(|&&flow| flow != 0.0).map(|flow| flow.signum()).collect();
    match signs.windows(2).filter(|pair| pair[0] != pair[1]).count() {
        0 => Err(ErrorValue::Num.into()),
        1 => library::calculate(call, vec![Argument::List(flows), Argument::Number(guess)]),
        _ => call.unsupported("cash flows that change sign more than once"),
    }
}
