//! Puts a minus before a number that is read or before the result, or `NOT` around a condition.

use sheetlab_workbook::formula::ExprKind;

use super::{Site, abs::numbers};
use crate::Content;

pub const DESCRIPTION: &str =
    "Puts a minus before a number that is read or before the result, or NOT around a condition";

pub fn mutate(site: &Site) -> Vec<Content> {
    let negated = numbers(site).into_iter().filter_map(|expr| match expr.kind {
        ExprKind::Binary(..) => site.wrap(expr, "-(", ")"),
        _ => site.wrap(expr, "-", ""),
    });
    let conditions = site.parts().into_iter().filter(|part| match part.function() {
        Some("IF") => part.place == 0,
        Some("IFS") => part.place.is_multiple_of(2),
        name => matches!(name, Some("AND" | "OR")),
    });
    negated.chain(conditions.filter_map(|part| site.wrap(part.expr, "NOT(", ")"))).collect()
}

#[cfg(test)]
mod tests {
    use crate::{Operator, operators::tests::mutated};

    #[test]
    fn a_sum_is_negated_as_a_whole() {
        let texts = |formula| mutated(Operator::Uoi, formula);
        assert_eq!(texts("A1+2"), ["-A1+2", "-(A1+2)"]);
        assert_eq!(texts("IF(1>2,3,4)"), ["-IF(1>2,3,4)", "IF(NOT(1>2),3,4)"]);
    }
}
