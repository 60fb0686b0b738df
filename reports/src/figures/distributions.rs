//! Scores and durations as boxes with every point, against their thresholds.

use super::{
    axis::Axis,
    boxes::{ROW_HEIGHT, draw_group, explain_bars},
    canvas::{Align, Canvas, INK, LEFT, LINE, MUTED, SIZE},
    colour_of,
    text::{width, wrap},
};
use crate::{DescribedColumn, Description, Report, words::number};

pub(super) fn draw(
    canvas: &mut Canvas,
    report: &Report,
    description: &Description,
    columns: &[&DescribedColumn],
) {
    let groups = || columns.iter().flat_map(|column| &column.groups);
    let values = || {
        let measured =
            groups().flat_map(|group| &group.values).flat_map(|group| group.values.iter().copied());
        let marked = description.thresholds.iter().map(|(_, value)| *value);
        measured.chain(marked).chain(description.range.into_iter().flatten())
    };
    let Some(range) = values().reduce(f64::min).zip(values().reduce(f64::max)) else { return };
    let labels: Vec<_> = columns.iter().flat_map(|column| column.labels()).collect();
    let left = canvas.plot_left(labels.iter().map(String::as_str));
    let axis =
        Axis::new(range, (left + 16.0, canvas.right - 76.0), 8.0, values().all(|value| value.fract() == 0.0));
    for (at, column) in columns.iter().enumerate() {
        if let Some(heading) = description.heading(column) {
            canvas.heading(heading);
        }
        if at == 0 {
            label_thresholds(canvas, &axis, &description.thresholds);
        }
        let top = canvas.y;
        for (group, label) in column.groups.iter().zip(column.labels()) {
            let y = canvas.row(&label, left, ROW_HEIGHT);
            if let Some(values) = &group.values {
                draw_group(canvas, &axis, y, values, colour_of(report, group.name()));
            }
            canvas.text(&format!("n = {}", group.n), (canvas.right, y), Align::Right, MUTED);
        }
        axis.grid(canvas, top);
        for (_, value) in &description.thresholds {
            canvas.dashes(axis.at(*value), (top, canvas.y));
        }
    }
    axis.draw(canvas, description.axis.as_deref().unwrap_or("Value"));
    explain_bars(canvas, groups().flat_map(|group| &group.values));
}

/// Each label has lines of its own, beside the top of its threshold and on the side that no earlier one crosses.
fn label_thresholds(canvas: &mut Canvas, axis: &Axis, thresholds: &[(String, f64)]) {
    let mut thresholds: Vec<_> = thresholds.iter().collect();
    thresholds.sort_by(|a, b| a.1.total_cmp(&b.1));
    let label = |(name, value): &(String, f64)| format!("{name} ({})", number(*value));
    let right = canvas.right;
    let fits_right = |mark: &&(String, f64)| {
        let x = axis.at(mark.1);
        x + 6.0 + width(&label(mark), SIZE) <= right || right - x > x - LEFT
    };
    let leftwards = !thresholds.iter().all(fits_right);
    if leftwards {
        thresholds.reverse();
    }
    let mut tops = Vec::new();
    for mark in thresholds {
        let x = axis.at(mark.1);
        tops.push((x, canvas.y));
        let (start, room, align) = if leftwards {
            (x - 6.0, x - 6.0 - LEFT, Align::Right)
        } else {
            (x + 6.0, canvas.right - x - 6.0, Align::Left)
        };
        for line in wrap(&label(mark), SIZE, room) {
            canvas.text(&line, (start, canvas.y + LINE / 2.0), align, INK);
            canvas.y += LINE;
        }
    }
    for (x, top) in tops {
        canvas.dashes(x, (top, canvas.y));
    }
}
