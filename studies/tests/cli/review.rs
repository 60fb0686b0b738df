//! `review`, its page and the decisions file.

use std::{
    io::{BufRead, BufReader},
    process::{ChildStderr, Command, Stdio},
};

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::{
    browser::{Browser, Running, client},
    lab::{GROSS, Lab, NET, PARTICIPANTS, STUDY, order, workbook},
};

const FILE: &str = "study.decisions.toml";

/// Anna has two net totals and no clear gross total, Bert's file is damaged, and Cleo's is right.
fn lab() -> Lab {
    let lab = Lab::new(STUDY);
    let rows = [("Price", "4"), ("Quantity", "3"), ("", ""), ("Net total", "=B1+B2"), ("Net total", NET)];
    lab.write("in/anna.xlsx", workbook(&rows)).write("in/bert.xlsx", "PK damaged");
    lab.write("in/cleo.xlsx", order(NET, GROSS));
    lab
}

fn grades(lab: &Lab) -> Vec<String> {
    assert!(lab.run("grade study.toml").status < 2);
    lab.rows("out/grades.csv", &["verdict", "which_outputs"])
}

fn fixture(lab: &Lab) -> String {
    let hash = Sha256::digest(lab.read("in/anna.xlsx"));
    let hash: String = hash.iter().map(|byte| format!("{byte:02x}")).collect();
    include_str!("formats/decisions-1.toml").replace("HASH", &hash)
}

struct Page(
    String,
    #[expect(dead_code, reason = "held until the test ends")] (Running, BufReader<ChildStderr>),
);

impl Page {
    fn open(lab: &Lab, options: &[&str]) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sheetlab"));
        command.arg("review").arg(lab.path("study.toml")).args(options).stderr(Stdio::piped());
        let mut child =
            command.envs([("SHEETLAB_BROWSER", "none"), ("SHEETLAB_SOFFICE", "none")]).spawn().unwrap();
        let (mut output, mut line) = (BufReader::new(child.stderr.take().unwrap()), String::new());
        let running = Running(child);
        output.read_line(&mut line).unwrap();
        Self(line.strip_prefix("Review at ").expect(&line).trim().into(), (running, output))
    }

    fn get(&self, case: usize) -> String {
        let mut reply = client().get(format!("{}?case={case}", self.0)).call().unwrap();
        let text = reply.body_mut().read_to_string().unwrap();
        assert_eq!(reply.status(), 200, "{text}");
        text
    }

    fn decide(&self, choice: Value) -> u16 {
        let origin = Vec::from_iter(self.0.split('/').take(3)).join("/");
        let request = client().post(format!("{}decide", self.0)).header("Origin", origin);
        request.send(choice.to_string()).unwrap().status().as_u16()
    }
}

#[test]
fn stored_decisions_enter_the_grades_and_the_report_until_the_file_changes() {
    let lab = lab();
    assert_eq!(grades(&lab), ["review|", "unreadable|", "correct|"]);
    lab.write(FILE, fixture(&lab));
    assert!(lab.run("analyze study.toml").stderr.contains("study.decisions.toml changed"));
    assert_eq!(grades(&lab)[0], "wrong|gross");
    lab.run("analyze study.toml");
    assert_eq!(lab.rows("out/tables/decisions.csv", &["decision"]), ["net is order!b5", "gross is absent"]);
    assert_eq!(lab.rows("out/tables/agreement.csv", &["n", "agreed"]), ["1|0"]);
    assert!(
        String::from_utf8(lab.read("out/report.html")).unwrap().contains("the second rater says correct")
    );

    lab.write(FILE, fixture(&lab).replace("order!", "Odrer!"));
    assert_eq!(grades(&lab)[0], "review|");
    lab.write(FILE, fixture(&lab).replace("absent", "Order!B5"));
    assert!(lab.run("grade study.toml").stderr.contains("study.decisions.toml:9: it clashes"));
    lab.write(FILE, fixture(&lab)).write("in/anna.xlsx", order(NET, GROSS));
    assert!(lab.run("grade study.toml").stderr.contains("study.decisions.toml:4 matches no graded file"));
}

#[test]
fn a_mistyped_address_opens_a_review_and_ids_match_in_any_case() {
    let lab = lab();
    let hash =
        String::from_iter(Sha256::digest(lab.read("in/cleo.xlsx")).iter().map(|byte| format!("{byte:02x}")));
    let decide = |keys: &str| {
        lab.write(FILE, format!("format = 1\n[[decision]]\nsubmission = '{hash}'\n{keys}")).run("grade .")
    };
    for (cell, at) in [("gross", "B55"), ("Gross", "A5"), ("price", "B11"), ("price", "A1")] {
        let run = decide(&format!("cell = '{cell}'\nat = 'Order!{at}'"));
        assert!(run.stderr.contains("toml:2 cannot be used") && run.stderr.contains("\"absent\""), "{run:?}");
        assert_eq!(lab.rows("out/grades.csv", &["verdict"])[2], "review");
    }
    decide("wrong = ['GROSS']\nreason = 'typed in'");
    assert_eq!(grades(&lab)[2], "wrong|gross");
    lab.run("feedback .");
    let page = String::from_utf8(lab.read("out/feedback/cleo.html")).unwrap();
    assert!(page.contains("1 of your 2 results") && page.contains("<h3>gross"), "{page}");
}

