//! Ranges that grow from one formula to the next, as in `COUNTIF(A$2:A9,A9)`. They share one index.

use sheetlab_model::{Area, Position};

use super::{Call, criterion::Criterion};
use crate::{
    CellRef, Region,
    calc::{
        graph::Key,
        index::{Places, SEARCHES_BEFORE_INDEXING},
        operand::Outcome,
    },
};

/// The ranges that run from one cell down its column, or along its row.
#[derive(Debug, Clone, Default)]
pub(super) struct Growing {
    /// The greatest length so far, and how often it has been exceeded.
    longest: usize,
    growths: u32,
    places: Places,
    /// How many cells are in `places`.
    indexed: usize,
}

impl Call<'_, '_> {
    /// The places in the large range that meet the criterion, if it is one that grows and an index can tell.
    pub fn among_growing(&mut self, region: Region, criterion: &Criterion) -> Outcome<Option<Vec<usize>>> {
        let Region { sheet, area: area @ Area { first, last } } = region;
        let (is_row, length) = (area.height() == 1, area.height().max(area.width()) as usize);
        if self.large_range().is_none() || !(is_row || area.width() == 1) || !criterion.is_plain() {
            return Ok(None);
        }
        let start = (CellRef { sheet, position: first }, is_row);
        let line = self.calculator.reused.growing.entry(start).or_default();
        line.growths += u32::from(length > line.longest);
        line.longest = line.longest.max(length);
        if line.growths <= SEARCHES_BEFORE_INDEXING {
            return Ok(None);
        }
        let known = line.indexed;
        self.calculator.watch(Key::Range(region));
        let (down, across) = if is_row { (0, known as u32) } else { (known as u32, 0) };
        let rest =
            Region { sheet, area: Area::new(Position::new(first.row + down, first.column + across), last) };
        let rest = (known < length).then(|| self.array_of(&rest.into())).transpose()?;

        // Formulas in the rest may have indexed some of it themselves.
        let line = self.calculator.reused.growing.entry(start).or_default();
        for ((value, _), place) in rest.iter().flat_map(|rest| rest.runs()).zip(known..) {
            if place >= line.indexed {
                line.places.add(place, value);
            }
        }
        line.indexed = line.indexed.max(length);
        let places = criterion.among(&line.places);
        Ok(places.map(|places| places[..places.partition_point(|&place| place < length)].to_vec()))
    }
}
