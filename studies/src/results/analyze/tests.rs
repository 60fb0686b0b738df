//! The analysis of the bundled study, from its known grades, so that no grading is involved.

use std::path::Path;

use sheetlab_analysis::Table;
use sheetlab_model::{CalculatedBy, CellId, Check, Grade, ScenarioKind, Tally, Value};

use super::*;

fn tariff() -> Study {
    Study::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tariff")).unwrap()
}

/// The true grades, but with every workbook one output worse under strict grading.
fn known_grades(folder: &Path) -> Grades {
    let truth =
        Table::from_bytes("truth", include_bytes!("../../../tests/cli/tariff-truth/grades.csv")).unwrap();
    let [ids, verdicts, which] = ["participant", "verdict", "which"].map(|name| truth.texts(name).unwrap());
    let grade = |row: usize| {
        let wrong_outputs: Vec<_> = which[row].unwrap_or("").split_whitespace().map(CellId::from).collect();
        let mut tally = Tally::new(wrong_outputs, CalculatedBy::Sheetlab);
        tally.strict_wrong_outputs += 1;
        (tally.new_failures, tally.variant) = (0, "solution.xlsx".into());
        match verdicts[row] {
            Some("missing") => Grade::missing(String::new()),
            Some("unreadable") => Grade::unreadable(String::new()),
            _ => Grade::decided(tally, Vec::new(), Vec::new(), String::new()),
        }
    };
    Grades::given((0..ids.len()).map(|row| (ids[row].unwrap().into(), grade(row))), folder)
}

fn analysed(study: &Study) -> Report {
    let folder = tempfile::tempdir().unwrap();
    let grades = StudyGrades::of(study, |_| Ok(known_grades(folder.path()))).unwrap();
    report(&grades, &Outcomes::new(&grades).unwrap()).unwrap()
}

/// The study with its participants' file edited.
fn tariff_with(edit: impl Fn(String) -> String) -> Study {
    let mut study = tariff();
    let people = study.participants.as_mut().unwrap();
    let text = edit(std::fs::read_to_string(study.file.folder.join(&people.name)).unwrap());
    people.table = Table::from_bytes("participants.csv", text.as_bytes()).unwrap();
    study
}

#[test]
fn the_tariff_study_agrees_with_r() {
    // o <- subset(merge(participants, grades), !is.na(wrong_outputs))
    // coin::wilcox_test(wrong_outputs ~ group, subset(o, experiment == "E3"), distribution = "exact")
    // o$r <- ave(o$wrong_outputs, o$experiment, FUN = function(y) rank(y) / (length(y) + 1))
    // coin::independence_test(r ~ group | experiment, o)
    let report = analysed(&tariff());
    let h3 = &report.hypotheses[1].result.as_ref().unwrap().accepted;
    assert!((h3.strata[1].result.test.as_ref().unwrap().p - 0.021657281192).abs() < 1e-9);
    assert!((h3.pooled.test.clone().unwrap().statistic.unwrap().value - -2.25508404325).abs() < 1e-9);
    // table(o$group, o$verdict)
    let verdicts: Vec<_> = report.conditions.iter().map(|group| (group.correct, group.wrong)).collect();
    assert_eq!(verdicts, [(14, 15), (6, 22)]);
    assert!(report.warnings.is_empty());
}

#[test]
fn what_rests_on_grades_is_given_both_ways() {
    let report = analysed(&tariff());
    let [difficulty, faults] = [0, 1].map(|at| report.hypotheses[at].result.clone().unwrap());
    assert!(difficulty.strict.is_none());
    assert_eq!(
        [faults.accepted, faults.strict.unwrap()].map(|way| way.pooled.groups[0].values[0]),
        [0.0, 1.0]
    );
    let confidence = report.confidence.unwrap().result.unwrap();
    let ways = [confidence.accepted, confidence.strict.unwrap()];
    assert_eq!(ways.map(|way| way.pooled[0].confident_among_correct.of), [13, 0]);
}

#[test]
fn text_in_a_column_stops_only_the_hypothesis_on_it() {
    let report =
        analysed(&tariff_with(|text| text.replace("P02,unprotected,E2,5,4", "P02,unprotected,E2,5,hard")));
    let problem = report.hypotheses[0].result.as_ref().unwrap_err();
    assert!(problem.starts_with("participants.csv, line 3: in the column \"difficulty\""), "{problem}");
    assert!(report.hypotheses[1].result.is_ok());
    assert!(
        String::from_utf8_lossy(&report.render().unwrap()[0].bytes)
            .contains("Not tested. participants.csv, line 3")
    );
}

#[test]
fn a_condition_column_with_a_name_that_grading_uses_still_gives_the_conditions() {
    let mut study = tariff_with(|text| text.replacen("group", "variant", 1));
    study.participants.as_mut().unwrap().design.condition = Some("variant".into());
    let report = analysed(&study);
    assert_eq!(report.hypotheses, analysed(&tariff()).hypotheses);
    assert!(report.warnings[0].contains("\"variant_given\""));
}

