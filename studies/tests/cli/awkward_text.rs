//! What researchers and participants type stays text in every file that sheetlab writes.

use std::{
    collections::BTreeMap,
    io::{Cursor, Read, Write},
};

use calamine::{Reader, Xlsx};
use regex::Regex;
use resvg::usvg::roxmltree::Document;
use walkdir::WalkDir;
use zip::{ZipArchive, ZipWriter, write::SimpleFileOptions};

use crate::{browser::Browser, lab::Lab};

const MARKUP: &str = r#"</script><x-odd onodd="1">]]>&amp;'"#;
const LATEX: &str = r"\input{x}%^^5c$#&~_--`";
/// Controls, what XML forbids, and marks that turn the direction of writing.
const UNSEEN: &str = "\u{1}\u{1b}[31m\u{7f}\u{9b}\u{fffe}\u{ffff}\u{202e}\u{200f}שלום";
/// As awkward as Excel allows for a sheet, and Windows for a handout.
const SHEET: &str = "=<x-odd onodd=\"1\">&'%^^{\u{202e}x";
const CONDITION: &str = "=cmd&amp;'%^^{x}$#\u{202e}\u{ffff}";

/// Every kind at once, after the name of the place where it is typed.
fn odd(place: &str) -> String {
    format!("=cmd|{place}{MARKUP}{LATEX}{UNSEEN}.")
}

/// A cell holds about 6,500 words.
fn long(place: &str, words: usize) -> String {
    format!("{}{}", odd(place), "long ".repeat(words).trim_end())
}

fn quoted(text: &str) -> String {
    serde_json::to_string(text).unwrap().replace('\u{7f}', r"\u007f")
}

/// Rows 4 and 5 are the outputs, and the second repeats a remark.
fn workbook(net: &str, remark: &str) -> Vec<u8> {
    let mut file = rust_xlsxwriter::Workbook::new();
    let sheet = file.add_worksheet().set_name(SHEET).unwrap();
    let labels = [odd("price"), odd("quantity"), "Remark".into(), odd("net"), "Note".into()];
    sheet.write_column(0, 0, labels).unwrap().write_column(0, 1, [4, 3]).unwrap();
    sheet.write(2, 1, remark).unwrap();
    sheet.write_formula(3, 1, net).unwrap();
    sheet.write_formula(4, 1, format!("=B3&\"{}\"", MARKUP.replace('"', "\"\"")).as_str()).unwrap();
    // Static rules quote texts that are nearly the same.
    sheet.write_column(0, 3, [odd("tea"), odd("tea"), odd("tee")]).unwrap();
    file.save_to_buffer().unwrap()
}

fn study_file() -> String {
    let text = r#"format = 1
title = <long title>
[workbooks]
reference = "order.xlsx"
submissions = "in.zip"
[submissions]
choose = { <id> = <file> }
[participants]
file = "people.csv"
id = "id"
condition = "group"
stratum = "site"
[inputs]
<input> = <B1>
quantity = <B2>
[outputs]
<output> = <B4>
note = <B5>
[[fault]]
id = <fault>
cell = <B4>
formula = "=B1+B2"
[[condition]]
name = <condition>
rules = "all"
scenarios = true
[[condition]]
name = "plain"
[[scenario]]
name = <visible>
inputs = { <input> = 2, quantity = 5 }
check = [<output>]
[[hidden]]
name = <hidden>
kind = "regression"
inputs = { <input> = 2.5 } # mutants that ignore the quantity survive
[[hypothesis]]
name = <hypothesis>
outcome = <column>
compare = [<condition>, "plain"]
[[figure]]
kind = "shares"
title = <figure>
axis = <axis>
columns = { answer = <label> }
[[exclude]]
participants = ["P5"]
reason = <reason>
"#;
    let fill = |found: &regex::Captures| {
        quoted(&match &found[1] {
            "long title" => long("title", 8_000),
            "condition" => CONDITION.to_owned(),
            "file" => file_name(),
            cell if cell.starts_with('B') => format!("'{}'!{cell}", SHEET.replace('\'', "''")),
            place => odd(place),
        })
    };
    Regex::new(r"<([\w ]+)>").unwrap().replace_all(text, fill).into_owned()
}

