//! What tells one label from another with the same words: its record and the titles above it.

use std::{cell::RefCell, ops::Range};

use rustc_hash::FxHashMap;

use super::outline::{Axis, Id, Outline};

/// A title may stand this many rows above the next title or header.
const TITLE_REACH: u32 = 2;
/// A record has at most this many cells to each side of a label. A longer row runs across many records.
const RECORD_REACH: usize = 100;

/// The first and last column of a row of cells.
type Columns = (u32, u32);

pub(super) struct Contexts<'a> {
    outline: &'a Outline,
    /// Labels without a value in their row: titles and column headers.
    titles: Vec<Id>,
    /// Each row of titles, as places in `titles`.
    rows: Vec<Range<usize>>,
    /// Those of `rows` that have a title over some columns, cut to these columns. The rows of a table share them.
    over: RefCell<FxHashMap<Columns, Vec<Range<usize>>>>,
    /// The group's name of the row that was last asked for, by the row's first item.
    last_group: RefCell<Option<(Id, Option<Id>)>>,
}

impl<'a> Contexts<'a> {
    pub fn new(outline: &'a Outline) -> Self {
        let titles = Vec::from_iter(outline.labels().map(|(id, _)| id).filter(|&id| outline.is_title(id)));
        let mut end = 0;
        let rows = titles.chunk_by(|&a, &b| outline[a].position.row == outline[b].position.row).map(|row| {
            end += row.len();
            end - row.len()..end
        });
        Self {
            outline,
            rows: rows.collect(),
            titles,
            over: RefCell::default(),
            last_group: RefCell::default(),
        }
    }

    /// The record and the titles, each with a weight that halves from one row of titles to the next.
    pub fn of(&self, label: Id) -> Vec<(Id, f64)> {
        self.outline.record(label).map(|id| (id, 1.0)).chain(self.beyond_record(label)).collect()
    }

    /// The name of the label's group or row, and the titles.
    pub fn beyond_record(&self, label: Id) -> Vec<(Id, f64)> {
        let outline = self.outline;
        let ([first, last], is_title) = (outline.stretch_ends(label, Axis::Row), outline.is_title(label));
        let name = if is_title { (first != label).then_some(first) } else { self.group_name(first) };
        let mut context = Vec::from_iter(name.map(|id| (id, 1.0)));

        let at = outline[label].position;
        let columns = (outline[first].position.column.saturating_sub(1), outline[last].position.column);
        let line_of = |row: &Range<usize>| outline[self.titles[row.start]].position.row;
        let (mut below, mut weight) = (is_title.then_some(at.row), 1.0);
        let mut over = self.over.borrow_mut();
        // A title only looks a few rows up, which needs no list.
        let rows = if is_title {
            &self.rows
        } else {
            over.entry(columns)
                .or_insert_with(|| self.rows.iter().filter_map(|row| self.cut(row, columns)).collect())
        };
        for row in rows[..rows.partition_point(|row| line_of(row) < at.row)].iter().rev() {
            if weight < 0.2 || below.is_some_and(|below| below - line_of(row) > TITLE_REACH) {
                break;
            }
            let Some(titles) = self.cut(row, columns).map(|row| &self.titles[row]) else { continue };
            // A title that spans several columns is stored in the first.
            let reached = titles.partition_point(|&id| outline[id].position.column <= at.column);
            context.push((titles[reached.saturating_sub(1)], weight));
            (below, weight) = (Some(line_of(row)), weight / 2.0);
        }
        context
    }

    /// The titles of a row that stand in these columns, if any.
    fn cut(&self, row: &Range<usize>, (first, last): Columns) -> Option<Range<usize>> {
        let before = |column| {
            row.start
                + self.titles[row.clone()].partition_point(|&id| self.outline[id].position.column < column)
        };
        Some(before(first)..before(last + 1)).filter(|titles| !titles.is_empty())
    }

    /// A name that is written once, to the left of the first row of its group.
    fn group_name(&self, first: Id) -> Option<Id> {
        let outline = self.outline;
        let mut last = self.last_group.borrow_mut();
        if last.is_none_or(|(known, _)| known != first) && outline[first].position.column > 0 {
            let rows = outline.touching(first, Axis::Column, false).take(50);
            let mut names = rows.filter_map(|above| outline.touching(above, Axis::Row, false).next());
            *last = Some((first, names.find(|&id| outline[id].is_label())));
        }
        last.filter(|&(known, _)| known == first)?.1
    }
}

impl Outline {
    /// The other labels in a row of data.
    pub fn record(&self, label: Id) -> impl Iterator<Item = Id> + Clone {
        let [first, last] = self.stretch_ends(label, Axis::Row);
        let reach = if self.is_title(label) { 0 } else { RECORD_REACH };
        let both_ways = (first..label).rev().take(reach).chain((label + 1..last + 1).take(reach));
        both_ways.filter(|&id| self[id].is_label())
    }
}
