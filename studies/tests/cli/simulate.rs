use crate::lab::{Lab, STUDY, workbook};

const EXPERIMENT: &str = r#"
[participants]
file = "people.csv"
id = "id"
condition = "group"

[[fault]]
id = "plus"
cell = "Order!B3"
formula = "=B1+B2"

[[hypothesis]]
name = "more are correct"
outcome = "correct"
compare = ["a", "b"]
"#;

/// The reference lacks the gross total, and has the net total one row higher than the solution.
fn experiment(more: &str) -> Lab {
    let books = "reference = \"before.xlsx\"\nsolution = \"order.xlsx\"";
    let lab = Lab::new(&(STUDY.replace("reference = \"order.xlsx\"", books) + EXPERIMENT + more));
    lab.write("before.xlsx", workbook(&[("Price", "4"), ("Quantity", "3"), ("Net total", "=B1*B2")]));
    lab.write("people.csv", "id,group,minutes\nP1,a,30\nP2,b,40\n");
    lab
}

#[test]
fn a_missed_fault_spoils_both_totals_wherever_they_are_moved() {
    let lab = experiment("");
    let command = "simulate . --size 5 --miss a=0 --miss b=1 --slip 0 --forget 0 --rearrange 0.6 --cohorts 0";
    let run = lab.run(command);
    assert!(run.stdout.contains("5 correct, 5 wrong, 0 missing"), "{run:?}");
    let truth = lab.rows("out/simulation/truth/grades.csv", &["verdict", "wrong_outputs"]);
    assert_eq!(truth, ["correct|0", "wrong|2"].repeat(5));
    let cells = lab.rows("out/simulation/truth/cells.csv", &["cell", "address"]);
    assert!(cells.iter().any(|row| row.starts_with("net|") && row != "net|Order!B4"));

    let graded = lab.run("grade out/simulation --json").json();
    assert_eq!((&graded["simulated"], &graded["counts"]["missing"]), (&true.into(), &0.into()));

    lab.run_with(&format!("{command} --out again"), &[("RAYON_NUM_THREADS", "1")]);
    for file in ["truth/cells.csv", "submissions/S001.xlsx", "submissions/S010.xlsx"] {
        assert_eq!(
            lab.read(&format!("out/simulation/{file}")),
            lab.read(&format!("again/simulation/{file}"))
        );
    }
}

fn power(lab: &Lab, flags: &str) -> serde_json::Value {
    lab.run(&format!("simulate . --size 0 --json {flags}")).json()["hypotheses"][0]["sizes"][0].clone()
}

/// Fisher's test has 80% power at 69 a group; three standard errors are 8.5 points.
#[test]
#[ignore = "needs half a minute in a debug build"]
fn power_agrees_with_the_exact_figure() {
    let point = power(&experiment(""), "--correct a=14/23 --correct b=10/28 --power-at 69 --cohorts 200");
    assert!((point["power"].as_f64().unwrap() - 0.8).abs() < 0.085, "{point}");
}

#[test]
fn no_effect_is_found_about_alpha_of_the_time_and_less_often_under_holm() {
    let lab =
        experiment("[[hypothesis]]\nname = \"time\"\noutcome = \"minutes\"\ncompare = [\"a\", \"b\"]\n");
    let study = String::from_utf8(lab.read("study.toml")).unwrap();
    lab.write(
        "study.toml",
        study.replace("outcome = \"correct\"", "outcome = \"wrong_outputs\"\ntest = \"welch\""),
    );
    let point = power(&lab, "--power-at 15 --cohorts 600");
    let [corrected, alone] = ["power", "power_uncorrected"].map(|key| point[key].as_f64().unwrap());
    assert!((alone - 0.05).abs() < 0.027 && corrected < alone, "{point}");
}

#[test]
fn an_unknown_condition_and_somebodys_folder_are_refused() {
    let lab = experiment("");
    assert!(lab.run("simulate . --miss c=0.1").stderr.contains("no condition `c`"));
    lab.write("out/simulation/submissions/S001.xlsx", "mine");
    assert!(lab.run("simulate .").stderr.contains("did not write"));
    assert_eq!(lab.read("out/simulation/submissions/S001.xlsx"), b"mine");
}

#[test]
fn a_crossover_cohort_is_counterbalanced_and_grades_as_its_truth_says() {
    let lab = crate::init::crossover();
    let run = lab.run("simulate . --size 2 --correct protected=1 --correct unprotected=0 --cohorts 0 --json");
    assert_eq!(run.json()["tasks"]["wages"]["grader"]["wrong"], 2, "{run:?}");
    let mut attempts = lab.rows("out/simulation/participants.csv", &["task", "period", "condition"]);
    attempts.sort();
    attempts.dedup();
    assert_eq!(attempts.len(), 8);

    assert!(lab.run("run out/simulation").status < 2);
    let grades = lab.rows("out/simulation/out/outcomes.csv", &["condition", "verdict"]);
    assert_eq!(grades.len(), 8);
    assert!(grades.iter().all(|row| row == "protected|correct" || row == "unprotected|wrong"), "{grades:?}");
}

#[test]
fn attempts_are_as_alike_as_assumed_and_a_crossover_gains_from_it() {
    let lab = crate::init::crossover();
    let study = String::from_utf8(lab.read("study.toml")).unwrap();
    lab.write("study.toml", study.replace("\"wrong_outputs\"", "\"correct\""));
    let curve =
        |flags: &str| lab.run(&format!("simulate . --size 0 --json {flags}")).json()["hypotheses"][0].clone();
    for assumed in [0.0, 0.6] {
        let curve = curve(&format!("--correct 0.5 --correlation {assumed} --power-at 2 --cohorts 1"));
        assert!((curve["correlation"].as_f64().unwrap() - assumed).abs() < 0.05, "{curve}");
    }
    let curve = curve("--correct 0.35 --correct protected=0.65 --correlation 0.8 --power-at 20 --cohorts 40");
    let [crossover, independent] =
        [&curve, &curve["independent"]].map(|it| it["sizes"][0]["power"].as_f64().unwrap());
    // Independent groups of 20 have under 50% power for these shares.
    assert!(crossover > 0.75 && independent < 0.65, "{curve}");
}

#[test]
fn a_fault_finding_task_is_refused_with_advice() {
    let lab = Lab::new(&format!("{STUDY}[fault_finding]\n[drawn_faults]\ncount = 1\n"));
    let run = lab.run("simulate .");
    assert!(run.stderr.contains("`sheetlab power`") && !lab.path("out/simulation").exists(), "{run:?}");
}
