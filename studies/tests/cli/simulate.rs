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
