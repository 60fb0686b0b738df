//! A study with two conditions and two seeded faults, its simulated submissions, and the check of their grades.

use std::{
    collections::{BTreeMap, HashMap},
    fmt::Write,
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use sheetlab_model::Address;

use crate::{
    ledger::{Flaws, Inputs, Ledger},
    workbook::{self, Edit, Written},
};

/// Participants take these in turn.
pub const EDITS: [&[Edit]; 6] = [
    &[],
    &[Edit::Insert],
    &[Edit::Move],
    &[Edit::Sort],
    &[Edit::Reword],
    &[Edit::Insert, Edit::Move, Edit::Sort, Edit::Reword],
];

pub const TOLERANCE: f64 = 0.005;

const HEAD: &str = r#"format = 1
title = "Order ledger (simulated participants)"
simulated = true
seed = 1

[workbooks]
reference = "reference.xlsx"
solution = "solution.xlsx"
submissions = "submissions"

[participants]
file = "participants.csv"
id = "participant"
condition = "group"

[[condition]]
name = "protected"
rules = "all"
scenarios = true

[[condition]]
name = "unprotected"
rules = "guardian"

[[scenario]]
name = "clearance sale"
inputs = { discount = 0.4, tax_rate = 0.07, threshold = 99.9999, quantity = 12 }
check = ["net", "gross", "order_net"]

[[hypothesis]]
name = "H1"
outcome = "wrong_outputs"
compare = ["protected", "unprotected"]
"#;

type Outputs = BTreeMap<&'static str, f64>;

pub struct Submission {
    id: String,
    pub file: PathBuf,
    pub cells: BTreeMap<&'static str, Address>,
    /// What it gives in each hidden scenario.
    pub outputs: Vec<Outputs>,
}

pub struct Cohort {
    pub folder: PathBuf,
    pub submissions: Vec<Submission>,
    ledger: Ledger,
    expected: Vec<Outputs>,
}

fn outputs(ledger: &Ledger, flaws: Flaws) -> Vec<Outputs> {
    Inputs::scenarios().map(|inputs| ledger.figures(inputs, flaws, false).outputs).collect()
}

fn id(index: usize) -> String {
    format!("p{index:05}")
}

fn study_file(reference: &Written, solution: &Written) -> Result<String> {
    let mut text = format!("tolerance = {TOLERANCE}\n{HEAD}");
    let is_input = |id: &str| Inputs::SAVED.by_id().iter().any(|(input, _)| *input == id);
    for (table, inputs) in [("inputs", true), ("outputs", false)] {
        writeln!(text, "\n[{table}]")?;
        for (id, address) in solution.cells.iter().filter(|(id, _)| is_input(id) == inputs) {
            writeln!(text, "{id} = \"{address}\"")?;
        }
    }
    for (index, (cell, formula)) in reference.faults.iter().enumerate() {
        writeln!(text, "\n[[fault]]\nid = \"fault-{index}\"\ncell = \"{cell}\"\nformula = \"={formula}\"")?;
    }
    for (index, inputs) in Inputs::scenarios().enumerate() {
        let inputs = inputs.by_id().map(|(id, value)| format!("{id} = {value}")).join(", ");
        writeln!(text, "\n[[hidden]]\nname = \"scenario {index}\"\ninputs = {{ {inputs} }}")?;
    }
    Ok(text)
}

impl Cohort {
    /// The participants' table lists one more, who hands in late.
    pub fn write(folder: &Path, ledger: Ledger, files: usize) -> Result<Self> {
        fs::create_dir_all(folder.join("submissions"))?;
        let write = |name, flaws| workbook::write(&folder.join(name), &ledger, Inputs::SAVED, flaws, &[]);
        let reference = write("reference.xlsx", Flaws { no_shipping: true, ..Flaws::default() })?;
        let solution = write("solution.xlsx", Flaws::default())?;
        fs::write(folder.join("study.toml"), study_file(&reference, &solution)?)?;
        let mut table = String::from("participant,group\n");
        for index in 0..=files {
            writeln!(table, "{},{}", id(index), ["protected", "unprotected"][index % 2])?;
        }
        fs::write(folder.join("participants.csv"), table)?;

        let expected = outputs(&ledger, Flaws::default());
        let cohort = Self { folder: folder.to_owned(), submissions: Vec::new(), ledger, expected };
        let submissions =
            (0..files).into_par_iter().map(|index| cohort.submit(index)).collect::<Result<_>>()?;
        Ok(Self { submissions, ..cohort })
    }

    pub fn study(&self) -> PathBuf {
        self.folder.join("study.toml")
    }

    pub fn hand_in_late(&mut self) -> Result<()> {
        self.submissions.push(self.submit(self.submissions.len())?);
        Ok(())
    }

    fn submit(&self, index: usize) -> Result<Submission> {
        let flaws =
            Flaws { tax_twice: index % 5 == 1, no_discount: index % 7 == 3, no_shipping: index % 11 == 5 };
        // Each leaves another value in an input, so no two files are the same.
        let inputs = Inputs { tax_rate: 0.1 + index as f64 / 1e5, ..Inputs::SAVED };
        let file = self.folder.join("submissions").join(id(index) + ".xlsx");
        let cells = workbook::write(&file, &self.ledger, inputs, flaws, EDITS[index % EDITS.len()])?.cells;
        Ok(Submission { id: id(index), file, cells, outputs: outputs(&self.ledger, flaws) })
    }

    fn wrong_outputs(&self, submission: &Submission) -> usize {
        let is_wrong = |id: &&&str| {
            let mut scenarios = self.expected.iter().zip(&submission.outputs);
            scenarios.any(|(right, given)| {
                given.get(*id).is_none_or(|value| (value - right[*id]).abs() > TOLERANCE)
            })
        };
        self.expected[0].keys().filter(is_wrong).count()
    }

    /// Fails on a wrong grade or cell, and gives the number of files that did not go to review.
    pub fn check(&self, out: &Path) -> Result<usize> {
        let grades = rows(&out.join("grades.csv"), ["verdict", "wrong_outputs"])?;
        let cells = rows(&out.join("cells.csv"), ["cell", "address"])?;
        let mut decided = 0;
        for submission @ Submission { id, .. } in &self.submissions {
            let grade = &grades.get(id).with_context(|| format!("{id} has no grade"))?[0];
            if grade[0] == "review" {
                continue;
            }
            let wrong = self.wrong_outputs(submission);
            let truth = [if wrong == 0 { "correct" } else { "wrong" }.to_owned(), wrong.to_string()];
            ensure!(*grade == truth, "{id} in {} is graded {grade:?}, but is {truth:?}", out.display());
            for [cell, found] in cells.get(id).with_context(|| format!("{id} has no cells"))? {
                let truth = submission.cells.get(cell.as_str());
                ensure!(
                    found.parse().ok().as_ref() == truth,
                    "{cell} of {id} is found at `{found}`, not {truth:?}"
                );
            }
            decided += 1;
        }
        // A file that goes to review is not calculated, so many of them would flatter the time.
        ensure!(
            5 * decided >= 4 * self.submissions.len(),
            "only {decided} files are decided in {}",
            out.display()
        );
        Ok(decided)
    }
}

/// Two columns of a table, by participant.
fn rows(path: &Path, columns: [&str; 2]) -> Result<HashMap<String, Vec<[String; 2]>>> {
    let mut rows: HashMap<_, Vec<_>> = HashMap::new();
    for row in csv::Reader::from_path(path)?.deserialize() {
        let row: HashMap<String, String> = row?;
        rows.entry(row["participant"].clone()).or_default().push(columns.map(|column| row[column].clone()));
    }
    Ok(rows)
}
