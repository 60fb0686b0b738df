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
mod intervals;
mod lettering;
mod lines;
mod map;
mod over_time;
mod pairs;
mod primary;
mod protection;
mod scores;
mod shares;
mod stacked;
mod text;
mod verdicts;
mod wrong_outputs;

use rayon::prelude::*;

use crate::{Counts, RenderError, Report};
use canvas::{Canvas, Width};
use export::Drawing;
pub(crate) use export::Figure;
pub(crate) use lettering::definitions;

/// More strata are shown only in the exported tables.
pub(crate) const MOST_STRATA: usize = 20;
/// The heading of a figure's only panel, if the strata are too many.
const POOLED_ALONE: &str = "Pooled; the strata are too many to draw";

/// Every figure that the report has data for, in all its formats.
pub(crate) fn finished(report: &Report) -> Result<Vec<Figure>, RenderError> {
    let mut figures = Figures { report, drawn: Vec::new() };
    figures.of_grades()?;
    figures.of_faults()?;
    figures.of_tests()?;
    for asked in &report.descriptions {
        figures.add(&asked.name, &asked.title, Grading::forgiving_if(asked.forgives), |canvas| {
            described::draw(canvas, report, asked);
        })?;
    }
    figures.drawn.into_par_iter().map(export::finish).collect()
}

/// The figure that stands beside the main findings.
pub(crate) fn leading(figures: &[Figure]) -> Option<&Figure> {
    ["primary", "verdicts", "detection"]
        .into_iter()
        .find_map(|name| figures.iter().find(|figure| figure.name == name))
}

/// The figure of `sheetlab score`, which belongs to no report.
pub(crate) fn of_scores(tools: &[crate::ToolScore]) -> Result<Figure, RenderError> {
    export::finish(drawing("scores", "Findings against known faults", false, |canvas| {
        scores::draw(canvas, tools)
    })?)
}

fn drawing(
    name: &str,
    title: &str,
    simulated: bool,
    draw: impl Fn(&mut Canvas),
) -> Result<Drawing, RenderError> {
    let at = |width| {
        let mut canvas = Canvas::new(width, simulated);
        draw(&mut canvas);
        canvas.into_svg()
    };
    let (wide, narrow) = (at(Width::TwoColumns)?, at(Width::OneColumn)?);
    Ok(Drawing { name: name.to_owned(), title: title.to_owned(), wide, narrow })
}

/// Which grades a figure shows. A figure travels without its page, so it must say that itself.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Grading {
    /// Nothing that it shows depends on a forgiven fault, or it says more itself.
    Unstated,
    Forgiving,
    Strict,
}

impl Grading {
    fn forgiving_if(forgives: bool) -> Self {
        if forgives { Self::Forgiving } else { Self::Unstated }
    }
}

/// Each form of a result.
fn ways<T>(result: &crate::BothWays<T>, forgives: bool) -> impl Iterator<Item = (Grading, &T)> {
    let strict = result.strict.iter().map(|strict| (Grading::Strict, strict));
    std::iter::once((Grading::forgiving_if(forgives), &result.accepted)).chain(strict)
}

struct Figures<'a> {
    report: &'a Report,
    drawn: Vec<Drawing>,
}

