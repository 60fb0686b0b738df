//! Repeated measures, such as scores before and after training, with a line for each participant.

use super::{
    axis::Axis,
    canvas::{Align, Canvas, MUTED, RIGHT, plot_left},
    colour_of,
};
use crate::{DescribedColumn, Description, Report};

const ROW_HEIGHT: f64 = 26.0;
/// The room for the lines between two rows.
const GAP: f64 = 54.0;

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
    let left = plot_left(columns.iter().map(|column| column.label.as_str()));
    let axis = Axis::new(range, (left + 16.0, RIGHT - 88.0), 8.0, values().all(|value| value.fract() == 0.0));
    let (labels, mut has_ties) = (columns[0].labels(), false);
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
                let mut pairs: Vec<_> =
                    earlier.iter().zip(&group.by_member).filter_map(|(a, b)| a.zip(*b)).collect();
                pairs.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
                for same in pairs.chunk_by(|a, b| a == b) {
                    let (from, to) = same[0];
                    canvas.line(
                        (axis.at(from), earlier_y),
                        (axis.at(to), y),
                        colour,
                        same.len().min(6) as u32,
                    );
                    has_ties |= same.len() > 1;
                }
            }
            group.by_member.iter().flatten().for_each(|value| canvas.dot((axis.at(*value), y), colour));
            canvas.text(&format!("n = {}", group.n), (RIGHT, y), Align::Right, MUTED);
            above = Some((y, &group.by_member));
        }
        axis.grid(canvas, top);
    }
    axis.draw(canvas, description.axis.as_deref().unwrap_or("Value"));
    let thicker = if has_ties { " A thicker one stands for several participants." } else { "" };
    canvas.remark(&format!("A line joins one participant's values.{thicker}"));
}
