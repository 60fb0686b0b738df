//! What tells one label from another with the same words: its record and the titles above it.

use super::outline::{Axis, Id, Outline};

/// A title may stand this many rows above the next title or header.
const TITLE_REACH: u32 = 2;

pub(super) struct Contexts<'a> {
    outline: &'a Outline,
    /// Labels without a value in their row: titles and column headers.
    titles: Vec<Id>,
}

impl<'a> Contexts<'a> {
    pub fn new(outline: &'a Outline) -> Self {
        Self {
            outline,
            titles: outline.labels().map(|(id, _)| id).filter(|&id| outline.is_title(id)).collect(),
        }
    }

    fn is_title(&self, label: Id) -> bool {
        self.titles.binary_search(&label).is_ok()
    }

    /// The record and the titles, each with a weight that halves from one row of titles to the next.
    pub fn of(&self, label: Id) -> Vec<(Id, f64)> {
        let outline = self.outline;
        let end = |forwards| outline.touching(label, Axis::Row, forwards).last().unwrap_or(label);
        let (first, last) = (end(false), end(true));
        let mut context: Vec<_> = outline.record(label).into_iter().map(|id| (id, 1.0)).collect();
        if !self.is_title(label) {
            context.extend(self.group_name(first).map(|id| (id, 1.0)));
        } else if first != label {
            context.push((first, 1.0));
        }

        let at = outline[label].position;
        let columns = outline[first].position.column.saturating_sub(1)..=outline[last].position.column;
        let above = &self.titles[..self.titles.partition_point(|&id| outline[id].position.row < at.row)];
        let mut below = self.is_title(label).then_some(at.row);
        let mut weight = 1.0;
        for row in above.chunk_by(|&a, &b| outline[a].position.row == outline[b].position.row).rev() {
            let line = outline[row[0]].position.row;
            if weight < 0.2 || below.is_some_and(|below| below - line > TITLE_REACH) {
                break;
            }
            let over = || row.iter().copied().filter(|&id| columns.contains(&outline[id].position.column));
            // A title that spans several columns is stored in the first.
            if let Some(title) =
                over().rfind(|&id| outline[id].position.column <= at.column).or(over().next())
            {
                context.push((title, weight));
                (below, weight) = (Some(line), weight / 2.0);
            }
        }
        context
    }

    /// A name that is written once, to the left of the first row of its group.
    fn group_name(&self, label: Id) -> Option<Id> {
        let outline = self.outline;
        let rows = outline.touching(label, Axis::Column, false).take(50);
        rows.filter_map(|above| outline.touching(above, Axis::Row, false).next())
            .find(|&id| outline[id].is_label())
    }
}

impl Outline {
    fn is_title(&self, label: Id) -> bool {
        let last = self.touching(label, Axis::Row, true).take_while(|&next| self[next].is_label()).last();
        !self.heads(last.unwrap_or(label), Axis::Row)
            && self.touching(label, Axis::Row, false).all(|before| self[before].is_label())
    }

    /// The other labels in a row of data.
    pub fn record(&self, label: Id) -> Vec<Id> {
        if self.is_title(label) {
            return Vec::new();
        }
        let both_ways =
            [false, true].into_iter().flat_map(|forwards| self.touching(label, Axis::Row, forwards));
        both_ways.filter(|&id| self[id].is_label()).collect()
    }
}
