//! A hypothesis's outcome of 0 or 1, as the share of each.

use sheetlab_analysis::{Comparison, Hypothesis, Stratified};

use super::{
    canvas::{BLUE, Canvas, GRID},
    panels,
    stacked::{self, Panel},
};
use crate::words;

pub(super) fn draw(canvas: &mut Canvas, hypothesis: &Hypothesis, result: &Stratified<Comparison>) {
    if let Some(evidence) = words::evidence(&result.pooled, hypothesis.alpha) {
        canvas.remark(&evidence);
    }
    let panels = panels(result).map(|(heading, comparison)| {
        let bars = comparison.groups.iter().map(|group| {
            let ones = group.ones();
            (group.name.as_str(), [ones, group.n - ones])
        });
        Panel { heading, bars: bars.collect() }
    });
    stacked::draw(
        canvas,
        [("yes", BLUE), ("no", GRID)],
        &Vec::from_iter(panels),
        &words::outcome_title(hypothesis),
    );
}
