//! The files of a study, read by the program itself.

use std::{fs, process::Command};

use rand::seq::IndexedRandom;
use sha2::{Digest, Sha256};

use crate::{Rng, fuzz, mutate::mutated, workbooks};

const STUDY: &str = r#"format = 1
seed = 7
tolerance = 0.005
[workbooks]
reference = "order.xlsx"
submissions = "in"
[participants]
file = "people.csv"
id = "id"
[[participants.diary]]
file = "diary.csv"
id = "who"
start = "from"
end = "to"
activity = "activity"
[inputs]
price = { cell = "Order!B1", labels = ["Cost"] }
quantity = "Order!B2"
stock = "List!B2:B3"
[outputs]
net = "Order!B4"
gross = "Order!B5"
[[fault]]
id = "tax"
cell = "Order!B5"
formula = "=B4*1.1"
[[condition]]
name = "guarded"
rules = "sif"
scenarios = true
validations = true
[[condition]]
name = "plain"
[[scenario]]
name = "ten"
inputs = { price = 10 }
expected = { net = { min = 1, max = 40 } }
[[validation]]
name = "prices"
headers = "List!A1:B1"
until = "List!A4"
then = { column = "Price", at_least = 1, matches = "[0-9]{1}" }
[[hidden]]
name = "bulk"
kind = "regression"
inputs = { price = 2.5, quantity = 100 }
[[pretest.question]]
column = "skill"
weight = 20
points = { low = 3, high = 5 }
[[hypothesis]]
name = "H1"
outcome = "wrong_outputs"
compare = ["guarded", "plain"]
"#;

const ASSIGNMENTS: &str = r#"format = 1
[[round]]
number = 1
size = 1
rules = { balance = ["pretest_score"] }
[[assigned]]
id = "P1"
round = 1
seed = 7
score = 60.0
condition = "guarded"
"#;

const LOG: &str = r#"{"format":1,"time":"2026-03-01T09:30:00.000Z","event":"start","sheetlab":"0.1.0","kit":"a"}
{"format":1,"time":"2026-03-01T09:31:00.000Z","event":"inspection","number":1,"sha256":"a","findings":1,"changed":[],"gone":[1]}
{"format":1,"time":"2026-03-01T09:32:00.000Z","event":"seen","inspection":1}
{"format":1,"time":"2026-03-01T09:33:00.000Z","event":"suspect","cell":"Order!B5"}
{"format":1,"time":"2026-03-01T09:40:00.000Z","event":"end"}
"#;

/// Each file, and a command that reads it.
const FILES: [(&str, &str, &str); 8] = [
    ("study.toml", STUDY, "prepare ."),
    ("study.assignments.toml", ASSIGNMENTS, "assign ."),
    ("people.csv", "id,skill\nP1,low\nP2,high\n", "assign ."),
    (
        "diary.csv",
        "who,from,to,activity\nP1,9:05,10:30:15,edit\nP1,11.30 pm,11:50 pm,test\nP2,2026-03-01 09:30,2026-03-01T10:00,edit\n",
        "assign .",
    ),
    ("study.decisions.toml", include_str!("../cli/formats/decisions-1.toml"), "grade ."),
    ("in/P1.sheetlog", LOG, "grade ."),
    ("labels.csv", "file,cell\norder.xlsx,Order!B5\n", "score found.csv --labels labels.csv"),
    (
        "found.csv",
        "tool,file,sheet,cell\na,x/order.xlsx,Order,B4:B5\nb,order,,'Order'!$B$5\n",
        "score found.csv --labels labels.csv",
    ),
];

fn change_one_of(names: &'static [&str]) {
    let make = |rng: &mut Rng| {
        let name = names.choose(rng).unwrap();
        let (_, text, command) = FILES.iter().find(|(own, ..)| own == name).unwrap();
        (*name, mutated(rng, text), *command)
    };
    fuzz(20, make, |(changed, new, command)| {
        let (folder, book) = (tempfile::tempdir().unwrap(), workbooks::plain());
        let hash = String::from_iter(Sha256::digest(&book).iter().map(|byte| format!("{byte:02x}")));
        fs::create_dir(folder.path().join("in")).unwrap();
        for name in ["order.xlsx", "in/P1.xlsx"] {
            fs::write(folder.path().join(name), &book).unwrap();
        }
        for (name, text, _) in FILES {
            let text = if name == *changed { new } else { text };
            fs::write(folder.path().join(name), text.replace("HASH", &hash)).unwrap();
        }
        let mut program = Command::new(env!("CARGO_BIN_EXE_sheetlab"));
        program.current_dir(&folder).args(command.split(' ')).env("SHEETLAB_SOFFICE", "none");
        let run = program.output().unwrap();
        let errors = String::from_utf8_lossy(&run.stderr);
        assert!(!errors.contains("panicked"), "{}", errors.split_once("panicked").unwrap().1);
        assert!(matches!(run.status.code(), Some(0..=2)), "{}", run.status);
        run.status.code() != Some(2)
    });
}

#[test]
fn changed_study_files() {
    change_one_of(&["study.toml"]);
}

#[test]
fn changed_assignments_and_participants() {
    change_one_of(&["study.assignments.toml", "people.csv", "diary.csv"]);
}

#[test]
fn changed_decisions_and_logs() {
    change_one_of(&["study.decisions.toml", "in/P1.sheetlog"]);
}

#[test]
fn changed_findings_to_score() {
    change_one_of(&["labels.csv", "found.csv"]);
}
