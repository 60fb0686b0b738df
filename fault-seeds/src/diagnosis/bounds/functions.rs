//! What conditions, totals, rounding and lookups can give.

use sheetlab_model::{Area, Position, Value};
use sheetlab_workbook::{
    Region,
    formula::{Expr, ExprKind},
};

use super::{
    Bounds,
    Possible::{self, Anything, Fixed, Known, Number, OtherText, Truth},
    is_one_value,
    operators::as_number,
    region_of,
};
use crate::{
    diagnosis::line::{Line, Span},
    operators::Site,
};

/// The longest list whose every index is told apart.
const MAX_INDEX: u32 = 1000;

impl Bounds<'_, '_> {
    pub(super) fn call(&mut self, site: &Site, expr: &Expr, name: &str, arguments: &[Expr]) -> Possible {
        // Variables have no meaning on their own.
        if self.opaque(site, expr) == Fixed || matches!(name, "LET" | "LAMBDA") {
            return self.opaque(site, expr);
        }
        match (name, arguments) {
            ("IF", [condition, branches @ ..]) => self.branch(site, condition, branches),
            ("IFERROR", [value, fallback]) => match self.known(site, value) {
                Known(Value::Error(_)) => self.part(site, fallback),
                other => other,
            },
            ("AND" | "OR" | "NOT", _) => self.logic(site, name, arguments),
            ("SUM" | "AVERAGE" | "MIN" | "MAX" | "COUNT", _) => self.total(site, name, arguments),
            ("ABS", [number]) => match as_number(&self.known(site, number)) {
                Ok(line) => Number(self.larger(line, line.scaled(-1.0))),
                Err(result) => result,
            },
            ("ROUND" | "ROUNDUP" | "ROUNDDOWN" | "TRUNC" | "INT", [number, digits @ ..]) => {
                self.round(site, name, number, digits.first())
            }
            _ => {
                let mut is_fixed = true;
                for (place, argument) in arguments.iter().enumerate() {
                    is_fixed &= match self.part(site, argument) {
                        Fixed => true,
                        Anything => false,
                        varying => self.makes_no_difference(site, name, arguments, place, &varying),
                    };
                }
                if is_fixed { Fixed } else { Anything }
            }
        }
    }

    /// Whether a condition holds: always, never, or `None` for sometimes.
    fn decide(&mut self, condition: &Possible) -> Result<Option<bool>, Possible> {
        match condition {
            Known(Value::Text(_)) => Err(Anything),
            OtherText => {
                self.outcome.texts.extend(["TRUE".into(), "FALSE".into()]);
                Err(Fixed)
            }
            _ => as_number(condition).map(|line| match line.constant() {
                Some(number) => Some(number != 0.0),
                None => (!self.crosses(line, 0.0)).then_some(true),
            }),
        }
    }

    fn branch(&mut self, site: &Site, condition: &Expr, branches: &[Expr]) -> Possible {
        let condition = self.known(site, condition);
        match (self.decide(&condition), branches) {
            (Err(result), _) => result,
            (Ok(Some(holds)), _) => {
                branches.get(usize::from(!holds)).map_or(Fixed, |taken| self.part(site, taken))
            }
            (Ok(None), [then, otherwise]) => {
                let line = |possible| match possible {
                    Number(line) => Some(line),
                    Known(Value::Number(number)) => Some(number.into()),
                    _ => None,
                };
                match (line(self.known(site, then)), line(self.known(site, otherwise))) {
                    (Some(then), Some(otherwise)) => Number(then.either(otherwise, self.unknown)),
                    _ => Anything,
                }
            }
            (Ok(None), _) => Anything,
        }
    }

    fn logic(&mut self, site: &Site, name: &str, arguments: &[Expr]) -> Possible {
        let mut answers = Vec::new();
        for argument in arguments {
            // Text and empty cells are skipped, which is not followed here.
            let condition = Some(self.known(site, argument));
            let condition =
                condition.filter(|it| !matches!(it, OtherText | Known(Value::Empty))).unwrap_or(Anything);
            match self.decide(&condition) {
                Ok(answer) => answers.push(answer),
                Err(result) => return result,
            }
        }
        if answers.contains(&Some(name == "OR")) || !answers.contains(&None) { Fixed } else { Truth }
    }

