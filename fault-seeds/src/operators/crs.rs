//! Shrinks a range by a row or a column.

use super::Site;
use crate::Content;

pub const DESCRIPTION: &str = "Shrinks a range by a row or a column";

pub fn mutate(site: &Site) -> Vec<Content> {
    let edges = [((1, 0), (0, 0)), ((0, 0), (-1, 0)), ((0, 1), (0, 0)), ((0, 0), (0, -1))];
    let ranges = site.pointers().into_iter().filter(|pointer| pointer.cells.is_range);
    ranges.flat_map(|range| edges.map(|(first, last)| site.moved(&range, first, last))).flatten().collect()
}

#[cfg(test)]
mod tests {
    use crate::{Operator, operators::tests::mutated};

    #[test]
    fn each_edge_moves_in() {
        let texts = |formula| mutated(Operator::Crs, formula);
        assert_eq!(texts("SUM(A$1:A4)"), ["SUM(A$2:A4)", "SUM(A$1:A3)"]);
        assert_eq!(texts("SUM(A:B)"), ["SUM(B:B)", "SUM(A:A)"]);
    }
}
