//! `package`.

use std::io::{Cursor, Read};

use rust_xlsxwriter::{Chart, ChartType, DocProperties, Format, Note, Table, Workbook};

use crate::{
    lab::{GROSS, Lab, NET, PARTICIPANTS, STUDY, order},
    prepare::{as_template, parts},
};

const PLAN: &str = "condition = \"group\"\n[points]\n\
    [[hypothesis]]\nname = \"H\"\noutcome = \"points\"\ncompare = [\"a\", \"b\"]\n\
    [[exclude]]\nreason = \"ill\"\nparticipants = [\"old5\"]\n";

fn signed(remark: &str) -> Vec<u8> {
    let mut file = Workbook::new();
    file.set_properties(
        &DocProperties::new().set_author("Secret Writer").set_custom_property("Owner", "Secret"),
    );
    let sheet = file.add_worksheet().set_name("Order").unwrap();
    sheet.write_column(0, 0, ["Price", "Quantity", "", "Net total", "Gross total", "", remark]).unwrap();
    // The digest of old1.
    sheet.write(8, 0, "handout=1:872737ae8121bc1b:0123456789abcdef;").unwrap();
    sheet.write_column(0, 1, [4, 3]).unwrap();
    sheet.write_formula(3, 1, NET).unwrap().write_formula(4, 1, GROSS).unwrap();
    sheet.insert_note(0, 1, &Note::new("checked").set_author("Secret Reader")).unwrap();
    file.save_to_buffer().unwrap()
}

fn study(remark: &str) -> Lab {
    let lab = Lab::new(&format!("{STUDY}{PARTICIPANTS}{PLAN}"));
    let people = "id,group,mail\nold1,a,secret@example.org\nold2,a,\nold3,b,\nold4,b,\nold5,b,\nold6,a,\n";
    lab.write("people.csv", people)
        .write("in/old1.xlsx", signed(remark))
        .write("in/old2.xlsx", order(NET, "=B4"))
        .write("in/old3.xlsx", order("=B1+B2", GROSS))
        .write("in/old4.xlsx", order("=B1+B2", "=B4"))
        .write("in/old5.xlsx", order(NET, GROSS))
        .write("in/old6.xlsx", "Secret");
    lab.run("freeze .");
    lab.run("run .");
    lab
}

/// The names and contents of the package's files, in lower case.
fn everything(lab: &Lab) -> String {
    let mut text = String::new();
    for entry in walkdir::WalkDir::new(lab.path("out/package")).into_iter().flatten() {
        let mut bytes = std::fs::read(entry.path()).unwrap_or_default();
        if let Ok(mut zip) = zip::ZipArchive::new(Cursor::new(bytes.clone())) {
            bytes.clear();
            (0..zip.len()).for_each(|index| drop(zip.by_index(index).unwrap().read_to_end(&mut bytes)));
        }
        text += &format!("{:?}{}", entry.file_name(), String::from_utf8_lossy(&bytes));
    }
    text.to_lowercase()
}

#[test]
fn a_package_names_nobody_and_reruns_to_the_same_numbers() {
    let lab = study("By secret writer (OLD1)");
    let run = lab.run("package .");
    assert_eq!(run.status, 0, "{run:?}");
    let text = everything(&lab);
    assert!(!text.contains("872737ae8121bc1b") && !text.contains("secret"));
    assert!(!(1..=6).any(|n| text.contains(&format!("old{n}"))));
    let [before, after] = ["run . --json", "run out/package --json"].map(|command| lab.run(command).json());
    assert!(before["analyze"]["findings"].to_string().contains("of 1.5 against"), "{before}");
    assert_eq!(before["grade"]["counts"], after["grade"]["counts"]);
    let ids = lab.rows("out/package/out/outcomes.csv", &["participant"]);
    let points = lab.rows("out/package/out/outcomes.csv", &["points"]);
    let key = lab.rows("study.package-key-1.csv", &["in_package"]);
    let by_old_id = key.iter().map(|new| &points[ids.iter().position(|id| id == new).unwrap()]);
    assert_eq!(Vec::from_iter(by_old_id), ["2", "1", "1", "0", "2", ""]);
    assert_eq!(after["analyze"]["warnings"], before["analyze"]["warnings"]);
}

