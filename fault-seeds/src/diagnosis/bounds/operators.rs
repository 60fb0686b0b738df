//! What the operators can give.

use sheetlab_model::Value;
use sheetlab_workbook::formula::{BinaryOp, Expr, UnaryOp};

use super::{
    Bounds,
    Possible::{self, Anything, Fixed, Known, Number, OtherText, Truth},
};
use crate::{
    diagnosis::line::{Line, Span},
    operators::Site,
};

pub fn joins_references(operator: BinaryOp) -> bool {
    matches!(operator, BinaryOp::Range | BinaryOp::Union | BinaryOp::Intersection)
}

/// An operand of arithmetic, or else what the result is: `Fixed` stands for an error.
pub fn as_number(possible: &Possible) -> Result<Line, Possible> {
    match possible {
        Number(line) => Ok(*line),
        Truth => Ok(Span::between(0.0, 1.0).into()),
        Known(Value::Number(number)) => Ok((*number).into()),
        Known(Value::Bool(flag)) => Ok(f64::from(*flag).into()),
        Known(Value::Empty) => Ok(0.0.into()),
        Known(Value::Text(text)) if !text.contains(char::is_numeric) => Err(Fixed),
        Known(Value::Error(_)) | OtherText => Err(Fixed),
        _ => Err(Anything),
    }
}

impl Bounds<'_, '_> {
    pub(super) fn unary(&mut self, site: &Site, operator: UnaryOp, operand: &Expr) -> Possible {
        let scaled = |possible, factor| {
            as_number(&possible).map_or_else(|result| result, |line: Line| Number(line.scaled(factor)))
        };
        match (operator, self.part(site, operand)) {
            (_, Fixed) => Fixed,
            (UnaryOp::Plus, possible) => possible,
            (UnaryOp::Minus, possible) => scaled(possible, -1.0),
            (UnaryOp::Percent, possible) => scaled(possible, 0.01),
            _ => Anything,
        }
    }

    pub(super) fn binary(
        &mut self,
        site: &Site,
        expr: &Expr,
        operator: BinaryOp,
        sides: [&Expr; 2],
    ) -> Possible {
        use BinaryOp::{Add, Concat, Divide, Multiply, Power, Subtract};
        if joins_references(operator) {
            return self.opaque(site, expr);
        }
        let (left, right) = (self.part(site, sides[0]), self.part(site, sides[1]));
        match (&left, &right) {
            (Fixed, Fixed) => return Fixed,
            (Anything, _) | (_, Anything) => return Anything,
            _ => {}
        }
        let (left, right) = (self.look_up(site, sides[0], left), self.look_up(site, sides[1], right));
        match operator {
            Add | Subtract | Multiply | Divide | Power => match (as_number(&left), as_number(&right)) {
                (Ok(left), Ok(right)) => self.arithmetic(operator, left, right),
                (Err(Anything), _) | (_, Err(Anything)) => Anything,
                _ => Fixed,
            },
            Concat => Anything,
            _ => self.compare(operator, left, right),
        }
    }

    fn arithmetic(&mut self, operator: BinaryOp, left: Line, right: Line) -> Possible {
        let unknown = self.unknown;
        let (a, b) = (left.span(unknown), right.span(unknown));
        Number(match operator {
            BinaryOp::Add => left.plus(right),
            BinaryOp::Subtract => left.minus(right),
            BinaryOp::Multiply => left.times(right, unknown),
            BinaryOp::Divide if right.constant() == Some(0.0) => return Fixed,
            BinaryOp::Divide if self.crosses(right, 0.0) => return Anything,
            BinaryOp::Divide => left.times(Span::between(1.0 / b.low, 1.0 / b.high).into(), unknown),
            // A power is monotone on either side of zero, where it has a value at all.
            _ if self.crosses(left, 0.0) => return Anything,
            _ if a.low < 0.0 && right.constant().is_none_or(|exponent| exponent.fract() != 0.0) => {
                return Anything;
            }
            _ => {
                let of = |base: f64| Span::between(base.powf(b.low), base.powf(b.high));
                of(a.low).hull(of(a.high)).into()
            }
        })
    }

    pub(super) fn compare(&mut self, operator: BinaryOp, left: Possible, right: Possible) -> Possible {
        let is_equality = matches!(operator, BinaryOp::Equal | BinaryOp::NotEqual);
        match (&left, &right) {
            (Anything, _) | (_, Anything) => Anything,
            (Known(Value::Error(_)), _) | (_, Known(Value::Error(_))) => Fixed,
            (Truth, _) | (_, Truth) => Truth,
            (OtherText, Known(text @ Value::Text(_))) | (Known(text @ Value::Text(_)), OtherText) => {
                self.outcome.texts.push(text.clone());
                if is_equality { Fixed } else { Truth }
            }
            // Values of different types are ordered by their types.
            (OtherText | Known(Value::Text(_) | Value::Bool(_)), _)
            | (_, OtherText | Known(Value::Text(_) | Value::Bool(_))) => Fixed,
            _ => match (as_number(&left), as_number(&right)) {
                (Ok(left), Ok(right)) => {
                    let difference = left.minus(right);
                    if difference.constant().is_none() && self.crosses(difference, 0.0) {
                        Truth
                    } else {
                        Fixed
                    }
                }
                _ => Anything,
            },
        }
    }
}
