//! Adds a neighbouring cell to a list or a sum.

use super::Site;
use crate::Content;

pub const DESCRIPTION: &str = "Adds a neighbouring cell to a list or a sum";

pub fn mutate(site: &Site) -> Vec<Content> {
    let named = site.book.precedents(site.cell);
    let (mut added, mut found) = (Vec::new(), Vec::new());
    for (pointer, cell) in site.cell_pointers().into_iter().filter(|(_, cell)| site.holds_number(*cell)) {
        let joint = match pointer.part {
            part if part.is_listed() => ',',
            part if part.is_term() => part.sign(),
            _ => continue,
        };
        for (step, neighbour) in site.alike_neighbours(cell) {
            if !added.contains(&neighbour)
                && !named.iter().any(|region| region.contains(neighbour))
                && let Some(text) = pointer.moved(step, step)
            {
                added.push(neighbour);
                found.extend(site.wrap(pointer.part.expr, "", &format!("{joint}{text}")));
            }
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use crate::{Operator, operators::tests::mutated};

    #[test]
    fn only_cells_that_are_not_read_yet_are_added() {
        let texts = |formula| mutated(Operator::Nre, formula);
        assert_eq!(texts("MAX(A1,B1)"), ["MAX(A1,A2,B1)", "MAX(A1,B1,B2)", "MAX(A1,B1,C1)"]);
        assert_eq!(texts("5-A1"), ["5-A1-A2", "5-A1-B1"]);
    }
}
