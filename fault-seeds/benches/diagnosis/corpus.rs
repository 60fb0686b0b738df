//! Reads the one-fault cases of a folder, and rebuilds a solution for each.
//!
//! The workbooks are in `files`. `cases.csv` has the columns `file`, `expect` (`CELL=VALUE`), `right` and `faulty`,
//! with `;` between cells. Files named `BASE_x_y.xlsx` with the same `BASE` are siblings. A case is left out unless
//! its rebuilt solution gives every expected and right value.

use std::{collections::BTreeSet, fs, path::Path};

use rand::{SeedableRng, rngs::ChaCha8Rng, seq::SliceRandom};
use serde::Deserialize;
use sheetlab_fault_seeds::{
    diagnosis::{Problem, Test},
    mutants,
};
use sheetlab_inspect::Expected;
use sheetlab_model::{Tolerance, Value};
use sheetlab_workbook::{Calculator, CellRef, Patch, SavedValues, Workbook};

use crate::Result;

/// The faults that are seeded into each base workbook.
const SEEDED: usize = 4;

#[derive(Deserialize)]
struct Row {
    file: String,
    expect: String,
    right: String,
    faulty: String,
}

pub struct Case {
    pub book: Workbook,
    pub solution: Workbook,
    pub problem: Problem,
    pub faulty: CellRef,
    /// The base workbook's name, if the solution has the right formula and not only the right value.
    base: Option<String>,
}

impl Row {
    /// `area` for `area_2Faults_Fault1.xlsx`.
    fn base(&self) -> &str {
        self.file.rsplitn(3, '_').last().unwrap_or_default()
    }

    fn open(&self, folder: &Path) -> Result<Workbook> {
        let read =
            || -> Result<_> { Ok(Workbook::from_bytes(fs::read(folder.join("files").join(&self.file))?)?) };
        read().map_err(|error| format!("{}: {error}", self.file).into())
    }

    fn test(&self, book: &Workbook) -> Result<Test> {
        let mut test = Test::default();
        for check in self.expect.split_terminator(';') {
            let (address, text) = check.split_once('=').ok_or("`expect` needs CELL=VALUE")?;
            test.expected
                .insert(find(book, address)?, exactly(text.parse::<f64>().map_or(text.into(), Value::from)));
        }
        test.right =
            self.right.split_terminator(';').map(|address| find(book, address)).collect::<Result<_>>()?;
        Ok(test)
    }
}

fn find(book: &Workbook, address: &str) -> Result<CellRef> {
    Ok(book.find(&address.parse()?).ok_or_else(|| format!("there is no sheet for {address}"))?)
}

fn exactly(value: Value) -> Expected {
    Expected::Value { value, tolerance: Tolerance::default() }
}

fn one_fault(test: Test) -> Problem {
    let mut problem = Problem::new(vec![test]);
    problem.max_faults = 1;
    problem
}

fn with_formula(book: &Workbook, cell: CellRef, text: &str) -> Result<Workbook> {
    Ok(Workbook::from_bytes(Patch::new(book).set_formula(cell, text).write(SavedValues::Refreshed)?)?)
}

fn solves(solution: &Workbook, book: &Workbook, test: &Test) -> bool {
    let (mut after, mut before) = (Calculator::new(solution), Calculator::new(book));
    test.expected
        .iter()
        .all(|(&cell, expected)| after.value(cell).is_ok_and(|value| expected.accepts(&value)))
        && test.right.iter().all(|&cell| after.value(cell) == before.value(cell))
}

/// The faulty cell gets the formula of a sibling whose faults lie elsewhere or, failing that, its expected value.
pub fn read(folder: &Path) -> Result<Vec<Case>> {
    let table = folder.join("cases.csv");
    let mut reader =
        csv::Reader::from_path(&table).map_err(|error| format!("{}: {error}", table.display()))?;
    let rows: Vec<Row> = reader.deserialize().collect::<csv::Result<_>>()?;
    let mut cases = Vec::new();
    for row in rows.iter().filter(|row| !row.faulty.contains(';')) {
        let book = row.open(folder)?;
        let (faulty, test) = (find(&book, &row.faulty)?, row.test(&book)?);
        let mut mends = Vec::new();
        for sibling in rows.iter().filter(|other| other.base() == row.base()) {
            if !sibling.faulty.split(';').any(|cell| cell == row.faulty) {
                let other = sibling.open(folder)?;
                let formula = other.cell(find(&other, &row.faulty)?).and_then(|cell| cell.formula.as_ref());
                mends.extend(
                    formula.map(|formula| (formula.text_at(faulty.position), Some(row.base().to_owned()))),
                );
            }
        }
        if let Some(Expected::Value { value: Value::Number(number), .. }) = test.expected.get(&faulty) {
            mends.push((number.to_string(), None));
        }
        let mut mended = mends
            .into_iter()
            .filter_map(|(text, base)| Some((with_formula(&book, faulty, &text).ok()?, base)));
        match mended.find(|(solution, _)| solves(solution, &book, &test)) {
            Some((solution, base)) => {
                cases.push(Case { book, solution, problem: one_fault(test), faulty, base })
            }
            None => println!("{} is left out: no solution can be rebuilt", row.file),
        }
    }
    let from_siblings = cases.iter().filter(|case| case.base.is_some()).count();
    println!(
        "\nSolutions: {from_siblings} from a sibling's formula, {} from the expected value",
        cases.len() - from_siblings
    );
    Ok(cases)
}

/// Draws formulas from one solution of each base workbook, and gives each a mutation that a checked cell shows.
pub fn reseed(cases: &[Case], seed: u64) -> Result<Vec<Case>> {
    let (mut random, mut bases, mut seeded) = (ChaCha8Rng::seed_from_u64(seed), BTreeSet::new(), Vec::new());
    for Case { solution, problem, .. } in
        cases.iter().filter(|case| case.base.as_ref().is_some_and(|base| bases.insert(base)))
    {
        let mut calculator = Calculator::new(solution);
        let checked = problem.tests[0].expected.keys().chain(&problem.tests[0].right);
        let expected = checked.filter_map(|&cell| Some((cell, exactly(calculator.value(cell).ok()?))));
        let test = Test::new([].into(), expected.collect());
        let mut cells: Vec<_> = solution.formulas().map(|(cell, _)| cell).collect();
        cells.shuffle(&mut random);
        let mutate = |cell| {
            let mut mutants = mutants(solution, cell);
            mutants.shuffle(&mut random);
            mutants.into_iter().filter(|mutant| mutant.formula().is_some()).find(|mutant| {
                mutant.apply(&mut calculator);
                let shows = (test.expected.iter()).any(|(&cell, expected)| {
                    calculator.value(cell).is_ok_and(|value| !expected.accepts(&value))
                });
                mutant.undo(&mut calculator);
                shows
            })
        };
        for mutant in cells.into_iter().filter_map(mutate).take(SEEDED) {
            let book = with_formula(solution, mutant.cell, &mutant.content.formula_text())?;
            let (solution, mut problem) = (solution.clone(), problem.clone());
            problem.tests = vec![test.clone()];
            seeded.push(Case { book, solution, problem, faulty: mutant.cell, base: None });
        }
    }
    Ok(seeded)
}
