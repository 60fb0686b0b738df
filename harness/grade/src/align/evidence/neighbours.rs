//! Evidence from the shape of a block: a cell stays in line with the cells that it touched.

use rustc_hash::FxHashMap;
use sheetlab_model::Position;
use sheetlab_workbook::CellRef;

use super::FEW_WANTED;
use crate::align::{
    outline::Axis,
    search::{Offer, Search},
    survey::{Kind, Spot, Survey},
};

/// The mates on each side of a cell, and the cells among which they are looked for.
const MATES_A_SIDE: usize = 2;
const MATE_REACH: usize = 12;
/// The score of a cell in its mate's line but not at the old distance, as after sorting or inserting.
const IN_LINE: f32 = 0.6;
/// The same in a block that was turned, so that its rows are columns.
const TURNED: f32 = 0.4;
/// The score of a cell in another row of the table that its mate is in.
const OTHER_RECORD: f32 = -2.0;
/// A cell this many lines further from its mate than before is in another block.
const TOO_FAR: i32 = 8;

/// The sought cells in the same row, and in the same column, with no gap between.
pub(in crate::align) struct Mates([Vec<usize>; 2]);

impl Mates {
    pub fn new(survey: &Survey, cell: CellRef, indexes: &FxHashMap<CellRef, usize>) -> Self {
        let is_in_row = |cell: CellRef| !survey.spot(cell).is_apart_from_row();
        Self(Axis::BOTH.map(|axis| {
            let on_side = |side| {
                let touching =
                    survey.outline(cell.sheet).in_table(cell.position, axis, side).take(MATE_REACH);
                let mates = touching.map(|item| CellRef { position: item.position, ..cell });
                let is_mate = |&mate: &CellRef| axis == Axis::Column || (is_in_row(cell) && is_in_row(mate));
                let sought = mates.filter(|mate| indexes.contains_key(mate)).filter(is_mate);
                sought.take(MATES_A_SIDE).map(|mate| indexes[&mate])
            };
            on_side(-1).chain(on_side(1)).collect()
        }))
    }
}

/// Each paired mate with its image, and the steps from it to the cell.
fn paired<'a>(
    search: &'a Search,
    index: usize,
    axis: Axis,
) -> impl Iterator<Item = (usize, CellRef, i32)> + 'a {
    let step = move |index: usize| axis.step(search.ours.sought[index].spot.cell.position) as i32;
    let mates = search.ours.sought[index].mates.0[axis as usize].iter();
    mates.filter_map(move |&mate| Some((mate, search.images[mate]?, step(index) - step(mate))))
}

/// The cells at the old distance from each mate, and where the lines of two mates cross.
pub(super) fn propose(search: &Search, index: usize) -> Vec<CellRef> {
    let mut cells = Vec::new();
    for axis in Axis::BOTH {
        for (_, image, steps) in paired(search, index, axis) {
            let distance = if axis == Axis::Row { [0, steps] } else { [steps, 0] };
            let positions = [
                axis.moved(image.position, steps),
                search.theirs.outline(image.sheet).offset(image.position, distance),
            ];
            cells.extend(positions.into_iter().flatten().map(|position| CellRef { position, ..image }));
        }
    }
    for (_, beside, _) in paired(search, index, Axis::Row) {
        let above = paired(search, index, Axis::Column).filter(|(_, above, _)| above.sheet == beside.sheet);
        let crossings = above.map(|(_, above, _)| Position::new(beside.position.row, above.position.column));
        cells.extend(crossings.map(|position| CellRef { position, ..beside }));
    }
    cells
}

/// The formulas round a calculated cell's image. One of them is the cell if labels have slipped against it.
pub(in crate::align) fn around(search: &Search, index: usize) -> Vec<CellRef> {
    let is_few = search.ours.asked <= FEW_WANTED;
    let Some(image) =
        search.images[index].filter(|_| is_few && search.ours.sought[index].spot.kind == Kind::Formula)
    else {
        return Vec::new();
    };
    let steps =
        Axis::BOTH.into_iter().flat_map(|axis| [-2, -1, 1, 2].map(|steps| axis.moved(image.position, steps)));
    let cells = steps.flatten().map(|position| CellRef { position, ..image });
    cells.filter(|&cell| search.theirs.kind(cell) == Kind::Formula).collect()
}

/// A mate that is paired, as all candidates for a cell are compared with it.
pub(super) struct PairedMate<'a> {
    image: CellRef,
    /// From the mate to the cell, in the original.
    steps: i32,
    offer: Option<&'a Offer>,
    belief: f32,
}

/// Those in the cell's row, and those in its column.
pub(super) fn paired_mates<'a>(search: &'a Search, index: usize) -> [Vec<PairedMate<'a>>; 2] {
    let mate = |(mate, image, steps)| PairedMate {
        image,
        steps,
        offer: search.chosen(mate),
        belief: search.beliefs[mate],
    };
    Axis::BOTH.map(|axis| paired(search, index, axis).map(mate).collect())
}

/// Half of the score comes from the row, and half from the column.
pub(super) fn weigh(search: &Search, mates: &[Vec<PairedMate>; 2], spot: &Spot) -> f32 {
    let along = |axis: Axis| {
        let (mates, mut sum) = (&mates[axis as usize], 0.0);
        for &PairedMate { image, steps, offer, belief } in mates {
            let Some(other) = offer.filter(|_| image.sheet == spot.cell.sheet && image != spot.cell) else {
                continue;
            };
            let is_in_line = |axis: Axis| axis.line(image.position) == axis.line(spot.cell.position);
            let distance = |axis: Axis| axis.step(spot.packed) as i32 - axis.step(other.spot.packed) as i32;
            let is_near = |axis| distance(axis).abs() < steps.abs() + TOO_FAR;
            let is_other_row_of_table = || {
                let in_mates_row = Position::new(image.position.row, spot.cell.position.column);
                search.theirs.outline(image.sheet).are_joined(spot.cell.position, in_mates_row)
            };
            let score = match () {
                () if is_in_line(axis) && distance(axis) == steps => 1.0,
                () if is_in_line(axis) && (axis == Axis::Row || is_near(axis)) => IN_LINE,
                () if is_in_line(axis.other()) && distance(axis.other()) == steps => TURNED,
                () if axis == Axis::Row && is_other_row_of_table() => OTHER_RECORD,
                // A record is not torn apart as easily as a list.
                () if axis == Axis::Row => -IN_LINE,
                () => 0.0,
            };
            sum += score * belief;
        }
        sum / mates.len().max(1) as f32
    };
    (along(Axis::Row) + along(Axis::Column)) / 2.0
}

#[cfg(test)]
mod tests {
    use crate::align::evidence::{Source, trial::Trial};

    #[test]
    fn the_old_place_in_a_moved_block_counts_more_than_its_line_or_any_other() {
        let block = "|Plan|Actual\nRent|1|2\nFood|3|4";
        let trial = Trial::new(block, "C3", "\n\n||Plan|Actual\n|Rent|1|2\n|Food|3|9||7\n\n8");
        let scores = ["D5", "F5", "A7"].map(|at| trial.scores(at)[Source::Neighbours]);
        assert!(scores[0] == 1.0 && scores[1] > 0.0 && scores[1] < 0.5 && scores[2] < 0.0, "{scores:?}");
    }
}
