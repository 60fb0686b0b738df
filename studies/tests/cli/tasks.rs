//! Studies in which each participant works on several tasks.

use std::collections::BTreeMap;

use crate::lab::{GROSS, Lab, NET, STUDY, order, workbook};

const DESIGN: &str = r#"format = 1
seed = 7

[[task]]
name = "order"
file = "order/task.toml"

[[task]]
name = "wages"
file = "wages/task.toml"

[[condition]]
name = "plain"

[[condition]]
name = "helped"
rules = "guardian"

[participants]
file = "people.csv"
id = "id"
"#;

const LISTED: &str = "condition = \"group\"\ntask = \"task\"\nperiod = \"session\"\n";
const ATTEMPTS: &str =
    "id,session,task,group\nAna,1,order,plain\nBo,1,Wages,plain\nana,2,wages,helped\nBo,2,order,helped\n";

const WAGES: &str = include_str!("formats/tasks-1/wages.toml");

fn wages(pay: &str) -> Vec<u8> {
    workbook(&[("Hours worked", "10"), ("Hourly rate", "15"), ("Weekly pay", pay)])
}

fn lab(more: &str, people: &str) -> Lab {
    let lab = Lab::empty();
    lab.write("study.toml", format!("{DESIGN}{more}")).write("people.csv", people);
    lab.write("order/task.toml", STUDY).write("order/order.xlsx", order(NET, GROSS));
    lab.write("wages/task.toml", WAGES).write("wages/wages.xlsx", wages("=B1*B2"));
    lab
}

/// Ana's order has two wrong outputs, and Bo's wages one.
fn handed_in(more: &str) -> Lab {
    let lab = lab(&format!("{LISTED}{more}"), ATTEMPTS);
    lab.write("order/in/Ana.xlsx", order("=B1+B2", GROSS)).write("order/in/Bo.xlsx", order(NET, GROSS));
    lab.write("wages/in/Ana.xlsx", wages("=B1*B2")).write("wages/in/Bo.xlsx", wages("=B1+B2"));
    lab
}

fn share_a_folder(lab: &Lab) {
    lab.write("order/task.toml", STUDY.replace("\"in\"", "\"../all\""));
    lab.write("wages/task.toml", WAGES.replace("\"in\"", "\"../all\""));
}

const GRADED: [&str; 4] = ["participant", "task", "period", "wrong_outputs"];
const GRADES: [&str; 4] = ["Ana|order|1|2", "Bo|wages|1|1", "Ana|wages|2|0", "Bo|order|2|0"];

#[test]
fn each_attempt_is_graded_by_its_own_task_in_the_order_of_the_table() {
    let lab = handed_in("");
    let run = lab.run("run .");
    assert!(run.status < 2, "{run:?}");
    assert_eq!(lab.rows("out/grades.csv", &GRADED), GRADES);
    assert_eq!(lab.rows("out/outcomes.csv", &GRADED), GRADES);
    let page = String::from_utf8(lab.read("out/report.html")).unwrap();
    assert!(page.contains("2 participants") && page.contains("4 attempts at 2 tasks"));
    assert!(page.contains("wages&#x2f;report.html") && lab.path("out/tasks/wages/report.html").is_file());

    assert_eq!(lab.run("gradebook .").status, 0);
    assert_eq!(lab.rows("out/tasks/wages/gradebook.csv", &["participant", "points"]), ["Bo|0", "Ana|1"]);
    assert_eq!(lab.run("feedback .").status, 0);
    assert!(String::from_utf8(lab.read("out/tasks/order/feedback/Ana.html")).unwrap().contains("Gross"));
}

