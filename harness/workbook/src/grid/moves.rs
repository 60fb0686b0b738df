//! Edits that move cells, and where a range is afterwards.

use serde::{Deserialize, Serialize};
use sheetlab_model::{Area, Position};

use super::SheetKey;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Axis {
    Rows,
    Columns,
}

/// Rows and columns are counted from zero.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub(super) enum Move {
    Insert {
        sheet: SheetKey,
        axis: Axis,
        at: u32,
        count: u32,
    },
    Remove {
        sheet: SheetKey,
        axis: Axis,
        at: u32,
        count: u32,
    },
    /// Whole rows or columns are dragged, and land before the one that is now at `to`.
    Drag {
        sheet: SheetKey,
        axis: Axis,
        at: u32,
        count: u32,
        to: u32,
    },
    /// Cells are cut, and replace those from `to` on.
    Cut {
        sheet: SheetKey,
        area: Area,
        to_sheet: SheetKey,
        to: Position,
    },
}

impl Axis {
    fn of(self, at: Position) -> u32 {
        if self == Self::Rows { at.row } else { at.column }
    }

    /// `None` beyond the sheet's edge.
    fn with(self, at: Position, line: u32) -> Option<Position> {
        let moved =
            if self == Self::Rows { Position { row: line, ..at } } else { Position { column: line, ..at } };
        moved.offset(0, 0)
    }
}

fn encloses(outer: Area, inner: Area) -> bool {
    outer.intersection(inner) == Some(inner)
}

impl Move {
    /// Where a range is afterwards, as a reference to it would be; `None` if all of it is gone.
    pub fn follow(&self, on: &SheetKey, range: Area) -> Option<(SheetKey, Area)> {
        let between = |axis: Axis, first, last| {
            Some((on.clone(), Area::new(axis.with(range.first, first)?, axis.with(range.last, last)?)))
        };
        let ends = |axis: Axis| [axis.of(range.first), axis.of(range.last)];
        match *self {
            Self::Insert { ref sheet, axis, at, count } if sheet == on => {
                let [first, last] =
                    ends(axis).map(|line| if line < at { line } else { line.saturating_add(count) });
                between(axis, first, last)
            }
            Self::Remove { ref sheet, axis, at, count } if sheet == on => {
                let [first, last] = ends(axis);
                let kept_before = |line: u32| line - line.saturating_sub(at).min(count);
                let (first, end) = (kept_before(first), kept_before(last + 1));
                between(axis, first, end.checked_sub(1).filter(|_| first < end)?)
            }
            Self::Drag { ref sheet, axis, at, count, to } if sheet == on => {
                let end = at.saturating_add(count);
                let [first, last] = ends(axis).map(|line| match line {
                    _ if (at..end).contains(&line) && to < at => line - (at - to),
                    _ if (at..end).contains(&line) => line.saturating_add(to.saturating_sub(end)),
                    _ if (to..at).contains(&line) => line.saturating_add(count),
                    _ if (end..to).contains(&line) => line - count,
                    _ => line,
                });
                between(axis, first, last)
            }
            Self::Cut { ref sheet, area, ref to_sheet, to } => {
                let (rows, columns) =
                    (to.row as i32 - area.first.row as i32, to.column as i32 - area.first.column as i32);
                let shifted = |area: Area| {
                    Some(Area::new(area.first.offset(rows, columns)?, area.last.offset(rows, columns)?))
                };
                if sheet == on && encloses(area, range) {
                    return Some((to_sheet.clone(), shifted(range)?));
                }
                let is_replaced =
                    to_sheet == on && shifted(area).is_some_and(|target| encloses(target, range));
                (!is_replaced).then(|| (on.clone(), range))
            }
            _ => Some((on.clone(), range)),
        }
    }

    /// Whether this is how `earlier` is undone.
    pub fn reverses(&self, earlier: &Self) -> bool {
        match (self, earlier) {
            (Self::Insert { sheet, axis, at, count }, _) => {
                *earlier == Self::Remove { sheet: sheet.clone(), axis: *axis, at: *at, count: *count }
            }
            (Self::Remove { .. }, Self::Insert { .. }) => earlier.reverses(self),
            (Self::Drag { .. }, Self::Drag { .. }) => true,
            (Self::Cut { area, to, .. }, Self::Cut { area: from, to: landed, .. }) => {
                (area.first, *to) == (*landed, from.first)
            }
            _ => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The expected ranges are what Excel makes of a reference to them.
    #[test]
    fn a_range_follows_its_cells() {
        let key = || SheetKey("a".into());
        let (axis, cut) = (Axis::Rows, |area: &str, to: &str| Move::Cut {
            sheet: key(),
            area: area.parse().unwrap(),
            to_sheet: key(),
            to: to.parse().unwrap(),
        });
        for (edit, before, after) in [
            (Move::Insert { sheet: key(), axis, at: 2, count: 2 }, "B3:B5", "B5:B7"),
            (Move::Insert { sheet: key(), axis, at: 3, count: 1 }, "B3:B5", "B3:B6"),
            (Move::Insert { sheet: key(), axis: Axis::Columns, at: 2, count: 1 }, "B3", "B3"),
            (Move::Remove { sheet: key(), axis, at: 1, count: 2 }, "B3:B5", "B2:B3"),
            (Move::Remove { sheet: key(), axis, at: 4, count: 9 }, "B3:B5", "B3:B4"),
            (Move::Remove { sheet: key(), axis, at: 0, count: 1 }, "B1", ""),
            (Move::Drag { sheet: key(), axis, at: 2, count: 1, to: 6 }, "B3", "B6"),
            (Move::Drag { sheet: key(), axis, at: 2, count: 1, to: 6 }, "B5", "B4"),
            (Move::Drag { sheet: key(), axis, at: 4, count: 2, to: 1 }, "B6", "B3"),
            (Move::Drag { sheet: key(), axis, at: 4, count: 2, to: 1 }, "B2", "B4"),
            (cut("A1:B3", "D2"), "B3", "E4"),
            (cut("A1:B3", "D2"), "D2", ""),
            (cut("A1:B3", "D2"), "A1:C9", "A1:C9"),
        ] {
            let followed = edit.follow(&key(), before.parse().unwrap()).map(|(_, area)| area);
            assert_eq!(followed, after.parse().ok(), "{edit:?}");
        }
    }
}
