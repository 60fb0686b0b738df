//! Types another arithmetic operator.

use sheetlab_workbook::formula::{BinaryOp, ExprKind};

use super::Site;
use crate::Content;

pub const DESCRIPTION: &str = "Types another arithmetic operator";

pub fn mutate(site: &Site) -> Vec<Content> {
    let mut found = Vec::new();
    for part in site.parts() {
        let others: &[&str] = match part.expr.kind {
            ExprKind::Binary(
                BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply | BinaryOp::Divide,
                ..,
            ) => &["+", "-", "*", "/"],
            ExprKind::Binary(BinaryOp::Power, ..) => &["*"],
            _ => continue,
        };
        found.extend(others.iter().map(|other| site.replace(part.expr.token(), other)));
    }
    found
}

#[cfg(test)]
mod tests {
    use crate::{
        Operator,
        operators::tests::{NONE, mutated},
    };

    #[test]
    fn only_the_operator_changes() {
        let texts = |formula| mutated(Operator::Aor, formula);
        assert_eq!(texts("-A1 * (2^3)"), ["-A1 + (2^3)", "-A1 - (2^3)", "-A1 / (2^3)", "-A1 * (2*3)"]);
        assert_eq!(texts("\"é+\"&A1"), NONE);
    }
}
