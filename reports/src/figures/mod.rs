//! The figures, one to a file. All grow downwards, so that any number of groups and long labels fit.

mod axis;
mod bars;
mod boxes;
mod canvas;
mod causes;
mod confidence;
mod described;
mod detection;
mod distributions;
mod diverging;
mod export;
mod failures;
mod font;
mod forest;
mod lettering;
mod lines;
mod map;
mod over_time;
mod pairs;
mod protection;
mod scores;
mod shares;
mod stacked;
mod text;
mod verdicts;
mod wrong_outputs;

use rayon::prelude::*;

use crate::{Counts, RenderError, Report, patterns};
use canvas::Canvas;
pub(crate) use export::Figure;
pub(crate) use lettering::definitions;

/// More strata are shown only in the exported tables.
pub(crate) const MOST_STRATA: usize = 20;
/// The heading of a figure's only panel, if the strata are too many.
const POOLED_ALONE: &str = "Pooled; the strata are too many to draw";

/// A figure as plotters writes it.
struct Drawing {
    name: String,
    svg: String,
}

/// Every figure that the report has data for, in all its formats.
pub(crate) fn finished(report: &Report) -> Result<Vec<Figure>, RenderError> {
    draw(report)?.into_par_iter().map(export::finish).collect()
}

/// The figure of `sheetlab score`, which belongs to no report.
pub(crate) fn of_scores(tools: &[crate::ToolScore]) -> Result<Figure, RenderError> {
    let mut canvas = Canvas::new("Findings against known faults", false);
    scores::draw(&mut canvas, tools);
    export::finish(Drawing { name: "scores".into(), svg: canvas.into_svg()? })
}

fn draw(report: &Report) -> Result<Vec<Drawing>, RenderError> {
    let mut figures = Vec::new();
    let mut add = |name: String, title: &str, draw: &dyn Fn(&mut Canvas)| {
        let mut canvas = Canvas::new(title, report.simulated);
        draw(&mut canvas);
        figures.push(Drawing { name, svg: canvas.into_svg()? });
        Ok::<_, RenderError>(())
    };
    if report.has_graded_task() {
        add("verdicts".into(), "Verdicts", &|canvas| verdicts::draw(canvas, report))?;
        add("wrong-outputs".into(), &format!("Wrong outputs per {}", report.unit()), &|canvas| {
            wrong_outputs::draw(canvas, report)
        })?;
        if report.tasks.is_empty() {
            add("failures-by-output".into(), "Failures by output", &|canvas| failures::draw(canvas, report))?;
        }
    }
    if let Some(found) = &report.fault_finding {
        add("detection".into(), "Faults found", &|canvas| detection::by_condition(canvas, report, found))?;
        if !found.by_confidence.is_empty() {
            add("detection-by-confidence".into(), "Faults found, by confidence", &|canvas| {
                detection::by_confidence(canvas, found)
            })?;
        }
    }
    let patterns = patterns::of(report);
    if !patterns.is_empty() {
        add("failure-map".into(), "Map of failures", &|canvas| map::draw(canvas, report, &patterns))?;
    }
    if let Some(counted) = crate::causes::Causes::of(report).filter(|counted| !counted.kinds.is_empty()) {
        add("causes".into(), "Likely causes of wrong grades", &|canvas| {
            causes::draw(canvas, report, &counted)
        })?;
    }
    if !report.protection.inspections.is_empty() {
        add("alarms".into(), "Workbooks that each inspection flags", &|canvas| {
            protection::alarms(canvas, &report.protection)
        })?;
    }
    if !report.protection.faults.is_empty() {
        add("seeded-faults".into(), "What became of the seeded faults", &|canvas| {
            protection::fates(canvas, &report.protection)
        })?;
    }
    if !report.over_time.is_empty() {
        add("over-time".into(), "Correct workbooks over time", &|canvas| {
            over_time::draw(canvas, report, |point| point.correct)
        })?;
    }
    if !report.over_time.is_empty() && report.forgives {
        add("over-time-strict".into(), "Correct workbooks over time (no fault forgiven)", &|canvas| {
            over_time::draw(canvas, report, |point| point.strictly_correct)
        })?;
    }
    for asked in &report.descriptions {
        add(asked.name.clone(), &asked.title, &|canvas| described::draw(canvas, report, asked))?;
    }
    for (tested, number) in report.hypotheses.iter().zip(1..) {
        let Ok(result) = &tested.result else { continue };
        for (suffix, remark, result) in ways(result) {
            add(format!("hypothesis-{number}{suffix}"), &format!("{}{remark}", tested.name), &|canvas| {
                if result.pooled.binary {
                    shares::draw(canvas, &tested.hypothesis, result);
                } else {
                    boxes::draw(canvas, report, &tested.hypothesis, result);
                }
            })?;
            if lines::of(&result.pooled).is_some() {
                add(format!("lines-{number}{suffix}"), &format!("{}{remark}", tested.name), &|canvas| {
                    lines::draw(canvas, report, &tested.hypothesis, &result.pooled);
                })?;
            }
        }
    }
    if let Some(Ok(result)) = report.confidence.as_ref().map(|confidence| &confidence.result) {
        for (suffix, remark, result) in ways(result) {
            add(
                format!("confidence{suffix}"),
                &format!("Confidence against correctness{remark}"),
                &|canvas| {
                    confidence::draw(canvas, result);
                },
            )?;
        }
    }
    for forest in forest::all(report) {
        add(forest.name.clone(), &forest.title, &|canvas| forest.draw(canvas))?;
    }
    Ok(figures)
}

/// Each form of a result, with what it adds to a figure's name and title.
fn ways<T>(result: &crate::BothWays<T>) -> impl Iterator<Item = (&'static str, &'static str, &T)> {
    let strict = result.strict.iter().map(|strict| ("-strict", " (no fault forgiven)", strict));
    std::iter::once(("", "", &result.accepted)).chain(strict)
}

/// Each stratum's result and then the pooled one, with a heading if there are strata.
fn panels<T>(result: &sheetlab_analysis::Stratified<T>) -> impl Iterator<Item = (Option<&str>, &T)> {
    let (strata, pooled) = match result.strata.len() {
        0 => (&[][..], None),
        1..=MOST_STRATA => (&result.strata[..], Some("Pooled")),
        _ => (&[][..], Some(POOLED_ALONE)),
    };
    let strata = strata.iter().map(|stratum| (Some(stratum.name.as_str()), &stratum.result));
    strata.chain([(pooled, &result.pooled)])
}

/// Whether the report has few enough strata to show each.
pub(crate) fn shows_strata(report: &Report) -> bool {
    report.strata.chunk_by(|a, b| a.stratum == b.stratum).count() <= MOST_STRATA
}

/// The conditions, or everyone as one group.
pub(crate) fn groups(report: &Report) -> &[Counts] {
    if report.conditions.is_empty() { std::slice::from_ref(&report.everyone) } else { &report.conditions }
}

/// The colour of a condition, the same in every figure.
fn colour_of(report: &Report, condition: &str) -> canvas::Colour {
    let same = |group: &Counts| group.name().to_lowercase() == condition.to_lowercase();
    canvas::SERIES[groups(report).iter().position(same).unwrap_or(0) % canvas::SERIES.len()]
}
