//! Participants' tables as surveys export them and as people type them. All data are made up.

use crate::lab::{GROSS, Lab, NET, PARTICIPANTS, STUDY, order};

const JOIN: &str = "[[participants.join]]\nfile = 'survey.csv'\nid = 'code'\n";

fn lab(keys: &str, survey: impl AsRef<[u8]>) -> Lab {
    let lab = Lab::new(&format!("{STUDY}{PARTICIPANTS}{keys}"));
    lab.write("people.csv", "id,before\n007,1\nP2,2\nP3,3\n").write("in/P2.xlsx", order(NET, GROSS));
    lab.write("survey.csv", survey);
    lab
}

/// The rows of outcomes.csv, and the warnings.
fn outcomes(lab: &Lab, columns: &[&str]) -> (Vec<String>, String) {
    let run = lab.run("run .");
    assert!(run.status < 2, "{run:?}");
    (lab.rows("out/outcomes.csv", columns), run.stderr)
}

#[test]
fn every_survey_system_gives_the_same_participants() {
    let qualtrics = "Status,Finished,ResponseId,code,Q\nResponse Type,Finished,Response ID,Your code,\"How\nsure?\"\n\
        \"{\"\"ImportId\"\":\"\"status\"\"}\",{},{},{},{}\n\
        Survey Preview,True,R_0,test,1\nIP Address,True,R_a,A,4\nIP Address,False,R_b,B,\nIP Address,True,R_c,C,2.5\n";
    let two_rows = "StartDate,Finished,code,Q\nStart Date,Finished,Code,Sure?\n2026-03-02,1,A,4\n2026-03-02,0,B,\n2026-03-02,1,C,2.5\n";
    let old = "V1,V10,code,Q\nResponseID,Finished,Code,Sure?\nR_a,1,A,4\nR_b,0,B,\nR_c,1,C,2.5\n";
    let lime = "\u{feff}\"id\";\"submitdate\";\"lastpage\";\"code\";\"Q\"\r\n1;2026-03-02;3;A;4\r\n2;;1;B;\r\n3;2026-03-02;3;C;2,5\r\n\r\n";
    let forms = "Timestamp,code,Q,Why?,Why?\n2026/03/02 3:08:44 PM GMT+1,A,4,,\n2026/03/02 3:09:44 PM GMT+1,C,2.5,a,b\n";
    let sosci = "\u{feff}CASE\tQUESTNNR\tMODE\tcode\tQ\tFINISHED\nNummer\tFragebogen\tModus\tCode\tSicher?\tBeendet\n\
        1\tbase\tpretest\tX\t1\t1\n2\tbase\tinterview\tA\t4\t1\n3\tbase\tinterview\tB\t-9\t0\n4\tbase\tinterview\tC\t2,5\t1\n";
    let sosci: Vec<u8> = sosci.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let typed = b"Umfrage M\xe4rz;\n\n Code ;q\nA;4\n;\nC ;2,5\nSumme;6,5\nMax;4\n".to_vec();
    let texts = [qualtrics, two_rows, old, lime, forms].map(|text| text.as_bytes().to_vec());
    let lab = Lab::new(&format!("{STUDY}[participants]\nfile = 's.csv'\nid = 'code'\nunfinished = 'skip'\n"));
    lab.write("in/A.xlsx", order(NET, GROSS));
    for export in texts.into_iter().chain([sosci, typed]) {
        assert_eq!(outcomes(lab.write("s.csv", export), &["participant", "Q"]).0, ["A|4", "C|2.5"]);
    }
    // One of them repeats a column's name.
    let run = lab.write("s.csv", forms).run("package .");
    assert!(run.status < 2, "{run:?}");
}

#[test]
fn a_join_recodes_and_accounts_for_every_row() {
    let keys = format!(
        "{JOIN}duplicates = 'last'\nmissing = [-9]\n[participants.join.columns]\nwhy = 'Why? (2)'\n\
         ease = {{ from = 'it was hard', labels = {{ no = 1, 'A bit' = 2, very = 5 }}, reverse = [1, 5] }}\n"
    );
    let survey = "code,\"It was\nhard\",Why?,Why?,before\np2,very,,a,\n7,a  BIT,,b,8\nP9,what,,c,\nP2,-9,,d,\n,no,,e,\n";
    let lab = lab(&keys, survey);
    let (rows, terminal) = outcomes(&lab, &["participant", "ease", "why", "before", "survey_before"]);
    assert_eq!(rows, ["007|4|b|1|8", "P2||d|2|", "P3|||3|"]);
    let page = String::from_utf8(lab.read("out/report.html")).unwrap();
    for note in ["line 3: the id", "no single participant", "line 7: the row has no id", "no row for P3"] {
        assert!(terminal.contains(note) && page.contains(note), "{note}: {terminal}");
    }
    assert!(lab.rows("out/tables/inputs.csv", &["role", "file"]).contains(&"participants|survey.csv".into()));

    lab.run("freeze .");
    lab.write("study.toml", format!("{STUDY}{PARTICIPANTS}{}", keys.replace("[1, 5]", "[1, 7]")));
    assert!(lab.run("run .").stderr.contains("1 change since"));
}

