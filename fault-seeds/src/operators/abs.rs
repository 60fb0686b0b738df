//! Takes the absolute value of a number that is read, or of the result.

use sheetlab_workbook::formula::{Expr, ExprKind};

use super::Site;
use crate::Content;

pub const DESCRIPTION: &str = "Takes the absolute value of a number that is read, or of the result";

pub fn mutate(site: &Site) -> Vec<Content> {
    let signed = numbers(site)
        .into_iter()
        .filter(|expr| !matches!(&expr.kind, ExprKind::Call(name, _) if name == "ABS"));
    signed.filter_map(|expr| site.wrap(expr, "ABS(", ")")).collect()
}

/// The references to a number, and then the whole formula if it gives one.
pub fn numbers<'a>(site: &'a Site) -> Vec<&'a Expr> {
    let pointers = site.cell_pointers().into_iter();
    let read = pointers.filter(|(pointer, cell)| pointer.part.takes_value() && site.holds_number(*cell));
    read.map(|(pointer, _)| pointer.part.expr)
        .chain(site.root().filter(|_| site.holds_number(site.cell)))
        .collect()
}

#[cfg(test)]
mod tests {
    use crate::{Operator, operators::tests::mutated};

    #[test]
    fn values_are_wrapped_and_references_that_must_stay_are_not() {
        let texts = |formula| mutated(Operator::Abs, formula);
        assert_eq!(texts("(A1-B1)*2"), ["(ABS(A1)-B1)*2", "(A1-ABS(B1))*2", "ABS((A1-B1)*2)"]);
        assert_eq!(texts("ROW(A1)"), ["ABS(ROW(A1))"]);
        assert_eq!(texts("LEN(\")\")+(1)"), ["ABS(LEN(\")\")+(1))"]);
        assert_eq!(texts("-(2)%"), ["ABS(-(2)%)"]);
    }
}
