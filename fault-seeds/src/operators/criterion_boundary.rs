//! Swaps `<` and `<=`, or `>` and `>=`, inside a criterion.

use sheetlab_model::Value;
use sheetlab_workbook::formula::{BinaryOp, ExprKind};

use super::Site;
use crate::{Content, mutant::literal};

pub const DESCRIPTION: &str = "Swaps < and <=, or > and >=, inside a criterion";

const CONDITIONAL: [&str; 8] =
    ["COUNTIF", "COUNTIFS", "SUMIF", "SUMIFS", "AVERAGEIF", "AVERAGEIFS", "MINIFS", "MAXIFS"];

pub fn mutate(site: &Site) -> Vec<Content> {
    let criteria = site
        .parts()
        .into_iter()
        .filter(|part| part.function().is_some_and(|name| CONDITIONAL.contains(&name)));
    let swapped = criteria.filter_map(|part| {
        let mut start = part.expr;
        while let ExprKind::Binary(BinaryOp::Concat, left, _) = &start.kind {
            start = left;
        }
        let ExprKind::Constant(Value::Text(text)) = &start.kind else { return None };
        let (sign, rest) = text
            .split_at_checked(1)
            .filter(|(sign, rest)| ["<", ">"].contains(sign) && !rest.starts_with('>'))?;
        let other =
            rest.strip_prefix('=').map_or_else(|| format!("{sign}={rest}"), |rest| format!("{sign}{rest}"));
        Some(site.replace(start.token(), &literal(&other.as_str().into())))
    });
    swapped.collect()
}

#[cfg(test)]
mod tests {
    use crate::{
        Operator,
        operators::tests::{NONE, mutated},
    };

    #[test]
    fn only_criteria_change() {
        let texts = |formula| mutated(Operator::CriterionBoundary, formula);
        assert_eq!(
            texts("COUNTIFS(A:A,\"<=\"&B1,A:A,\">5\")"),
            ["COUNTIFS(A:A,\"<\"&B1,A:A,\">5\")", "COUNTIFS(A:A,\"<=\"&B1,A:A,\">=5\")"]
        );
        assert_eq!(texts("COUNTIF(A:A,\"<>5\")&\"<5\""), NONE);
    }
}