#[test]
fn a_doubtful_table_is_reported_with_its_line() {
    for (keys, survey, kind, message) in [
        ("", "code,q\n007,1\n7,2\n", "errors", "line 3: the id \"7\" is also on line 2"),
        ("columns.q.reverse = [1, 5]", "code,q\nP2,6\n", "errors", "line 2: 6 is outside"),
        ("columns.q.labels = { a = 1 }", "code,q\nP2,b\n", "errors", "line 2: \"b\" is no label"),
        ("columns.before = 'q'", "code,q\nP2,1\n", "errors", "has a column `before` too"),
        ("", "code,q\nP2,1\nP3,-99\n", "warnings", "line 3: -99"),
    ] {
        let found = lab(&format!("{JOIN}{keys}"), survey).run("check . --json").problems(kind);
        assert!(found.iter().any(|problem| problem.contains(message)), "{found:?}");
    }
}

#[test]
fn a_diary_and_a_second_score_become_outcomes_and_figures() {
    let keys = "[[participants.diary]]\nfile = 'survey.csv'\nid = 'who'\nminutes = 'min'\nstart = 'from'\nend = 'to'\n\
        activity = 'what'\n[[participants.join]]\nfile = 'after.xlsx'\nid = 'id'\n\
        [[hypothesis]]\nname = 'gain'\noutcome = 'after'\npaired_with = 'before'\n\
        [[figure]]\nkind = 'pairs'\ncolumns = ['before', 'after']\n";
    let diary = "who,what,min,from,to\n7,Hands-on,1:30,,\n7,hands on,,11:45 am,12:15 pm\n7,Course,20,,\n\
        P2,course,,9.05,10.00\nP2,Hands-on,,9:00,\nTotal,,20,,\n";
    let lab = lab(keys, diary);
    let mut book = rust_xlsxwriter::Workbook::new();
    let sheet = book.add_worksheet();
    sheet.write_column(0, 0, ["id", "P3"]).unwrap().write(2, 0, 7).unwrap();
    sheet.write(0, 1, "after").unwrap().write_column(1, 1, [9, 4]).unwrap();
    lab.write("after.xlsx", book.save_to_buffer().unwrap());
    let (rows, terminal) = outcomes(&lab, &["minutes", "minutes_hands_on", "minutes_course", "after"]);
    assert_eq!(rows, ["140|120|20|4", "||55|", "|||9"]);
    assert!(terminal.contains("line 6: the entry has no duration"), "{terminal}");
    assert!(String::from_utf8(lab.read("out/figures/pairs-before.svg")).unwrap().contains("n = 2"));
}

#[test]
fn stats_leaves_out_a_row_of_means_and_says_so() {
    let lab = Lab::empty();
    let clean =
        lab.write("t.csv", "id,a,b\nMax,1,2\nx,2,5\ny,3,9\n").run("stats paired t.csv --first a --second b");
    let summed = lab
        .write("t.csv", "id,a,b\nMax,1,2\nx,2,5\ny,3,9\nMean:,2,5.33\n")
        .run("stats paired t.csv --first a --second b");
    assert_eq!((clean.status, &clean.stdout), (0, &summed.stdout), "{clean:?}");
    assert!(summed.stderr.contains("line 5") && clean.stderr.is_empty(), "{summed:?}");
}

#[test]
fn a_usual_code_is_left_out_unless_the_study_says_that_it_is_a_number() {
    for (keys, expected) in [("", ""), ("missing = []", "-99"), ("columns.q.missing = []", "-99")] {
        let lab = lab(&format!("{JOIN}{keys}"), "code,q\nP2,1\nP3,-99\n");
        assert_eq!(outcomes(&lab, &["q"]).0, ["", "1", expected]);
    }
}
