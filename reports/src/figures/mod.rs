//! The figures, one to a file. All grow downwards, so that any number of groups and long labels fit.

mod axis;
mod boxes;
mod canvas;
mod confidence;
mod failures;
mod stacked;
mod text;
mod verdicts;
mod wrong_outputs;

use serde::Serialize;

use crate::{Counts, RenderError, Report};
use canvas::Canvas;

#[derive(Serialize)]
pub(crate) struct Figure {
    /// The stem of its file, by which the templates ask for it.
    pub name: String,
    /// Its place on the page, from 1.
    pub number: usize,
    pub svg: String,
}

/// Every figure that the report has data for, in the page's order.
pub(crate) fn draw(report: &Report) -> Result<Vec<Figure>, RenderError> {
    let mut figures = Vec::new();
    let mut add = |name: String, title: &str, draw: &dyn Fn(&mut Canvas)| {
        let mut canvas = Canvas::new(title, report.simulated);
        draw(&mut canvas);
        figures.push(Figure { name, number: figures.len() + 1, svg: canvas.into_svg()? });
        Ok::<_, RenderError>(())
    };
    add("verdicts".into(), "Verdicts", &|canvas| verdicts::draw(canvas, report))?;
    add("wrong-outputs".into(), "Wrong outputs per participant", &|canvas| {
        wrong_outputs::draw(canvas, report)
    })?;
    add("failures-by-output".into(), "Failures by output", &|canvas| failures::draw(canvas, report))?;
    for (tested, number) in report.hypotheses.iter().zip(1..) {
        let Ok(result) = &tested.result else { continue };
        for (suffix, remark, result) in ways(result) {
            add(format!("hypothesis-{number}{suffix}"), &format!("{}{remark}", tested.name), &|canvas| {
                boxes::draw(canvas, report, &tested.hypothesis, result);
            })?;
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
    Ok(figures)
}

/// Whether [`draw`] gives this name to a figure of some report.
pub(crate) fn is_name(name: &str) -> bool {
    let result = name.strip_suffix("-strict").unwrap_or(name);
    ["verdicts", "wrong-outputs", "failures-by-output"].contains(&name)
        || result == "confidence"
        || result.strip_prefix("hypothesis-").is_some_and(|number| number.parse::<usize>().is_ok())
}

/// Each form of a result, with what it adds to a figure's name and title.
fn ways<T>(result: &crate::BothWays<T>) -> impl Iterator<Item = (&'static str, &'static str, &T)> {
    let strict = result.strict.iter().map(|strict| ("-strict", " (no fault forgiven)", strict));
    std::iter::once(("", "", &result.accepted)).chain(strict)
}

/// Each stratum's result and then the pooled one, with a heading if there are strata.
fn panels<T>(result: &sheetlab_analysis::Stratified<T>) -> impl Iterator<Item = (Option<&str>, &T)> {
    let strata = result.strata.iter().map(|stratum| (Some(stratum.name.as_str()), &stratum.result));
    strata.chain([((!result.strata.is_empty()).then_some("Pooled"), &result.pooled)])
}

/// The conditions, or everyone as one group.
fn groups(report: &Report) -> &[Counts] {
    if report.conditions.is_empty() { std::slice::from_ref(&report.everyone) } else { &report.conditions }
}

/// The colour of a condition, the same in every figure.
fn colour_of(report: &Report, condition: &str) -> canvas::Colour {
    let same = |group: &Counts| group.name().to_lowercase() == condition.to_lowercase();
    canvas::SERIES[groups(report).iter().position(same).unwrap_or(0) % canvas::SERIES.len()]
}