#[test]
fn the_page_changes_and_undoes_decisions_and_keeps_comments() {
    let lab = lab();
    lab.write(FILE, fixture(&lab));
    let page = Page::open(&lab, &["--participant", "anna"]);
    assert_eq!(page.decide(json!({ "case": 0, "cell": "net", "at": "Order!B4" })), 200);
    assert_eq!(grades(&lab)[0], "wrong|net; gross");
    assert_eq!(page.decide(json!({ "case": 0, "cell": "net" })), 200);
    assert_eq!(grades(&lab)[0], "review|");
    assert!(String::from_utf8(lab.read(FILE)).unwrap().contains("# agreed on Monday"));

    let page = Page::open(&lab, &["--participant", "bert"]);
    assert_eq!(page.decide(json!({ "case": 0, "wrong": ["net"], "reason": " " })), 400);
    assert_eq!(page.decide(json!({ "case": 0, "wrong": ["net"], "reason": "seen on paper" })), 200);
    assert_eq!(grades(&lab)[1], "wrong|net");
    assert_eq!(lab.rows("out/grades.csv", &["regression_failures", "strict_wrong_outputs"])[1], "1|1");
}

#[test]
fn a_settled_cell_is_not_taken_for_another() {
    let lab = lab();
    Page::open(&lab, &["--participant", "cleo"])
        .decide(json!({ "case": 0, "cell": "net", "at": "Order!B5" }));
    grades(&lab);
    let cells = lab.rows("out/cells.csv", &["participant", "cell", "address"]);
    assert!(cells.contains(&"cleo|net|Order!B5".into()) && !cells.contains(&"cleo|gross|Order!B5".into()));
}

#[test]
fn swapping_the_conditions_changes_no_page_and_no_grade() {
    let seen = [["plain", "guarded"], ["guarded", "plain"]].map(|[one, other]| {
        let lab = lab();
        let conditions =
            "condition = 'group'\n[[condition]]\nname = 'plain'\n[[condition]]\nname = 'guarded'\n";
        lab.write("study.toml", format!("{STUDY}{PARTICIPANTS}{conditions}"));
        lab.write("people.csv", format!("id,group\nanna,{one}\nbert,{other}\ncleo,{one}\n"));
        lab.write("in/bert.xlsx", format!("PK damaged {other}"));
        let page = Page::open(&lab, &[]);
        (page.get(0) + &page.get(1), grades(&lab))
    });
    assert_eq!(seen[0], seen[1]);
    assert!(seen[0].0.contains("Where is net?"));
    for secret in ["anna", "bert", "guarded", "250"] {
        assert!(!seen[0].0.contains(secret), "{secret}");
    }
}

#[test]
fn the_second_rater_sees_no_earlier_choice() {
    let lab = lab();
    let page = Page::open(&lab, &["--second-rater", "3"]);
    let pages = || Vec::from_iter((0..3).map(|case| page.get(case)));
    let before = pages();
    lab.write(FILE, fixture(&lab).rsplit_once("[[decision]]").unwrap().0);
    assert_eq!(before, pages());
    assert_eq!(before.iter().filter(|page| page.contains("Where is price?")).count(), 2);
}

#[test]
#[ignore = "needs Chromium"]
fn a_click_settles_a_cell_and_a_key_undoes_it() {
    let (lab, browser) = (lab(), Browser::start());
    let page = Page::open(&lab, &["--participant", "anna"]);
    browser.open(&page.0);
    browser.expect("h2", "Where is net?");
    browser.click(".grid [data-at='Order!B4']");
    browser.expect("button", "Undo: net is Order!B4");
    assert!(String::from_utf8(lab.read(FILE)).unwrap().contains("Order!B4"));
    let keys = [json!({ "type": "keyDown", "value": "u" }), json!({ "type": "keyUp", "value": "u" })];
    browser.command("actions", json!({ "actions": [{ "type": "key", "id": "keys", "actions": keys }] }));
    browser.expect("h2", "Where is net?");
}

#[test]
fn two_pages_that_decide_at_once_lose_no_decision() {
    let lab = Lab::new(STUDY);
    (0..20).for_each(|number| _ = lab.write(&format!("in/P{number}.xlsx"), format!("PK damaged {number}")));
    let pages = [Page::open(&lab, &[]), Page::open(&lab, &[])];
    std::thread::scope(|scope| {
        for (first, page) in pages.iter().enumerate() {
            scope.spawn(move || {
                for case in (first..20).step_by(2) {
                    assert_eq!(page.decide(json!({ "case": case, "wrong": [], "reason": "by hand" })), 200);
                }
            });
        }
    });
    // Dropping a page kills its process.
    drop(pages);
    assert_eq!(grades(&lab), ["correct|"; 20]);
}
