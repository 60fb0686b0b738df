//! Precision, recall and F of each tool, and how F spreads over the workbooks.

use super::{
    axis::Axis,
    canvas::{Align, Canvas, LINE, MUTED, ORANGE, SERIES, SKY},
};
use crate::{ToolScore, words::fixed};

const ROW_HEIGHT: f64 = 44.0;

pub(super) fn draw(canvas: &mut Canvas, tools: &[ToolScore]) {
    let left = canvas.plot_left(tools.iter().map(|tool| tool.name.as_str()));
    let axis = Axis::percent((left + 4.0, canvas.right - 96.0));
    let measures = [("Precision", SKY), ("Recall", ORANGE), ("F", SERIES[0])];

    canvas.heading("Pooled over all cells");
    canvas.legend(&measures);
    let top = canvas.y;
    for tool in tools {
        let mut y = canvas.row(&tool.name, left, 3.0 * LINE + 12.0) - LINE;
        for (share, (_, colour)) in tool.pooled.into_iter().zip(measures) {
            if let Some(share) = share.filter(|&share| share > 0.0) {
                canvas.bar((axis.at(0.0), y - 7.0), (axis.at(share), y + 7.0), colour);
            }
            let label = share.map_or("undefined".to_owned(), |share| format!("{}%", fixed(100.0 * share, 1)));
            canvas.text(&label, (canvas.right, y), Align::Right, MUTED);
            y += LINE;
        }
    }
    axis.grid(canvas, top);
    axis.draw(canvas, "Score");

    canvas.heading("By workbook");
    let top = canvas.y;
    for tool in tools {
        let y = canvas.row(&tool.name, left, ROW_HEIGHT);
        let mut scores = tool.by_workbook.clone();
        scores.sort_by(f64::total_cmp);
        // Steps of the golden ratio spread close dots evenly over the row's height.
        for (&score, rank) in scores.iter().zip(0..) {
            let offset = (0.5 + f64::from(rank) * 0.618_034).fract() - 0.5;
            canvas.dot((axis.at(score), y + offset * (ROW_HEIGHT - 18.0)), SERIES[0]);
        }
        if let Some(mean) = tool.mean {
            canvas.median(axis.at(mean), (y - 17.0, y + 17.0));
        }
        canvas.text(&format!("n = {}", scores.len()), (canvas.right, y), Align::Right, MUTED);
    }
    axis.grid(canvas, top);
    axis.draw(canvas, "F");
    canvas.remark("A dot is a workbook with a fault or a finding, and the thick line is the mean.");
}
