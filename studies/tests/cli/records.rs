//! Assignments, frozen plans and kits when a command fails or another one runs beside it.

use std::{fs, thread};

use crate::lab::{Lab, PARTICIPANTS, STUDY};

const CONDITIONS: &str = "[[condition]]\nname = 'guarded'\nrules = 'sif'\n[[condition]]\nname = 'plain'\n";

#[test]
fn a_freeze_that_was_killed_before_its_plan_can_be_run_again() {
    let lab = Lab::new(STUDY);
    assert_eq!(lab.run("freeze .").status, 0);
    let plan = lab.read("study.frozen-1.json");
    fs::remove_file(lab.path("study.frozen-1.json")).unwrap();
    assert_eq!(lab.run("freeze .").status, 0);
    assert_eq!(lab.read("study.frozen-1.json"), plan);

    fs::remove_file(lab.path("study.frozen-1.json")).unwrap();
    let run = lab.write("study.toml", STUDY.replace("100", "200")).run("freeze .");
    assert!(run.status == 2 && run.stderr.contains("is from an earlier freeze"), "{run:?}");
}

#[test]
fn of_rounds_that_are_drawn_at_once_only_one_is_announced() {
    let lab = Lab::new(&format!("{STUDY}{PARTICIPANTS}{CONDITIONS}"));
    lab.write("people.csv", "id\nA\nB\nC\nD\n");
    let runs = thread::scope(|scope| {
        [(); 4].map(|()| scope.spawn(|| lab.run("assign ."))).map(|run| run.join().unwrap())
    });
    assert_eq!(runs.iter().filter(|run| run.stdout.contains("Added 4")).count(), 1, "{runs:?}");
    let stored = String::from_utf8(lab.read("study.assignments.toml")).unwrap();
    assert_eq!(stored.matches("[[assigned]]").count(), 4);
}

#[test]
fn a_kit_that_cannot_be_finished_has_no_workbook_to_hand_out() {
    let lab = Lab::new(&format!("{STUDY}{CONDITIONS}"));
    assert_eq!(lab.run("prepare .").status, 0);
    // A folder in a file's place fails its write on every system.
    fs::remove_file(lab.path("out/kits/guarded/task/inspection.kit")).unwrap();
    let run = lab.write("out/kits/guarded/task/inspection.kit/in the way", "").run("prepare .");
    assert!(run.status == 2 && run.stderr.contains("inspection.kit cannot be written"), "{run:?}");
    assert_eq!(fs::read_dir(lab.path("out/kits/guarded/task")).unwrap().count(), 1);
}

/// A limit on the size of files stands for a full disk. The write fails if the signal is ignored, and otherwise
/// the process is killed in the middle of it.
#[cfg(unix)]
#[test]
fn a_full_disk_or_a_kill_leaves_the_earlier_assignments_and_no_half_plan() {
    let lab = Lab::new(&format!("{STUDY}{PARTICIPANTS}{CONDITIONS}"));
    assert_eq!(lab.write("people.csv", "id\nA\nB\n").run("assign .").status, 0);
    let earlier = lab.read("study.assignments.toml");
    lab.write("people.csv", (0..40).fold("id\nA\nB\n".to_owned(), |ids, id| format!("{ids}P{id}\n")));
    for (signal, status) in [("trap '' XFSZ", Some(2)), ("ulimit -c 0", None)] {
        for command in ["assign", "freeze"] {
            let mut shell = std::process::Command::new("sh");
            shell.args(["-c", &format!("{signal}; ulimit -f 1; exec \"$0\" {command} .")]);
            let run = shell.arg(env!("CARGO_BIN_EXE_sheetlab")).current_dir(lab.path("")).output().unwrap();
            assert_eq!(run.status.code(), status, "{run:?}");
        }
        assert_eq!(lab.read("study.assignments.toml"), earlier);
        assert!(!lab.path("study.frozen-1.json").exists() && !lab.path("study.frozen-1.md").exists());
    }
    assert!(lab.run("assign .").stdout.contains("Added 40 assignments to the 2"));
    assert_eq!(lab.run("freeze .").status, 0);
}
