//! `inspect --watch`: the page, its guards and its log.

use std::{
    fs,
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    process::{Command, Stdio},
};

use rust_xlsxwriter::{Format, Workbook};
use serde_json::{Value, json};

use crate::{
    browser::{Browser, Running, client, eventually},
    lab::{GROSS, Lab, NET, STUDY, order, workbook},
};

/// The address of a live page.
pub struct Page(pub String);

impl Page {
    fn origin(&self) -> &str {
        self.0.rsplitn(3, '/').last().unwrap()
    }

    pub fn get(&self, path: &str) -> String {
        client().get(format!("{}{path}", self.0)).call().unwrap().body_mut().read_to_string().unwrap()
    }

    pub fn act(&self, action: Value) {
        let request = client().post(format!("{}action", self.0)).header("Origin", self.origin());
        assert_eq!(request.send(action.to_string()).unwrap().status(), 200);
    }

    #[track_caller]
    pub fn expect(&self, text: &str) {
        eventually(text, || self.get("view").contains(text));
    }
}

fn watch(lab: &Lab) -> (Running, Page) {
    watch_with(lab, &["--rules", "constant-in-formula"])
}

fn watch_with(lab: &Lab, options: &[&str]) -> (Running, Page) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sheetlab"));
    command.args(["inspect", "book.xlsx", "--watch"]).args(options);
    command.current_dir(lab.path("")).env("SHEETLAB_BROWSER", "none").stderr(Stdio::piped());
    let mut process = Running(command.spawn().unwrap());
    let line = BufReader::new(process.0.stderr.as_mut().unwrap()).lines().next().unwrap().unwrap();
    (process, Page(line.strip_prefix("The page is at ").expect(&line).to_owned()))
}

/// Two findings on the second sheet, in the rows 61 and 451 plus `inserted`.
fn book(inserted: u32) -> Vec<u8> {
    let mut file = Workbook::new();
    let cover = file.add_worksheet().set_name("<i>Cover").unwrap();
    cover.write(0, 0, "<script>alert(1)</script>").unwrap();
    cover.write_with_format(1, 0, "pale", &Format::new().set_font_color("FFFFFF")).unwrap();
    cover.write(2, 0, "covert row").unwrap().set_row_hidden(2).unwrap();
    cover.write(0, 5, "covert column").unwrap().set_column_hidden(5).unwrap();
    let sheet = file.add_worksheet().set_name("Order").unwrap();
    for (row, label) in [(60 + inserted, "Gross"), (450 + inserted, "Export")] {
        sheet.write(row, 0, label).unwrap().write(row, 1, 5).unwrap();
        sheet.write_formula(row, 2, format!("=B{}*1.19", row + 1).as_str()).unwrap();
    }
    file.add_worksheet().set_name("covert sheet").unwrap().set_hidden(true);
    file.save_to_buffer().unwrap()
}

fn lab() -> Lab {
    let lab = Lab::empty();
    lab.write("book.xlsx", book(0));
    lab
}

fn events(lab: &Lab) -> Vec<String> {
    let event = |line| serde_json::from_str::<Value>(line).unwrap()["event"].as_str().unwrap().to_owned();
    String::from_utf8(lab.read("book.sheetlog")).unwrap().lines().map(event).collect()
}

#[test]
fn only_the_page_itself_is_answered() {
    let lab = lab();
    let (_process, page) = watch(&lab);
    page.expect("Findings (2)");
    let (origin, host) = (page.origin(), &page.origin()["http://".len()..]);
    let status = |line: &str, headers: String| {
        let (mut stream, mut reply) = (TcpStream::connect(host).unwrap(), String::new());
        let rest = "Connection: close\r\nContent-Length: 11\r\n\r\n{\"false\":1}";
        stream.write_all(format!("{line} HTTP/1.1\r\n{headers}\r\n{rest}").as_bytes()).unwrap();
        stream.read_to_string(&mut reply).unwrap();
        reply[9..12].to_owned()
    };
    let root = &page.0[origin.len()..];
    let (post, get) = (format!("POST {root}action"), format!("GET {root}view"));
    let own = format!("Host: {host}\r\nOrigin: {origin}");
    for (line, headers) in [
        (post.as_str(), format!("Host: {host}")),
        (&post, format!("Host: {host}\r\nOrigin: null")),
        (&post, format!("Host: {host}\r\nOrigin: http://127.0.0.1")),
        (&post, format!("Host: other.test\r\nOrigin: {origin}")),
        (&get, format!("Host: {host}\r\nOrigin: http://other.test")),
        (&get, "Host: other.test".into()),
        ("POST /guess/action", own.clone()),
        ("GET /", own.clone()),
    ] {
        assert_eq!(status(line, headers.clone()), "403", "{line} {headers}");
    }
    assert_eq!(status(&format!("GET {root}action"), own.clone()), "404");
    assert_eq!(events(&lab), ["start", "inspection"]);
    assert_eq!(status(&post, own), "200");
    assert_eq!(events(&lab), ["start", "inspection", "mark"]);
}

