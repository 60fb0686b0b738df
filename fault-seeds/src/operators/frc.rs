//! Types the value of a formula over it.

use sheetlab_model::Value;

use super::Site;
use crate::Content;

pub const DESCRIPTION: &str = "Types the value of a formula over it";

pub fn mutate(site: &Site) -> Vec<Content> {
    let value = site.root().map(|_| site.value(site.cell));
    value
        .filter(|value| !matches!(value, Value::Empty | Value::Error(_)))
        .map(Content::Constant)
        .into_iter()
        .collect()
}

#[cfg(test)]
mod tests {
    use crate::{Operator, operators::tests::mutated};

    #[test]
    fn the_saved_value_is_left() {
        let texts = |formula| mutated(Operator::Frc, formula);
        assert_eq!(texts("3+4"), ["7"]);
    }
}
