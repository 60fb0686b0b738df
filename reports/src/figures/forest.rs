//! Forest plots: one effect in each experiment, pooled, and in published studies.

use sheetlab_analysis::{Comparison, EffectSize, Family, Hypothesis, Measure, Question, Stratified};

use super::{
    Grading,
    intervals::{Intervals, Line},
    panels, ways,
};
use crate::{BothWays, PublishedResult, Report, words};

pub(super) struct Forest {
    pub name: String,
    pub title: String,
    pub plot: Intervals,
}

/// Those that have more than one line to show.
pub(super) fn all(report: &Report) -> Vec<Forest> {
    let cited = |citation: &str| {
        format!("Published{}: {citation}", if report.simulated { ", not simulated" } else { "" })
    };
    let mut forests = Vec::new();
    for (tested, number) in report.hypotheses.iter().zip(1..) {
        let Ok(own_result) = &tested.result else { continue };
        let accepted = &own_result.accepted;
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
            let mut forest = Forest::new(name, &tested.name, measure, Some(&tested.hypothesis), accepted);
            forest.add_own(ways(own_result, tested.forgives));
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
                        let line =
                            Line::new("Reported", Some(effect), &words::summed(n.iter().copied()), false);
                        forest.plot.blocks.push((cited(&published.citation), vec![line]));
                    }
                    _ => {}
                }
            }
            for family in tested.families.iter().filter(|family| family.accepted.measure == measure) {
                ways(family, tested.forgives)
                    .for_each(|(grading, family)| forest.add_family(grading, family));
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
    if let Some(both) = report.confidence.as_ref().and_then(|confidence| confidence.calibration.as_ref())
        && let Some(accepted) = among_wrong(&both.accepted.tests)
        && let Some(measure) = accepted.pooled.effects.first().map(|size| size.measure)
    {
        let strict = both.strict.as_ref().and_then(|strict| among_wrong(&strict.tests));
        let title = "Confident authors among wrong workbooks (exploratory)";
        let mut forest = Forest::new("forest-confidence".into(), title, measure, None, &accepted);
        forest.add_own(ways(&BothWays { accepted, strict }, report.forgives));
        for published in &report.published {
            if let PublishedResult::Confidence { tests, .. } = &published.result
                && let Some(result) = among_wrong(tests)
            {
                forest.add(cited(&published.citation), &result);
            }
        }
        forests.push(forest);
    }
    forests.retain(|forest| forest.plot.lines().count() > 1);
    forests
}

/// A comparison's effect in one measure, or that of each pair of its groups.
pub(super) fn lines(name: &str, comparison: &Comparison, measure: Measure, stands_out: bool) -> Vec<Line> {
    let line = |size: Option<&EffectSize>| Line::new(name, size, &words::sizes(comparison, size), stands_out);
    let own = Vec::from_iter(comparison.effects.iter().filter(|size| size.measure == measure).map(Some));
    if own.is_empty() { vec![None] } else { own }.into_iter().map(line).collect()
}

fn remark(grading: Grading) -> &'static str {
    match grading {
        Grading::Unstated => "",
        Grading::Forgiving => ", with a fault forgiven",
        Grading::Strict => ", with no fault forgiven",
    }
}

impl Forest {
    fn new(
        name: String,
        title: &str,
        measure: Measure,
        hypothesis: Option<&Hypothesis>,
        result: &Stratified<Comparison>,
    ) -> Self {
        let mut plot = Intervals::new(measure, hypothesis);
        if let [first, second] = &result.pooled.groups[..] {
            plot.contrast = format!(", {} against {}", first.name, second.name);
        }
        Self { name, title: title.to_owned(), plot }
    }

    fn add_own<'a>(&mut self, ways: impl Iterator<Item = (Grading, &'a Stratified<Comparison>)>) {
        ways.for_each(|(grading, result)| self.add(format!("This study{}", remark(grading)), result));
    }

    fn add_family(&mut self, grading: Grading, family: &Family) {
        let Some(pooled) = family.pooled else { return };
        let means = [("Fixed effect", Some(pooled.fixed)), ("Random effects", pooled.random)];
        let lines = means.map(|(name, mean)| Line {
            label: name.to_owned(),
            effect: mean.map(|mean| mean.effect),
            stands_out: true,
        });
        let (studies, spread) = (family.studies.len(), words::heterogeneity(&pooled));
        self.plot
            .blocks
            .push((format!("{studies} studies together{}: {spread}", remark(grading)), lines.into()));
    }

    fn add(&mut self, heading: String, result: &Stratified<Comparison>) {
        let last = panels(result).count() - 1;
        let lines = panels(result).enumerate().flat_map(|(at, (name, comparison))| {
            lines(name.unwrap_or("All"), comparison, self.plot.measure, at == last)
        });
        let lines = lines.collect();
        self.plot.blocks.push((heading, lines));
    }
}
