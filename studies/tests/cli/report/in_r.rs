//! `repeat-tests.R`, run by R on studies that use every kind of test.

use std::{fmt::Write, path::Path, process::Command};

use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};

use super::text;
use crate::lab::{GROSS, Lab, NET, PARTICIPANTS, STUDY, order};

/// Whether all p-values agree, and what R printed.
pub fn repeat(out: &Path) -> (bool, String) {
    let run = Command::new("Rscript").arg(out.join("repeat-tests.R")).output().expect("R is installed");
    (run.status.success(), String::from_utf8_lossy(&[run.stdout, run.stderr].concat()).into_owned())
}

/// A `[[hypothesis]]` for each line of keys.
fn hypotheses(all: &[&str]) -> String {
    let table = |(number, keys): (usize, &&str)| {
        format!("[[hypothesis]]\nname = 'H{number}'\n{}\n", keys.replace("; ", "\n"))
    };
    all.iter().enumerate().map(table).collect()
}

/// Runs the study and the script. Each hypothesis must have been tested, and each of `tests` must have run.
fn assert_r_agrees(lab: &Lab, tests: &[&str]) {
    let run = lab.run("run . --json");
    assert!(run.status < 2, "{run:?}");
    let (agrees, printed) = repeat(&lab.path("out"));
    assert!(agrees, "{printed}");
    for tested in run.json()["analyze"]["hypotheses"].as_array().unwrap() {
        let name = tested["name"].as_str().unwrap();
        assert!(printed.lines().any(|line| line.ends_with(name)), "{name}: {printed}");
    }
    let ran = lab.rows("out/tables/hypotheses.csv", &["test"]);
    for test in tests {
        assert!(ran.iter().any(|name| name == test), "{test}: {ran:?}");
    }
}

/// Scores with ties, answers of yes and no, and a few of each missing. The groups differ a little.
fn people(size: usize) -> String {
    let mut random = ChaCha8Rng::seed_from_u64(16);
    let mut table = "id;group;site;before;score;passed;passed_before;age;field\n".to_owned();
    for at in 0..size {
        let (group, site) = (["a", "B", "c"][at % 3], ["north", "south"][at % 5 % 2]);
        let [before, noise, age] = [0; 3].map(|_| random.random_range(0..12));
        let score = if at % 13 == 7 { "NA".to_owned() } else { format!("{},5", before / 2 + noise + at % 3) };
        let [passed, passed_before] = [0.4 + 0.15 * (at % 3) as f64, 0.4]
            .map(|chance| if random.random_bool(chance) { "ja" } else { "nein" });
        let field = ["arts", "law", "maths"][random.random_range(0..3)];
        writeln!(
            table,
            "P{at};{group};{site};{before};{score};{passed};{passed_before};{};{field}",
            18 + age
        )
        .unwrap();
    }
    table
}

fn independent(size: usize, more: &str) -> Lab {
    let lab = Lab::new(&format!("{STUDY}{PARTICIPANTS}condition = 'group'\n{more}"));
    lab.write("people.csv", people(size)).write("in/P1.xlsx", order(NET, GROSS));
    lab
}

const OF_GROUPS: [&str; 9] = [
    "outcome = 'score'; compare = ['a', 'b']; direction = 'less'",
    "outcome = 'score'; compare = ['c', 'a']; test = 't'; direction = 'greater'",
    "outcome = 'score'; compare = ['a', 'b']; test = 'welch'; exclude = [{ column = 'field', is = 'law', reason = 'x' }]",
    "outcome = 'passed'; compare = ['a', 'c']; direction = 'less'",
    "outcome = 'score'; compare = ['a', 'b', 'c']",
    "outcome = 'passed'; compare = ['a', 'b', 'c']; exploratory = true",
    "outcome = 'score'; compare = ['b', 'c']; covariates = ['before', 'field']; direction = 'less'",
    "outcome = 'score'; compare = ['a', 'b', 'c']; covariates = ['before']",
    "outcome = 'score'; paired_with = 'before'; by = 'site'; compare = ['north', 'south']",
];

#[test]
#[ignore = "needs R"]
fn r_repeats_the_tests_of_one_group_and_of_several_and_notices_other_data() {
    let of_one = [
        "outcome = 'score'; against = 8.5; direction = 'greater'",
        "outcome = 'score'; paired_with = 'before'; compare = ['a']; test = 't'",
        "outcome = 'passed'; against = 0.4",
        "outcome = 'passed'; paired_with = 'passed_before'; direction = 'greater'",
    ];
    let rules = "[[exclude]]\ncolumn = 'age'\nabove = 28\nreason = 'x'\n[[exclude]]\nparticipants = ['p4']\nreason = 'y'\n";
    let lab = independent(54, &format!("{}{rules}", hypotheses(&[&OF_GROUPS[..], &of_one].concat())));
    assert_r_agrees(
        &lab,
        &[
            "exact Wilcoxon rank-sum test",
            "Student t-test",
            "Welch t-test",
            "Fisher exact test",
            "Kruskal-Wallis test",
            "Fisher-Freeman-Halton exact test",
            "analysis of covariance",
            "exact Wilcoxon signed-rank test",
            "paired t-test",
            "exact binomial test",
            "exact McNemar test",
        ],
    );
    lab.write("out/outcomes.csv", text(&lab, "out/outcomes.csv").replacen(",ja,", ",nein,", 3));
    let (agrees, printed) = repeat(&lab.path("out"));
    assert!(!agrees && printed.contains("DIFFERS"), "{printed}");
}

