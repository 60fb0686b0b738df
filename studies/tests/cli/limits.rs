//! A file past a limit gets a verdict that names the limit, and every other file is graded.

use std::io::{Cursor, Write};

use crate::lab::{GROSS, Lab, NET, STUDY, order, workbook};

fn lab(limits: &str, odd: &[u8]) -> Lab {
    let lab = Lab::new(&format!("{STUDY}[limits]\n{limits}"));
    lab.write("in/a.xlsx", order(NET, GROSS)).write("in/m.xlsx", odd).write("in/z.xlsx", order(NET, "=B4"));
    lab
}

fn assert_refused(lab: &Lab, limit: &str) {
    assert_eq!(lab.rows("out/grades.csv", &["verdict"]), ["correct", "unreadable", "wrong"], "{limit}");
    let reason = &lab.rows("out/grades.csv", &["reason"])[1];
    assert!(reason.contains(&format!("(the limit `{limit}`)")), "{reason}");
}

/// A correct order whose gross total also reads `count` cells with this content.
fn burdened(content: &str, count: usize) -> Vec<u8> {
    let gross = format!("=B4*1.2+0*SUM(B7:B{})", 6 + count);
    let mut rows = vec![
        ("Price", "4"),
        ("Quantity", "3"),
        ("", ""),
        ("Net total", NET),
        ("Gross total", &gross),
        ("", ""),
    ];
    rows.extend(vec![("Side sum", content); count]);
    workbook(&rows)
}

/// The files with a further part of this many zeros.
fn padded(zip: Vec<u8>, bytes: usize, method: zip::CompressionMethod) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new_append(Cursor::new(zip)).unwrap();
    zip.start_file("padding.bin", zip::write::SimpleFileOptions::default().compression_method(method))
        .unwrap();
    zip.write_all(&vec![0; bytes]).unwrap();
    zip.finish().unwrap().into_inner()
}

#[test]
fn each_limit_on_size_can_be_set() {
    use zip::CompressionMethod::{Deflated, Stored};
    let long_label = workbook(&[
        ("Price", "4"),
        ("Quantity", "3"),
        (&"x".repeat(50), "0"),
        ("Net total", NET),
        ("Gross total", GROSS),
    ]);
    for (limit, too_low, enough, file) in [
        ("file_mb", 1, 2, padded(order(NET, GROSS), 1_500_000, Stored)),
        ("unpacked_mb", 1, 2, padded(order(NET, GROSS), 1_500_000, Deflated)),
        ("cells", 11, 12, burdened("1", 2)),
        ("formula_length", 9, 10, order(NET, "=B4*1.2+0+0")),
        ("formula_nesting", 2, 3, order(NET, "=(((B4)))*1.2")),
        ("text_length", 49, 50, long_label),
    ] {
        let lab = lab(&format!("{limit} = {too_low}"), &file);
        assert_eq!(lab.run("grade .").status, 1, "{limit}");
        assert_refused(&lab, limit);
        lab.write("study.toml", format!("{STUDY}[limits]\n{limit} = {enough}"));
        assert!(lab.run("analyze .").stderr.contains("the study file changed"), "{limit}");
        lab.run("grade .");
        assert_eq!(lab.rows("out/grades.csv", &["verdict"]), ["correct", "correct", "wrong"], "{limit}");
    }
}

#[test]
fn a_limit_that_is_no_count_is_an_error_at_its_line() {
    for limit in ["seconds = 0", "cells = 5e6", "text_length = \"9\""] {
        let run = lab(limit, &[]).run("grade . --json");
        let error = &run.problems("errors")[0];
        assert!(
            run.status == 2 && error.starts_with("21: ") && error.contains("a whole number from 1"),
            "{run:?}"
        );
    }
}

#[test]
fn a_calculation_that_does_not_end_is_ended() {
    let lab = lab("seconds = 3", &burdened("=SUMPRODUCT(LEN(REPT(\"x\",20000+0*ROW(A1:A9000))))", 5000));
    // One worker, so that the last file needs a new one.
    let run = lab.run_with("run .", &[("SHEETLAB_SOFFICE", "none"), ("RAYON_NUM_THREADS", "1")]);
    assert_eq!(run.status, 1, "{run:?}");
    // Wine 8.0 does not tell another process's processor time, so there the clock ends the worker.
    let is_under_wine = cfg!(windows) && std::env::var_os("WINEPREFIX").is_some();
    if is_under_wine && lab.rows("out/grades.csv", &["reason"])[1].contains("stalled for 60 s") {
        assert_eq!(lab.rows("out/grades.csv", &["verdict"]), ["correct", "review", "wrong"]);
        return;
    }
    assert_refused(&lab, "seconds");
    assert_eq!(lab.run("package .").status, 0);
}

#[test]
fn a_calculation_that_fills_the_memory_is_ended() {
    let lab = lab(
        "memory_mb = 250\nseconds = 600",
        &burdened("=SUMPRODUCT(--ISTEXT(REPT(\"x\",32000+0*ROW(A1:A60000))))", 1),
    );
    lab.run("grade .");
    assert_refused(&lab, "memory_mb");
}