const CLASS: &str = "id,Vorname,Nachname,Q7\nold1,Jörg,Yılmaz,3456701\nold2,Bernd Black,Quandt,3456702\n";

/// A class in which old1 hands in the right workbook, with whatever `more` adds.
fn class(people: &str, more: impl FnOnce(&mut Workbook)) -> Lab {
    let mut file = Workbook::new();
    let sheet = file.add_worksheet().set_name("Order").unwrap();
    sheet.write_column(0, 0, ["Price", "Quantity", "", "Net total", "Gross total"]).unwrap();
    sheet.write_column(0, 1, [4, 3]).unwrap();
    sheet.write_formula(3, 1, NET).unwrap().write_formula(4, 1, GROSS).unwrap();
    more(&mut file);
    let lab = Lab::new(&format!("{STUDY}{PARTICIPANTS}"));
    lab.write("people.csv", people).write("in/old1.xlsx", file.save_to_buffer().unwrap()).run("grade .");
    assert_eq!(lab.rows("out/grades.csv", &["verdict"])[0], "correct");
    lab
}

#[test]
fn every_part_of_a_name_is_replaced_and_formulas_still_find_their_cells() {
    let lab = class(CLASS, |file| {
        let own = file.add_worksheet().set_name("Yilmaz' rates for the order, v2").unwrap();
        own.set_footer("&L&12J. Yılmaz&RMatr. 3.456.701");
        own.write_column(0, 0, ["Yilmaz, Joerg", "with QUANDT"])
            .unwrap()
            .write_column(0, 1, [1.2, 9.9])
            .unwrap();
        own.write(2, 0, 3456701).unwrap().write_url(3, 0, "mailto:yilmaz@example.org").unwrap();
        let (bold, plain) = (Format::new().set_bold(), Format::new());
        own.write_rich_string(4, 0, &[(&bold, "Y"), (&plain, "ilmaz")]).unwrap();
        own.write_with_format(5, 0, 1, &Format::new().set_num_format("[Black]0\" for Quandt\"")).unwrap();
        own.insert_note(0, 1, &Note::new("Ask Bernd")).unwrap();
        own.add_table(7, 0, 9, 1, &Table::new().set_name("Quandt_list")).unwrap();
        let mut chart = Chart::new(ChartType::Bar);
        chart.add_series().set_values(("Yilmaz' rates for the order, v2", 0, 1, 1, 1));
        chart.title().set_name("By Yilmaz");
        own.insert_chart(0, 4, &chart).unwrap();
        file.define_name("YilmazRates", "='Yilmaz'' rates for the order, v2'!$A$1:$B$2").unwrap();
        let gross = r#"=B4*VLOOKUP("Yilmaz"&", "&"Joerg",YilmazRates,2,FALSE)+SUM(Quandt_list[Column1])"#;
        file.worksheet_from_index(0).unwrap().write_formula(4, 1, gross).unwrap();
    });
    let run = lab.run("package .");
    assert_eq!(run.status, 0, "{run:?}");
    let text = everything(&lab);
    for part in ["ilmaz", "ılmaz", "joerg", "quandt", "bernd", "3456701", "3.456.701"] {
        assert!(!text.contains(part), "{part}");
    }
    assert!(text.contains("&amp;l&amp;12anon_") && text.contains("renamed_2") && text.contains("[black]0"));
}

