//! Horizontal bars that split each group into shares.

use super::{
    axis::Axis,
    canvas::{Align, Canvas, Colour, INK, MUTED, SIZE, WHITE},
    text::width,
};

pub(super) const ROW_HEIGHT: f64 = 32.0;

pub(super) struct Panel<'a, Counts> {
    pub heading: Option<&'a str>,
    /// Each bar's label and its count in each category.
    pub bars: Vec<(&'a str, Counts)>,
}

pub(super) fn draw<'a>(
    canvas: &mut Canvas,
    categories: impl AsRef<[(&'a str, Colour)]>,
    panels: &[Panel<impl AsRef<[usize]>>],
    axis_title: &str,
) {
    canvas.legend(categories.as_ref());
    let left = canvas.plot_left(panels.iter().flat_map(|panel| &panel.bars).map(|(label, _)| *label));
    let axis = Axis::percent((left, canvas.right - 76.0));
    for panel in panels {
        if let Some(heading) = panel.heading {
            canvas.heading(heading);
        }
        for (label, counts) in &panel.bars {
            let y = canvas.row(label, left, ROW_HEIGHT);
            segments(canvas, &axis, (0.0, y), counts.as_ref(), categories.as_ref());
            let total: usize = counts.as_ref().iter().sum();
            canvas.text(&format!("n = {total}"), (canvas.right, y), Align::Right, MUTED);
        }
    }
    canvas.y += 4.0;
    axis.draw(canvas, axis_title);
}

/// One bar from the share `start` on, with each count that has room in its segment.
pub(super) fn segments(
    canvas: &mut Canvas,
    axis: &Axis,
    (start, y): (f64, f64),
    counts: &[usize],
    categories: &[(&str, Colour)],
) {
    let total: usize = counts.iter().sum();
    let mut before = 0;
    for (&count, &(_, colour)) in counts.iter().zip(categories).filter(|(count, _)| **count > 0) {
        let [from, to] = [before, before + count].map(|count| axis.at(start + count as f64 / total as f64));
        // A white gap keeps neighbours apart in greyscale print.
        canvas.bar((from, y - 12.0), ((to - 1.0).max(from + 1.0), y + 12.0), colour);
        let text = count.to_string();
        if width(&text, SIZE) + 3.0 <= to - from {
            canvas.text(&text, (from.midpoint(to), y), Align::Centre, legible_on(colour));
        }
        before += count;
    }
}

fn legible_on(colour: Colour) -> Colour {
    let brightness = 0.3 * f64::from(colour.0) + 0.59 * f64::from(colour.1) + 0.11 * f64::from(colour.2);
    if brightness < 135.0 { WHITE } else { INK }
}