#[test]
fn a_misspelt_or_empty_condition_is_named_and_nobody_vanishes() {
    let edit = |text: String| {
        text.replace("P01,protected", "P01,PROTECTED")
            .replace("P02,unprotected", "P02,")
            .replace("P03,protected", "P03,protcted")
    };
    let report = analysed(&tariff_with(edit));
    let sizes: Vec<_> =
        report.conditions.iter().map(|g| (g.condition.as_deref().unwrap(), g.participants)).collect();
    assert_eq!(sizes, [("protected", 29), ("unprotected", 29), ("protcted", 1), ("(no condition)", 1)]);
    assert!(report.warnings[0].starts_with("P02 is in no") && report.warnings[1].starts_with("P03 is in no"));
    assert!(report.findings().concat().contains("lacks 2 participants"));
}

#[test]
fn the_papers_counts_give_the_p_values_of_r() {
    // mantelhaen.test(table(group, realistic, experiment), exact = TRUE); fisher.test(table(group, realistic))
    // and the same for confident among the wrong
    let report = analysed(&tariff());
    let sheetlab_reports::PublishedResult::Confidence { tests, .. } = &report.published[0].result else {
        panic!()
    };
    let both = |at: usize| [&tests[at].result.pooled, tests[at].unstratified.as_ref().unwrap()];
    let p = [both(0), both(1)]
        .concat()
        .into_iter()
        .map(|result| format!("{:.3}", result.test.as_ref().unwrap().p));
    assert_eq!(p.collect::<Vec<_>>(), ["0.092", "0.095", "0.015", "0.016"]);
}

#[test]
fn a_study_without_a_participants_table_reports_grades_alone() {
    let mut study = tariff();
    (study.participants, study.hypotheses, study.confidence) = (None, Vec::new(), None);
    study.figures.clear();
    let report = analysed(&study);
    assert_eq!((report.everyone.participants, report.everyone.correct, report.conditions.len()), (60, 20, 0));
    let names: Vec<_> = report
        .render()
        .unwrap()
        .into_iter()
        .map(|file| file.name)
        .filter(|name| name.ends_with(".svg") && !name.contains("one-column"))
        .collect();
    assert_eq!(
        names,
        [
            "figures/verdicts.svg",
            "figures/wrong-outputs.svg",
            "figures/failures-by-output.svg",
            "figures/failure-map.svg",
            "figures/seeded-faults.svg"
        ]
    );
}

#[test]
fn an_outcome_of_0_or_1_is_described_by_its_counts() {
    let mut study = tariff();
    study.hypotheses[0].1.outcome = "correct".into();
    let finding = &analysed(&study).findings()[0];
    assert!(
        finding.contains("the share of correct workbooks between the protected and the unprotected condition: 14 of 29 (48%) against 6 of 28 (21%)."),
        "{finding}"
    );
}

/// Somebody whose outputs have these values instead of 0.
fn wrong(id: &str, outputs: &[(&str, f64)]) -> Participant {
    let check = |&(output, actual): &(&str, f64)| {
        Check::new(
            "month".into(),
            ScenarioKind::New,
            output.into(),
            Value::Number(0.0),
            Some(Value::Number(actual)),
            false,
        )
    };
    let tally =
        Tally::new(outputs.iter().map(|&(output, _)| output.into()).collect(), CalculatedBy::Sheetlab);
    Participant::new(
        id.into(),
        &Grade::decided(tally, Vec::new(), outputs.iter().map(check).collect(), String::new()),
    )
}

#[test]
fn everyone_is_accounted_for_and_equal_mistakes_are_grouped() {
    let mut report = Report::new("A course");
    report.outputs = vec!["net".into(), "gross".into()];
    report.participants = vec![
        wrong("1", &[("net", 1.0), ("gross", 0.3)]),
        wrong("2", &[("gross", 7.0)]),
        wrong("3", &[("gross", 0.1 + 0.2)]),
        wrong("4", &[("gross", 0.3)]),
        wrong("5", &[("gross", 0.3)]),
        Participant::new("6".into(), &Grade::missing("no file".into())),
        Participant::new("7".into(), &Grade::review("two totals".into(), Vec::new())),
    ];
    for at in [4, 5] {
        report.participants[at].excluded = Some("pilot".into());
    }
    flow::fill(&mut report);
    report.patterns = patterns::of(&report);
    let files = report.render().unwrap();
    let rows = |name: &str| {
        let file = files.iter().find(|file| file.name == format!("tables/{name}.csv")).unwrap();
        String::from_utf8_lossy(&file.bytes).lines().skip(1).map(str::to_owned).collect::<Vec<_>>()
    };
    assert_eq!(rows("flow"), ["everyone,7,1,6,0,1,5,1,4"]);
    assert_eq!(
        rows("left-out"),
        ["7,review,two totals", "6,missing,no file", "5,excluded,pilot", "6,excluded,pilot"]
    );
    assert_eq!(rows("failure-patterns"), ["A,gross,2,\"3, 4\"", "A,gross,1,2", "B,\"net, gross\",1,1"]);
}
