//! `[[figure]]`: from a table as people type it to the numbers behind each figure.

use crate::lab::{GROSS, Lab, NET, PARTICIPANTS, STUDY, order};

const PEOPLE: &str = "id;ease;age;cards;seconds\n\
    1;1;19;Clear, slow, clear;10\n2;Hard;20;clear;20,5\n3;3,0;30;;900\n4;9;;fast|CLEAR;-5\n5;NA;29;slow;\n";

fn lab(figures: &str) -> Lab {
    let lab = Lab::new(&format!("{STUDY}{PARTICIPANTS}{figures}"));
    lab.write("people.csv", PEOPLE).write("in/1.xlsx", order(NET, GROSS));
    lab
}

#[test]
fn each_kind_accounts_for_everyone() {
    let lab = lab(
        "[[figure]]\nkind = 'likert'\ncolumns = 'Ease'\nscale = { 3 = 'hard', 2 = 'fair', 1 = 'easy' }\n\
         [[figure]]\nkind = 'shares'\ncolumns = 'age'\nbands = [20, 30]\n\
         [[figure]]\nkind = 'words'\ncolumns = ['cards']\n\
         [[figure]]\nkind = 'boxes'\ncolumns = 'seconds'\nrange = [0, 1000]\nthresholds = { limit = 20.5 }\n\
         [[figure]]\nkind = 'boxes'\ncolumns = ['ease', 'wrong_outputs']\n",
    );
    let run = lab.run("run .");
    for warning in ["\"9\" (4)", "\"-5\" (4)", "people.csv, line 3"] {
        assert!(run.stderr.contains(warning), "{warning}: {run:?}");
    }
    let rows = |name: &str| {
        let csv = String::from_utf8(lab.read(&format!("out/tables/{name}.csv"))).unwrap();
        csv.lines().map(|line| line.splitn(3, ',').last().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(rows("likert-ease"), ["n,hard,fair,easy,no_answer,off_scale,excluded", "3,2,0,1,1,1,0"]);
    assert_eq!(rows("shares-age")[1], "4,1,2,1,1,0,0");
    assert_eq!(
        rows("words-cards")[1..],
        ["4,Clear,3,0.75,1,0,0", "4,fast,1,0.25,1,0,0", "4,slow,2,0.5,1,0,0"]
    );
    // quantile(c(10, 20.5, 900))
    assert!(rows("boxes-seconds")[1].ends_with(",10,15.25,20.5,460.25,900,1,1,1,0"));
    assert_eq!(rows("boxes-ease")[1..], ["1,0,,0,0,0,0,0,4,0,0"]);
}

#[test]
fn a_mistake_in_a_figure_points_at_its_line() {
    for (line, message) in [
        ("kind = 'shares'\ncolumns = 'agee'", "unknown column `agee`"),
        ("columns = 'age'\nkind = 'pie'", "unknown value `pie`"),
        ("kind = 'likert'\ncolumns = 'ease'", "needs its `scale`"),
        ("kind = 'likert'\ncolumns = 'ease'\nscale = [1, 2, 2]", "`2` is in `scale` twice"),
        ("kind = 'shares'\ncolumns = 'age'\nbands = [30, 20]", "ascending numbers"),
        ("kind = 'words'\ncolumns = 'cards'\nrange = [1, 2]", "`range` does not go with"),
    ] {
        let run = lab(&format!("[[figure]]\n{line}\n")).run("check .");
        let shows_line = run.stderr.contains(line.lines().last().unwrap());
        assert!(run.status == 2 && run.stderr.contains(message) && shows_line, "{run:?}");
    }
}

#[test]
fn provenance_has_the_hash_of_every_input_and_no_path() {
    let lab = lab("");
    lab.run("freeze .");
    lab.write("in/2.xlsx", "abc").run("run .");
    let inputs = lab.rows("out/tables/inputs.csv", &["role", "file", "sha256"]);
    // The hash of "abc" in FIPS 180-2.
    let known = "submission|2.xlsx|ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    assert_eq!(inputs.last().unwrap(), known);
    for start in ["study|study.toml|", "workbook|", "plan|study.frozen-1.json|", "participants|people.csv|"] {
        assert!(inputs.iter().any(|input| input.starts_with(start)), "{inputs:?}");
    }
}

#[test]
fn an_excluded_participant_is_counted_as_such_and_in_nothing_else() {
    let lab = lab(
        "[[figure]]\nkind = 'shares'\ncolumns = 'age'\n[[exclude]]\nreason = 'pilot'\nparticipants = ['1']\n",
    );
    lab.run("run .");
    assert_eq!(lab.rows("out/tables/flow.csv", &["assigned", "graded", "excluded", "analysed"]), ["5|1|1|0"]);
    assert_eq!(lab.rows("out/tables/verdicts.csv", &["participants", "correct"]), ["4|0"]);
    assert_eq!(lab.rows("out/tables/shares-age.csv", &["n", "no_answer", "excluded"]), ["3|1|1"]);
}
