//! Repeated measures, such as scores before and after training, with a line for each participant.

use std::collections::BTreeMap;

use super::{
    axis::Axis,
    boxes::{MOST_POINTS, POINT},
    canvas::{Align, Canvas, Colour, MUTED, paler},
    colour_of,
};
use crate::{DescribedColumn, Description, Report};

pub(super) const ROW_HEIGHT: f64 = 26.0;
/// The room for the lines between two rows.
pub(super) const GAP: f64 = 54.0;

pub(super) fn draw(
    canvas: &mut Canvas,
    report: &Report,
    description: &Description,
    columns: &[&DescribedColumn],
) {
    let values = || {
        let groups = columns.iter().flat_map(|column| &column.groups);
        groups
            .flat_map(|group| group.by_member.iter().flatten().copied())
            .chain(description.range.into_iter().flatten())
    };
    let Some(range) = values().reduce(f64::min).zip(values().reduce(f64::max)) else { return };
    let left = canvas.plot_left(columns.iter().map(|column| column.label.as_str()));
    let axis =
        Axis::new(range, (left + 16.0, canvas.right - 76.0), 8.0, values().all(|value| value.fract() == 0.0));
    let (labels, mut joins) = (columns[0].labels(), Joins::default());
    for (at, label) in labels.iter().enumerate() {
        if labels.len() > 1 {
            canvas.heading(label);
        }
        let top = canvas.y;
        let mut above: Option<(f64, &[Option<f64>])> = None;
        for column in columns {
            let group = &column.groups[at];
            let colour = colour_of(report, group.name());
            canvas.y += above.map_or(0.0, |_| GAP);
            let y = canvas.row(&column.label, left, ROW_HEIGHT);
            if let Some((earlier_y, earlier)) = above {
                let pairs = earlier.iter().zip(&group.by_member).filter_map(|(a, b)| a.zip(*b));
                let pairs = Vec::from_iter(pairs.map(|(from, to)| [axis.at(from), axis.at(to)]));
                joins.draw(canvas, pairs, [earlier_y, y], colour);
            }
            group.by_member.iter().flatten().for_each(|value| canvas.dot((axis.at(*value), y), colour));
            canvas.text(&format!("n = {}", group.n), (canvas.right, y), Align::Right, MUTED);
            above = Some((y, &group.by_member));
        }
        axis.grid(canvas, top);
    }
    axis.draw(canvas, description.axis.as_deref().unwrap_or("Value"));
    joins.explain(canvas);
}

/// The lines between rows of points, and what a reader must be told of them.
#[derive(Default)]
pub(super) struct Joins {
    has_ties: bool,
    has_bundles: bool,
}

impl Joins {
    /// Each pair has its pixel in the upper row and in the lower.
    pub fn draw(&mut self, canvas: &mut Canvas, pairs: Vec<[f64; 2]>, rows: [f64; 2], colour: Colour) {
        if pairs.len() > MOST_POINTS {
            draw_bundles(canvas, &pairs, rows, colour);
            self.has_bundles = true;
        } else {
            self.has_ties |= draw_lines(canvas, pairs, rows, colour);
        }
    }

    pub fn explain(&self, canvas: &mut Canvas) {
        let thicker = if self.has_ties { " A thicker one stands for several participants." } else { "" };
        canvas.remark(&format!("A line joins one participant's values.{thicker}"));
        if self.has_bundles {
            canvas.remark(&format!(
                "Past {MOST_POINTS} in a group, lines that run close together are one. The darker, the more it stands for."
            ));
        }
    }
}

/// Tells whether any line stands for several.
fn draw_lines(
    canvas: &mut Canvas,
    mut pairs: Vec<[f64; 2]>,
    [top, bottom]: [f64; 2],
    colour: Colour,
) -> bool {
    pairs.sort_by(|a, b| a[0].total_cmp(&b[0]).then(a[1].total_cmp(&b[1])));
    for same in pairs.chunk_by(|a, b| a == b) {
        canvas.line((same[0][0], top), (same[0][1], bottom), colour, same.len().min(6) as u32);
    }
    pairs.windows(2).any(|two| two[0] == two[1])
}

/// A line for all pairs whose ends are close, at their mean. The darkest lie on top.
fn draw_bundles(canvas: &mut Canvas, pairs: &[[f64; 2]], [top, bottom]: [f64; 2], colour: Colour) {
    let mut bundles = BTreeMap::<_, Vec<_>>::new();
    for pair in pairs {
        bundles.entry(pair.map(|x| (x / (3.0 * POINT)) as i32)).or_default().push(pair);
    }
    let mut bundles = Vec::from_iter(bundles.into_values());
    bundles.sort_by_key(Vec::len);
    let most = bundles.last().map_or(1, Vec::len) as f64;
    for bundle in bundles {
        let count = bundle.len() as f64;
        let [from, to] = [0, 1].map(|end| bundle.iter().map(|pair| pair[end]).sum::<f64>() / count);
        canvas.line((from, top), (to, bottom), paler(colour, 0.15 + 0.85 * count / most), 1);
    }
}
