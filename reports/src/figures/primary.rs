//! The effects of the primary hypotheses, which open the page.

use sheetlab_analysis::{Comparison, Hypothesis, Measure};

use super::{
    Grading,
    intervals::{Intervals, Line},
    ways,
};
use crate::{Report, words};

/// Neighbours share a plot if their effects are on one scale.
pub(super) fn plots(report: &Report) -> Vec<Intervals> {
    let mut plots: Vec<Intervals> = Vec::new();
    for tested in report.primary_hypotheses() {
        let Ok(result) = &tested.result else { continue };
        let Some(measure) = result.accepted.pooled.effects.first().map(|size| size.measure) else { continue };
        let lines =
            ways(result, tested.forgives).flat_map(|(grading, way)| lines(&way.pooled, measure, grading));
        let mut plot = Intervals::new(measure, Some(&tested.hypothesis));
        plot.sides = Some(sides(&tested.hypothesis, &result.accepted.pooled));
        plot.blocks.push((tested.name.clone(), lines.collect()));
        let has_unit = matches!(measure, Measure::Shift | Measure::MeanDifference);
        if has_unit {
            plot.contrast = format!(" in {}", words::outcome(&tested.hypothesis));
        }
        match plots.last_mut() {
            Some(last) if !has_unit && last.measure == measure && last.sides == plot.sides => {
                last.blocks.append(&mut plot.blocks);
            }
            _ => plots.push(plot),
        }
    }
    plots
}

fn lines(comparison: &Comparison, measure: Measure, grading: Grading) -> Vec<Line> {
    let name = match grading {
        Grading::Unstated => "",
        Grading::Forgiving => "fault forgiven",
        Grading::Strict => "none forgiven",
    };
    super::forest::lines(name, comparison, measure, grading != Grading::Strict)
}

fn sides(hypothesis: &Hypothesis, comparison: &Comparison) -> [String; 2] {
    match &hypothesis.compare[..] {
        [first, _] => ["lower", "higher"].map(|way| format!("{way} in {first}")),
        [_, _, ..] => ["lower", "higher"].map(|way| format!("the first is {way}")),
        _ => ["below", "above"].map(|way| format!("{way} {}", words::fixed_value(hypothesis, comparison))),
    }
}