#[test]
fn a_table_joins_to_all_of_a_persons_attempts_or_to_the_one_that_it_names() {
    let joins = "[[participants.join]]\nfile = \"ages.csv\"\nid = \"id\"\n\
                 [[participants.join]]\nfile = \"after.csv\"\nid = \"id\"\nperiod = \"round\"\n\
                 [[participants.diary]]\nfile = \"diary.csv\"\nid = \"id\"\ntask = \"job\"\nminutes = \"min\"\n";
    let lab = handed_in(joins);
    lab.write("ages.csv", "id,age\nbo,30\nAna,20\n");
    lab.write("after.csv", "id,round,effort\nAna,2,5\nAna,1,3\nBo,2,7\nBo,3,9\n");
    lab.write("diary.csv", "id,job,min\nAna,order,10\nAna,ORDER,5\nBo,wages,8\n");
    let run = lab.run("run .");
    assert_eq!(
        lab.rows("out/outcomes.csv", &["age", "effort", "minutes"]),
        ["20|3|15", "30||8", "20|5|", "30|7|"]
    );
    assert!(run.stderr.contains("Bo has no attempt with this task or period"), "{run:?}");
    assert!(run.stderr.contains("after.csv has no row for Bo at wages"), "{run:?}");
}

#[test]
fn in_a_shared_folder_a_file_tells_its_task_by_its_path_its_handout_or_its_labels() {
    let lab = lab(LISTED, ATTEMPTS);
    share_a_folder(&lab);
    assert_eq!(lab.run("prepare . --each").status, 0);
    lab.write("all/order/Ana.xlsx", order("=B1+B2", GROSS)).write("all/Bo second.xlsx", order(NET, GROSS));
    lab.write("all/unnamed.xlsx", lab.read("out/tasks/wages/personal/handouts/Ana.xlsx"));
    lab.write("all/Bo first.xlsx", wages("=B1+B2"));
    lab.run("grade .");
    assert_eq!(lab.rows("out/grades.csv", &GRADED), GRADES);
}

#[test]
fn a_file_in_the_folder_of_another_task_is_asked_about_and_not_called_wrong() {
    let lab = handed_in("");
    lab.write("order/in/Bo.xlsx", wages("=B1*B2"));
    lab.run("grade .");
    let row = &lab.rows("out/grades.csv", &["participant", "task", "verdict", "reason"])[3];
    assert!(row.starts_with("Bo|order|review|Bo.xlsx shows signs of order and of wages"), "{row}");
}

#[test]
fn assign_counterbalances_conditions_and_tasks_and_moves_nobody() {
    let people = |count: usize| String::from_iter((1..=count).map(|number| format!("P{number}\n")));
    let schedule = |lab: &Lab| {
        assert_eq!(lab.run("assign .").status, 0);
        assert_eq!(lab.run("prepare . --each").status, 0);
        lab.rows("out/schedule.csv", &["participant", "period", "task", "condition"])
    };
    let lab = lab("[assignment]\n", &format!("id\n{}", people(5)));
    let first = schedule(&lab);
    lab.write("people.csv", format!("id\n{}", people(8)));
    let second = schedule(&lab);
    assert_eq!(first, second[..10]);

    let mut sequences = BTreeMap::new();
    for person in second.chunks(2) {
        let steps = Vec::from_iter(person.iter().map(|row| row.split_once('|').unwrap().1));
        *sequences.entry(steps.join(" ")).or_insert(0) += 1;
    }
    let expected = [
        "1|order|helped 2|wages|plain",
        "1|order|plain 2|wages|helped",
        "1|wages|helped 2|order|plain",
        "1|wages|plain 2|order|helped",
    ];
    assert_eq!(sequences, BTreeMap::from(expected.map(|sequence| (sequence.to_owned(), 2))));

    let stored = String::from_utf8(lab.read("study.assignments.toml")).unwrap();
    lab.write("study.assignments.toml", stored.replacen("\"plain\"", "\"helped\"", 1));
    assert!(lab.run("check .").stderr.contains("the `check` is missing or does not fit"));
}

