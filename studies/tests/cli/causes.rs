//! The likely causes of wrong grades, in the report and the feedback.

use std::{fs, path::Path};

use sheetlab_model::Address;
use sheetlab_workbook::Workbook;

use crate::lab::{GROSS, Lab, NET, STUDY, order, rows, workbook};

const TABLE: &str = "out/tables/likely-causes.csv";
const FAULT: &str = "[[fault]]\nid = \"planted\"\ncell = \"Order!B4\"\nformula = \"=B1+B2\"\n\
                     [[hidden]]\nname = \"small\"\ninputs = { price = 7, quantity = 11 }\n";

fn causes(lab: &Lab) -> Vec<String> {
    lab.run("grade .");
    let run = lab.run("analyze .");
    assert!(run.status < 2, "{run:?}");
    lab.rows(TABLE, &["participant", "cause", "cells"])
}

fn with_step(step: &str, net: &str) -> Vec<u8> {
    workbook(&[("Price", "4"), ("Quantity", "3"), ("Step", step), ("Net total", net), ("Gross total", GROSS)])
}

#[test]
fn each_slip_is_named_where_it_was_made() {
    let lab = Lab::new(&format!("{STUDY}{FAULT}"));
    lab.write("in/a.xlsx", order(NET, GROSS))
        .write("in/b.xlsx", order("=B1+B2", GROSS))
        .write("in/c.xlsx", order(NET, "=B4/1.2"))
        .write("in/d.xlsx", order("=B1+B2", "14.4"))
        .write("in/e.xlsx", with_step("=B1/B2", "=B3"))
        .write("in/f.xlsx", order(NET, "=B4+B5"));
    let expected = [
        "b|seeded-fault|Order!B4",
        "c|wrong-operation|Order!B5",
        "d|seeded-fault|Order!B4",
        "d|typed-result|Order!B5",
        "e|wrong-operation|Order!B3",
        "f|circular-reference|Order!B5",
    ];
    assert_eq!(causes(&lab), expected);
    let report = String::from_utf8(lab.read("out/report.html")).unwrap();
    assert!(report.contains(
        "seeded faults alone explain 1, new faults alone explain 3 and faults of both kinds explain 1"
    ));

    lab.run("feedback .");
    let page = String::from_utf8(lab.read("out/feedback/d.html")).unwrap();
    assert!(
        page.contains("you were given is still there") && page.contains("A typed value stands"),
        "{page}"
    );
    for secret in ["planted", "B1*B2", "B4*", "250", "bulk"] {
        assert!(!page.contains(secret), "{secret}");
    }
}

#[test]
fn a_step_of_the_participants_own_is_diagnosed() {
    let lab =
        Lab::new(&format!("{STUDY}[[hidden]]\nname = \"small\"\ninputs = {{ price = 7, quantity = 11 }}\n"));
    lab.write("in/a.xlsx", with_step("=SQRT(B1+B2)+7*B1-B2/3", "=B3"));
    let found = causes(&lab);
    // Either cell explains it, and only one is named.
    assert!(found == ["a|wrong-formula|Order!B3"] || found == ["a|wrong-formula|Order!B4"], "{found:?}");
}

#[test]
fn a_step_in_another_unit_is_no_cause() {
    let book = |step, net, gross| {
        workbook(&[
            ("Price", "4"),
            ("Quantity", "3"),
            ("Step", step),
            ("Net total", net),
            ("Gross total", gross),
        ])
    };
    let lab = Lab::new(STUDY);
    lab.write("order.xlsx", book(NET, "=B3+5", GROSS))
        .write("in/a.xlsx", book("=B1*B2*100", "=B3/100+5", "=B4/1.2"));
    assert_eq!(causes(&lab), ["a|wrong-operation|Order!B5"]);
}

