//! The five verdicts in each condition and stratum.

use super::{
    canvas::{BLUE, Canvas, GRID, MUTED, VERMILION, YELLOW},
    groups,
    stacked::{self, Panel},
};
use crate::{Counts, Report};

pub(super) fn draw(canvas: &mut Canvas, report: &Report) {
    let strata = report.strata.chunk_by(|a, b| a.stratum == b.stratum);
    let mut panels: Vec<_> = strata.map(|groups| panel(groups[0].stratum.as_deref(), groups)).collect();
    panels.push(panel((!panels.is_empty()).then_some("Pooled"), groups(report)));
    let categories = [
        ("correct", BLUE),
        ("wrong", VERMILION),
        ("open review", YELLOW),
        ("unreadable", MUTED),
        ("missing", GRID),
    ];
    stacked::draw(canvas, categories, &panels, "Share of participants");
}

fn panel<'a>(heading: Option<&'a str>, groups: &'a [Counts]) -> Panel<'a, [usize; 5]> {
    let bars = groups.iter().map(|g| (g.name(), [g.correct, g.wrong, g.review, g.unreadable, g.missing]));
    Panel { heading, bars: bars.collect() }
}
