//! Exports of Moodle, Canvas and ILIAS.

use std::{
    fs,
    io::{Cursor, Write},
    path::Path,
};

use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

use crate::lab::{GROSS, Lab, NET, PARTICIPANTS, STUDY, order};

fn zipped<Name: AsRef<str>>(files: impl IntoIterator<Item = (Name, Vec<u8>)>) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        writer.start_file(name.as_ref(), options).unwrap();
        writer.write_all(&bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

#[test]
fn the_tariff_cohort_gives_the_same_grades_from_each_system() {
    let (lab, tariff) = (Lab::empty(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tariff"));
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(&tariff).into_iter().flatten().filter(|entry| entry.path().is_file()) {
        let (name, bytes) = (entry.file_name().to_str().unwrap(), fs::read(entry.path()).unwrap());
        lab.write(entry.path().strip_prefix(&tariff).unwrap().to_str().unwrap(), &bytes);
        if entry.path().starts_with(tariff.join("submissions")) && !name.starts_with('~') {
            files.push((name[1..3].to_owned(), name.rsplit('.').next().unwrap().to_owned(), bytes));
        }
    }
    let text = |name| String::from_utf8(lab.read(name)).unwrap();
    let grade = || {
        let strays = lab.run("grade . --json").json()["strays"].clone();
        (
            lab.rows("out/grades.csv", &["participant", "verdict", "which_outputs"]),
            text("out/checks.csv"),
            strays,
        )
    };
    let (study, expected) = (text("study.toml"), grade());
    let people = (1..=60).map(|n| format!("P{n:02},protected,E2,3,3,9,\"Müller{n:02}, Zoé\"\n"));
    let header = "participant,group,experiment,confidence,difficulty,minutes,name\n";
    lab.write("participants.csv", header.to_owned() + &String::from_iter(people));
    lab.write("study.toml", study + "\n[submissions]\nnames = ['name']\n");
    for pattern in [
        "Zoé Müller#_47#_assignsubmission_file/bill",
        "mullerzoe_LATE_12#_5678#_bill".replace("muller", "muller#").as_str(),
        "Bill/Abgaben/Mueller#_Zoe_z_m_8#/bill",
    ] {
        fs::remove_dir_all(lab.path("submissions")).unwrap();
        let named =
            files.iter().map(|(n, end, bytes)| (format!("{}.{end}", pattern.replace('#', n)), bytes.clone()));
        let overview = pattern.contains("Abgaben").then(|| ("Bill/Bill.xlsx".to_owned(), order(NET, GROSS)));
        lab.write("submissions/export.zip", zipped(named.chain(overview)));
        assert!(grade() == expected, "{pattern}");
    }
}

#[test]
fn a_systems_number_is_nobodys_id_and_the_latest_upload_counts_even_if_wrong() {
    let lab = Lab::new(&format!(
        "{STUDY}{PARTICIPANTS}[submissions]\nnames = ['first', 'last']\nseveral = 'latest'\n"
    ));
    lab.write("people.csv", "id,first,last\n1,Ada,Müller\n2,Bo,Lee\n3,Cy,Twin\n4,Cy,Twin\n4711,Di,Absent\n");
    let (right, wrong) = (order(NET, GROSS), order(NET, "=B4*2"));
    let mut export = zipped([
        ("Ada M?ller_4711_assignsubmission_file/mine.zip", zipped([("work/Task 2.xlsx", right.clone())])),
        ("Cy Twin_1_assignsubmission_file/a.xlsx", right.clone()),
    ]);
    // The ü of code page 437.
    for at in 0..export.len() {
        if export[at..].starts_with(b"?ller") {
            export[at] = 0x81;
        }
    }
    lab.write("in/course-task-2.zip", export);
    lab.write("in/leebo_4711_900_a.xlsx", right).write("in/leebo_4711_1000_a-1.xlsx", wrong);
    let run = lab.run("grade .");
    assert_eq!(lab.rows("out/grades.csv", &["verdict"]), ["correct", "wrong", "review", "review", "missing"]);
    let rule = "the file that was uploaded last counts, and not leebo_4711_900_a.xlsx";
    assert!(
        run.stdout.contains(rule)
            && lab.rows("out/grades.csv", &["participant", "file_rule"])[1] == format!("2|{rule}")
    );
}
