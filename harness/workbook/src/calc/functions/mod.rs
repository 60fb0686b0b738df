//! The functions that sheetlab calculates. Each family lists its own in a table.

mod aggregate;
mod arrays;
mod calendar;
mod call;
mod conditional;
mod criterion;
mod database;
mod date;
mod day_count;
mod depreciation;
mod distributions;
mod finance;
mod growing;
mod information;
mod lambda;
mod logic;
mod lookup;
mod math;
mod moments;
pub(super) mod number_format;
mod probability;
mod rank;
mod reference;
mod regression;
mod reshape;
mod returns;
mod reuse;
mod scientific;
mod search;
mod split;
mod subtotal;
mod text;
mod totals;
mod unknown;
mod wildcard;

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use sheetlab_model::{ErrorValue, Value};

use self::call::Call;
pub(super) use self::reuse::Reused;
use super::{
    Calculator,
    array::Array,
    evaluate::{Mode, Scope},
    operand::{Operand, Outcome, refuse},
};
use crate::{
    formula::{Expr, FormulaKind},
    workbook::same_name,
};

/// Why a volatile formula has no value of its own.
pub(super) const VOLATILE: &str = "it depends on the clock, on chance or on the computer";

const FAMILIES: &[&[Function]] = &[
    aggregate::FUNCTIONS,
    arrays::FUNCTIONS,
    conditional::FUNCTIONS,
    database::FUNCTIONS,
    date::FUNCTIONS,
    day_count::FUNCTIONS,
    depreciation::FUNCTIONS,
    distributions::FUNCTIONS,
    finance::FUNCTIONS,
    information::FUNCTIONS,
    lambda::FUNCTIONS,
    logic::FUNCTIONS,
    lookup::FUNCTIONS,
    math::FUNCTIONS,
    moments::FUNCTIONS,
    rank::FUNCTIONS,
    reference::FUNCTIONS,
    regression::FUNCTIONS,
    reshape::FUNCTIONS,
    returns::FUNCTIONS,
    scientific::FUNCTIONS,
    split::FUNCTIONS,
    subtotal::FUNCTIONS,
    text::FUNCTIONS,
];

static BY_NAME: LazyLock<FxHashMap<&str, (Signature, Body)>> = LazyLock::new(|| {
    let functions = FAMILIES.iter().copied().flatten();
    functions
        .flat_map(|function| {
            function.names.split(' ').map(|name| (name, (Signature::new(function.signature), function.body)))
        })
        .collect()
});

pub(crate) fn is_built_in(name: &str) -> bool {
    BY_NAME.contains_key(name)
}

struct Function {
    /// Its name, and after spaces any other names for it.
    names: &'static str,
    signature: &'static str,
    body: Body,
}

type Eager = fn(&mut Call) -> Outcome<Operand>;
type Lazy = fn(&mut Calculator, &[Expr], &Scope) -> Outcome<Operand>;

#[derive(Clone, Copy)]
enum Body {
    Eager(Eager),
    /// Evaluates its own arguments; its signature only counts them.
    Lazy(Lazy),
}

const fn eager(names: &'static str, signature: &'static str, body: Eager) -> Function {
    Function { names, signature, body: Body::Eager(body) }
}

const fn lazy(names: &'static str, signature: &'static str, body: Lazy) -> Function {
    Function { names, signature, body: Body::Lazy(body) }
}

/// The arguments of a function, written like `rv|v` or `r*rv`: required ones, optional ones after `|`, and a
/// group that repeats after `*`. The letters are:
///
/// - `v`: one value. Given an array, the function is applied to each item.
/// - `w`: the same, but only in an array formula; elsewhere Excel's versions disagree.
/// - `x`: the same, but a range or a truth value is `#VALUE!`, as in the former Analysis ToolPak.
/// - `r`: a reference, or whatever else the expression gives.
/// - `a`: the same, evaluated as in an array formula.
/// - `f`: the same, and it may be a LAMBDA.
struct Signature {
    required: usize,
    listed: Vec<u8>,
    repeated: &'static [u8],
}

impl Signature {
    fn new(text: &'static str) -> Self {
        let (listed, repeated) = text.split_once('*').unwrap_or((text, ""));
        let required = listed.find('|').unwrap_or(listed.len());
        Self { required, listed: listed.replace('|', "").into_bytes(), repeated: repeated.as_bytes() }
    }

    fn accepts(&self, count: usize) -> bool {
        count >= self.required && count.saturating_sub(self.listed.len()).is_multiple_of(self.repeated.len())
    }

    fn kind(&self, index: usize) -> u8 {
        match index.checked_sub(self.listed.len()) {
            Some(beyond) => self.repeated[beyond % self.repeated.len()],
            None => self.listed[index],
        }
    }
}

/// Whether a function takes this many arguments; `None` if sheetlab does not know it.
pub(crate) fn takes_arguments(name: &str, count: usize) -> Option<bool> {
    BY_NAME.get(name).map(|(signature, _)| signature.accepts(count))
}

/// What a function takes in one place, outside an array formula.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Takes {
    OneValue,
    /// A range, though an operator in the argument still takes one value.
    Range,
    /// Whatever an array formula would give.
    Array,
}

