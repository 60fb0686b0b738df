//! Tests of the page and its figures, on made-up results.

mod exports;
mod failures;
mod figures;
mod large;
mod page;

use sheetlab_analysis::{ConfidenceScale, Design, Hypothesis, Table, calibration, compare, self_assessment};
use sheetlab_reports::{BothWays, ConfidenceResult, Counts, HypothesisResult, Report};

/// Two conditions of `size` in two sites. Each score in the first is below every score in the second.
fn experiment(size: usize, conditions: [&str; 2], outputs: &[String]) -> Report {
    let row = |at: usize| {
        let (group, within) = (at / size, at % size);
        let score = 1000.0 * group as f64 + (within % 40) as f64 * 7.5;
        let site = ["north", "south"][within % 2];
        let answers = [score.to_string(), (within % 3).to_string(), (within / 2 % 2).to_string()];
        [conditions[group].to_owned(), site.to_owned()].into_iter().chain(answers).collect()
    };
    let header = ["group", "site", "score", "sure", "correct"];
    let table = Table::from_rows("outcomes", &header, (0..2 * size).map(row).collect()).unwrap();
    let design = Design::new(Some("group"), Some("site"));
    let counts = |condition: Option<&str>, size| {
        let mut counts = Counts::default();
        counts.condition = condition.map(str::to_owned);
        (counts.participants, counts.correct, counts.wrong) = (size, 1, size - 1);
        counts.by_wrong_outputs = [vec![1], vec![0; outputs.len() - 1], vec![size - 1]].concat();
        counts.by_output = vec![size - 1; outputs.len()];
        counts
    };

    let mut report = Report::new("A study");
    report.outputs = outputs.iter().map(|output| output.as_str().into()).collect();
    report.everyone = counts(None, 2 * size);
    report.conditions = conditions.map(|name| counts(Some(name), size)).into();
    let hypothesis = Hypothesis::new("score", conditions[0], conditions[1]);
    let result = Ok(BothWays { accepted: compare(&table, &design, &hypothesis).unwrap(), strict: None });
    report.hypotheses.push(HypothesisResult::new(format!("H1: {}", conditions[0]), hypothesis, result));
    let scale = ConfidenceScale::new("sure", vec!["2".into()], vec!["0".into()]);
    let result =
        Ok(BothWays { accepted: self_assessment(&table, &design, &scale, "correct").unwrap(), strict: None });
    let accepted = calibration(&table, &design, &scale, "correct").unwrap();
    let calibration = Some(BothWays { accepted, strict: None });
    report.confidence = Some(ConfidenceResult::new(scale, result, calibration));
    report
}

/// The names and texts of the page and of its figures as SVG.
fn files(report: &Report) -> Vec<(String, String)> {
    report
        .render()
        .unwrap()
        .into_iter()
        .filter(|file| file.name.ends_with(".html") || file.name.ends_with(".svg"))
        .map(|file| (file.name, String::from_utf8(file.bytes).unwrap()))
        .collect()
}
