//! Forest plots: one effect in each experiment, pooled, and in published studies.

use sheetlab_analysis::{Comparison, Effect, EffectSize, Family, Measure, Question, Stratified};

use super::{
    axis::{Axis, label_below},
    canvas::{Align, Canvas, INK, MUTED, RIGHT, SERIES, SIZE, plot_left},
    panels, text, ways,
};
use crate::{BothWays, PublishedResult, Report, words};

pub(super) struct Forest {
    pub name: String,
    pub title: String,
    measure: Measure,
    /// The value that means no effect, and what the effect is of.
    null: f64,
    contrast: String,
    blocks: Vec<(String, Vec<Line>)>,
}

struct Line {
    label: String,
    effect: Option<Effect>,
    pooled: bool,
}

/// Those that have more than one line to show.
pub(super) fn all(report: &Report) -> Vec<Forest> {
    let cited = |citation: &str| {
        format!("Published{}: {citation}", if report.simulated { ", not simulated" } else { "" })
    };
    let mut forests = Vec::new();
    for (tested, number) in report.hypotheses.iter().zip(1..) {
        let Ok(BothWays { accepted, strict }) = &tested.result else { continue };
        // The test's own measure comes first, and then any other in which a result was published.
        let own = accepted.pooled.effects.first().map(|size| size.measure);
        let others = tested
            .families
            .iter()
            .map(|family| family.accepted.measure)
            .filter(|measure| Some(*measure) != own);
        for (measure, place) in own.into_iter().chain(others).zip(1..) {
            let name =
                if place == 1 { format!("forest-{number}") } else { format!("forest-{number}-{place}") };
            let mut forest = Forest::new(name, &tested.name, measure, accepted, strict.as_ref());
            if measure == Measure::Share {
                forest.null = tested.hypothesis.against.unwrap_or(0.0);
            }
            for published in &report.published {
                match &published.result {
                    PublishedResult::Counts { hypothesis, result }
                        if *hypothesis == tested.name
                            && result.pooled.effects.iter().any(|size| size.measure == measure) =>
                    {
                        forest.add(cited(&published.citation), result);
                    }
                    PublishedResult::Effect { hypothesis, effect, n }
                        if *hypothesis == tested.name && effect.measure == measure =>
                    {
                        let line = Line {
                            label: label("Reported", n.iter().copied()),
                            effect: Some(effect.effect),
                            pooled: false,
                        };
                        forest.blocks.push((cited(&published.citation), vec![line]));
                    }
                    _ => {}
                }
            }
            for family in tested.families.iter().filter(|family| family.accepted.measure == measure) {
                ways(family).for_each(|(_, remark, family)| forest.add_family(remark, family));
            }
            forests.push(forest);
        }
    }
    let among_wrong = |tests: &[sheetlab_analysis::ConfidenceTest]| {
        tests
            .iter()
            .find(|test| test.question == Question::ConfidentAmongWrong)
            .map(|test| test.result.clone())
    };
    if let Some(ways) = report.confidence.as_ref().and_then(|confidence| confidence.calibration.as_ref())
        && let Some(accepted) = among_wrong(&ways.accepted.tests)
        && let Some(measure) = accepted.pooled.effects.first().map(|size| size.measure)
    {
        let strict = ways.strict.as_ref().and_then(|strict| among_wrong(&strict.tests));
        let title = "Confident authors among wrong workbooks (exploratory)";
        let mut forest = Forest::new("forest-confidence".into(), title, measure, &accepted, strict.as_ref());
        for published in &report.published {
            if let PublishedResult::Confidence { tests, .. } = &published.result
                && let Some(result) = among_wrong(tests)
            {
                forest.add(cited(&published.citation), &result);
            }
        }
        forests.push(forest);
    }
    forests.retain(|forest| forest.lines().count() > 1);
    forests
}

fn label(name: &str, sizes: impl Iterator<Item = usize>) -> String {
    format!("{name} (n = {})", sizes.map(|n| n.to_string()).collect::<Vec<_>>().join(" + "))
}

impl Forest {
    fn new(
        name: String,
        title: &str,
        measure: Measure,
        accepted: &Stratified<Comparison>,
        strict: Option<&Stratified<Comparison>>,
    ) -> Self {
        let contrast = match &accepted.pooled.groups[..] {
            [first, second] => format!(", {} against {}", first.name, second.name),
            _ => String::new(),
        };
        let null = f64::from(measure == Measure::OddsRatio);
        let mut forest = Self { name, title: title.to_owned(), measure, null, contrast, blocks: Vec::new() };
        forest.add("This study".to_owned(), accepted);
        if let Some(strict) = strict {
            forest.add("This study, with no fault forgiven".to_owned(), strict);
        }
        forest
    }