impl Figures<'_> {
    fn add(
        &mut self,
        name: &str,
        title: &str,
        grading: Grading,
        draw: impl Fn(&mut Canvas),
    ) -> Result<(), RenderError> {
        let (suffix, addition, remark) = match grading {
            Grading::Unstated => ("", "", None),
            Grading::Forgiving => ("", "", Some("A forgiven fault counts as correct.")),
            Grading::Strict => ("-strict", " (no fault forgiven)", Some("No fault is forgiven.")),
        };
        let (name, title) = (format!("{name}{suffix}"), format!("{title}{addition}"));
        self.drawn.push(drawing(&name, &title, self.report.simulated, |canvas| {
            remark.into_iter().for_each(|remark| canvas.top_remark(remark));
            draw(canvas);
        })?);
        Ok(())
    }

    fn of_grades(&mut self) -> Result<(), RenderError> {
        let (report, grading) = (self.report, Grading::forgiving_if(self.report.forgives));
        if report.has_graded_task() {
            self.add("verdicts", "Verdicts", grading, |canvas| verdicts::draw(canvas, report))?;
            let title = format!("Wrong outputs per {}", report.unit());
            self.add("wrong-outputs", &title, grading, |canvas| wrong_outputs::draw(canvas, report))?;
        }
        if report.has_graded_task() && report.tasks.is_empty() {
            self.add("failures-by-output", "Failures by output", grading, |canvas| {
                failures::draw(canvas, report)
            })?;
        }
        if !report.over_time.is_empty() {
            let (name, title) = ("over-time", "Correct workbooks over time");
            self.add(name, title, grading, |canvas| over_time::draw(canvas, report, |point| point.correct))?;
            if report.forgives {
                self.add(name, title, Grading::Strict, |canvas| {
                    over_time::draw(canvas, report, |point| point.strictly_correct)
                })?;
            }
        }
        if !report.patterns.is_empty() {
            self.add("failure-map", "Map of failures", grading, |canvas| map::draw(canvas, report))?;
        }
        if !report.protection.inspections.is_empty() {
            self.add("alarms", "Workbooks that each inspection flags", grading, |canvas| {
                protection::alarms(canvas, &report.protection);
            })?;
        }
        Ok(())
    }

    fn of_faults(&mut self) -> Result<(), RenderError> {
        let report = self.report;
        let mut add =
            |name, title, draw: &dyn Fn(&mut Canvas)| self.add(name, title, Grading::Unstated, draw);
        if let Some(found) = &report.fault_finding {
            add("detection", "Faults found", &|canvas| detection::by_condition(canvas, report, found))?;
            if !found.by_confidence.is_empty() {
                add("detection-by-confidence", "Faults found, by confidence", &|canvas| {
                    detection::by_confidence(canvas, found)
                })?;
            }
        }
        if let Some(counted) = report.causes.as_ref().filter(|counted| !counted.kinds.is_empty()) {
            add("causes", "Likely causes of wrong grades", &|canvas| causes::draw(canvas, report, counted))?;
        }
        if !report.protection.faults.is_empty() {
            add("seeded-faults", "What became of the seeded faults", &|canvas| {
                protection::fates(canvas, report)
            })?;
        }
        Ok(())
    }

    fn of_tests(&mut self) -> Result<(), RenderError> {
        let report = self.report;
        let plots = primary::plots(report);
        if !plots.is_empty() {
            self.add("primary", "Effects of the primary hypotheses", Grading::Unstated, |canvas| {
                plots.iter().for_each(|plot| plot.draw(canvas));
            })?;
        }
        for (tested, number) in report.hypotheses.iter().zip(1..) {
            let (Ok(result), hypothesis) = (&tested.result, &tested.hypothesis) else { continue };
            for (grading, result) in ways(result, tested.forgives) {
                self.add(&format!("hypothesis-{number}"), &tested.name, grading, |canvas| {
                    if result.pooled.binary {
                        shares::draw(canvas, hypothesis, result);
                    } else {
                        boxes::draw(canvas, report, hypothesis, result);
                    }
                })?;
                if lines::of(&result.pooled).is_some() {
                    self.add(&format!("lines-{number}"), &tested.name, grading, |canvas| {
                        lines::draw(canvas, report, hypothesis, &result.pooled);
                    })?;
                }
            }
        }
        if let Some(Ok(result)) = report.confidence.as_ref().map(|confidence| &confidence.result) {
            for (grading, result) in ways(result, report.forgives) {
                self.add("confidence", "Confidence against correctness", grading, |canvas| {
                    confidence::draw(canvas, result)
                })?;
            }
        }
        for forest in forest::all(report) {
            self.add(&forest.name, &forest.title, Grading::Unstated, |canvas| forest.plot.draw(canvas))?;
        }
        Ok(())
    }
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

/// The colour of a condition, the same in every figure.
fn colour_of(report: &Report, condition: &str) -> canvas::Colour {
    let same = |group: &Counts| group.name().to_lowercase() == condition.to_lowercase();
    canvas::SERIES[report.groups().iter().position(same).unwrap_or(0) % canvas::SERIES.len()]
}
