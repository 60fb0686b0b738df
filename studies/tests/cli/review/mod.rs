//! `review`, its page and the decisions file.

mod conventions;
mod layouts;

use std::{
    io::{BufRead, BufReader},
    process::{ChildStderr, Command, Stdio},
};

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::{
    browser::{Browser, Running, client, eventually},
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

fn hash(lab: &Lab, id: &str) -> String {
    Sha256::digest(lab.read(&format!("in/{id}.xlsx"))).iter().map(|byte| format!("{byte:02x}")).collect()
}

fn text(lab: &Lab, name: &str) -> String {
    String::from_utf8(lab.read(name)).unwrap()
}

fn press(browser: &Browser, key: &str) {
    let keys = [json!({ "type": "keyDown", "value": key }), json!({ "type": "keyUp", "value": key })];
    browser.command("actions", json!({ "actions": [{ "type": "key", "id": "keys", "actions": keys }] }));
}

fn fixture(lab: &Lab) -> String {
    include_str!("../formats/decisions-1.toml").replace("HASH", &hash(lab, "anna"))
}

pub struct Page(pub String, (Running, BufReader<ChildStderr>));

impl Page {
    pub fn open(lab: &Lab, options: &[&str]) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sheetlab"));
        command.arg("review").arg(lab.path("study.toml")).args(options).stderr(Stdio::piped());
        let mut child =
            command.envs([("SHEETLAB_BROWSER", "none"), ("SHEETLAB_SOFFICE", "none")]).spawn().unwrap();
        let (mut output, mut line) = (BufReader::new(child.stderr.take().unwrap()), String::new());
        let running = Running(child);
        output.read_line(&mut line).unwrap();
        Self(line.split_once("Review at ").expect(&line).1.trim().into(), (running, output))
    }

    fn get(&self, case: usize) -> String {
        self.query(&format!("case={case}"))
    }

    fn query(&self, query: &str) -> String {
        let mut reply = client().get(format!("{}?{query}", self.0)).call().unwrap();
        let text = reply.body_mut().read_to_string().unwrap();
        assert_eq!(reply.status(), 200, "{text}");
        text
    }

    fn decide(&self, choice: Value) -> u16 {
        self.post("decide", choice)
    }

    fn finish(mut self) {
        assert_eq!(self.post("finish", json!({})), 200);
        let (Running(process), _) = &mut self.1;
        assert!(process.wait().unwrap().code().unwrap() < 2);
    }

    fn post(&self, path: &str, choice: Value) -> u16 {
        let origin = Vec::from_iter(self.0.split('/').take(3)).join("/");
        let request = client().post(format!("{}{path}", self.0)).header("Origin", origin);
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
    let hash = hash(&lab, "cleo");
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
    assert!(page.contains("1 of your 2 results") && page.contains("<h3>Gross"), "{page}");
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
    for secret in ["anna", "guarded", "250"] {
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
fn an_unreadable_file_is_named_and_the_second_rater_does_not_get_it() {
    let lab = lab();
    assert!(Page::open(&lab, &["--participant", "bert"]).get(0).contains("<code>bert.xlsx</code>"));
    assert!(Page::open(&lab, &["--second-rater", "3"]).get(0).contains("Case 1 of 2"));
}

#[test]
fn the_second_rater_is_told_of_a_cell_that_cannot_be_meant() {
    let lab = lab();
    let page = Page::open(&lab, &["--second-rater", "1"]);
    page.decide(json!({ "case": 0, "cell": "price", "at": "Order!F20" }));
    let shown = page.get(0);
    assert!(shown.contains("Where is price?") && shown.contains("that cell is empty"), "{shown}");
}

#[test]
fn the_form_reopens_with_the_stored_verdict() {
    let lab = lab();
    let page = Page::open(&lab, &["--participant", "cleo"]);
    assert!(!page.get(0).contains(" checked>"));
    page.decide(json!({ "case": 0, "wrong": ["gross"], "reason": "typed <in>" }));
    let shown = page.get(0);
    for part in
        ["<details open><summary>Give", "\"gross\" checked>", "value=\"net\">", "\"typed &lt;in&gt;\""]
    {
        assert!(shown.contains(part), "{part}: {shown}");
    }
}

#[test]
fn a_raters_verdict_is_given_no_cause_and_no_calculation() {
    let lab = Lab::new(STUDY);
    // The slip in the net total is not what the rater objects to.
    lab.write("in/anna.xlsx", order("=B1+B2", GROSS)).write("in/bert.xlsx", order(NET, GROSS));
    let page = Page::open(&lab, &["--participant", "anna"]);
    page.decide(json!({ "case": 0, "wrong": ["gross"], "reason": "not rounded" }));
    Page::open(&lab, &["--participant", "bert"])
        .decide(json!({ "case": 0, "wrong": ["gross"], "reason": "late" }));
    page.finish();
    let report = text(&lab, "out/report.html");
    assert!(report.contains("A rater gave this verdict."));
    assert!(!report.contains("Calculated by") && !report.contains("Likeliest cause"));
    assert_eq!(lab.rows("out/tables/likely-causes.csv", &["cause"]), ["unknown"; 2]);
    lab.run("feedback .");
    for id in ["anna", "bert"] {
        let feedback = text(&lab, &format!("out/feedback/{id}.html"));
        assert!(feedback.contains("judged to be wrong") && !feedback.contains("Likely cause"), "{feedback}");
    }
}

#[test]
fn finishing_renews_the_report_with_the_share_of_reviews() {
    let lab = lab();
    let conditions = "condition = 'group'\n[[condition]]\nname = 'a'\n[[condition]]\nname = 'b'\n";
    lab.write("study.toml", format!("{STUDY}{PARTICIPANTS}{conditions}"));
    lab.write("people.csv", "id,group\nanna,a\nbert,b\ncleo,a\ndora,b\nemil,b\n");
    lab.write("in/dora.xlsx", order(NET, "=B4*1.3"));
    let page = Page::open(&lab, &["--participant", "anna"]);
    page.decide(json!({ "case": 0, "wrong": ["gross"], "reason": "not there" }));
    page.finish();
    // Anna's file was reviewed and is wrong. Bert's is unreadable, and Emil handed in none.
    assert_eq!(
        lab.rows("out/tables/reviews.csv", &["condition", "verdict", "reviewed", "files"]),
        [
            "a|correct|0|1",
            "a|wrong|1|1",
            "a|all|1|2",
            "b|wrong|0|1",
            "b|all|0|2",
            "everyone|correct|0|1",
            "everyone|wrong|1|2",
            "everyone|all|1|4",
        ]
    );
    assert!(text(&lab, "out/report.html").contains("<td>1 of 4 (25%)</td>"));
}

#[test]
#[ignore = "needs Chromium"]
fn the_second_rater_stays_on_their_sheet_and_clicks_empty_cells() {
    let mut file = rust_xlsxwriter::Workbook::new();
    file.add_worksheet().write(0, 0, "Cover").unwrap();
    let sheet = file.add_worksheet().set_name("It's mine").unwrap();
    sheet.merge_range(79, 0, 79, 1, "Price", &rust_xlsxwriter::Format::new()).unwrap();
    sheet.write(80, 0, "Quantity").unwrap().write(80, 2, 3).unwrap();
    sheet.write(82, 0, "Net total").unwrap().write_formula(82, 2, "=C80*C81").unwrap();
    let (lab, browser) = (Lab::new(STUDY), Browser::start());
    lab.write("in/anna.xlsx", file.save_to_buffer().unwrap());
    let page = Page::open(&lab, &["--second-rater", "1"]);
    browser.open(&format!("{}?case=0&sheet=1", page.0));
    // The second cell of the row is in column C, since the first is merged.
    browser.click(".grid tbody tr:nth-child(80) td:nth-of-type(2)");
    browser.expect("h2", "Where is quantity?");
    browser.expect("[aria-current]", "It's mine");
    eventually("the sheet is scrolled", || {
        browser.evaluate("document.getElementById('sheet').scrollTop > 0") == true
    });
    browser.click(".grid [data-at$='C81']");
    browser.expect("h2", "Where is net?");
    browser.click(".grid [data-at$='C83']");
    browser.expect("h2", "Where is gross?");
    browser.click(".grid tbody tr:nth-child(82) td:nth-of-type(3)");
    browser.expect("h2", "Nothing is open here");
    browser.expect("li", "price: It's mine!C80");
    browser.expect("li", "gross: absent");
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
    press(&browser, "u");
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

#[test]
fn the_page_shows_no_name_and_takes_decisions_on_a_masked_tab() {
    let mut file = rust_xlsxwriter::Workbook::new();
    let sheet = file.add_worksheet().set_name("Quandt").unwrap();
    sheet
        .write_column(0, 0, ["Price", "Quantity", "", "Net total", "Net total", "", "Quandt, Bernd"])
        .unwrap();
    sheet.write_column(0, 1, [4, 3]).unwrap().write(6, 1, 3456702).unwrap();
    sheet.write_formula(3, 1, "=Quandt!B1+B2").unwrap().write_formula(4, 1, NET).unwrap();
    file.add_worksheet().set_name("Bernd").unwrap().write(0, 0, "by p02").unwrap();
    let lab = Lab::new(&format!("{STUDY}{PARTICIPANTS}"));
    lab.write("people.csv", "id,Name,Matrikel\nP02,Bernd Quandt,3456702\n");
    lab.write("in/P02.xlsx", file.save_to_buffer().unwrap()).run("grade .");
    let page = Page::open(&lab, &["--participant", "P02"]);
    let html = (page.get(0) + &page.query("case=0&sheet=1")).to_lowercase();
    assert_eq!(["quandt", "bernd", "3456702", "p02"].map(|part| html.contains(part)), [false; 4]);
    assert_eq!(page.decide(json!({ "case": 0, "cell": "net", "at": "'[name] 1'!B5" })), 200);
    assert!(text(&lab, FILE).contains("Quandt!B5"));
}
