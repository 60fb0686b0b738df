//! Studies in which participants write scenarios.

use std::io::{Cursor, Write};

use sha2::{Digest, Sha256};
use sheetlab_workbook::{Patch, SavedValues, Workbook};

use crate::lab::{GROSS, Lab, NET, STUDY, order, workbook};

const FAULT: &str = "[[fault]]\nid = \"tax\"\ncell = \"Order!B5\"\nformula = \"=B4*1.1\"\n";
const JUDGEMENT: [&str; 7] = [
    "scenario",
    "verdict",
    "inputs_marked",
    "outputs_marked",
    "values_reasonable",
    "expected_right",
    "which_faults",
];
/// Price and quantity, then the net and gross total.
const MARKS: &str = "C13 =Order!B1|C15 order!$b$2|C30 =Order!B4|C31 =+Order!B5";

/// The usual study without its hidden scenario, and with its handout made.
fn lab(more: &str) -> Lab {
    let lab = Lab::new(&study(more));
    assert_eq!(lab.run("prepare study.toml").status, 0);
    lab
}

fn study(more: &str) -> String {
    format!("{}{FAULT}[scenario_writing]\n{more}", STUDY.split("[[hidden]]").next().unwrap())
}

/// Types entries like `C13 =Order!B1|D13 4` into the worksheet.
fn filled(handout: &[u8], entries: &str) -> Vec<u8> {
    let book = Workbook::from_bytes(handout).unwrap();
    let mut patch = Patch::new(&book);
    for (at, typed) in entries.split('|').map(|entry| entry.split_once(' ').unwrap()) {
        let cell = book.find(&format!("My scenarios!{at}").parse().unwrap()).unwrap();
        match typed.parse::<f64>() {
            Ok(number) => patch.set_value(cell, number.into()),
            Err(_) if typed.starts_with('=') => patch.set_formula(cell, typed),
            Err(_) => patch.set_value(cell, typed.into()),
        };
    }
    patch.write(SavedValues::Refreshed).unwrap()
}

fn hand_in(lab: &Lab, who: &str, entries: &str) {
    lab.write(&format!("in/{who}.xlsx"), filled(&lab.read("out/handouts/handout.xlsx"), entries));
}

fn findings(lab: &Lab, arguments: &str) -> Vec<String> {
    let found = lab.run(&format!("inspect {arguments} --json")).json();
    let line = |one: &serde_json::Value| {
        format!("{} {}", one["rule"].as_str().unwrap(), one["cell"].as_str().unwrap())
    };
    found["findings"].as_array().unwrap().iter().map(line).collect()
}

#[test]
fn each_criterion_is_judged_on_its_own() {
    let lab = lab("[[hypothesis]]\nname = \"H1\"\noutcome = \"input_completeness\"\nagainst = 0.5\n");
    let columns = [
        "D13 2,50 €|D15 10|D30 =2.5*10|D31 30",
        "E13 2|E15 10|E30 20|E31 22",
        "F13 4|F30 12|F31 14.4",
        "G13 2|G15 10|G30 20|G31 20 to 25",
        "H13 1,234 €|H15 10|H30 12.34",
    ];
    hand_in(&lab, "a", &format!("{MARKS}|{}", columns.join("|")));
    hand_in(&lab, "b", "C13 =Order!B1|C14 =Order!D9|C30 =Order!B4|D13 5|D14 0|D30 15");
    hand_in(&lab, "c", &format!("{MARKS}|C16 =Order!#REF!|D13 2|D15 10|D16 1|D30 20|D31 24"));
    hand_in(&lab, "d", "B13 nothing yet");
    lab.write("in/e.xlsx", order(NET, GROSS));
    let run = lab.run("run study.toml");
    assert_eq!(run.status, 1, "{run:?}");
    assert_eq!(
        lab.rows("out/scenarios.csv", &JUDGEMENT),
        [
            "Scenario 1|correct|1|1|1|1|tax",
            "Scenario 2|wrong|1|1|1|0|",
            "Scenario 3|wrong|1|1|0|1|tax",
            "Scenario 4|correct|1|1|1|1|",
            "Scenario 5|wrong|1|1|1|0|",
            "Scenario 1|wrong|0|0|1|1|",
            "Scenario 1|review|||||",
        ]
    );
    assert_eq!(lab.rows("out/scenarios.csv", &["expected_reason"])[1], "gross is 24, not 22");
    let outcomes =
        ["scenarios_written", "scenarios_correct", "wrote_effective_scenario", "input_completeness"];
    assert_eq!(lab.rows("out/outcomes.csv", &outcomes), ["5|2|1|1", "1|0|0|0.5", "1|||", "0|0|0|0", "|||"]);
    assert_eq!(lab.rows("out/outcomes.csv", &["input_correctness", "output_completeness"])[1], "0.5|0.5");
    assert_eq!(lab.rows("out/grades.csv", &["verdict"]), ["wrong", "wrong", "wrong", "wrong", "correct"]);
    assert!(String::from_utf8(lab.read("out/report.html")).unwrap().contains("gross is 24, not 22"));

    let planted = String::from_utf8(lab.read("out/correct-scenarios.toml")).unwrap();
    let condition = "[[condition]]\nname = \"protected\"\nscenarios = true\n";
    lab.write("next.toml", format!("{STUDY}{FAULT}{condition}{planted}")).run("prepare next.toml");
    assert_eq!(findings(&lab, "out/handouts/protected.xlsx"), ["scenario Order!B5"; 2]);
}

