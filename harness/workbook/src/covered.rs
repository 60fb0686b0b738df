//! Keeps the cells of overlapping ranges, such as those of running totals, from being visited again and again.

use std::collections::BTreeMap;

use sheetlab_model::{Area, Position};

use crate::{Region, SheetId};

/// A sheet, whether the ranges run down, and their first and last line across that direction.
type Band = (SheetId, bool, u32, u32);

/// The stretches that have been met along each band, by their start, with their exclusive end. None overlap.
#[derive(Default)]
pub(crate) struct Covered(BTreeMap<(Band, u32), u32>);

impl Covered {
    /// Notes a region, and gives its parts that no earlier region of the same columns, or rows, had.
    pub fn add(&mut self, Region { sheet, area }: Region) -> Vec<Area> {
        let is_tall = area.height() >= area.width();
        let turned = |at: Position| if is_tall { at } else { Position::new(at.column, at.row) };
        let (first, last) = (turned(area.first), turned(area.last));
        let band = (sheet, is_tall, first.column, last.column);
        let part = |start, end: u32| {
            Area::new(turned(Position::new(start, first.column)), turned(Position::new(end - 1, last.column)))
        };
        // From the far end, each stretch that it touches is merged in, and leaves a new part behind it.
        let (mut start, mut end, mut open_end, mut parts) =
            (first.row, last.row + 1, last.row + 1, Vec::new());
        while let Some((&(_, from), &to)) = self.0.range((band, 0)..=(band, last.row + 1)).next_back()
            && to >= first.row
        {
            self.0.remove(&(band, from));
            parts.extend((to < open_end).then(|| part(to, open_end)));
            (start, end, open_end) = (start.min(from), end.max(to), from);
        }
        parts.extend((first.row < open_end).then(|| part(first.row, open_end)));
        self.0.insert((band, start), end);
        parts
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn each_cell_of_ranges_in_one_line_is_given_once() {
        let stretches =
            Vec::from_iter((0..6).flat_map(|first| (first + 1..7).map(move |last| (first, last))));
        let lines: [fn(u32) -> Position; 2] =
            [|row| Position::new(row, 3), |column| Position::new(3, column)];
        let count = stretches.len();
        for (at, choice) in lines.into_iter().flat_map(|at| (0..count.pow(3)).map(move |choice| (at, choice)))
        {
            let (mut covered, mut met) = (Covered::default(), BTreeSet::new());
            for (first, last) in [0, 1, 2].map(|digit| stretches[choice / count.pow(digit) % count]) {
                let area = Area::new(at(first), at(last));
                let parts = covered.add(Region { sheet: SheetId(0), area });
                let given = Vec::from_iter(parts.into_iter().rev().flat_map(Area::positions));
                assert_eq!(given, Vec::from_iter(area.positions().filter(|&cell| met.insert(cell))));
            }
        }
    }
}
