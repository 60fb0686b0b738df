//! How often each fault, and each kind of fault, was found.

use super::{
    axis::Axis,
    canvas::{Align, BLUE, Canvas, Colour, LINE, MUTED, VERMILION},
    colour_of,
};
use crate::{DetectionRates, FaultFinding, Report, in_words};

/// More would not fit a printed page.
const MOST_ROWS: usize = 20;

pub(super) fn by_condition(canvas: &mut Canvas, report: &Report, found: &FaultFinding) {
    let groups =
        if found.conditions.is_empty() { std::slice::from_ref(&found.everyone) } else { &found.conditions };
    let coloured = groups.iter().map(|group| (&group.rates, colour_of(report, &group.rates.name)));
    draw(canvas, found, &Vec::from_iter(coloured));
}

pub(super) fn by_confidence(canvas: &mut Canvas, found: &FaultFinding) {
    draw(canvas, found, &Vec::from_iter(found.by_confidence.iter().zip([BLUE, VERMILION])));
}

fn draw(canvas: &mut Canvas, found: &FaultFinding, groups: &[(&DetectionRates, Colour)]) {
    if groups.len() > 1 {
        canvas.legend(&Vec::from_iter(groups.iter().map(|(rates, colour)| (&*rates.name, *colour))));
    }
    let names = Vec::from_iter(found.faults.iter().map(|(id, ..)| in_words(id)));
    let ids = Vec::from_iter(names.iter().map(String::as_str));
    let kind_names = Vec::from_iter(found.kinds.iter().map(|kind| in_words(kind)));
    let kinds = Vec::from_iter(kind_names.iter().map(String::as_str));
    let left = canvas.plot_left(ids.iter().chain(&kinds).copied());
    let axis = Axis::percent((left + 8.0, canvas.right - 88.0));
    let mut panel = |heading: &str, labels: &[&str], rate: &dyn Fn(&DetectionRates, usize) -> Rate| {
        canvas.heading(heading);
        if labels.len() > MOST_ROWS {
            canvas.remark(&format!("The first {MOST_ROWS} of {}.", labels.len()));
        }
        let (top, height) = (canvas.y, groups.len() as f64 * LINE);
        for (at, label) in labels.iter().enumerate().take(MOST_ROWS) {
            let mut y = canvas.row(label, left, height + 9.0) - (height - LINE) / 2.0;
            for &(rates, colour) in groups {
                let ([count, of], interval) = rate(rates, at);
                if let Some(interval) = interval {
                    canvas.line((axis.at(interval.low), y), (axis.at(interval.high), y), colour, 2);
                    canvas.dot((axis.at(interval.estimate), y), colour);
                } else if count > 0 {
                    canvas.bar((axis.at(0.0), y - 7.0), (axis.at(count as f64 / of as f64), y + 7.0), colour);
                }
                if of > 0 {
                    canvas.text(&format!("{count} of {of}"), (canvas.right, y), Align::Right, MUTED);
                }
                y += LINE;
            }
        }
        axis.grid(canvas, top);
        axis.draw(canvas, "Found");
    };
    panel("By fault, with 95% intervals", &ids, &|rates, at| rates.by_fault[at]);
    if kinds.len() > 1 && kinds.len() < ids.len() {
        panel("By kind of fault", &kinds, &|rates, at| (rates.by_kind[at], None));
    }
}

type Rate = ([usize; 2], Option<sheetlab_analysis::Effect>);
