//! The tables of hypotheses, confidence, published results and deviations.

use sheetlab_analysis::{
    Comparison, ConfidenceTest, EffectSize, Measure, MetaAnalysis, Repeated, SelfAssessment, Stratified,
};

use super::{Cell, ResultTable};
use crate::{BothWays, HypothesisResult, PublishedResult, Report, words};

const TEST: [&str; 12] = [
    "result", "source", "stratum", "case", "n", "test", "measure", "estimate", "ci_low", "ci_high", "p",
    "p_holm",
];
const COUNTS: [&str; 12] = [
    "source",
    "stratum",
    "condition",
    "confident_correct",
    "unconfident_wrong",
    "confident_wrong",
    "unconfident_correct",
    "ratio",
    "confident_among_wrong",
    "confident_among_correct",
    "unsure",
    "other_left_out",
];
const GROUPS: [&str; 9] =
    ["hypothesis", "source", "stratum", "condition", "n", "missing", "median", "mean", "sd"];

pub(super) fn all(report: &Report) -> Vec<ResultTable> {
    let mut tests =
        ResultTable::new("hypotheses", "Tests of the hypotheses, with effects and 95% intervals.", &TEST);
    let mut groups =
        ResultTable::new("hypothesis-groups", "The groups that the hypotheses compare.", &GROUPS);
    let mut left_out = ResultTable::new(
        "hypothesis-left-out",
        "Who is left out of each pooled test.",
        &["hypothesis", "count", "reason"],
    );
    let mut pairs =
        ResultTable::new("hypothesis-pairs", "Each pair of conditions, corrected by Holm’s method.", &TEST);
    for tested in &report.hypotheses {
        let name = tested.name.as_str();
        for (source, result) in tested.result.iter().flat_map(ways) {
            push_tests(&mut tests, name, source, result, tested.hypothesis.alpha);
            for pair in &result.pooled.pairs {
                let both = format!("{} − {}", pair.groups[0].name, pair.groups[1].name);
                push_test(&mut pairs, [name, source, "pooled", &both], pair, tested.hypothesis.alpha);
            }
            for (stratum, comparison) in parts(result) {
                for group in &comparison.groups {
                    let summary = group
                        .summary
                        .map_or([None; 3], |s| [Some(s.median), Some(s.mean), s.sd])
                        .map(Cell::from);
                    let names = [name, source, stratum, &group.name].map(Cell::from);
                    groups
                        .push(names.into_iter().chain([group.n.into(), group.missing.into()]).chain(summary));
                }
            }
        }
        for some in tested.result.iter().flat_map(|ways| &ways.accepted.pooled.left_out) {
            left_out.push([name.into(), some.count.into(), some.reason.as_str().into()]);
        }
    }

    let mut counts = ResultTable::new("confidence", "Confidence against correctness.", &COUNTS);
    let mut explored =
        ResultTable::new("confidence-tests", "Exploratory tests of confidence against correctness.", &TEST);
    let columns = ["source", "condition", "correct", "wrong", "auc", "ci_low", "ci_high"];
    let mut auc = ResultTable::new(
        "confidence-auc",
        "How well confidence tells correct workbooks from wrong ones.",
        &columns,
    );
    if let Some(confidence) = &report.confidence {
        confidence
            .result
            .iter()
            .flat_map(ways)
            .for_each(|(source, result)| push_counts(&mut counts, source, result));
        for (source, calibration) in confidence.calibration.iter().flat_map(ways) {
            push_questions(&mut explored, source, &calibration.tests);
            for group in &calibration.separation {
                let who = [
                    source.into(),
                    group.condition.as_deref().unwrap_or("everyone").into(),
                    group.correct.into(),
                    group.wrong.into(),
                ];
                let area = group.auc.map_or([None; 3], |auc| [auc.estimate, auc.low, auc.high].map(Some));
                auc.push(who.into_iter().chain(area.map(Cell::from)));
            }
        }
    }

    let mut cited = ResultTable::new(
        "published",
        "Published results, and this study’s tests on published counts.",
        &TEST,
    );
    let mut cited_counts = ResultTable::new(
        "published-confidence",
        "Published counts of confidence against correctness.",
        &COUNTS,
    );
    (cited.published, cited_counts.published) = (true, true);
    for published in &report.published {
        let source = published.citation.as_str();
        match &published.result {
            PublishedResult::Confidence { counts, tests } => {
                push_counts(&mut cited_counts, source, counts);
                push_questions(&mut cited, source, tests);
            }
            PublishedResult::Counts { hypothesis, result } => {
                push_tests(&mut cited, hypothesis, source, result, 0.05)
            }
            PublishedResult::Effect { hypothesis, effect, n } => {
                let names =
                    [hypothesis, source, "pooled", "observed", &sizes(n.iter().copied()), ""].map(Cell::from);
                cited.push(
                    names.into_iter().chain(effect_cells(Some(effect))).chain([Cell::Empty, Cell::Empty]),
                );
            }
        }
    }

    let mut deviations = ResultTable::new(
        "deviations",
        "Deviations from the frozen plan.",
        &["subject", "property", "frozen", "now"],
    );
    for one in report.plan.iter().flat_map(|plan| &plan.deviations) {
        deviations.push(
            [Some(&one.subject), one.property.as_ref(), one.frozen.as_ref(), one.now.as_ref()]
                .map(|text| text.cloned().into()),
        );
    }
    let tables = [
        tests,
        pairs,
        checks(report),
        participants(report),
        groups,
        left_out,
        counts,
        explored,
        auc,
        cited,
        families(report),
        cited_counts,
        deviations,
    ];
    tables.into_iter().filter(|table| !table.rows.is_empty()).collect()
}