#[test]
fn a_file_past_its_share_of_the_memory_is_graded_alone() {
    // Eight workers have 250 MB each, and this file takes about 400.
    let lab = lab("seconds = 600", &burdened("=SUMPRODUCT(--ISTEXT(REPT(\"x\",32000+0*ROW(A1:A12000))))", 1));
    for id in 0..5 {
        lab.write(&format!("in/z{id}.xlsx"), order(NET, "=B4"));
    }
    lab.run_with("grade .", &[("SHEETLAB_SOFFICE", "none"), ("RAYON_NUM_THREADS", "8")]);
    assert_eq!(lab.rows("out/grades.csv", &["participant", "verdict"])[1], "m|correct");
}

#[test]
fn a_zip_that_grows_past_the_limit_is_not_opened() {
    let empty = zip::ZipWriter::new(Cursor::new(Vec::new())).finish().unwrap().into_inner();
    let lab = Lab::new(&format!("{STUDY}{}[limits]\nunpacked_mb = 1", crate::lab::PARTICIPANTS));
    lab.write("people.csv", "id\na\nm\nz\n")
        .write("in/a.xlsx", order(NET, GROSS))
        .write("in/z.xlsx", order(NET, "=B4"));
    lab.write("in/m.zip", padded(empty, 3_000_000, zip::CompressionMethod::Deflated)).run("grade .");
    assert_refused(&lab, "unpacked_mb");

    let run = lab.write("in/export.zip", lab.read("in/m.zip")).run("grade .");
    let said = run.stdout + &run.stderr;
    assert!(said.lines().any(|line| line.contains("export.zip") && line.contains("`unpacked_mb`")), "{said}");
}

/// The stand-in for LibreOffice is a shell script.
#[cfg(unix)]
mod with_a_libreoffice_that_hangs {
    use std::{fs, os::unix::fs::PermissionsExt, process::Command, thread, time::Duration};

    use sysinfo::{Pid, ProcessStatus, System};

    use super::*;

    /// As a Snap's launcher does, it starts another process and waits for it.
    fn hanging(limits: &str) -> Lab {
        let lab = lab(limits, &order(NET, "=B4*1.2+0*LEN(BAHTTEXT(B4))"));
        let script = format!("#!/bin/sh\nsleep 600 &\necho $! >'{}'\nwait\n", lab.path("pid").display());
        // Written by another process, since a file that a test's thread has open cannot be run.
        assert!(
            Command::new("cp")
                .arg(lab.write("script", script).path("script"))
                .arg(lab.path("office"))
                .status()
                .unwrap()
                .success()
        );
        fs::set_permissions(lab.path("office"), fs::Permissions::from_mode(0o755)).unwrap();
        lab
    }

    fn wait_for<T>(what: &str, look: impl Fn() -> Option<T>) -> T {
        let mut looks = (0..1200).map(|_| thread::sleep(Duration::from_millis(50)));
        looks.find_map(|()| look()).unwrap_or_else(|| panic!("{what} never came"))
    }

    fn started(lab: &Lab) -> Pid {
        wait_for("the start of LibreOffice", || fs::read_to_string(lab.path("pid")).ok()?.trim().parse().ok())
    }

    fn assert_ends(process: Pid) {
        let is_running =
            || System::new_all().process(process).is_some_and(|it| it.status() != ProcessStatus::Zombie);
        wait_for("the end of LibreOffice", || (!is_running()).then_some(()));
    }

    #[test]
    fn waiting_is_not_held_against_the_file_and_the_clock_ends_it() {
        let lab = hanging("seconds = 1");
        lab.run_with("grade .", &[("SHEETLAB_SOFFICE", lab.path("office").to_str().unwrap())]);
        let grades = lab.rows("out/grades.csv", &["verdict", "reason"]);
        assert!(grades[1].starts_with("review|the work on this file stalled for 20 s"), "{grades:?}");
        assert_ends(started(&lab));
    }

    #[test]
    fn a_killed_run_leaves_no_process_and_no_result() {
        let lab = hanging("seconds = 600");
        let mut command = Command::new(env!("CARGO_BIN_EXE_sheetlab"));
        command
            .arg("grade")
            .arg(lab.path(""))
            .env("SHEETLAB_SOFFICE", lab.path("office"))
            .env("TMPDIR", lab.path(""));
        let mut run = command.spawn().unwrap();
        let office = started(&lab);
        run.kill().and_then(|()| run.wait()).unwrap();
        assert_ends(office);
        let names = || {
            let entries = fs::read_dir(lab.path("out")).unwrap();
            let mut names =
                Vec::from_iter(entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()));
            names.sort();
            names
        };
        assert!(names().iter().all(|name| name.starts_with(".sheetlab-")), "{:?}", names());
        lab.run("grade .");
        assert_eq!(names(), [".sheetlab-cache", "cells.csv", "checks.csv", "grades.csv", "grades.jsonl"]);
    }
}
