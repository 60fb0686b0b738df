//! Confidence against correctness in each condition and stratum.

use sheetlab_analysis::{SelfAssessment, Stratified};

use super::{
    canvas::{BLUE, Canvas, ORANGE, SKY, VERMILION},
    panels,
    stacked::{self, Panel},
};

pub(super) fn draw(canvas: &mut Canvas, result: &Stratified<Vec<SelfAssessment>>) {
    let categories = [
        ("correct, confident", BLUE),
        ("correct, doubting", SKY),
        ("wrong, doubting", ORANGE),
        ("wrong, confident", VERMILION),
    ];
    let panels =
        panels(result).map(|(heading, groups)| Panel { heading, bars: groups.iter().map(bar).collect() });
    let panels: Vec<_> = panels.collect();
    stacked::draw(canvas, categories, &panels, "Share of graded participants with a clear answer");
}

fn bar(group: &SelfAssessment) -> (&str, [usize; 4]) {
    let counts =
        [group.confident_correct, group.unconfident_correct, group.unconfident_wrong, group.confident_wrong];
    (&group.condition, counts)
}
