//! Measures how well suggested scenarios kill mutants that they were not chosen for.
//!
//! For each seed, the tariff solution's mutants are split at random. Scenarios are suggested from one half,
//! and scored on those of the other half that random scenarios can kill.
//!
//! `cargo run --release --example held_out_mutants -- 1 2 3`

use std::{collections::BTreeMap, env, fs, path::Path};

use anyhow::{Context, Result};
use rand::{SeedableRng, rngs::ChaCha8Rng, seq::SliceRandom};
use serde::Deserialize;
use sheetlab_fault_seeds::{
    domains, mutants,
    mutation::{Alteration, Suite, Until},
    random_scenarios,
    suggest::Request,
};
use sheetlab_model::{CellId, Role, StudyCell, Tolerance, Value};
use sheetlab_workbook::Workbook;

const SUGGESTED: usize = 12;
const RANDOM: usize = 1000;

/// The parts of the study file that the measurement needs.
#[derive(Deserialize)]
struct Study {
    tolerance: f64,
    inputs: toml::Table,
    outputs: toml::Table,
    scenario: Vec<Scenario>,
}

#[derive(Deserialize)]
struct Scenario {
    inputs: BTreeMap<String, f64>,
}

fn main() -> Result<()> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tariff");
    let study: Study = toml::from_str(&fs::read_to_string(folder.join("study.toml"))?)?;
    let solution = Workbook::from_bytes(fs::read(folder.join("solution.xlsx"))?)?;
    let accepted = Workbook::from_bytes(fs::read(folder.join("accepted.xlsx"))?)?;
    let mut cells = Vec::new();
    for (role, table) in [(Role::Input, &study.inputs), (Role::Output, &study.outputs)] {
        for (id, address) in table {
            let address = address.as_str().context("a cell is given as a table")?.parse()?;
            let tolerance = Tolerance { absolute: study.tolerance, relative: 0.0 };
            cells.push(StudyCell::new(id.as_str().into(), role, address, tolerance));
        }
    }
    let visible = Vec::from_iter(study.scenario.iter().map(|scenario| {
        let inputs = scenario.inputs.iter().map(|(id, &value)| (id.as_str().into(), value.into()));
        BTreeMap::<CellId, Value>::from_iter(inputs)
    }));
    let domains = domains(&solution, &cells, &BTreeMap::new(), &Vec::from_iter(&visible));
    let outputs = cells.iter().filter(|cell| cell.role == Role::Output);
    let mut feeding = Vec::from_iter(solution.cone(outputs.filter_map(|cell| solution.find(&cell.address))));
    feeding.retain(|&cell| domains.iter().all(|input| input.cell != cell));
    feeding.sort();
    let formulas = solution.formulas().map(|(cell, _)| cell);
    let formulas = Vec::from_iter(formulas.filter(|cell| feeding.contains(cell)));
    let all = Vec::from_iter(feeding.iter().flat_map(|&cell| mutants(&solution, cell)));

    println!("seed\tscenarios\theld out\tkillable\tkilled\tshare\tby as many random ones");
    for seed in env::args().skip(1) {
        let seed = seed.parse().context("give the seeds as whole numbers")?;
        let mut order = Vec::from_iter(0..all.len());
        order.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
        let (known, held_out) = order.split_at_mut(all.len() / 2);
        let [known, held_out] = [known, held_out].map(|half| {
            half.sort_unstable();
            Vec::from_iter(half.iter().map(|&place| Alteration::from(&all[place])))
        });
        let mut request = Request::new(&solution, &cells, &domains);
        (request.accepted, request.formulas, request.mutants) = (vec![&accepted], &formulas, &known);
        (request.most, request.seed) = (SUGGESTED, seed);
        let suggested = request.suggest()?.scenarios;
        let random = random_scenarios(&domains, &[], RANDOM, seed).into_iter().map(|scenario| {
            request.case(&Vec::from_iter(domains.iter().map(|input| scenario.inputs[&input.id].clone())))
        });
        let by_random = Suite::new(&solution, random.collect()).run(&held_out, Until::FirstKill);
        let killable = held_out.iter().zip(&by_random).filter(|(_, outcome)| !outcome.kills().is_empty());
        let killable = Vec::from_iter(killable.map(|(mutant, _)| mutant.clone()));
        let cases = suggested.iter().map(|(case, _)| request.case(&case.values)).collect();
        let outcomes = Suite::new(&solution, cases).run(&killable, Until::FirstKill);
        let killed = outcomes.iter().filter(|outcome| !outcome.kills().is_empty()).count();
        let early =
            by_random.iter().flat_map(|outcome| outcome.kills()).filter(|&&case| case < suggested.len());
        let percent = |count: usize| 100.0 * count as f64 / killable.len() as f64;
        println!(
            "{seed}\t{}\t{}\t{}\t{killed}\t{:.2}%\t{:.2}%",
            suggested.len(),
            held_out.len(),
            killable.len(),
            percent(killed),
            percent(early.count())
        );
    }
    Ok(())
}
