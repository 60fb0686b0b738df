//! The bundled study, against the truth that was recorded when its participants were simulated.

use crate::lab::{Lab, rows};

const GRADES: &[u8] = include_bytes!("tariff-truth/grades.csv");
const CELLS: &[u8] = include_bytes!("tariff-truth/cells.csv");

fn assert_true_grades(lab: &Lab, in_review: &[&str]) {
    let participant = |row: &str| row.split('|').next().unwrap().to_owned();
    let columns = ["participant", "verdict", "wrong_outputs"];
    let expected = rows(GRADES, &columns).into_iter().map(|row| match participant(&row) {
        id if in_review.contains(&id.as_str()) => format!("{id}|review|"),
        _ => row,
    });
    let given = lab.rows("sheetlab-demo/out/grades.csv", &columns);
    assert_eq!(given.len(), expected.len());
    let misgraded: Vec<_> = given.into_iter().zip(expected).filter(|(given, truth)| given != truth).collect();
    assert_eq!(misgraded, []);

    let columns = ["participant", "cell", "address"];
    let found = lab.rows("sheetlab-demo/out/cells.csv", &columns);
    let mut lost = rows(CELLS, &columns);
    lost.retain(|row| !found.contains(row) && !in_review.contains(&participant(row).as_str()));
    assert_eq!(lost, Vec::<String>::new());
}

#[test]
fn the_demo_gives_the_true_grades() {
    let lab = Lab::empty();
    let run = lab.run("demo");
    assert_eq!((run.status, run.stderr.as_str()), (0, ""));
    assert!(run.stdout.contains("60 simulated participants"), "{run:?}");
    assert!(lab.path("sheetlab-demo/out/handouts/protected.xlsx").is_file());
    let is_marked = |table| lab.read(&format!("sheetlab-demo/out/tables/{table}.csv")).ends_with(b",true\n");
    assert_eq!(["verdicts", "published"].map(is_marked), [true, false]);
    assert_true_grades(&lab, &["P30", "P50"]);
    assert_true_fates(&lab);
    assert_triaged_and_judged(&lab);
    assert_planted_effects(&lab);
    assert!(run.stdout.trim_end().ends_with("report.html") && run.stdout.lines().count() < 10, "{run:?}");
}

/// One person in each study hands in nothing, and the first condition was made to do better.
fn assert_planted_effects(lab: &Lab) {
    for (study, outcome, better, sign, attempts) in [
        ("crossover", "wrong_outputs", "protected", -1.0, 31),
        ("fault-finding", "recall", "checklist", 1.0, 39),
    ] {
        let rows = lab.rows(&format!("sheetlab-demo/{study}/out/outcomes.csv"), &["group", outcome]);
        let known = rows.iter().filter_map(|row| row.split_once('|')).filter(|(_, value)| !value.is_empty());
        let signed = |(group, value): (&str, &str)| {
            value.parse::<f64>().unwrap() * if group == better { sign } else { -sign }
        };
        let values = Vec::from_iter(known.map(signed));
        assert!(values.len() == attempts && values.iter().sum::<f64>() > 0.0, "{study}: {values:?}");
        let page = String::from_utf8(lab.read(&format!("sheetlab-demo/{study}/out/report.html"))).unwrap();
        assert!(page.contains("(simulated data)</title>"));
    }
}

fn assert_triaged_and_judged(lab: &Lab) {
    let scores = |file| lab.rows(file, &["experiment", "pretest_score"]);
    for row in
        [scores("sheetlab-demo/out/outcomes.csv"), scores("sheetlab-demo/e1/out/outcomes.csv")].concat()
    {
        let (experiment, score) = row.split_once('|').unwrap();
        let allowed = match experiment {
            "E1" => 61..=80,
            "E2" => 81..=95,
            _ => 35..=95,
        };
        assert!(allowed.contains(&score.parse().unwrap()), "{row}");
    }
    // The simulation calculates from the price list, so only a deliberate slip gives a wrong scenario.
    let mut verdicts = lab.rows("sheetlab-demo/e1/out/scenarios.csv", &["verdict"]);
    assert_eq!(verdicts.len(), 24);
    verdicts.sort();
    verdicts.dedup();
    assert_eq!(verdicts, ["correct", "wrong"]);
    let alarms = lab.rows(
        "sheetlab-demo/e1/out/tables/alarms.csv",
        &["inspection", "authors", "verdict", "beyond_solution"],
    );
    assert!(alarms.contains(&"static rules|everyone|strictly correct|0".to_owned()), "{alarms:?}");

    let found = lab.run("inspect sheetlab-demo/playground/out/handouts/unprotected.xlsx --json").json();
    let flagged: String =
        found["findings"].as_array().unwrap().iter().map(|one| one["cell"].to_string()).collect();
    assert_eq!(["C21", "C23", "C24"].map(|cell| flagged.contains(cell)), [false, true, true]);
}

/// The truth lists the seeded faults that each simulated participant left.
fn assert_true_fates(lab: &Lab) {
    let columns = ["verdict", "fixed_surf-takes-base-price-of-talk", "faults_fixed"];
    let outcomes = lab.rows("sheetlab-demo/out/outcomes.csv", &columns);
    for (outcome, edits) in outcomes.iter().zip(rows(GRADES, &["edits"])) {
        let Some(fates) = outcome.strip_prefix("correct|").or(outcome.strip_prefix("wrong|")) else {
            continue;
        };
        let has = |edit| usize::from(edits.contains(edit));
        let base_price = 1 - has("base price fault: left");
        // Rewriting the totals with SUM removes a double addition that had been left.
        let doubled = 2 * has("double addition: left") + has("double addition: one fixed");
        let all = base_price + 2 - doubled * (1 - has("totals: sum"));
        // A circular total calculates nothing to judge it by.
        let all = if has("totals: circular") == 1 { String::new() } else { all.to_string() };
        assert_eq!(fates, format!("{base_price}|{all}"), "{edits}");
    }
}

#[test]
#[ignore = "needs LibreOffice"]
fn with_libreoffice_the_xls_and_the_ods_are_graded_too() {
    let lab = Lab::empty();
    assert_eq!(lab.run_with("demo", &[]).status, 0);
    assert_true_grades(&lab, &[]);
}

#[test]
fn the_demo_replaces_no_file_of_the_user() {
    let lab = Lab::empty();
    let run = lab.write("mine/study.toml", "title = 'Mine'").run("demo mine");
    assert!(run.status == 2 && run.stderr.contains("study.toml differs"), "{run:?}");
    assert_eq!(lab.read("mine/study.toml"), b"title = 'Mine'");
    assert!(!lab.path("mine/solution.xlsx").exists());
}