/// Slashes would make folders.
fn file_name() -> String {
    format!("{}.xlsx", odd("file").replace(['/', '\\'], ""))
}

fn csv_of(rows: &[Vec<String>]) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    rows.iter().for_each(|row| writer.write_record(row).unwrap());
    writer.into_inner().unwrap()
}

/// Runs every command that writes a page, a table or a workbook.
fn study() -> Lab {
    let lab = Lab::empty();
    let right = || workbook("=B1*B2", "fine");
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in [
        (file_name(), workbook("=B1+B2", &odd("value"))),
        ("P2.xlsx".into(), workbook("=B1*B2", "\t=cmd|tab")),
        ("P3.xlsx".into(), workbook("=B1*B2", "\r=cmd|return")),
        ("P4.xlsx".into(), workbook("=B1*B2", &long("essay", 300))),
        ("P5.xlsx".into(), right()),
        ("P6.xlsx".into(), workbook("=B1*B2", "\u{1}=cmd|control\0")),
        (file_name().replace("file", "stray"), right()),
    ] {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(&bytes).unwrap();
    }
    let mut people = vec![vec!["id".into(), "group".into(), "site".into(), odd("column"), "answer".into()]];
    for (at, group) in [CONDITION, CONDITION, "plain", "plain", "plain", &odd("group")].iter().enumerate() {
        let id = if at == 0 { odd("id") } else { format!("P{}", at + 1) };
        let site = if at == 5 { long("site", 8_000) } else { "north".into() };
        people.push(vec![id, group.to_string(), site, at.to_string(), odd("answer")]);
    }
    let cell = format!("{SHEET}!B4");
    let found =
        |header: &[&str], row: Vec<String>| csv_of(&[header.iter().map(|&name| name.into()).collect(), row]);
    let labels = found(
        &["file", "cell"],
        vec![file_name(), format!("'{}", cell.replace('\'', "''").replace('!', "'!"))],
    );
    lab.write("study.toml", study_file())
        .write("order.xlsx", right())
        .write("in.zip", zip.finish().unwrap().into_inner())
        .write("people.csv", csv_of(&people))
        .write("labels.csv", &labels)
        .write(&format!("tools/{CONDITION}.csv"), &labels);
    for command in [
        "run .",
        "feedback . --with-values",
        "gradebook .",
        "mutate .",
        "suggest .",
        "score --labels labels.csv tools --out out/scores",
        "inspect order.xlsx --rules all --mark out/marked.xlsx",
        "package . --keep answer",
    ] {
        let run = lab.run(&format!("{command} --json"));
        assert!(run.status < 2 && run.json().is_object(), "{command}: {}", run.stderr);
    }
    lab
}

fn unzipped(bytes: &[u8]) -> BTreeMap<String, Vec<u8>> {
    let mut zip = ZipArchive::new(Cursor::new(bytes)).unwrap();
    let entry = |at| {
        let (mut entry, mut bytes) = (zip.by_index(at).unwrap(), Vec::new());
        entry.read_to_end(&mut bytes).unwrap();
        (String::from_utf8_lossy(entry.name_raw()).into_owned(), bytes)
    };
    (0..ZipArchive::new(Cursor::new(bytes)).unwrap().len()).map(entry).collect()
}

/// Every file below `out`, and what the zips among them hold.
fn written(lab: &Lab) -> BTreeMap<String, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in WalkDir::new(lab.path("out")).into_iter().flatten().filter(|entry| entry.path().is_file()) {
        let name = entry.path().strip_prefix(lab.path("out")).unwrap().to_str().unwrap().replace('\\', "/");
        let bytes = std::fs::read(entry.path()).unwrap();
        if name.ends_with(".zip") {
            files.extend(
                unzipped(&bytes).into_iter().map(|(inner, bytes)| (format!("{name}/{inner}"), bytes)),
            );
        }
        files.insert(name, bytes);
    }
    files
}

