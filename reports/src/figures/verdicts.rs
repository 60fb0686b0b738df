//! The five verdicts in each condition and stratum.

use super::{
    POOLED_ALONE,
    canvas::{BLUE, Canvas, GRID, MUTED, VERMILION, YELLOW},
    shows_strata,
    stacked::{self, Panel},
};
use crate::{Counts, Report};

pub(super) fn draw(canvas: &mut Canvas, report: &Report) {
    let (strata, pooled) = match &report.strata[..] {
        [] => (&[][..], None),
        strata if shows_strata(report) => (strata, Some("Pooled")),
        _ => (&[][..], Some(POOLED_ALONE)),
    };
    let strata = strata.chunk_by(|a, b| a.stratum == b.stratum);
    let mut panels: Vec<_> = strata.map(|groups| panel(groups[0].stratum.as_deref(), groups)).collect();
    panels.push(panel(pooled, report.groups()));
    let categories = [
        ("correct", BLUE),
        ("wrong", VERMILION),
        ("open review", YELLOW),
        ("unreadable", MUTED),
        ("missing", GRID),
    ];
    stacked::draw(canvas, categories, &panels, &format!("Share of {}s", report.unit()));
}

fn panel<'a>(heading: Option<&'a str>, groups: &'a [Counts]) -> Panel<'a, [usize; 5]> {
    let bars = groups.iter().map(|g| (g.name(), [g.correct, g.wrong, g.review, g.unreadable, g.missing]));
    Panel { heading, bars: bars.collect() }
}
