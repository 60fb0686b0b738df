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