#[test]
#[ignore = "needs R"]
fn r_repeats_the_tests_with_strata() {
    assert_r_agrees(
        &independent(54, &format!("stratum = 'site'\n{}", hypotheses(&OF_GROUPS))),
        &[
            "exact stratified Wilcoxon rank-sum test (van Elteren)",
            "stratified Student t-test",
            "stratified Welch t-test",
            "exact Cochran-Mantel-Haenszel test",
            "stratified Kruskal-Wallis test",
            "randomisation test",
        ],
    );
}

#[test]
#[ignore = "needs R"]
fn r_repeats_the_approximate_tests_of_a_large_study() {
    let plan = hypotheses(&["outcome = 'before'; compare = ['a', 'b']", "outcome = 'before'; against = 5.5"]);
    assert_r_agrees(
        &independent(630, &format!("stratum = 'site'\n{plan}")),
        &[
            "Wilcoxon rank-sum test",
            "stratified Wilcoxon rank-sum test (van Elteren)",
            "Wilcoxon signed-rank test",
        ],
    );
}

/// Each of 36 people works on two tasks. `condition` takes the person's number and the period.
fn attempts(condition: fn(usize, usize) -> usize, plan: &[&str]) -> Lab {
    let mut random = ChaCha8Rng::seed_from_u64(16);
    let mut table = "id,session,task,group,score,passed,age\n".to_owned();
    for person in 0..36 {
        let (skill, age) = (random.random_range(0..8), random.random_range(18..30));
        for period in 0..2 {
            let (task, condition) = (["one", "two"][(person / 6 + period) % 2], condition(person, period));
            let score = skill + period + condition + random.random_range(0..8);
            let score = if (person, period) == (5, 1) { String::new() } else { score.to_string() };
            let (group, passed) =
                (["a", "b", "c"][condition], u8::from(random.random_bool(0.4 + 0.15 * condition as f64)));
            writeln!(table, "P{person},{},{task},{group},{score},{passed},{age}", period + 1).unwrap();
        }
    }
    let tasks =
        ["one", "two"].map(|name| format!("[[task]]\nname = '{name}'\nfile = '{name}/task.toml'\n")).concat();
    let columns = "condition = 'group'\ntask = 'task'\nperiod = 'session'\n";
    let lab = Lab::empty();
    lab.write("study.toml", format!("format = 1\n{tasks}{PARTICIPANTS}{columns}{}", hypotheses(plan)))
        .write("people.csv", table);
    for name in ["one", "two"] {
        lab.write(&format!("{name}/task.toml"), STUDY)
            .write(&format!("{name}/order.xlsx"), order(NET, GROSS));
        lab.write(&format!("{name}/in/P1.xlsx"), order(NET, GROSS));
    }
    lab
}

#[test]
#[ignore = "needs R"]
fn r_repeats_the_tests_of_attempts() {
    let crossover = [
        "outcome = 'score'; compare = ['a', 'b']; direction = 'less'",
        "outcome = 'passed'; compare = ['b', 'a']; direction = 'greater'",
        "outcome = 'score'; compare = ['a', 'b']; covariates = ['age']; direction = 'less'",
        "outcome = 'score'; compare = ['a', 'b']; test = 'randomisation'; direction = 'less'",
        "outcome = 'passed'; against = 0.4",
        "outcome = 'score'; against = 7",
    ];
    assert_r_agrees(
        &attempts(|person, period| (person + period) % 2, &crossover),
        &[
            "exact crossover rank-sum test",
            "exact Mainland-Gart test",
            "linear mixed model",
            "binomial test at the effective sample size",
        ],
    );
    let of_three =
        ["outcome = 'score'; compare = ['a', 'b', 'c']", "outcome = 'passed'; compare = ['a', 'c']"];
    let changing: fn(usize, usize) -> usize = |person, period| (person + period * (1 + person / 3 % 2)) % 3;
    for condition in [changing, |person, _| person % 3] {
        assert_r_agrees(&attempts(condition, &of_three), &["linear mixed model", "randomisation test"]);
    }
}

#[test]
#[ignore = "needs R"]
fn users_text_stays_text_in_r() {
    let odd = "=Größe \"\\n'); ROWS # `試験`";
    let plan = format!("[[hypothesis]]\nname = {odd:?}\noutcome = {odd:?}\ncompare = ['a', {odd:?}]\n");
    let (lab, quoted) = (independent(30, &plan), format!("\"{}\"", odd.replace('"', "\"\"")));
    lab.write("people.csv", people(30).replace(";B;", &format!(";{quoted};")).replacen("score", &quoted, 1));
    assert_r_agrees(&lab, &[]);
}