#[test]
fn a_package_is_refused_where_a_result_rests_on_a_name() {
    let lab = class(CLASS, |file| {
        file.worksheet_from_index(0).unwrap().write_formula(4, 1, r#"=B4*LEN("Quandt")/5"#).unwrap();
    });
    let run = lab.run("package .");
    assert!(run.status == 2 && run.stderr.contains("replaced in the workbooks of old1"), "{run:?}");
    assert!(!lab.path("out/package").exists() && !lab.path("study.package-key-1.csv").exists());
}

#[test]
fn a_label_that_is_also_a_name_stays_and_is_pointed_out() {
    let lab = class("id,name\nold1,Annika Price\n", |file| {
        file.worksheet_from_index(0).unwrap().set_header("Price, Annika");
    });
    let run = lab.run("package .");
    assert!(run.status == 1 && run.stderr.contains("\"price\" is part of a name"), "{run:?}");
    let text = everything(&lab);
    assert!(!text.contains("annika") && !text.contains(">price,") && text.contains(">price<"));
}

#[test]
fn no_key_is_ever_lost() {
    let lab = class(CLASS, |_| ());
    let earlier = "participant,in_package\nold1,anon002\nold2,anon001\n";
    lab.write("out/package-key.csv", earlier).run("analyze .");
    assert!(lab.run("package . --json").json()["key"].as_str().unwrap().ends_with("study.package-key-2.csv"));
    let second = lab.read("study.package-key-2.csv");
    std::fs::remove_dir_all(lab.path("out")).unwrap();
    assert_eq!(["grade .", "package ."].map(|command| lab.run(command).status < 2), [true; 2]);
    assert_eq!([1, 2].map(|n| lab.read(&format!("study.package-key-{n}.csv"))), [earlier.into(), second]);
    assert_eq!(lab.rows("study.package-key-3.csv", &["participant"]), ["old1", "old2"]);
}

#[test]
fn a_template_is_packaged_as_a_workbook() {
    let lab = Lab::new(STUDY);
    lab.write("in/old1.xltx", as_template(order(NET, GROSS))).run("grade .");
    assert_eq!(lab.run("package .").status, 0);
    let parts = parts(lab.read("out/package/submissions/anon001.xlsx"));
    assert!(parts.iter().any(|(_, text)| text.contains("spreadsheetml.sheet.main+xml")));
}

#[test]
fn a_contested_file_is_settled_first_and_packaging_is_no_deviation() {
    let study = format!("{STUDY}{PARTICIPANTS}[[participants.join]]\nfile = 'more.csv'\nid = 'id'\n");
    let lab = Lab::new(&study);
    lab.write("people.csv", "id\nold1\nold2\n").write("more.csv", "id,age\nold1,20\nold2,30\n");
    lab.write("in/old1 old2.xlsx", order("=B2*B1", GROSS)).run("grade .");
    assert!(lab.run("package .").stderr.contains("it is open which file is old1's"));
    lab.write(
        "study.toml",
        study + "[submissions]\nseveral = 'latest'\nchoose = { old1 = 'old1 old2.xlsx' }\n",
    );
    assert_eq!(["freeze .", "grade .", "package ."].map(|command| lab.run(command).status), [0; 3]);
    assert!(lab.run("run out/package").stdout.contains("follows its frozen plan"));
}

#[test]
fn the_next_command_removes_what_a_killed_one_left() {
    let lab = class(CLASS, |_| ());
    let left = ["tmp/sheetlab-a1b2c3", "out/sheetlab-d4e5f6"];
    for folder in left {
        lab.write(&format!("{folder}/.sheetlab-in-use"), "").write(&format!("{folder}/0.xlsx"), "");
    }
    let temporary = lab.path("tmp").display().to_string();
    lab.run_with("analyze .", &["TMPDIR", "TMP"].map(|name| (name, temporary.as_str())));
    assert_eq!(left.map(|folder| lab.path(folder).exists()), [false; 2]);
}

#[test]
fn an_output_with_keys_of_its_own_keeps_its_place() {
    let study = STUDY.replace("net = \"Order!B4\"", "net = { cell = \"Order!B4\", tolerance = 0.1 }");
    assert_ne!(study, STUDY);
    let lab = Lab::new(&study);
    lab.write("in/old1.xlsx", order("=B1+B2", GROSS)).run("grade .");
    for run in ["package .", "grade out/package"].map(|command| lab.run(command)) {
        assert!(run.status < 2, "{run:?}");
    }
    assert_eq!(lab.rows("out/package/out/grades.csv", &["which_outputs"]), ["net; gross"]);
}
