//! `sheetlab stats` and `sheetlab power`

use crate::lab::{Lab, Run};

fn stats(test: &str, rows: &str, options: &str) -> Run {
    Lab::empty()
        .write("t.csv", format!("g,y\n{}", rows.replace(' ', "\n")))
        .run(&format!("stats {test} t.csv {options}"))
}

#[test]
fn every_row_is_used_or_counted() {
    let rows = "b,4 b,5 B,6 a,1 a,2 a,3 a,NA c,9 ,7";
    let json = stats("compare", rows, "--outcome y --by g --groups a,b --alternative less --json").json();
    // One of the 20 ways to split six ranks.
    assert_eq!(json["rank_sum"]["p_exact"], 0.05);
    assert_eq!([&json["groups"][0]["missing"], &json["other_groups"], &json["without_group"]], [1, 1, 1]);
}

#[test]
fn data_that_allow_no_test_get_a_sentence() {
    let grouped = "--outcome y --by g";
    for (test, rows, options, status, sentence) in [
        ("compare", "a,1 a,1 b,1 b,1", grouped, 1, "all values are equal"),
        ("compare", "a,1 a,2 b,NA", grouped, 1, "\"b\" has no values"),
        ("compare", "a,1 b,2", grouped, 0, "\"a\" has a single value"),
        ("compare", "a,1 a,1 b,2 b,2", grouped, 0, "no t-test"),
        ("compare", "a,1 a,many b,2", grouped, 2, "line 3"),
        ("table", "a,yes b,yes", grouped, 1, "everyone has the same outcome"),
        ("table", "a,1 a,2 b,3", grouped, 2, "--yes"),
        ("paired", "1,1 2,2", "--first g --second y", 1, "all differences are 0"),
        ("one-sample", "a,1", "--outcome y --mu -3", 1, "fewer than two rows"),
        ("ancova", "a,1 a,2 b,3 b,5", "--outcome y --by g --covariates g", 1, "cannot be told apart"),
        ("holm", "a,0.1 b,3", "--p y", 2, "line 3"),
    ] {
        let run = stats(test, rows, options);
        let said = format!("{}{}", run.stdout, run.stderr);
        assert!(run.status == status && said.contains(sentence) && !said.contains("NaN"), "{rows}: {run:?}");
    }
}

#[test]
fn power_allows_for_dropout() {
    let power = |options: &str| Lab::empty().run(&format!("power {options} --json")).json();
    let json = power("fisher --first 14/23 --second 10/28 --dropout 25%");
    assert_eq!([&json["n"], &json["recruit"]], [69, 92]);
    assert_eq!(power("t --d 0.5 --n 90 --dropout 0.3")["n"], 63);
    assert!(
        power("t --d 0.5 --alternative less")["errors"][0]["message"].to_string().contains("points against")
    );
}

#[test]
fn a_code_for_no_answer_is_left_out_and_counted() {
    let rows = "a,10 a,12 b,20 b,-99 b,25 b,0";
    for (options, n) in [("", 3), (" --keep-negative", 4), (" --missing -1,0", 2)] {
        let run = stats("compare", rows, &format!("--outcome y --by g --json{options}"));
        assert_eq!([&run.json()["groups"][1]["n"], &run.json()["groups"][1]["missing"]], [n, 4 - n]);
        assert_eq!(run.stderr.contains("line 5: -99"), n < 4, "{run:?}");
    }
}

#[test]
fn yes_is_never_guessed_from_the_alphabet() {
    let json = stats("table", "a,ja a,ja a,nein b,Nein b,k.A.", "--outcome y --by g --json").json();
    assert_eq!([&json["groups"][0]["yes"], &json["groups"][1]["yes"], &json["groups"][1]["n"]], [2, 0, 1]);
    let run = stats("table", "a,correct b,wrong", "--outcome y --by g");
    assert!(run.status == 2 && run.stderr.contains("--yes"), "{run:?}");
}

#[test]
fn attempts_go_to_the_crossover_test_and_to_no_test_of_independent_rows() {
    let rows =
        "A,1,a,1 A,2,b,5 B,1,a,3 B,2,b,8 C,1,a,9 C,2,b,15 D,1,b,4 D,2,a,2 E,1,b,9 E,2,a,8 F,1,b,7 F,2,a,4";
    let lab = Lab::empty();
    lab.write("t.csv", format!("participant,period,g,y\n{}", rows.replace(' ', "\n")));
    let json = lab
        .run("stats repeated t.csv --outcome y --by g --participant participant --period period --json")
        .json();
    // Two of the 20 ways to split six ranks, and half of -5 less 2.
    assert_eq!([&json["crossover"]["p_exact"], &json["crossover"]["shift"]], [0.1, -3.5]);
    let refused = lab.run("stats compare t.csv --outcome y --by g");
    assert!(refused.status == 2 && refused.stderr.contains("stats repeated"), "{refused:?}");
}

#[test]
fn a_meta_analysis_names_the_line_of_an_impossible_standard_error() {
    let options = "--estimate g --se y --json";
    assert_eq!(stats("meta", "-9,1 3,1 NA,1", options).json()["fixed"]["estimate"], -3.0);
    assert!(stats("meta", "1,1 3,0", options).stdout.contains("line 3"));
}
