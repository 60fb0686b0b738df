//! Moves a range, or one cell of a list, by a row or a column.

use super::{Site, pointer::STEPS};
use crate::Content;

pub const DESCRIPTION: &str = "Moves a range, or one cell of a list, by a row or a column";

pub fn mutate(site: &Site) -> Vec<Content> {
    let ranges =
        site.pointers().into_iter().filter(|pointer| pointer.cells.is_range || pointer.part.is_listed());
    ranges.flat_map(|range| STEPS.map(|step| site.moved(&range, step, step))).flatten().collect()
}

#[cfg(test)]
mod tests {
    use crate::{Operator, operators::tests::mutated};

    #[test]
    fn a_range_keeps_its_size() {
        let texts = |formula| mutated(Operator::Rrr, formula);
        assert_eq!(
            texts("SUM(A2:A3,A1)"),
            ["SUM(A1:A2,A1)", "SUM(A3:A4,A1)", "SUM(B2:B3,A1)", "SUM(A2:A3,A2)", "SUM(A2:A3,B1)"]
        );
    }
}
