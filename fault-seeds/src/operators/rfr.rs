//! Points a reference at a neighbour with the same kind of value, or at the next cell that the formula reads.

use super::Site;
use crate::Content;

pub const DESCRIPTION: &str = "Points a reference at a neighbour with the same kind of value, or at the next cell that the formula reads";

pub fn mutate(site: &Site) -> Vec<Content> {
    let (pointers, mut found) = (site.cell_pointers(), Vec::new());
    for (index, (pointer, cell)) in pointers.iter().enumerate() {
        let steps = site.alike_neighbours(*cell).into_iter();
        found.extend(steps.filter_map(|(step, _)| site.moved(pointer, step, step)));
        let others = pointers[index..].iter().chain(&pointers[..index]);
        let next = others
            .filter(|(_, other)| other != cell && site.holds_number(*other) == site.holds_number(*cell));
        found.extend(next.take(1).map(|(other, _)| site.replace(pointer.token(), &site.text[other.token()])));
    }
    found
}

#[cfg(test)]
mod tests {
    use crate::{Operator, operators::tests::mutated};

    #[test]
    fn sheets_and_dollars_are_kept() {
        let texts = |formula| mutated(Operator::Rfr, formula);
        assert_eq!(texts("$B2"), ["$B1", "$B3", "$A2", "$C2"]);
        assert_eq!(texts("'My rates'!A$1"), ["'My rates'!A$2"]);
        assert_eq!(texts("Rate"), ["'My rates'!$A$1"]);
        assert_eq!(texts("A1/C6"), ["A2/C6", "B1/C6", "C6/C6", "A1/C5", "A1/B6", "A1/A1"]);
    }
}
