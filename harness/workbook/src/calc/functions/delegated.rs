//! The functions that formualizer calculates.
//!
//! Arguments are converted here, so that it only ever sees numbers. A function is listed only after a comparison
//! with LibreOffice on awkward arguments; `tests/workbook/differential.rs` makes it.

use sheetlab_model::ErrorValue;

use self::Domain::{Any, Flag, NotNegative, Positive, Share, Whole};
use super::{
    Call, Function, eager,
    library::{self, Argument},
};
use crate::calc::operand::{Operand, Outcome, require};

pub(super) const FUNCTIONS: &[Function] = &[
    eager("SIN COS TAN ASIN ACOS ATAN SINH COSH TANH ASINH ACOSH ATANH DEGREES RADIANS", "v", |call| {
        within(call, &[Any])
    }),
    eager("FISHER FISHERINV GAMMALN NORMSDIST NORMSINV NORM.S.INV", "v", |call| within(call, &[Any])),
    eager("FACT", "v", |call| within(call, &[NotNegative])),
    eager("ATAN2 NORM.S.DIST", "vv", |call| within(call, &[Any, Any])),
    eager("COMBIN PERMUT", "vv", |call| within(call, &[NotNegative, NotNegative])),
    eager("T.INV T.INV.2T TINV CHISQ.INV.RT CHIINV", "vv", |call| within(call, &[Share, Whole])),
    eager("T.DIST.2T T.DIST.RT CHISQ.DIST.RT CHIDIST", "vv", |call| within(call, &[NotNegative, Whole])),
    eager("T.DIST", "vvv", |call| within(call, &[Any, Whole, Flag])),
    eager("STANDARDIZE NORM.INV NORMINV SLN RRI PDURATION", "vvv", |call| within(call, &[Any, Any, Any])),
    eager("POISSON POISSON.DIST EXPON.DIST EXPONDIST", "vvv", |call| {
        within(call, &[NotNegative, Positive, Flag])
    }),
    eager("CONFIDENCE CONFIDENCE.NORM CONFIDENCE.T", "vvv", |call| within(call, &[Any, Any, Whole])),
    eager("NORM.DIST NORMDIST", "vvvv", |call| within(call, &[Any, Any, Any, Flag])),
    eager("BINOM.DIST BINOMDIST", "vvvv", |call| within(call, &[Whole, Whole, Share, Flag])),
    eager("SYD", "vvvv", |call| within(call, &[Any, Any, Positive, Positive])),
    eager("EFFECT NOMINAL", "xx", |call| within(call, &[Positive, Any])),
    eager("RATE", "vvv|vvv", |call| within(call, &[Positive, Any, Any, Any, Flag, Share])),
    eager("DDB", "vvvv|v", |call| within(call, &[Positive, Any, Any, Whole, Any])),
    eager("GEOMEAN HARMEAN AVEDEV DEVSQ SKEW KURT", "r*r", sample),
    eager("CORREL PEARSON RSQ SLOPE INTERCEPT STEYX COVAR COVARIANCE.P COVARIANCE.S", "aa", paired),
    eager("FORECAST FORECAST.LINEAR", "vaa", paired),
    eager("NPV", "vr*r", |call| {
        let flows = call.numbers(&call.arguments[1..])?;
        library::calculate(call, vec![Argument::Number(call.number(0)?), Argument::List(flows)])
    }),
    eager("IRR", "a|v", internal_rate),
];

/// The values of an argument for which the library was found to be right.
#[derive(Clone, Copy)]
enum Domain {
    Any,
    NotNegative,
    Positive,
    Whole,
    /// Between 0 and 1, both excluded.
    Share,
    Flag,
}

impl Domain {
    fn holds(self, number: f64) -> bool {
        match self {
            Any => true,
            NotNegative => number >= 0.0,
            Positive => number > 0.0,
            Whole => number >= 0.0 && number.fract() == 0.0,
            Share => number > 0.0 && number < 1.0,
            Flag => number == 0.0 || number == 1.0,
        }
    }
}

fn within(call: &mut Call, domains: &[Domain]) -> Outcome<Operand> {
    let numbers = (0..call.arguments.len()).map(|index| call.number(index)).collect::<Outcome<Vec<_>>>()?;
    // The library loops up to some of its arguments.
    let is_verified = |number: f64, domain: Domain| {
        domain.holds(number) && number.abs() < if matches!(domain, Whole) { 1e5 } else { 1e15 }
    };
    if let Some((number, _)) =
        numbers.iter().zip(domains).find(|&(&number, &domain)| !is_verified(number, domain))
    {
        return call.unsupported(&format!("the argument {number}"));
    }
    call.calculator.spend(500)?;
    library::with_numbers(call, &numbers)
}

fn sample(call: &mut Call) -> Outcome<Operand> {
    let numbers = call.numbers(call.arguments)?;
    library::calculate(call, vec![Argument::List(numbers)])
}

fn paired(call: &mut Call) -> Outcome<Operand> {
    let first = call.arguments.len() - 2;
    let mut arguments =
        (0..first).map(|index| call.number(index).map(Argument::Number)).collect::<Outcome<Vec<_>>>()?;
    let lists = call.pairs(first)?;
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
        1 if (0.0..1.0).contains(&guess) => {
            library::calculate(call, vec![Argument::List(flows), Argument::Number(guess)])
        }
        _ => call.unsupported("cash flows that change sign more than once, or a far-off guess"),
    }
}
