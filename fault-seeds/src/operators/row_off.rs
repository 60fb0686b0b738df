//! Points a reference one row too high or too low.

use super::Site;
use crate::Content;

pub const DESCRIPTION: &str = "Points a reference one row too high or too low";

pub fn mutate(site: &Site) -> Vec<Content> {
    let pointers = site.cell_pointers().into_iter();
    pointers
        .flat_map(|(pointer, _)| [(-1, 0), (1, 0)].map(|step| site.moved(&pointer, step, step)))
        .flatten()
        .collect()
}

#[cfg(test)]
mod tests {
    use crate::{Operator, operators::tests::mutated};

    #[test]
    fn an_empty_cell_will_do_but_not_the_formulas_own() {
        let texts = |formula| mutated(Operator::RowOff, formula);
        assert_eq!(texts("A6+E2"), ["A5+E2", "A7+E2", "A6+E1"]);
    }
}