/// The text of a page, which must have no element of a user's.
fn html(name: &str, page: &str) -> String {
    assert!(!page.contains("<x-odd") && !page.contains("onodd=\""), "{name}");
    assert_eq!(page.matches("<script").count(), page.matches("</script").count(), "{name}");
    let entities =
        [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&#x27;", "'"), ("&#x2f;", "/"), ("&amp;", "&")];
    entities.iter().fold(page.to_owned(), |page, (entity, sign)| page.replace(entity, sign))
}

/// The text of a well-formed document without an element of a user's.
fn xml(name: &str, text: &str) -> String {
    let document = Document::parse(text).unwrap_or_else(|error| panic!("{name}: {error}"));
    assert!(document.descendants().all(|node| !node.has_tag_name("x-odd") && !node.has_attribute("onodd")));
    document.descendants().filter(|node| node.is_text()).filter_map(|node| node.text()).collect()
}

/// The cells, none of which a spreadsheet would run.
fn cells(name: &str, bytes: &[u8]) -> String {
    let records = csv::ReaderBuilder::new().has_headers(false).from_reader(bytes).into_records();
    let records = records.map(|record| record.unwrap_or_else(|error| panic!("{name}: {error}")));
    let mut all = String::new();
    for cell in Vec::from_iter(records).iter().flatten() {
        let runs = cell.trim_start_matches(|c| c <= ' ').starts_with(['=', '+', '-', '@']);
        assert!((!runs || cell.parse::<f64>().is_ok()) && !cell.contains('\0'), "{name}: {cell:?}");
        all += cell;
    }
    all
}

/// Reads a table as TeX does: only our own commands, no comment after the first line, and equal rows.
fn latex(name: &str, text: &str) -> String {
    const OURS: &str = "begin end centering caption label resizebox ifdim width linewidth else fi toprule midrule \
        bottomrule textbackslash textasciitilde textasciicircum textasciigrave textless \
        textgreater textbar delta alpha infty documentclass usepackage title author date sloppy maketitle section \
        includegraphics textheight footnotesize setlength tabcolsep medskip smallskip multicolumn emph addlinespace \
        parbox raggedright strut par textsuperscript ,";
    let body =
        text.split_once('\n').unwrap().1.replace("{%\n", "{\n").replace(r"\input{tables/results.tex}", "");
    let command = Regex::new(r"\\([a-zA-Z]+|.)").unwrap();
    for found in command.captures_iter(&body) {
        let is_known =
            OURS.split_whitespace().any(|ours| ours == &found[1]) || r"\&%$#_{}".contains(&found[1]);
        assert!(is_known, "{name}: {}", &found[0]);
    }
    let bare = command.replace_all(&body, "");
    assert!(
        !bare.contains(['%', '^', '#', '_', '`']) && bare.matches('$').count().is_multiple_of(2),
        "{name}"
    );
    assert_eq!(bare.matches('{').count(), bare.matches('}').count(), "{name}");
    let tabs = Vec::from_iter(bare.lines().map(|line| line.matches('&').count()).filter(|&tabs| tabs > 0));
    assert!(tabs.windows(2).all(|two| two[0] == two[1]), "{name}");
    body
}

/// The texts of a workbook whose parts are well-formed, and in which no text became a formula.
fn xlsx(name: &str, bytes: &[u8]) -> String {
    for (part, bytes) in unzipped(bytes).iter().filter(|(part, _)| part.ends_with(".xml")) {
        xml(&format!("{name}/{part}"), str::from_utf8(bytes).unwrap());
    }
    let (mut book, mut all) = (Xlsx::new(Cursor::new(bytes)).unwrap(), String::new());
    for sheet in book.sheet_names() {
        let formulas = book.worksheet_formula(&sheet).unwrap();
        assert!(formulas.used_cells().all(|(.., formula)| !formula.contains("cmd")), "{name}");
        for (.., value) in book.worksheet_range(&sheet).unwrap().used_cells() {
            assert!(value.to_string().encode_utf16().count() <= 32_767, "{name}");
            all += &value.to_string();
        }
    }
    all
}

#[test]
fn awkward_text_stays_text_in_every_file() {
    let files = written(&study());
    let mut texts = BTreeMap::new();
    for (name, bytes) in &files {
        let text = || str::from_utf8(bytes).unwrap();
        let format = name.rsplit('.').next().unwrap();
        let read = match format {
            "html" => html(name, text()),
            "svg" => xml(name, text()),
            "csv" => cells(name, bytes),
            "tex" => latex(name, text()),
            "xlsx" => xlsx(name, bytes),
            "json" => serde_json::from_slice::<serde_json::Value>(bytes).unwrap().to_string(),
            "toml" => {
                toml::from_str::<toml::Table>(text()).unwrap_or_else(|e| panic!("{name}: {e}")).to_string()
            }
            _ => continue,
        };
        if ["svg", "tex"].contains(&format) || name == "report.html" || name.starts_with("feedback") {
            assert!(!read.contains(['\u{1}', '\u{1b}', '\u{9b}', '\u{202e}', '\u{ffff}']), "{name}");
        }
        texts.insert(name.as_str(), read);
    }

    // The text is also still there: whole in data, and to its last printable sign elsewhere.
    let whole = |name: &str, places: &str| {
        places.split(' ').for_each(|place| assert!(texts[name].contains(&odd(place)), "{name}: {place}"));
    };
    whole("checks.csv", "id hidden output value essay");
    whole("outcomes.csv", "id column answer group site");
    whole("gradebook.csv", "id output");
    whole("tables/left-out.csv", "reason");
    let shown = |name: &str, places: &str| {
        let unbroken = texts[name].replace([' ', '\n'], "");
        for place in places.split(' ') {
            let expected = format!("=cmd|{place}{MARKUP}{LATEX}").replace(' ', "");
            assert!(unbroken.contains(&expected), "{name}: {place}");
        }
    };
    shown(
        "report.html",
        "title id input output fault hidden hypothesis column reason value essay group site",
    );
    shown("results.xlsx", "title id output fault hypothesis figure label answer reason group site");
    shown("figures/shares-answer.svg", "figure label axis answer group site");
    shown("figures/hypothesis-1.svg", "hypothesis column site");
    shown("mutants.html", "title price");
    shown("suggested.html", "title input output");
    shown("marked.xlsx", "tee");
    let feedback = texts.iter().find(|(name, text)| name.starts_with("feedback") && text.contains("=cmd|id"));
    shown(feedback.unwrap().0, "title id input output hidden value");
    assert!(texts["checks.csv"].contains("'\t=cmd|tab") && texts["checks.csv"].contains("=cmd|return"));
    assert!(texts["scores/figures/scores.svg"].contains("=cmd&amp;'%^^{x}$#"));
    assert!(texts["tables/left-out.tex"].contains(r"\textbackslash{}input\{x\}\%\textasciicircum{}"));
    assert!(texts.keys().any(|name| name.starts_with("package") && name.ends_with(".csv")));
    assert!(files["figures/shares-answer.pdf"].starts_with(b"%PDF"));
}

#[test]
#[ignore = "needs Chromium"]
fn a_browser_finds_awkward_text_and_no_element_of_it() {
    let (lab, browser) = (study(), Browser::start());
    let pages = written(&lab).into_keys().filter(|name| name.ends_with(".html") && !name.contains(".zip"));
    let pages = Vec::from_iter(pages);
    assert!(pages.len() >= 9, "{pages:?}");
    for page in pages {
        let path = lab.path("out").join(&page).display().to_string();
        let escaped = |byte: u8| if byte == b'/' { "/".to_owned() } else { format!("%{byte:02x}") };
        browser.open(&format!("file://{}", String::from_iter(path.bytes().map(escaped))));
        assert_eq!(browser.evaluate("document.querySelectorAll('x-odd, [onodd]').length"), 0, "{page}");
        browser.expect("h1, p", &format!("=cmd|title{MARKUP}{LATEX}"));
    }
}
