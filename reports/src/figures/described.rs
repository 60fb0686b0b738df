//! The figures that a study asks for: a panel for each column, and in it a row for each group.

use plotters::style::RGBColor;

use super::{
    POOLED_ALONE,
    bars::{self, Series},
    canvas::{Canvas, Colour},
    distributions, diverging, shows_strata,
    stacked::{self, Panel},
};
use crate::{DescribedColumn, Description, FigureKind, Report};

/// Cynthia Brewer's yellow to blue, which darkens steadily and so keeps its order for every reader.
const ORDERED: [[u8; 3]; 5] = [[237, 248, 177], [127, 205, 187], [29, 145, 192], [37, 52, 148], [8, 29, 88]];

pub(super) fn draw(canvas: &mut Canvas, report: &Report, description: &Description) {
    let mut groups = description.columns.iter().flat_map(|column| &column.groups);
    if shows_strata(report) || groups.all(|group| group.stratum.is_none()) {
        return draw_groups(canvas, report, description);
    }
    let mut pooled = description.clone();
    pooled.columns.iter_mut().for_each(|column| column.groups.retain(|group| group.stratum.is_none()));
    canvas.heading(POOLED_ALONE);
    draw_groups(canvas, report, &pooled);
}

fn draw_groups(canvas: &mut Canvas, report: &Report, description: &Description) {
    let columns: Vec<_> = description.columns.iter().filter(|column| column.problem.is_none()).collect();
    let labels: Vec<Vec<_>> = columns.iter().map(|column| column.labels()).collect();
    let panels = columns.iter().zip(&labels).map(|(column, labels)| Panel {
        heading: description.heading(column),
        bars: labels.iter().zip(&column.groups).map(|(label, g)| (label.as_str(), &g.counts[..])).collect(),
    });
    let panels: Vec<_> = panels.collect();
    let categories: Vec<_> = description.categories.iter().map(String::as_str).collect();
    let axis_title = description.axis.as_deref().unwrap_or("Share of those who answered");
    match description.kind {
        _ if columns.iter().flat_map(|column| &column.groups).all(|group| group.n == 0) => {
            canvas.remark("Nobody has a value to show.");
        }
        FigureKind::Shares => {
            // Few categories leave out the darkest shade, which is nearly black.
            let stops = if categories.len() < 5 { &ORDERED[..4] } else { &ORDERED[..] };
            let coloured: Vec<_> = categories.iter().copied().zip(ramp(stops, categories.len())).collect();
            stacked::draw(canvas, coloured, &panels, axis_title);
        }
        FigureKind::Likert => diverging::draw(canvas, &categories, &panels, axis_title),
        FigureKind::Boxes => distributions::draw(canvas, report, description, &columns),
        FigureKind::Pairs => super::pairs::draw(canvas, report, description, &columns),
        FigureKind::Words => {
            for column in &columns {
                if let Some(heading) = description.heading(column) {
                    canvas.heading(heading);
                }
                bars::draw(canvas, report, (&categories, "words"), &series(column), axis_title);
            }
        }
    }
    canvas.y += 4.0;
    for column in &description.columns {
        let Some(remark) = column.left_out() else { continue };
        let of =
            if description.columns.len() > 1 { format!(" of “{}”", column.label) } else { String::new() };
        canvas.remark(&format!("Left out{of}: {remark}."));
    }
}

fn series(column: &DescribedColumn) -> Vec<Series<'_>> {
    column
        .pooled()
        .map(|group| Series { condition: group.name(), counts: &group.counts, of: group.n })
        .collect()
}

/// `count` colours at even steps from the first stop to the last.
pub(super) fn ramp(stops: &[[u8; 3]], count: usize) -> impl Iterator<Item = Colour> {
    (0..count).map(move |at| {
        let share = if count == 1 { 0.5 } else { at as f64 / (count - 1) as f64 };
        let place = share * (stops.len() - 1) as f64;
        let (from, to) = (stops[place.floor() as usize], stops[place.ceil() as usize]);
        let mix = |at: usize| f64::from(from[at]) + (f64::from(to[at]) - f64::from(from[at])) * place.fract();
        RGBColor(mix(0) as u8, mix(1) as u8, mix(2) as u8)
    })
}