/// Each pooled result on attempts, with its hypothesis and its kind of grading.
fn repeated(report: &Report) -> impl Iterator<Item = (&HypothesisResult, &'static str, &Repeated)> {
    report.hypotheses.iter().flat_map(|tested| {
        let results = tested.result.iter().flat_map(ways);
        results.filter_map(move |(source, result)| Some((tested, source, result.pooled.repeated.as_ref()?)))
    })
}

fn checks(report: &Report) -> ResultTable {
    let columns = [
        "hypothesis",
        "source",
        "subject",
        "participants",
        "test",
        "measure",
        "estimate",
        "ci_low",
        "ci_high",
        "p",
    ];
    let caption =
        "Effects of period, task and carry-over, and further tests of the conditions. None is corrected.";
    let mut table = ResultTable::new("hypothesis-checks", caption, &columns);
    for (tested, source, repeated) in repeated(report) {
        for check in &repeated.checks {
            let n = sizes(check.n.iter().copied());
            for at in 0..check.effects.len().max(1) {
                let names = [&tested.name, source, &check.subject, &n, check.test].map(Cell::from);
                let p = Cell::P { p: check.p, alpha: tested.hypothesis.alpha };
                table.push(names.into_iter().chain(effect_cells(check.effects.get(at))).chain([p]));
            }
        }
    }
    table
}

fn participants(report: &Report) -> ResultTable {
    let columns =
        ["hypothesis", "source", "participants", "attempts", "dropouts", "sd_participant", "sd_residual"];
    let caption = "The participants behind each test of attempts, and the mixed model’s standard deviations.";
    let mut table = ResultTable::new("hypothesis-participants", caption, &columns);
    for (tested, source, repeated) in repeated(report) {
        let counts = [repeated.participants, repeated.attempts, repeated.dropouts].map(Cell::from);
        let spreads =
            repeated.mixed.map_or([None; 2], |model| [model.sd_participant, model.sd_residual].map(Some));
        table.push(
            [&tested.name, source].map(Cell::from).into_iter().chain(counts).chain(spreads.map(Cell::from)),
        );
    }
    table
}

