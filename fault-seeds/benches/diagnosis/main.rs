//! Times a diagnosis of 100 formulas, and counts a simulated user's questions over a folder of workbooks.
//!
//! `cargo bench --bench diagnosis -- FOLDER [RUNS [WORK]]`.
//!
//! `FOLDER` is an absolute path, and [`corpus`] says what it holds. `RUNS` (20) is the number of random orders.
//! A `WORK` below the default bound of 10,000,000 shortens each search.

mod corpus;
mod speed;

use std::{env, error::Error, path::Path};

use rayon::prelude::*;
use sheetlab_fault_seeds::interview::{Comparison, Interview, Kinds, SimulatedUser};

use self::corpus::Case;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const SEED: u64 = 1;

fn main() -> Result<()> {
    speed::report()?;
    // Cargo adds `--bench`.
    let mut arguments = env::args().skip(1).filter(|argument| !argument.starts_with("--"));
    let Some(folder) = arguments.next() else { return Ok(()) };
    let runs = arguments.next().map_or(Ok(20), |runs| runs.parse())?;
    let mut cases = corpus::read(Path::new(&folder))?;
    if let Some(work) = arguments.next().map(|work| work.parse()).transpose()? {
        cases.iter_mut().for_each(|case| case.problem.max_work = work);
    }
    report("The folder's faults", &cases, runs);
    report("Faults seeded into its solutions", &corpus::reseed(&cases, SEED)?, runs);
    Ok(())
}

fn report(title: &str, cases: &[Case], runs: u64) {
    let at_output =
        cases.iter().filter(|case| case.problem.tests[0].expected.contains_key(&case.faulty)).count();
    println!("\n{title}: {} workbooks, {at_output} with the fault in a checked cell", cases.len());
    println!("questions  asked in  diagnoses   best  random  ratio  isolated");
    for kinds in [Kinds::Values, Kinds::Formulas, Kinds::Both] {
        let compare = |case: &Case| {
            let start = Interview::new(&case.book, case.problem.clone(), kinds);
            (start.candidates().len(), SimulatedUser(&case.solution).compare(&start, runs, SEED))
        };
        let mut results: Vec<_> = cases.par_iter().map(compare).collect();
        let isolated = results.iter().filter(|(_, comparison)| comparison.best.is_isolated).count();
        results.retain(|(_, comparison)| comparison.best.questions > 0);
        let mean =
            |of: fn(&(usize, Comparison)) -> f64| results.iter().map(of).sum::<f64>() / results.len() as f64;
        let (best, random) =
            (mean(|result| result.1.best.questions as f64), mean(|result| result.1.random_mean()));
        println!(
            "{:<9} {:>9} {:>10.1} {best:>6.2} {random:>7.2} {:>6.2} {isolated:>9}",
            format!("{kinds:?}"),
            results.len(),
            mean(|result| result.0 as f64),
            best / random,
        );
    }
}
