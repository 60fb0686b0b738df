//! Changes a constant.

use sheetlab_model::Value;
use sheetlab_workbook::formula::ExprKind;

use super::Site;
use crate::{Content, mutant::literal};

pub const DESCRIPTION: &str = "Changes a constant";

pub fn mutate(site: &Site) -> Vec<Content> {
    if site.root().is_none() {
        let typed = site.value(site.cell);
        let is_label = matches!(typed, Value::Text(_));
        return others(&typed).into_iter().filter(|_| !is_label).map(Content::Constant).collect();
    }
    let mut found = Vec::new();
    for part in site.parts() {
        if let ExprKind::Constant(value) = &part.expr.kind {
            found.extend(others(value).iter().map(|other| site.replace(part.expr.token(), &literal(other))));
        }
    }
    found
}

fn others(value: &Value) -> Vec<Value> {
    let all = match value {
        Value::Number(number) => {
            let decimals = value.to_string().split_once('.').map_or(0, |(_, decimals)| decimals.len());
            let last_digit = 0.1_f64.powi(decimals.min(6) as i32);
            // As shown, so that 0.19 + 0.01 is 0.2.
            let shown = |number: f64| Value::from(number).to_string().parse::<f64>().ok().map(Value::from);
            [number + last_digit, number - last_digit, number * 10.0, 0.0]
                .into_iter()
                .filter_map(shown)
                .collect()
        }
        Value::Bool(flag) => vec![Value::Bool(!flag)],
        Value::Text(text) => vec![Value::from(format!("{text}x").as_str())],
        _ => Vec::new(),
    };
    all.into_iter().filter(|other| other != value).collect()
}

#[cfg(test)]
mod tests {
    use crate::{Operator, operators::tests::mutated};

    #[test]
    fn numbers_texts_and_truth_values_change() {
        let texts = |formula| mutated(Operator::Crp, formula);
        assert_eq!(texts("A1*0.19"), ["A1*0.2", "A1*0.18", "A1*1.9", "A1*0"]);
        assert_eq!(texts("A1-0"), ["A1-1", "A1--1"]);
        assert_eq!(texts("IF(TRUE,\"a\"\"b\")"), ["IF(FALSE,\"a\"\"b\")", "IF(TRUE,\"a\"\"bx\")"]);
    }
}