/// `None` if sheetlab does not know the function with this many arguments, or if it evaluates them itself.
pub(crate) fn takes(name: &str, count: usize, place: usize) -> Option<Takes> {
    let (signature, Body::Eager(_)) = BY_NAME.get(name)? else { return None };
    signature.accepts(count).then(|| match signature.kind(place) {
        b'r' => Takes::Range,
        b'a' | b'f' => Takes::Array,
        _ => Takes::OneValue,
    })
}

impl Calculator<'_> {
    pub(super) fn call(
        &mut self,
        call: &Expr,
        name: &str,
        arguments: &[Expr],
        scope: &Scope,
    ) -> Outcome<Operand> {
        let Some((signature, body)) = BY_NAME.get(name) else {
            let is_variable = scope.variables.iter().any(|(variable, _)| same_name(variable, name));
            if is_variable || self.book.name(name, scope.at.sheet).is_some() {
                return match self.name(None, name, scope)? {
                    callee @ Operand::Lambda(_) => self.call_lambda(&callee, arguments, scope),
                    _ => refuse(format!("{name} is called, but is no LAMBDA")),
                };
            }
            if self.is_misspelt(call, name) {
                return Err(ErrorValue::Name.into());
            }
            return refuse(format!("the function {name} is not supported"));
        };
        if !signature.accepts(arguments.len()) {
            return refuse(format!("{name} does not take {} arguments", arguments.len()));
        }
        let body = match body {
            Body::Lazy(body) => return body(self, arguments, scope),
            Body::Eager(body) => *body,
        };
        let mut operands = Vec::with_capacity(arguments.len());
        let mut lifted = Vec::new();
        for (index, argument) in arguments.iter().enumerate() {
            let kind = signature.kind(index);
            let is_function = kind == b'f' && index + 1 == arguments.len();
            let mut operand = match is_function.then(|| lambda::named_function(name, arguments)).flatten() {
                Some(function) => function,
                None => self.argument(argument, kind, scope)?,
            };
            match (kind, &operand) {
                (b'x', Operand::Omitted) if index < signature.required => {
                    return Err(ErrorValue::NotAvailable.into());
                }
                (_, Operand::Lambda(_)) if kind != b'f' => {
                    return refuse(format!("{name} is given a LAMBDA"));
                }
                // With several keys, a spilling VLOOKUP or HLOOKUP takes only the first of several columns.
                (b'w', Operand::Array(indexes))
                    if index == 2
                        && matches!(name, "VLOOKUP" | "HLOOKUP")
                        && !lifted.is_empty()
                        && self.spills_at(scope) =>
                {
                    operand = indexes.get(0, 0).clone().into();
                }
                _ => {}
            }
            if matches!((kind, &operand), (b'v' | b'w' | b'x', Operand::Array(_))) {
                if kind == b'w' && scope.mode != Mode::Array {
                    return refuse(format!(
                        "{name} is given an array for one value outside an array formula"
                    ));
                }
                lifted.push((index, operand.clone()));
            }
            operands.push(operand);
        }
        if lifted.is_empty() {
            return body(&mut Call { calculator: self, name, arguments: &operands, scope });
        }
        let item = |row, column| {
            for (index, array) in &lifted {
                operands[*index] = array.stretched(row, column).clone().into();
            }
            self.spend(16)?;
            match body(&mut Call { calculator: self, name, arguments: &operands, scope })? {
                Operand::Value(value) => Ok(value),
                Operand::Reference(region)
                    if !matches!(name, "OFFSET" | "INDIRECT")
                        && let Some(cell) = region.single_cell() =>
                {
                    self.read_cell(cell)
                }
                _ => refuse(format!("{name} gives an array of ranges or arrays")),
            }
        };
        Ok(Array::lift(lifted.iter().map(|(_, array)| array), item)?.into())
    }

    fn spills_at(&self, scope: &Scope) -> bool {
        self.formula(scope.at).is_some_and(|formula| matches!(formula.kind(), FormulaKind::Spill(_)))
    }

    fn argument(&mut self, argument: &Expr, kind: u8, scope: &Scope) -> Outcome<Operand> {
        if matches!(kind, b'a' | b'f') {
            return self.evaluate(argument, &scope.forcing_arrays());
        }
        match (kind, self.evaluate(argument, scope)?) {
            (b'r', operand) | (_, operand @ Operand::Omitted) => Ok(operand),
            (b'x', Operand::Reference(region)) if region.single_cell().is_none() => match scope.mode {
                Mode::Plain => refuse("a function that takes no range is given one"),
                _ => Ok(ErrorValue::Value.into()),
            },
            (b'x', operand) => Ok(match self.read(operand, scope)? {
                Operand::Value(Value::Bool(_)) => ErrorValue::Value.into(),
                other => other,
            }),
            (_, operand) => self.read(operand, scope),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::{collections::BTreeSet, fs};

    #[test]
    fn the_manual_lists_exactly_the_supported_functions() {
        let manual =
            fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/calculation.md")).unwrap();
        let section = manual.split("\n## ").find(|section| section.starts_with("Functions")).unwrap();
        let rows = section.lines().filter_map(|line| line.split('|').nth(2)).skip(2);
        let listed: BTreeSet<_> = rows.flat_map(str::split_whitespace).collect();
        assert_eq!(
            listed,
            super::BY_NAME.keys().copied().filter(|name| *name != crate::formula::CALL_IN_PLACE).collect()
        );
    }
}
