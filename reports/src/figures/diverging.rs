//! Likert answers as bars that diverge from the middle of the scale.

use super::{
    axis::Axis,
    canvas::{Align, Canvas, GRID, MUTED},
    described::ramp,
    stacked::{Panel, ROW_HEIGHT, segments},
};

const LOW: [[u8; 3]; 3] = [[150, 62, 0], [224, 130, 20], [253, 212, 158]];
const HIGH: [[u8; 3]; 3] = [[186, 220, 240], [74, 156, 207], [8, 74, 135]];

pub(super) fn draw(canvas: &mut Canvas, answers: &[&str], panels: &[Panel<&[usize]>], axis_title: &str) {
    let (half, has_middle) = (answers.len() / 2, answers.len() % 2 == 1);
    let colours = ramp(&LOW, half).chain(has_middle.then_some(GRID)).chain(ramp(&HIGH, half));
    let categories: Vec<_> = answers.iter().copied().zip(colours).collect();
    canvas.legend(&categories);

    let bars = || panels.iter().flat_map(|panel| &panel.bars);
    let lows = || bars().filter_map(|(_, counts)| share_below(counts));
    let reach = [lows().fold(0.0, f64::max), 1.0 - lows().fold(1.0, f64::min)];
    let left = canvas.plot_left(bars().map(|(label, _)| *label));
    let axis = Axis::diverging(reach, (left + 8.0, canvas.right - 76.0));
    for panel in panels {
        if let Some(heading) = panel.heading {
            canvas.heading(heading);
        }
        let top = canvas.y;
        for (label, counts) in &panel.bars {
            let y = canvas.row(label, left, ROW_HEIGHT);
            if let Some(low) = share_below(counts) {
                segments(canvas, &axis, (-low, y), counts, &categories);
            }
            canvas.text(
                &format!("n = {}", counts.iter().sum::<usize>()),
                (canvas.right, y),
                Align::Right,
                MUTED,
            );
        }
        canvas.line_behind((axis.at(0.0), top), (axis.at(0.0), canvas.y), MUTED);
        axis.grid(canvas, top);
    }
    canvas.y += 4.0;
    axis.draw(canvas, axis_title);
}

/// The share of a bar that lies left of the centre, which splits a middle answer in two.
fn share_below(counts: &[usize]) -> Option<f64> {
    let sum = |end: usize| counts[..end].iter().sum::<usize>() as f64;
    let (total, low) = (sum(counts.len()), sum(counts.len() / 2).midpoint(sum(counts.len().div_ceil(2))));
    (total > 0.0).then_some(low / total)
}

#[cfg(test)]
mod tests {
    use super::share_below;

    #[test]
    fn the_centre_splits_a_middle_answer_and_lies_between_the_halves_of_an_even_scale() {
        assert_eq!(share_below(&[1, 2, 5]), Some(0.25));
        assert_eq!(share_below(&[1, 2, 0, 1]), Some(0.75));
        assert_eq!(share_below(&[0, 0]), None);
    }
}
