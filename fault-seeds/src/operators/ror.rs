//! Types another comparison.

use sheetlab_workbook::formula::ExprKind;

use super::{Site, site::is_comparison};
use crate::Content;

pub const DESCRIPTION: &str = "Types another comparison";

pub fn mutate(site: &Site) -> Vec<Content> {
    let comparisons = site
        .parts()
        .into_iter()
        .filter(|part| matches!(part.expr.kind, ExprKind::Binary(operator, ..) if is_comparison(operator)));
    comparisons
        .flat_map(|part| {
            ["=", "<>", "<", "<=", ">", ">="].map(|other| site.replace(part.expr.token(), other))
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use crate::{Operator, operators::tests::mutated};

    #[test]
    fn each_comparison_has_five_others() {
        let texts = |formula| mutated(Operator::Ror, formula);
        assert_eq!(texts("\"ü\"<=A1"), ["\"ü\"=A1", "\"ü\"<>A1", "\"ü\"<A1", "\"ü\">A1", "\"ü\">=A1"]);
    }
}
