//! Stores a typed number as text, or puts quotes around a number that is compared.

use sheetlab_model::Value;

use super::{Site, site::is_comparison};
use crate::Content;

pub const DESCRIPTION: &str =
    "Stores a typed number as text, or puts quotes around a number that is compared";

pub fn mutate(site: &Site) -> Vec<Content> {
    if site.root().is_none() && site.holds_number(site.cell) {
        return vec![Content::Constant(Value::from(site.value(site.cell).to_string().as_str()))];
    }
    let compared = site
        .parts()
        .into_iter()
        .filter(|part| part.number().is_some() && part.operator().is_some_and(is_comparison));
    compared.filter_map(|part| site.wrap(part.expr, "\"", "\"")).collect()
}

#[cfg(test)]
mod tests {
    use crate::{
        Operator,
        operators::tests::{book, mutated, texts},
    };

    #[test]
    fn the_digits_stay() {
        assert_eq!(texts(&book(&[]), "B2", Operator::NumberAsText), ["\"22\""]);
        assert_eq!(mutated(Operator::NumberAsText, "IF(A1>10,1,2)"), ["IF(A1>\"10\",1,2)"]);
    }
}