#[test]
fn a_parallel_design_keeps_each_person_in_one_condition() {
    let lab = lab("[assignment]\ndesign = \"parallel\"\n", "id\nP1\nP2\n");
    lab.run("assign .");
    lab.run("prepare . --each");
    let rows = lab.rows("out/schedule.csv", &["condition"]);
    assert!(rows[0] == rows[1] && rows[2] == rows[3] && rows[0] != rows[2], "{rows:?}");
}

#[test]
fn stored_sequences_of_format_1_open() {
    let lab = lab("", "id\nP1\nP2\n");
    lab.write("study.toml", include_str!("formats/tasks-1/study.toml"));
    lab.write("study.assignments.toml", include_str!("formats/tasks-1/study.assignments.toml"));
    assert_eq!(lab.run("prepare . --each").status, 0);
    let rows = lab.rows("out/schedule.csv", &["participant", "period", "task", "condition"]);
    assert_eq!(rows, ["P1|1|wages|plain", "P1|2|order|helped", "P2|1|wages|helped", "P2|2|order|plain"]);
}

#[test]
fn a_frozen_study_with_drawn_sequences_is_packaged_with_the_same_results() {
    let hypothesis =
        "[[hypothesis]]\nname = \"H1\"\noutcome = \"wrong_outputs\"\ncompare = [\"helped\", \"plain\"]\n";
    let lab = lab(&format!("[assignment]\n{hypothesis}"), "id\nAna\nBo\nCem\nDee\n");
    assert_eq!((lab.run("freeze .").status, lab.run("assign .").status), (0, 0));
    for (id, sign) in [("Ana", '+'), ("Bo", '*'), ("Cem", '*'), ("Dee", '-')] {
        lab.write(&format!("order/in/{id}.xlsx"), order(&format!("=B1{sign}B2"), GROSS));
        lab.write(&format!("wages/in/{id}.xlsx"), wages("=B1*B2"));
    }
    lab.run("run .");
    let run = lab.run("package . --json");
    assert_eq!((run.status, &run.json()["notes"]), (0, &serde_json::json!([])), "{run:?}");
    lab.run("run out/package");
    let sorted = |file: &str| {
        let mut rows = lab.rows(file, &["task", "period", "condition", "wrong_outputs"]);
        rows.sort();
        rows
    };
    assert_eq!(sorted("out/package/out/outcomes.csv"), sorted("out/outcomes.csv"));

    lab.write("wages/task.toml", WAGES.replace("50", "60"));
    assert!(lab.run("freeze .").stderr.contains("[wages] Hidden scenario “long week”"));
}

#[test]
fn a_mistake_names_the_file_that_it_is_in() {
    let errors = |lab: &Lab| {
        let errors = lab.run("check . --json").json()["errors"].as_array().unwrap().clone();
        Vec::from_iter(
            errors.iter().map(|one| format!("{} {}", one["file"], one["message"]).replace("\\\\", "/")),
        )
    };
    let misplaced = lab("[outputs]\nnet = \"Order!B4\"\n", "id\nAna\n");
    misplaced.write("wages/task.toml", format!("seed = 1\n{WAGES}"));
    let expected = [
        "\"./study.toml\" \"`outputs` belongs in the file of each `[[task]]`\"",
        "\"./wages/task.toml\" \"`seed` belongs in the study file\"",
    ];
    assert_eq!(errors(&misplaced), expected);

    let misspelt = lab(LISTED, &ATTEMPTS.replace("Wages", "wage"));
    assert!(errors(&misspelt)[0].contains("line 3: \\\"wage\\\" is no task of the study"));
    let same_period = lab(LISTED, &ATTEMPTS.replace("ana,2", "ana,1"));
    assert!(errors(&same_period)[0].contains("ana has another task in the same period"));
    // Without `task`, a person's two rows must not pass as two people.
    assert!(lab("", ATTEMPTS).run("check .").stderr.contains("name its column of tasks in `task`"));
    assert!(handed_in("").run("mutate .").stderr.contains("add --task"));
}