#[test]
fn the_running_totals_of_a_sorted_table_are_no_cause() {
    let book = |items: [(&str, u8); 4], faulty: &str, total: fn(u32) -> String| {
        let mut file = rust_xlsxwriter::Workbook::new();
        let sheet = file.add_worksheet().set_name("Order").unwrap();
        sheet.write_column(0, 0, ["Price", "Quantity", "", "Net total", "Gross total"]).unwrap();
        sheet.write_column(0, 1, [4, 3]).unwrap();
        sheet.write_formula(3, 1, "=MAX(D8:D11)*B2").unwrap().write_formula(4, 1, GROSS).unwrap();
        sheet.write_row(6, 0, ["Item", "Weight", "Cost", "Cost so far"]).unwrap();
        for ((item, weight), row) in items.into_iter().zip(8..) {
            let cost = format!("=B{row}{}$B$1", if item == faulty { '/' } else { '*' });
            sheet.write(row - 1, 0, item).unwrap().write(row - 1, 1, weight).unwrap();
            sheet.write_formula(row - 1, 2, &*cost).unwrap().write_formula(row - 1, 3, &*total(row)).unwrap();
        }
        file.save_to_buffer().unwrap()
    };
    let [apples, beans, corn, dates] = [("Apples", 2), ("Beans", 7), ("Corn", 3), ("Dates", 5)];
    let totals: [fn(u32) -> String; 2] =
        [|row| format!("=SUM(C$8:C{row})"), |row| format!("=SUM(D{},C{row})", row - 1)];
    for total in totals {
        let lab = Lab::new(STUDY);
        lab.write("order.xlsx", book([apples, beans, corn, dates], "", total))
            .write("in/a.xlsx", book([corn, dates, apples, beans], "Apples", total));
        assert_eq!(causes(&lab), ["a|wrong-operation|Order!C10"]);
    }
}

#[test]
fn a_stale_index_is_named_although_its_table_also_lacks_a_column() {
    let book = |total_row: u32, net: &str| {
        let mut file = rust_xlsxwriter::Workbook::new();
        let sheet = file.add_worksheet().set_name("Order").unwrap();
        sheet.write_column(0, 0, ["Price", "Quantity", "", "Net total", "Gross total"]).unwrap();
        sheet.write_column(0, 1, [4, 3]).unwrap();
        sheet.write_formula(3, 1, net).unwrap().write_formula(4, 1, GROSS).unwrap();
        sheet.write_row(6, 0, ["Part", "Shop", "Web", "Phone"]).unwrap();
        sheet.write(7, 0, "Fee").unwrap().write_row(7, 1, [2, 5, 7]).unwrap();
        sheet.write(total_row - 1, 0, "Total").unwrap();
        for (column, letter) in (1..).zip(["B", "C", "D"]) {
            sheet.write_formula(total_row - 1, column, &*format!("={letter}8+$B$1*$B$2")).unwrap();
        }
        file.save_to_buffer().unwrap()
    };
    let lab = Lab::new(&STUDY.replace("submissions =", "solution = 'solved.xlsx'\nsubmissions ="));
    lab.write("order.xlsx", book(9, "=HLOOKUP(\"Web\",B7:C9,3,FALSE)"))
        .write("solved.xlsx", book(9, "=HLOOKUP(\"Web\",B7:D9,3,FALSE)"))
        .write("in/a.xlsx", book(10, "=HLOOKUP(\"Web\",B7:C10,3,FALSE)"))
        .write("in/b.xlsx", book(10, "=HLOOKUP(\"Web\",B7:C10,2,FALSE)"))
        .write("in/c.xlsx", book(9, "=HLOOKUP(\"Web\",B7:B9,3,FALSE)"));
    assert_eq!(causes(&lab), ["a|stale-index|Order!B4", "b|wrong-index|Order!B4", "c|short-range|Order!B4"]);
}

