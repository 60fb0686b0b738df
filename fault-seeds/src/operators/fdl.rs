//! Deletes a formula.

use super::Site;
use crate::Content;

pub const DESCRIPTION: &str = "Deletes a formula";

pub fn mutate(site: &Site) -> Vec<Content> {
    site.root().map(|_| Content::Deleted).into_iter().collect()
}

#[cfg(test)]
mod tests {
    use crate::{Operator, operators::tests::mutated};

    #[test]
    fn nothing_is_left() {
        let texts = |formula| mutated(Operator::Fdl, formula);
        assert_eq!(texts("A1+1"), [""]);
    }
}