#[test]
fn a_test_of_independent_groups_is_refused_and_a_published_d_is_pooled() {
    let hypothesis =
        "[[hypothesis]]\nname = \"H1\"\noutcome = \"wrong_outputs\"\ncompare = [\"helped\", \"plain\"]\n";
    let refused = handed_in(&format!("{hypothesis}test = \"welch\"\n")).run("check .");
    assert!(refused.stderr.contains("attempts as independent"), "{refused:?}");

    let published = |d: f64| {
        format!(
            "[[published]]\ncitation = \"d = {d}\"\nhypothesis = \"H1\"\neffect = {{ measure = \"cohen-d\", estimate = {d}, n = [20, 20] }}\n"
        )
    };
    let lab = handed_in(&format!("{hypothesis}{}{}", published(0.5), published(-0.5)));
    lab.run("run .");
    // Both began with the same condition, so this study has no effect to add. The other two cancel.
    let text = |name| String::from_utf8(lab.read(name)).unwrap();
    let families = text("out/tables/families.csv");
    let fixed = Vec::from_iter(families.lines().nth(1).unwrap().split(','));
    assert!(fixed[3..5] == ["fixed", "2"] && fixed[5].parse::<f64>().unwrap().abs() < 1e-9, "{families}");
    assert!(text("out/report.html").contains("figures/forest-1.pdf"));
}

#[test]
fn someone_without_a_file_in_one_task_is_reviewed_in_the_other() {
    let lab = handed_in("");
    std::fs::remove_file(lab.path("order/in/Bo.xlsx")).unwrap();
    let page = crate::review::Page::open(&lab, &["--participant", "Bo"]);
    let text = crate::browser::client().get(&page.0).call().unwrap().body_mut().read_to_string().unwrap();
    assert!(text.contains("Hourly rate"), "{text}");
}

#[test]
fn a_mistyped_or_missing_period_is_named_with_its_line() {
    let rows = (1..=6).map(|n| {
        let [first, second] = if n % 2 == 0 { ["plain", "helped"] } else { ["helped", "plain"] };
        format!("P{n},1,order,{first},{n}\nP{n},2,wages,{second},{}\n", n * n)
    });
    let table = format!("id,session,task,group,effort\n{}", String::from_iter(rows));
    let hypothesis = "[[hypothesis]]\nname = 'H'\noutcome = 'effort'\ncompare = ['helped', 'plain']\n";
    let lab = lab(&format!("{LISTED}{hypothesis}"), &table.replace("P2,2,", "P2,22,"));
    lab.write("order/in/P1.xlsx", order(NET, GROSS)).write("wages/in/P1.xlsx", wages("=B1*B2"));
    let stats = "stats repeated people.csv --outcome effort --by group --participant id --period session";
    for run in ["run .", stats].map(|command| lab.run(command)) {
        assert!(
            (run.stdout.clone() + &run.stderr).contains("line 5: \"22\" is the rarest of 3 periods"),
            "{run:?}"
        );
        assert!(!run.stdout.contains("p = "), "{run:?}");
    }
    let respelt = |spelling: &str| {
        let respell = |table: String, id| table.replace(&format!("{id},2,"), &format!("{id},{spelling},"));
        lab.write("people.csv", ["P4", "P5", "P6"].into_iter().fold(table.clone(), respell)).run(stats)
    };
    for run in ["second", "2nd", "Period 2", "II"].map(respelt) {
        assert!(run.stderr.contains("is the rarest of 3 periods") && !run.stdout.contains("p = "), "{run:?}");
    }
    let came_later = respelt("3");
    assert!(came_later.stdout.contains("p = "), "{came_later:?}");
    let run = lab.write("people.csv", table.replace("P2,2,", "P2,,")).run("run .");
    assert!(run.stderr.contains("line 5: the attempt has no period"), "{run:?}");
}