#[test]
fn the_page_shows_text_as_text_and_nothing_hidden() {
    let lab = lab();
    let (_process, page) = watch(&lab);
    page.expect("&lt;script&gt;alert(1)");
    for path in ["view", "view?tab=2", "view?row=4294967295&from=99999&show=77"] {
        let view = page.get(path);
        assert!(
            view.contains("&lt;i&gt;Cover") && !view.contains("<script") && !view.contains("covert"),
            "{view}"
        );
    }
}

#[test]
fn marks_outlast_saves_of_every_kind_and_a_restart() {
    let lab = lab();
    let (process, page) = watch(&lab);
    page.expect("Findings (2)");
    page.act(json!({ "false": 2 }));
    lab.write("book.xlsx", &book(1)[..900]);
    page.expect("Your last save was not inspected");
    page.expect("Order!C61");
    lab.write("book.xlsx", book(1));
    page.expect("Order!C62");
    fs::rename(lab.write("new.tmp", book(2)).path("new.tmp"), lab.path("book.xlsx")).unwrap();
    page.expect("Order!C63");
    assert_eq!(watch(&lab).1.0, page.0, "a second start leads to the same page");
    drop(process);

    let (_process, page) = watch(lab.write("book.xlsx", book(390)));
    page.expect("Marked as false (1)");
    let view = page.get("view");
    let (open, marked) = view.split_once("Marked as false").unwrap();
    assert!(open.contains("Order!C451") && marked.contains("Order!C841"), "{view}");
    assert_eq!(
        events(&lab).join(" "),
        "start inspection mark unreadable inspection inspection start inspection"
    );
}

#[test]
fn a_mark_on_a_block_of_copies_stays_when_its_first_row_changes() {
    let list = |tariffs: &[&str]| {
        let formulas = Vec::from_iter((1..=tariffs.len()).map(|row| format!("=LEN(A{row})*1.19")));
        workbook(&Vec::from_iter(tariffs.iter().copied().zip(formulas.iter().map(String::as_str))))
    };
    let lab = Lab::empty();
    let (_process, page) = watch(lab.write("book.xlsx", list(&["Basic", "Talk", "Surf"])));
    page.expect("Findings (1)");
    page.act(json!({ "false": 1 }));
    for (tariffs, number) in
        [&["Flex", "Basic", "Talk", "Surf"][..], &["Basic", "Talk", "Surf"]].into_iter().zip(2..)
    {
        lab.write("book.xlsx", list(tariffs));
        page.expect(&format!("Inspection {number}"));
        assert!(page.get("view").contains("No open findings"), "{tariffs:?}");
    }
}

#[test]
fn a_copy_of_the_workbook_is_kept_only_for_a_mark() {
    let lab = lab();
    let copies = || {
        let names = fs::read_dir(lab.path("")).unwrap().map(|file| file.unwrap().file_name());
        names.filter(|name| name.to_string_lossy().ends_with(".copy")).count()
    };
    let (_process, page) = watch(&lab);
    page.expect("Findings (2)");
    assert_eq!(copies(), 0);
    page.act(json!({ "later": 1 }));
    lab.write("book.xlsx", book(1));
    page.expect("Order!C62");
    assert_eq!(copies(), 1);
    page.act(json!({ "undo": 1 }));
    assert_eq!(copies(), 0);
    assert!(!String::from_utf8(lab.read("book.sheetlog")).unwrap().contains("Gross"));
}

