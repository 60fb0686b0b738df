//! Swaps `AND` and `OR`, or drops a `NOT`.

use sheetlab_workbook::formula::ExprKind;

use super::Site;
use crate::Content;

pub const DESCRIPTION: &str = "Swaps AND and OR, or drops a NOT";

pub fn mutate(site: &Site) -> Vec<Content> {
    let swapped = site.parts().into_iter().filter_map(|part| {
        let ExprKind::Call(name, _) = &part.expr.kind else { return None };
        let other = match name.as_str() {
            "AND" => "OR",
            "OR" => "AND",
            "XOR" => "OR",
            "NOT" => "",
            _ => return None,
        };
        Some(site.replace(site.function_name(part.expr)?, other))
    });
    swapped.collect()
}

#[cfg(test)]
mod tests {
    use crate::{Operator, operators::tests::mutated};

    #[test]
    fn connectors_are_swapped() {
        let texts = |formula| mutated(Operator::Lcr, formula);
        assert_eq!(texts("AND(A1,NOT(B1>2))"), ["OR(A1,NOT(B1>2))", "AND(A1,(B1>2))"]);
        assert_eq!(texts("_xlfn.XOR(A1,B1)"), ["OR(A1,B1)"]);
    }
}
