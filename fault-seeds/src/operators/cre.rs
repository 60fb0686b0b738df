//! Grows a range by a row or a column.

use super::Site;
use crate::Content;

pub const DESCRIPTION: &str = "Grows a range by a row or a column";

pub fn mutate(site: &Site) -> Vec<Content> {
    let edges = [((-1, 0), (0, 0)), ((0, 0), (1, 0)), ((0, -1), (0, 0)), ((0, 0), (0, 1))];
    let ranges = site.pointers().into_iter().filter(|pointer| pointer.cells.is_range);
    ranges.flat_map(|range| edges.map(|(first, last)| site.moved(&range, first, last))).flatten().collect()
}

#[cfg(test)]
mod tests {
    use crate::{Operator, operators::tests::mutated};

    #[test]
    fn a_range_stays_on_the_sheet_and_off_its_own_cell() {
        let texts = |formula| mutated(Operator::Cre, formula);
        assert_eq!(texts("SUM(A1:A3)"), ["SUM(A1:A4)", "SUM(A1:B3)"]);
        assert_eq!(texts("SUM(E1:E2)"), ["SUM(D1:E2)", "SUM(E1:F2)"]);
    }
}
