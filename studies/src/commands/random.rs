//! `sheetlab random`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::{Args, value_parser};
use serde_json::json;
use sheetlab_fault_seeds::random::{Budget, Failure, Judgement};

use super::TaskArgs;
use crate::{
    files::{hash::sha256, output::Output},
    grading::random::{self, Replay, Saved, Search, Target},
    study::Task,
    terminal::{Summary, counted, listed},
};

#[derive(Args)]
pub struct Random {
    #[command(flatten)]
    task: TaskArgs,
    #[command(flatten)]
    options: Options,
}

#[derive(Args)]
struct Options {
    /// The workbook to test [default: the solution]
    workbook: Option<PathBuf>,
    /// Test the handout, with its seeded faults
    #[arg(long, conflicts_with = "workbook")]
    handout: bool,
    /// The number of sequences
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u32).range(1..=1_000_000))]
    sequences: u32,
    /// The input changes in each sequence
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = value_parser!(u32).range(1..=1000))]
    steps: u32,
    /// The seed [default: the study's]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Run a saved sequence again, on its own workbook unless another is given
    #[arg(long, value_name = "FILE", conflicts_with_all = ["sequences", "steps", "seed"])]
    replay: Option<PathBuf>,
}

impl Random {
    pub fn run(self) -> Result<Summary> {
        let Self { task, options } = self;
        task.with_task(|task, out| {
            let target = match &options.workbook {
                Some(path) => Some(Target::file(path, task)?),
                None => options.handout.then_some(Target::Handout),
            };
            let budget = Budget::new(
                options.seed.unwrap_or(task.seed),
                options.sequences as usize,
                options.steps as usize,
            );
            match &options.replay {
                Some(file) => replay(task, file, target).with_context(|| file.display().to_string()),
                None => search(task, &target.unwrap_or(Target::Solution), budget, out),
            }
        })
    }
}

fn search(task: &Task, target: &Target, budget: Budget, out: &Output) -> Result<Summary> {
    let Search { accepted, outcome, untested } = random::search(task, target, budget)?;
    let mut text = format!(
        "Ran {} of {} on {} with seed {}{}: {}.",
        counted(budget.sequences, "sequence"),
        counted(budget.steps, "step"),
        target.name(),
        budget.seed,
        accepted.as_ref().map(|name| format!(", against {name}")).unwrap_or_default(),
        counted(outcome.failures.len(), "distinct failure"),
    );
    let mut failures = Vec::new();
    for failure in &outcome.failures {
        // Named by its content, so that no run replaces another's sequence.
        let saved = Saved::text(task, target, accepted.as_deref(), failure)?;
        let file = out.write(format!("random/{}.toml", &sha256(saved.as_bytes())[..8]), saved.as_bytes())?;
        text += &described(failure, &file);
        let steps = failure.steps.iter().map(|step| json!({ "input": step.input, "value": step.value }));
        let symptoms =
            failure.symptoms.iter().map(|(own, values)| json!({ "symptom": own, "detail": values }));
        failures.push(json!({
            "file": file,
            "sequences": failure.sequences,
            "steps": Vec::from_iter(steps),
            "symptoms": Vec::from_iter(symptoms),
        }));
    }
    let undecided =
        outcome.undecided.iter().map(|(why, &count)| format!("in {}, {why}", counted(count, "state")));
    let untested: Vec<_> = untested.into_iter().chain(undecided).collect();
    if !untested.is_empty() {
        text += &format!("\n\nNeither passed nor failed:{}", listed(untested.iter().cloned(), "--json"));
    }
    let needs_attention = !failures.is_empty() || !untested.is_empty();
    let json = json!({
        "workbook": target,
        "accepted": accepted,
        "seed": budget.seed,
        "failures": failures,
        "untested": untested,
    });
    Ok(Summary { text, json, needs_attention })
}

fn described(failure: &Failure, file: &Path) -> String {
    let steps = match Vec::from_iter(failure.steps.iter().map(ToString::to_string)).join(", ") {
        steps if steps.is_empty() => "On the solution's own inputs".to_owned(),
        steps => format!("After {steps} (shrunk from {})", counted(failure.original.len(), "step")),
    };
    format!(
        "\n\n{steps}:{}\n  Seen in {}. Saved as {}",
        listed(failure.symptoms.iter().map(|(symptom, values)| format!("{symptom}: {values}")), "--json"),
        counted(failure.sequences, "sequence"),
        file.display(),
    )
}

fn replay(task: &Task, file: &Path, target: Option<Target>) -> Result<Summary> {
    let saved = Saved::read(file)?;
    let target = target.unwrap_or_else(|| saved.workbook.clone());
    let Replay { judged, untested } = random::replay(task, &saved, &target)?;
    let (result, verdict) = if judged.iter().any(|(_, own)| matches!(own, Judgement::Fails(_))) {
        ("fails", "still fails")
    } else if judged.iter().all(|(_, own)| *own == Judgement::Passes) {
        ("passes", "no longer fails")
    } else {
        ("undecided", "cannot be judged")
    };
    let lines = judged.iter().map(|(symptom, judgement)| match judgement {
        Judgement::Fails(values) => format!("{symptom}: {values}"),
        Judgement::Passes => format!("gone: {symptom}"),
        Judgement::Undecided(reason) => format!("not known whether {symptom}: {reason}"),
    });
    let mut text = format!("The sequence {verdict} on {}.{}", target.name(), listed(lines, "--json"));
    if !untested.is_empty() {
        text += &format!("\nNot tested:{}", listed(untested.iter().cloned(), "--json"));
    }
    let symptoms = judged.iter().map(|(symptom, judgement)| {
        let mut entry = json!(judgement);
        entry["symptom"] = json!(symptom);
        entry
    });
    let symptoms = Vec::from_iter(symptoms);
    let json = json!({ "workbook": target, "result": result, "symptoms": symptoms, "untested": untested });
    Ok(Summary { text, json, needs_attention: result != "passes" })
}