/// The scripted edits that make a grade wrong, each with its kind of cause and a part of what each blamed cell
/// holds, or of the id that is absent. The fault in the base price is forgiven, so it is not among them.
const FAULTY: [(&str, &str, &[&str]); 14] = [
    ("double addition: left", "seeded-fault", &["+"]),
    ("double addition: one fixed", "seeded-fault", &["+"]),
    ("hidden indexes: left", "stale-index", &["index"]),
    ("hidden indexes: base left", "stale-index", &["index"]),
    ("lookup rows: left", "short-range", &["VLOOKUP"]),
    ("lookup columns: left", "short-range", &["VLOOKUP"]),
    ("result ranges: left", "short-range", &["MIN", "MAX", "MATCH"]),
    ("prices: typo", "wrong-constant", &["price of flex"]),
    ("category: skipped", "absent-input", &["texts_internal"]),
    ("tariff: skipped", "absent-output", &["_flex"]),
    ("tariff on dashboard: forgotten", "absent-output", &["_flex"]),
    ("outputs: pasted", "typed-result", &[""]),
    ("totals: circular", "circular-reference", &["SUM"]),
    ("totals: first only", "missing-term", &["+"]),
];

/// A formula's text, or what a typed number is for.
fn content(book: &Workbook, place: &str) -> String {
    let Some(at) = place.parse::<Address>().ok().and_then(|address| book.find(&address)) else {
        return place.to_owned();
    };
    if let Some(formula) = &book.cell(at).unwrap().formula {
        return formula.text_at(at.position);
    }
    let in_row = book.sheet(at.sheet).cells().iter().filter(|cell| cell.position.row == at.position.row);
    let is_flex = in_row.into_iter().any(|cell| cell.value.to_string().eq_ignore_ascii_case("flex"));
    let is_index = book.formulas().any(|(cell, formula)| {
        formula.text_at(cell.position).contains("VLOOKUP") && book.precedents(cell).contains(&at.into())
    });
    (if is_index {
        "index"
    } else if is_flex {
        "price of flex"
    } else {
        ""
    })
    .to_owned()
}

#[test]
fn the_likeliest_cause_is_the_one_faulty_edit_of_a_tariff_submission() {
    let (lab, tariff) = (Lab::empty(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tariff"));
    for name in ["study.toml", "participants.csv", "reference.xlsx", "solution.xlsx", "accepted.xlsx"] {
        lab.write(name, fs::read(tariff.join(name)).unwrap());
    }
    let mut single = Vec::new();
    for row in rows(include_bytes!("tariff-truth/grades.csv"), &["participant", "verdict", "edits"]) {
        let [id, verdict, edits] = row.split('|').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let faulty =
            Vec::from_iter(FAULTY.iter().filter(|(edit, ..)| edits.split("; ").any(|own| own == *edit)));
        // The one .ods file needs LibreOffice.
        if let ("wrong", [only], false) = (verdict, &faulty[..], edits.contains("file: ods")) {
            let files = fs::read_dir(tariff.join("submissions")).unwrap().map(|file| file.unwrap());
            let file = files
                .into_iter()
                .find(|file| file.file_name().to_string_lossy().to_uppercase().starts_with(id));
            let bytes = fs::read(file.unwrap().path()).unwrap();
            lab.write(&format!("submissions/{id}.xlsx"), &bytes);
            single.push((id.to_owned(), **only, Workbook::from_bytes(bytes).unwrap()));
        }
    }
    let found = causes(&lab);
    let mut missed = Vec::new();
    for (id, (_, kind, marks), book) in &single {
        // No second cause either, which the forgiven fault would be.
        let own = Vec::from_iter(
            found.iter().filter_map(|row| row.strip_prefix(&format!("{id}|"))?.split_once('|')),
        );
        let fits = |place| marks.iter().any(|mark| content(book, place).contains(mark));
        if !matches!(own[..], [(named, places)] if named == *kind && places.split("; ").all(fits)) {
            missed.push(format!("{id}: {own:?}"));
        }
    }
    println!("{} of {}", single.len() - missed.len(), single.len());
    assert!(single.len() > 20, "{}", single.len());
    assert_eq!(missed, Vec::<String>::new(), "of {}", single.len());
}
