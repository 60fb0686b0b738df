//! Lets a reference drift as if its `$` had been missing when the formula was filled.

use sheetlab_workbook::formula::Coordinate;

use super::Site;
use crate::Content;

pub const DESCRIPTION: &str =
    "Lets a reference drift as if its $ had been missing when the formula was filled";

/// In a longer block, the filling is taken to have begun this far away.
const FARTHEST: usize = 100;

pub fn mutate(site: &Site) -> Vec<Content> {
    let distance = |rows, columns| site.copies(rows, columns).take(FARTHEST).count() as i32;
    let fills = [(true, distance(-1, 0)), (false, distance(0, -1))].into_iter();
    fills
        .filter(|&(_, distance)| distance > 0)
        .flat_map(|(is_down, distance)| drifted(site, is_down, distance))
        .collect()
}

/// Each reference in turn without the `$` of its rows or of its columns, after filling over a distance.
pub fn drifted(site: &Site, is_down: bool, distance: i32) -> Vec<Content> {
    let written = site.pointers().into_iter().filter(|pointer| site.text[pointer.token()].contains('$'));
    let drifted = written.filter_map(|pointer| {
        let (mut cells, at, last) = (pointer.cells.clone(), site.cell.position, pointer.region.area.last);
        let (ends, own, moved) = if is_down {
            (cells.rows.as_mut()?, at.row, last.offset(distance, 0))
        } else {
            (cells.columns.as_mut()?, at.column, last.offset(0, distance))
        };
        for end in ends {
            if let Coordinate::Absolute(index) = *end {
                *end = Coordinate::Relative(index as i32 - own as i32 + distance);
            }
        }
        (moved.is_some() && cells != pointer.cells)
            .then(|| site.replace(pointer.token(), &pointer.spell(&cells)))
    });
    drifted.collect()
}

#[cfg(test)]
mod tests {
    use crate::{
        Operator,
        operators::tests::{NONE, book, texts},
    };

    #[test]
    fn the_reference_drifts_as_far_as_the_formula_was_filled() {
        let book = book(&[("E1", "A1*$B$1"), ("E2", "A2*$B$1"), ("E3", "A3*$B$1"), ("F3", "B3*$B$1")]);
        assert_eq!(texts(&book, "E1", Operator::LostDollar), NONE);
        assert_eq!(texts(&book, "E3", Operator::LostDollar), ["A3*$B3"]);
        assert_eq!(texts(&book, "F3", Operator::LostDollar), ["B3*C$1"]);
    }
}