#[test]
fn a_ruling_settles_the_values_of_one_file() {
    let lab = lab("");
    hand_in(&lab, "a", &format!("{MARKS}|D13 2|D15 -10|D30 -20|D31 -24"));
    let verdict = |more: &str| {
        let run = lab.write("study.toml", study(more)).run("grade study.toml");
        (lab.rows("out/scenarios.csv", &["verdict"]).concat(), run.stderr.contains("is not used"))
    };
    let ruling = |hash: &str| {
        format!(
            "ruling = [{{ participant = \"a\", scenario = \"Scenario 1\", sha256 = \"{hash}\", reasonable = true, reason = \"a refund\" }}]"
        )
    };
    let hash: String =
        Sha256::digest(lab.read("in/a.xlsx")).iter().map(|byte| format!("{byte:02x}")).collect();
    assert_eq!(verdict(""), ("review".into(), false));
    assert_eq!(verdict("plausible = { quantity = [1, 99] }"), ("wrong".into(), false));
    assert_eq!(verdict(&ruling("0123456789ab")), ("review".into(), true));
    assert_eq!(verdict(&ruling(&hash[..12])), ("correct".into(), false));
    assert_eq!(lab.write("study.toml", study("")).run("analyze study.toml").status, 2);
}

#[test]
fn inspection_runs_own_scenarios_and_leaves_the_worksheet_alone() {
    let lab = lab("");
    hand_in(&lab, "a", &format!("{MARKS}|D13 2|D15 10|D30 20.004|D31 24|E13 1,234|E30 1"));
    assert!(findings(&lab, "in/a.xlsx").contains(&"scenario Order!B5".to_owned()));
    assert!(findings(&lab, "in/a.xlsx").contains(&"unchecked-scenario My scenarios!E13".to_owned()));
    assert!(!findings(&lab, "in/a.xlsx").contains(&"scenario Order!B4".to_owned()));
    let expected = findings(lab.write("plain.xlsx", order(NET, "=B4*1.1")), "plain.xlsx --rules sif");
    assert!(expected.contains(&"unused-value Order!B5".to_owned()));
    assert_eq!(findings(&lab, "in/a.xlsx --rules sif"), expected);
}

#[test]
fn marks_are_followed_into_an_edited_workbook_but_typed_addresses_are_doubted() {
    let lab = Lab::new(&study("").replace("net = \"Order!B4\"\n", ""));
    let rows = [
        ("", ""),
        ("Price", "4"),
        ("Quantity", "3"),
        ("", ""),
        ("Net total", "=B2*B3"),
        ("Gross total", "=B5*1.2"),
    ];
    let moved = Workbook::from_bytes(workbook(&rows)).unwrap();
    let moved = sheetlab_inspect::authored::add_worksheet(&moved, 2, 1, 0.0).unwrap();
    let values = "D13 2|D14 10|C24 =Order!B5|D24 20|C30 =Order!B6|D30 24";
    lab.write("in/a.xlsx", filled(&moved, &format!("C13 =Order!B2|C14 =Order!B3|{values}")));
    lab.write("in/b.xlsx", filled(&moved, &format!("C13 Order!B1|C14 Order!B2|{values}")));
    lab.run("grade study.toml");
    assert_eq!(
        lab.rows("out/scenarios.csv", &JUDGEMENT),
        ["Scenario 1|correct|1|1|1|1|tax", "Scenario 1|review|||||"]
    );
}

#[test]
fn scenarios_of_sif_are_run_and_judged() {
    let item = |tag: &str, at: &str, content: &str, down: &str| {
        format!(
            "<{tag}><Location>=Order!{at}</Location><Content>{content}</Content><differenceDown>{down}</differenceDown></{tag}>"
        )
    };
    let xml = format!(
        "\u{feff}<Scenario><SIF.Scenario Title=\"\"><Scenario Title=\"Ten &amp; more\"><Inputs>{}{}</Inputs><Intermediates/><Results>{}{}</Results></Scenario></SIF.Scenario></Scenario>",
        item("InputCellData", "$B$1", "2,5", ""),
        item("InputCellData", "$B$2", "1.000", ""),
        item("resultCellData", "$B$4", "2500", "0"),
        item("resultCellData", "$B$5", "3000,4", "0.5"),
    );
    let mut zip = zip::ZipWriter::new_append(Cursor::new(order(NET, "=B4*1.1"))).unwrap();
    let utf16: Vec<u8> = xml.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (name, bytes) in
        [("customXml/item1.xml", &b"<ArrayOfScenario/>"[..]), ("customXml/item2.xml", &utf16)]
    {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    let lab = Lab::new(&study(""));
    lab.write("in/a.xlsx", zip.finish().unwrap().into_inner()).run("grade study.toml");
    assert_eq!(lab.rows("out/scenarios.csv", &JUDGEMENT), ["Ten & more|correct|1|1|1|1|tax"]);
    assert!(findings(&lab, "in/a.xlsx").contains(&"scenario Order!B5".to_owned()));
}
