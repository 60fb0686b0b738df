//! A constant that is written into a formula.
//!
//! That is a number, text, truth value or error, as in `=B2*1.19`. Arrays in braces pass.
//! So does `=NA()`, which SIF reports once in its test workbooks, probably because the .xls original holds `#N/A`.

use serde::{Deserialize, Serialize};
use sheetlab_model::{Severity, Value};
use sheetlab_workbook::formula::{Expr, ExprKind};

use super::{Complaint, Guide, Inspected, Rule, inspected::children, listed, quoted};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ConstantInFormula {
    /// Numbers that pass, with either sign.
    ignored_numbers: Vec<f64>,
    /// Functions inside which everything passes.
    ignored_functions: Vec<String>,
    /// Other constants pass.
    numbers_only: bool,
    /// Arguments such as the digits of `ROUND` and the column of `VLOOKUP` pass.
    skip_settings: bool,
    /// Report each copy of a filled formula.
    report_copies: bool,
}

impl ConstantInFormula {
    pub const SIF: Self = Self {
        ignored_numbers: Vec::new(),
        ignored_functions: Vec::new(),
        numbers_only: false,
        skip_settings: false,
        report_copies: true,
    };

    fn collect(&self, node: &Expr, found: &mut Vec<String>) {
        match &node.kind {
            ExprKind::Constant(Value::Number(number)) if self.is_ignored(*number) => {}
            ExprKind::Constant(number @ Value::Number(_)) => found.push(number.to_string()),
            ExprKind::Constant(_) if self.numbers_only => {}
            ExprKind::Constant(Value::Text(text)) => found.push(quoted(text)),
            ExprKind::Constant(other) => found.push(other.to_string()),
            ExprKind::Call(name, _)
                if self.ignored_functions.iter().any(|it| it.eq_ignore_ascii_case(name)) => {}
            ExprKind::Call(name, arguments) if self.skip_settings => {
                for (place, argument) in arguments.iter().enumerate() {
                    if !(is_setting(name, place) && is_literal(argument)) {
                        self.collect(argument, found);
                    }
                }
            }
            _ => children(node).for_each(|child| self.collect(child, found)),
        }
    }

    /// A sign is an operator, and no part of the constant.
    fn is_ignored(&self, number: f64) -> bool {
        self.ignored_numbers.iter().any(|ignored| ignored.abs() == number.abs())
    }
}

fn is_literal(node: &Expr) -> bool {
    node.nodes().all(|node| matches!(node.kind, ExprKind::Constant(_) | ExprKind::Unary(..)))
}

fn is_setting(function: &str, place: usize) -> bool {
    match function {
        "SUBTOTAL" => place == 0,
        "AGGREGATE" => place <= 1,
        "ROUND" | "ROUNDUP" | "ROUNDDOWN" | "TRUNC" | "FIXED" | "LEFT" | "RIGHT" | "MID" | "INDEX"
        | "LARGE" | "SMALL" | "QUARTILE" | "WEEKDAY" | "WEEKNUM" => place >= 1,
        "VLOOKUP" | "HLOOKUP" | "MATCH" | "XMATCH" | "YEARFRAC" => place >= 2,
        "XLOOKUP" => place >= 4,
        _ => false,
    }
}

impl Rule for ConstantInFormula {
    const SEVERITY: Severity = Severity::Note;
    const GUIDE: Guide = Guide {
        title: "Constant in a formula",
        explanation: "A value inside a formula cannot be seen on the sheet, and is easily forgotten when it changes.",
        advice: "Put the value into a cell with a label, and refer to that cell.",
    };

    fn recommended() -> Self {
        Self {
            ignored_numbers: vec![0.0, 1.0, 100.0],
            ignored_functions: Vec::new(),
            numbers_only: true,
            skip_settings: true,
            report_copies: false,
        }
    }

    fn check(&self, inspected: &Inspected) -> Vec<Complaint> {
        let complaint = |(cell, tree)| {
            let mut found = Vec::new();
            self.collect(tree, &mut found);
            let subject = listed(found)?;
            Some(Complaint { cell, message: format!("The formula has {subject} written into it."), subject })
        };
        inspected.formulas(self.report_copies).filter_map(complaint).collect()
    }
}