fn families(report: &Report) -> ResultTable {
    let columns = [
        "hypothesis",
        "source",
        "measure",
        "model",
        "studies",
        "estimate",
        "ci_low",
        "ci_high",
        "p",
        "tau2",
        "i2",
        "q",
        "p_q",
    ];
    let mut table = ResultTable::new(
        "families",
        "Effects pooled with published ones, and their heterogeneity.",
        &columns,
    );
    let p = |p| Cell::P { p, alpha: 0.05 };
    for tested in &report.hypotheses {
        for (source, family) in tested.families.iter().flat_map(ways) {
            let Some(MetaAnalysis { fixed, random, heterogeneity, .. }) = family.pooled else { continue };
            for (model, mean) in [("fixed", fixed)].into_iter().chain(random.map(|mean| ("random", mean))) {
                let names = [&tested.name, source, &family.measure.to_string(), model].map(Cell::from);
                let effect = [mean.effect.estimate, mean.effect.low, mean.effect.high].map(Cell::from);
                // A share is not tested against 0.
                let test = if family.measure == Measure::Share { Cell::Empty } else { p(mean.p) };
                let rest = [
                    test,
                    mean.tau2.into(),
                    Cell::Share(heterogeneity.i2),
                    heterogeneity.q.into(),
                    p(heterogeneity.p),
                ];
                table.push(names.into_iter().chain([family.studies.len().into()]).chain(effect).chain(rest));
            }
        }
    }
    table
}

fn ways<T>(ways: &BothWays<T>) -> impl Iterator<Item = (&'static str, &T)> {
    [("accepted", &ways.accepted)].into_iter().chain(ways.strict.iter().map(|strict| ("strict", strict)))
}

fn parts<T>(result: &Stratified<T>) -> impl Iterator<Item = (&str, &T)> {
    result
        .strata
        .iter()
        .map(|stratum| (stratum.name.as_str(), &stratum.result))
        .chain([("pooled", &result.pooled)])
}

fn sizes(sizes: impl Iterator<Item = usize>) -> String {
    sizes.map(|n| n.to_string()).collect::<Vec<_>>().join(" + ")
}

fn effect_cells(size: Option<&EffectSize>) -> impl Iterator<Item = Cell> {
    let numbers =
        size.map_or([None; 3], |size| [size.effect.estimate, size.effect.low, size.effect.high].map(Some));
    [size.map(words::measure).into()].into_iter().chain(numbers.map(Cell::from))
}

fn push_tests(
    table: &mut ResultTable,
    name: &str,
    source: &str,
    result: &Stratified<Comparison>,
    alpha: f64,
) {
    for (stratum, comparison) in parts(result) {
        push_test(table, [name, source, stratum, "observed"], comparison, alpha);
        for (case, label) in
            comparison.extremes.iter().flat_map(|extremes| &extremes.cases).zip(["lowest", "highest"])
        {
            push_test(table, [name, source, stratum, label], case, alpha);
        }
    }
}

/// A row for each effect.
fn push_test(table: &mut ResultTable, names: [&str; 4], comparison: &Comparison, alpha: f64) {
    let test = comparison.test.as_ref();
    let p = [test.map(|test| test.p), test.and_then(|test| test.p_holm)]
        .map(|p| p.map_or(Cell::Empty, |p| Cell::P { p, alpha }));
    let about = [
        sizes(comparison.groups.iter().map(|group| group.n)),
        test.map_or_else(|| comparison.notes.join(" "), words::test_name),
    ];
    for at in 0..comparison.effects.len().max(1) {
        let start = names.map(Cell::from).into_iter().chain(about.clone().map(Cell::from));
        table.push(start.chain(effect_cells(comparison.effects.get(at))).chain(p.clone()));
    }
}

fn push_questions(table: &mut ResultTable, source: &str, tests: &[ConfidenceTest]) {
    for test in tests {
        let name = words::question(test.question);
        push_tests(table, name, source, &test.result, 0.05);
        if let Some(together) = &test.unstratified {
            push_test(table, [name, source, "unstratified", "observed"], together, 0.05);
        }
    }
}

fn push_counts(table: &mut ResultTable, source: &str, result: &Stratified<Vec<SelfAssessment>>) {
    for (stratum, groups) in parts(result) {
        for g in groups {
            let counts = [g.confident_correct, g.unconfident_wrong, g.confident_wrong, g.unconfident_correct]
                .map(Cell::from);
            let shares = [g.confident_among_wrong, g.confident_among_correct]
                .map(|share| Cell::share(share.count, share.of));
            let left_out = [g.unsure, g.unanswered + g.ungraded + g.excluded].map(Cell::from);
            let names = [source, stratum, &g.condition].map(Cell::from);
            table.push(names.into_iter().chain(counts).chain([g.ratio.into()]).chain(shares).chain(left_out));
        }
    }
}