    fn total(&mut self, site: &Site, name: &str, arguments: &[Expr]) -> Possible {
        let (flow, mut lines) = (self.flow, Vec::new());
        for argument in arguments {
            let Some(region) = region_of(site, argument) else {
                match self.known(site, argument) {
                    _ if !is_one_value(site, argument) => return Anything,
                    Number(line) => lines.push(line),
                    Known(Value::Number(number)) => lines.push(number.into()),
                    Known(Value::Error(_)) if name != "COUNT" => return Fixed,
                    _ => return Anything,
                }
                continue;
            };
            for cell in flow.cells_in(region) {
                match self.varying.get(&cell).cloned().unwrap_or_else(|| self.value_in(cell)) {
                    Number(line) => lines.push(line),
                    Known(Value::Number(number)) => lines.push(number.into()),
                    Known(Value::Error(_)) if name != "COUNT" => return Fixed,
                    Anything => return Anything,
                    _ => {}
                }
            }
        }
        let (count, lines) = (lines.len() as f64, lines.into_iter());
        let mut largest = |lines: Vec<Line>| {
            // Constants first, so that only the largest of them is a turning point.
            let constant = lines.iter().filter_map(|line| line.constant()).reduce(f64::max).map(Line::from);
            let varying = lines.into_iter().filter(|line| line.constant().is_none());
            constant.into_iter().chain(varying).reduce(|a, b| self.larger(a, b))
        };
        let result = match name {
            "SUM" => lines.reduce(Line::plus),
            "AVERAGE" => lines.reduce(Line::plus).map(|sum| sum.scaled(1.0 / count)),
            "MAX" => largest(lines.collect()),
            "MIN" => largest(lines.map(|line| line.scaled(-1.0)).collect()).map(|line| line.scaled(-1.0)),
            _ => None,
        };
        result.map_or(Fixed, Number)
    }

    fn larger(&mut self, a: Line, b: Line) -> Line {
        let difference = a.minus(b);
        match difference.span(self.unknown) {
            Span { low: 0.0.., .. } => a,
            Span { high: ..=0.0, .. } => b,
            _ => {
                self.crosses(difference, 0.0);
                let (a, b) = (a.span(self.unknown), b.span(self.unknown));
                Span { low: a.low.max(b.low), high: a.high.max(b.high) }.into()
            }
        }
    }

    fn round(&mut self, site: &Site, name: &str, number: &Expr, digits: Option<&Expr>) -> Possible {
        let digits = digits.map_or(Known(Value::Empty), |digits| self.known(site, digits));
        let Some(digits) = as_number(&digits).ok().and_then(Line::constant) else { return Anything };
        let line = match as_number(&self.known(site, number)) {
            Ok(line) if line.constant().is_none() => line,
            Err(result) => return result,
            Ok(_) => return Fixed,
        };
        let (unit, span) = (10_f64.powf(-digits.trunc()), line.span(self.unknown));
        let (shift, error) = if name == "ROUND" { (0.5, unit / 2.0) } else { (0.0, unit) };
        // Steps are only told apart once there are few.
        if span.width() < 4.0 * unit && !self.crosses(line, ((span.low / unit - shift).ceil() + shift) * unit)
        {
            return Fixed;
        }
        Number(line.plus(Span::between(-error, error).into()))
    }

    /// Whether a lookup gives the same for every key or index that an argument can be.
    fn makes_no_difference(
        &mut self,
        site: &Site,
        name: &str,
        arguments: &[Expr],
        place: usize,
        varying: &Possible,
    ) -> bool {
        let table = |place: usize| region_of(site, arguments.get(place)?);
        let longest = |region: Region| region.area.height().max(region.area.width());
        let count = match (name, place) {
            ("VLOOKUP" | "HLOOKUP" | "LOOKUP" | "XLOOKUP" | "MATCH", 0) => {
                return table(1).is_some_and(|table| self.finds_the_same(name, arguments, table, varying));
            }
            ("VLOOKUP", 2) => table(1).map(|table| table.area.width()),
            ("HLOOKUP", 2) => table(1).map(|table| table.area.height()),
            ("INDEX", 1 | 2) => table(0).map(longest),
            ("CHOOSE", 0) => Some(arguments.len() as u32),
            _ => None,
        };
        match (count, varying) {
            (Some(count @ ..=MAX_INDEX), Number(line)) => {
                !(-1..=count as i32 + 1).any(|index| self.crosses(*line, index.into()))
            }
            (Some(_), OtherText) => true,
            _ => false,
        }
    }

    fn finds_the_same(&mut self, name: &str, arguments: &[Expr], table: Region, key: &Possible) -> bool {
        let Area { first, last } = table.area;
        let (last, mode) = match name {
            "VLOOKUP" => (Position::new(last.row, first.column), arguments.get(3)),
            "HLOOKUP" => (Position::new(first.row, last.column), arguments.get(3)),
            "MATCH" => (last, arguments.get(2)),
            _ => (last, None),
        };
        let exact = [ExprKind::Constant(false.into()), ExprKind::Constant(0.0.into())];
        let is_exact =
            mode.is_some_and(|mode| exact.contains(&mode.kind)) || (name == "XLOOKUP" && arguments.len() < 5);
        let flow = self.flow;
        for cell in flow.cells_in(Region { area: Area::new(first, last), ..table }) {
            match (key, self.value_in(cell)) {
                (Number(line), Known(Value::Number(number))) if self.crosses(*line, number) => return false,
                (OtherText, Known(text @ Value::Text(_))) if is_exact => self.outcome.texts.push(text),
                (OtherText, Known(Value::Text(_))) | (Truth, _) | (_, Anything) => return false,
                _ => {}
            }
        }
        true
    }
}