    fn add_family(&mut self, remark: &str, family: &Family) {
        let Some(pooled) = family.pooled else { return };
        let means = [("Fixed effect", Some(pooled.fixed)), ("Random effects", pooled.random)];
        let lines = means.map(|(name, mean)| Line {
            label: name.to_owned(),
            effect: mean.map(|mean| mean.effect),
            pooled: true,
        });
        let heading =
            format!("{} studies together{remark}: {}", family.studies.len(), words::heterogeneity(&pooled));
        self.blocks.push((heading, lines.into()));
    }

    fn add(&mut self, heading: String, result: &Stratified<Comparison>) {
        let (mut lines, last) = (Vec::new(), panels(result).count() - 1);
        for (at, (name, comparison)) in panels(result).enumerate() {
            let line = |size: Option<&EffectSize>| {
                let pair = size.and_then(|size| size.between.as_ref());
                let groups = comparison
                    .groups
                    .iter()
                    .filter(|group| pair.is_none_or(|pair| pair.contains(&group.name)));
                let pair = pair.map(|[first, second]| format!(", {first} − {second}")).unwrap_or_default();
                let label = label(&format!("{}{pair}", name.unwrap_or("All")), groups.map(|group| group.n));
                Line { label, effect: size.map(|size| size.effect), pooled: at == last }
            };
            let own: Vec<_> =
                comparison.effects.iter().filter(|size| size.measure == self.measure).map(Some).collect();
            lines.extend(if own.is_empty() { vec![None] } else { own }.into_iter().map(line));
        }
        self.blocks.push((heading, lines));
    }

    fn lines(&self) -> impl Iterator<Item = &Line> {
        self.blocks.iter().flat_map(|(_, lines)| lines)
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        let is_ratio = self.measure == Measure::OddsRatio;
        let scaled = |value: f64| if is_ratio { value.log10() } else { value };
        let effects = || self.lines().filter_map(|line| line.effect);
        let values = effects().flat_map(|effect| [effect.low, effect.estimate, effect.high]).map(scaled);
        let null = scaled(self.null);
        let range = values
            .filter(|value| value.is_finite())
            .fold((null, null), |(low, high), v| (v.min(low), v.max(high)));
        let widest = effects().map(|effect| text::width(&words::interval(effect), SIZE)).fold(0.0, f64::max);
        let left = plot_left(self.lines().map(|line| line.label.as_str()));
        let pixels = (left + 20.0, RIGHT - widest.min(300.0) - 30.0);
        let axis = Axis::new(range, pixels, 6.0, is_ratio);
        let x = |value: f64| axis.at(scaled(value)).clamp(pixels.0 - 10.0, pixels.1 + 10.0);
        for (heading, lines) in &self.blocks {
            canvas.heading(heading);
            let top = canvas.y;
            for line in lines {
                let y = canvas.row(&line.label, left, 24.0);
                let Some(effect) = line.effect else {
                    canvas.text("no estimate", (RIGHT, y), Align::Right, MUTED);
                    continue;
                };
                let (colour, size) = if line.pooled { (SERIES[0], 6.0) } else { (MUTED, 4.0) };
                canvas.line((x(effect.low), y), (x(effect.high), y), colour, 2);
                for (end, inwards) in [(effect.low, 6.0), (effect.high, -6.0)] {
                    for side in [-4.0, 4.0].into_iter().filter(|_| scaled(end).is_infinite()) {
                        canvas.line((x(end), y), (x(end) + inwards, y + side), colour, 2);
                    }
                }
                if scaled(effect.estimate).is_finite() {
                    canvas.bar(
                        (x(effect.estimate) - size, y - size),
                        (x(effect.estimate) + size, y + size),
                        colour,
                    );
                }
                canvas.text(&words::interval(effect), (RIGHT, y), Align::Right, INK);
            }
            axis.grid(canvas, top);
            canvas.line((axis.at(null), top), (axis.at(null), canvas.y), INK, 1);
        }
        canvas.line((pixels.0, canvas.y), (pixels.1, canvas.y), MUTED, 1);
        let tick = |(value, label): &(f64, String)| {
            (axis.at(*value), if is_ratio { words::number(10f64.powf(*value)) } else { label.clone() })
        };
        let title = format!("{}{}, with 95% CI", self.measure, self.contrast);
        label_below(canvas, &axis.ticks.iter().map(tick).collect::<Vec<_>>(), pixels, &title);
    }
}