/// The page of a handout whose scenario checks both totals. Its findings are 1 and 2 for the scenario's cells, after
/// a save with a wrong net total.
fn failing_scenario() -> (Lab, Running, Page) {
    let inspection = "[[condition]]\nname = 'guarded'\nscenarios = true
[[scenario]]\nname = '<b>dozen'\ninputs = { price = 4, quantity = 12 }";
    let lab = Lab::new(&format!("{STUDY}{inspection}"));
    let run = lab.run("prepare .");
    assert_eq!(run.status, 0, "{run:?}");
    lab.write("book.xlsx", lab.read("out/handouts/guarded.xlsx"));
    let (process, page) = watch_with(&lab, &[]);
    page.expect("No open findings");
    lab.write("book.xlsx", order("=B1+B2", GROSS));
    page.expect("fails in 2 cells");
    (lab, process, page)
}

#[test]
fn a_failing_scenario_has_one_card_with_its_inputs_by_label() {
    let (_lab, _process, page) = failing_scenario();
    let view = page.get("view?show=2");
    assert!(view.contains("Findings (1)") && !view.contains("<b>dozen"), "{view}");
    let mut card = view.split_once("<article").unwrap().1;
    for text in
        ["type these", "Quantity", ">12<", "Net total", ">48<", ">16<", "as in your workbook", "Price", ">4<"]
    {
        card = card.split_once(text).expect(text).1;
    }
}

#[test]
fn a_mark_on_a_failure_holds_for_that_failure_alone() {
    let (lab, _process, page) = failing_scenario();
    page.act(json!({ "false": 1 }));
    page.expect("No open findings");
    // The gross total keeps its formula, and fails with another value.
    lab.write("book.xlsx", order("=B1-B2", GROSS));
    page.expect("Findings (1)");
    assert_eq!(page.get("view").matches("marked error").count(), 2);
    lab.write("book.xlsx", order(NET, GROSS));
    page.expect("No open findings");
    lab.write("book.xlsx", order("=B1+B2", GROSS));
    page.expect("Marked as false (1)");
    page.expect("No open findings");
}

#[test]
fn a_cell_is_grey_only_without_an_open_finding() {
    let lab = Lab::empty();
    lab.write("book.xlsx", order("=(B1+B1)*7", "=B4"));
    let (_process, page) = watch_with(&lab, &["--rules", "constant-in-formula,repeated-reference"]);
    page.expect("Findings (2)");
    page.act(json!({ "later": 1 }));
    assert!(!page.get("view?chosen=1").contains("marked muted"));
    page.act(json!({ "false": 2 }));
    assert!(page.get("view?chosen=1").contains("marked muted chosen"));
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn a_participant_works_with_the_page() {
    let lab = lab();
    let (process, page) = watch(&lab);
    let browser = Browser::start();
    browser.open(&page.0);
    browser.expect("td", "<script>alert(1)</script>");
    let pale = "[...document.querySelectorAll('td')].find(cell => cell.textContent == 'pale')";
    assert_eq!(browser.evaluate(&format!("getComputedStyle({pale}).color")), "rgb(255, 255, 255)");

    browser.click("#finding-2");
    browser.expect("tr:has(.chosen)", "451Export");
    browser.click("[data-action=later]");
    browser.expect("h2", "For later (1)");
    browser.click("#tab-2");
    browser.expect("tr:has(.marked)", "61Gross");
    browser.click("td button");
    browser.expect("article.chosen", "Order!C61");
    browser.click("[data-action=false]");
    browser.expect("h2", "Marked as false (1)");

    let scrolled = || browser.evaluate("document.getElementById('sheet').scrollTop");
    let before = scrolled();
    assert!(before.as_f64().unwrap() > 0.0);
    lab.write("book.xlsx", book(3));
    browser.expect("article.chosen.muted", "Order!C64");
    browser.expect("[aria-current]", "Order");
    assert_eq!(scrolled(), before);
    browser.click("[data-action=undo]");
    browser.expect("h2", "Findings (1)");
    let count = |event: &str| events(&lab).iter().filter(|logged| *logged == event).count();
    eventually("both inspections are seen", || count("seen") == 2);
    assert_eq!((count("open"), count("mark")), (2, 3));

    // Behind another tab, the page draws the next inspection and nobody sees it.
    let tab = browser.command("window/new", json!({ "type": "tab" }));
    browser.command("window", json!({ "handle": tab["handle"] }));
    lab.write("book.xlsx", book(4));
    page.expect("Order!C65");
    std::thread::sleep(std::time::Duration::from_millis(1500));
    assert_eq!(count("seen"), 2);
    browser.open(&page.0);
    eventually("the third inspection is seen", || count("seen") == 3);

    drop(process);
    browser.expect("#ended:not([hidden])", "no longer follows");
}
