//! Loans and depreciation. formualizer gets payments in advance and DB's last year wrong, so these are our own.

use sheetlab_model::ErrorValue;

use super::{Call, Function, eager, math::round};
use crate::calc::{
    operand::{Operand, Outcome, require},
    operators::divide,
};

pub(super) const FUNCTIONS: &[Function] = &[
    eager("PMT", "vvv|vv", |call| Ok(Loan::new(call, 1)?.payment().into())),
    eager("FV", "vvv|vv", |call| {
        Ok((-Terms::new(call, 4)?.balance(call.number(1)?, call.number(2)?, call.number(3)?)).into())
    }),
    eager("PV", "vvv|vv", |call| {
        let (terms, periods) = (Terms::new(call, 4)?, call.number(1)?);
        Ok((-(terms.balance(periods, call.number(2)?, 0.0) + call.number(3)?) / terms.growth(periods)).into())
    }),
    eager("NPER", "vvv|vv", periods),
    eager("IPMT", "vvvv|vv", |call| Ok(Loan::new(call, 2)?.interest(call.number(1)?)?.into())),
    eager("PPMT", "vvvv|vv", |call| Ok(Loan::new(call, 2)?.principal(call.number(1)?)?.into())),
    eager("CUMIPMT", "xxxxxx", |call| cumulative(call, Loan::interest)),
    eager("CUMPRINC", "xxxxxx", |call| cumulative(call, Loan::principal)),
    eager("DB", "vvvv|v", declining_balance),
];

struct Terms {
    rate: f64,
    in_advance: bool,
}

impl Terms {
    /// The rate is the first argument, and `timing` the one that says when payments are due.
    fn new(call: &Call, timing: usize) -> Outcome<Self> {
        let (rate, timing) = (call.number(0)?, call.number(timing)?);
        if rate <= -1.0 || (timing != 0.0 && timing != 1.0) {
            return call.unsupported("a rate of -100% or less, or a type other than 0 and 1");
        }
        Ok(Self { rate, in_advance: timing == 1.0 })
    }

    /// `1 + rate` would lose the rate's last digits, and a repaid loan would not end at 0.
    fn growth(&self, periods: f64) -> f64 {
        (periods * self.rate.ln_1p()).exp()
    }

    /// What a payment is worth at the end of its period.
    fn at_end(&self, payment: f64) -> f64 {
        if self.in_advance { payment * (1.0 + self.rate) } else { payment }
    }

    fn balance(&self, periods: f64, payment: f64, present: f64) -> f64 {
        let annuity =
            if self.rate == 0.0 { periods } else { (periods * self.rate.ln_1p()).exp_m1() / self.rate };
        present * self.growth(periods) + self.at_end(payment) * annuity
    }
}

struct Loan {
    terms: Terms,
    periods: f64,
    present: f64,
    future: f64,
}

impl Loan {
    /// From the arguments periods, present value, future value and type, which start at `first`.
    fn new(call: &Call, first: usize) -> Outcome<Self> {
        Ok(Self {
            terms: Terms::new(call, first + 3)?,
            periods: call.number(first)?,
            present: call.number(first + 1)?,
            future: call.number(first + 2)?,
        })
    }

    fn payment(&self) -> f64 {
        -(self.present * self.terms.growth(self.periods) + self.future)
            / self.terms.balance(self.periods, 1.0, 0.0)
    }

    fn interest(&self, period: f64) -> Outcome<f64> {
        require((1.0..=self.periods).contains(&period), ErrorValue::Num)?;
        if self.terms.in_advance && period == 1.0 {
            return Ok(0.0);
        }
        Ok(-self.terms.balance(period - 1.0, self.payment(), self.present) * self.terms.rate
            / self.terms.at_end(1.0))
    }

    fn principal(&self, period: f64) -> Outcome<f64> {
        Ok(self.payment() - self.interest(period)?)
    }
}

fn periods(call: &mut Call) -> Outcome<Operand> {
    let (terms, payment, present, future) =
        (Terms::new(call, 4)?, call.number(1)?, call.number(2)?, call.number(3)?);
    if terms.rate == 0.0 {
        return Ok(divide(-(present + future), payment)?.into());
    }
    let perpetuity = terms.at_end(payment) / terms.rate;
    Ok((((perpetuity - future) / (perpetuity + present)).ln() / terms.rate.ln_1p()).into())
}

fn cumulative(call: &mut Call, share: fn(&Loan, f64) -> Outcome<f64>) -> Outcome<Operand> {
    let loan =
        Loan { terms: Terms::new(call, 5)?, periods: call.number(1)?, present: call.number(2)?, future: 0.0 };
    let (first, last) = (call.integer(3)?, call.integer(4)?);
    require(loan.terms.rate > 0.0 && loan.present > 0.0 && first <= last, ErrorValue::Num)?;
    if loan.terms.growth(loan.periods) > 1e5 {
        return call.unsupported("so much interest that rounding decides the result");
    }
    call.calculator.spend(64 * (last - first) as usize)?;
    Ok((first..=last).map(|period| share(&loan, period as f64)).sum::<Outcome<f64>>()?.into())
}

fn declining_balance(call: &mut Call) -> Outcome<Operand> {
    let (cost, salvage, life, period) = (call.number(0)?, call.number(1)?, call.number(2)?, call.number(3)?);
    let months = call.number_or(4, 12.0)?.trunc();
    if cost <= 0.0 || !(0.0..=cost).contains(&salvage) || life.fract() != 0.0 || period.fract() != 0.0 {
        return call.unsupported("these arguments");
    }
    require(
        life >= 1.0 && (1.0..=life + 1.0).contains(&period) && (1.0..=12.0).contains(&months),
        ErrorValue::Num,
    )?;
    let rate = round(1.0 - (salvage / cost).powf(1.0 / life), 3, f64::round);
    let first = cost * rate * months / 12.0;
    let share_of_year = if period > life { (12.0 - months) / 12.0 } else { 1.0 };
    Ok(if period == 1.0 {
        first
    } else {
        (cost - first) * (1.0 - rate).powf(period - 2.0) * rate * share_of_year
    }
    .into())
}
