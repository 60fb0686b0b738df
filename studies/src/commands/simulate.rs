//! `sheetlab simulate`

use anyhow::Result;
use clap::Args;
use serde_json::json;
use sheetlab_fault_seeds::Chances;

use super::{StudyArgs, share::share};
use crate::{
    design::simulation::{
        Assumptions, Chance, Simulation,
        cohort::{self, Attempt},
        power::{self, Curve, Search},
        record::Record,
    },
    files::output::Output,
    study::Study,
    terminal::{Summary, counted, listed},
};

#[derive(Args)]
pub struct Simulate {
    #[command(flatten)]
    study: StudyArgs,
    #[command(flatten)]
    options: Options,
}

#[derive(Args)]
struct Options {
    /// Participants in each condition, or each order of a crossover, in the cohort that is written; 0 writes none
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = clap::value_parser!(u32).range(..=100_000))]
    size: u32,
    /// The chance of a correct workbook, such as 0.6, 60% or 14/23; repeat it for each condition [default: follows from the next three]
    #[arg(long, value_name = "[CONDITION=]SHARE", value_parser = chance)]
    correct: Vec<Chance>,
    /// The chance of missing each seeded fault [default: 0.3]
    #[arg(long, value_name = "[CONDITION=]SHARE", value_parser = chance)]
    miss: Vec<Chance>,
    /// The chance of adding a fault [default: 0.3]
    #[arg(long, value_name = "[CONDITION=]SHARE", value_parser = chance)]
    slip: Vec<Chance>,
    /// The chance of leaving out a part of the task [default: 0.1]
    #[arg(long, value_name = "[CONDITION=]SHARE", value_parser = chance)]
    forget: Vec<Chance>,
    /// The chance of handing in nothing
    #[arg(long, value_name = "SHARE", default_value_t = 0.0, value_parser = share)]
    dropout: f64,
    /// How alike one person's attempts at several tasks are, from 0 to 1
    #[arg(long, value_name = "R", default_value_t = 0.3, value_parser = share)]
    correlation: f64,
    /// The chance of each kind of edit that changes no result
    #[arg(long, value_name = "SHARE", default_value_t = 0.3, value_parser = share)]
    rearrange: f64,
    /// The power that is wanted
    #[arg(long, value_name = "SHARE", default_value_t = 0.8, value_parser = share)]
    power: f64,
    /// Sizes of a condition or order to find the power at [default: rising up to the wanted power, or 300]
    #[arg(long, value_name = "N,N", value_delimiter = ',', value_parser = clap::value_parser!(u32).range(2..=10_000))]
    power_at: Vec<u32>,
    /// Cohorts of grades for each size; 0 leaves out the power
    #[arg(long, value_name = "N", default_value_t = 500, value_parser = clap::value_parser!(u32).range(..=100_000))]
    cohorts: u32,
    /// The seed [default: the study's]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

fn chance(text: &str) -> Result<Chance, String> {
    let (condition, value) = text.rsplit_once('=').map_or((None, text), |(name, value)| (Some(name), value));
    Ok(Chance { condition: condition.map(str::to_owned), share: share(value)? })
}

impl Simulate {
    pub fn run(self) -> Result<Summary> {
        self.study.with_study(|study, out| self.options.run(study, out))
    }
}

impl Options {
    fn run(&self, study: &Study, out: &Output) -> Result<Summary> {
        let Self { correct, miss, slip, forget, dropout, correlation, .. } = self;
        let assumed =
            Assumptions { correct, miss, slip, forget, dropout: *dropout, correlation: *correlation };
        let simulation = Simulation::new(study, assumed, self.seed.unwrap_or(study.seed))?;
        let mut summary = Summary {
            text: assumptions(&simulation),
            json: json!({ "simulated": true, "seed": simulation.seed }),
            needs_attention: false,
        };
        if self.size > 0 {
            let folder = Output::new(out.folder().join("simulation"));
            let attempts = cohort::write(&simulation, self.size as usize, self.rearrange, &folder)?;
            for task in &study.tasks {
                let own = Vec::from_iter(attempts.iter().filter(|attempt| attempt.step.task == task.id));
                let record = Record::of(own.iter().map(|attempt| attempt.handin.as_ref()));
                summary.text += "\n\n";
                summary.text += &task.labelled(describe_record(&record, &own, &task.output(&folder)));
                if let Some(name) = &task.name {
                    summary.json["tasks"][name]["grader"] = json!(record);
                }
            }
            let record = Record::of(attempts.iter().map(|attempt| attempt.handin.as_ref()));
            summary.needs_attention = record.misgraded + record.mislocated > 0;
            summary.json["folder"] = json!(folder.folder().display().to_string());
            summary.json["grader"] = json!(record);
        }
        if self.cohorts > 0 {
            let sizes = self.power_at.iter().map(|&size| size as usize).collect();
            let search = Search { sizes, cohorts: self.cohorts as usize, wanted: self.power };
            let curves = power::curves(&simulation, &search)?;
            summary.text.extend(curves.iter().map(|curve| self.describe_curve(curve, &simulation)));
            summary.text += &limits(&simulation);
            summary.json["hypotheses"] = json!(curves);
        }
        Ok(summary)
    }

    fn describe_curve(&self, curve: &Curve, simulation: &Simulation) -> String {
        let (name, test) = (curve.name, curve.test.unwrap_or("no cohort allowed a test"));
        let group = if simulation.schedule.is_crossover { "order" } else { "condition" };
        let mut text = format!("\n\n{name} ({test}; {} simulated cohorts of each size)", self.cohorts);
        text += &format!("\n  {:>17}   Power   Monte Carlo error   Without Holm", format!("In each {group}"));
        for point in &curve.sizes {
            let [power, error, alone] =
                [point.power, point.monte_carlo_error, point.power_uncorrected].map(|share| 100.0 * share);
            text += &format!("\n  {:>17}  {power:>5.1}%  {error:>17.1}%  {alone:>12.1}%", point.size);
        }
        let wanted = (1000.0 * self.power).round() / 10.0;
        text += &match curve.needed {
            Some(size) => {
                format!("\n  Of these sizes, {size} in each {group} is the first with {wanted}% power.")
            }
            None => format!("\n  None of these sizes has {wanted}% power."),
        };
        text.extend(describe_saving(curve));
        if let Some(correlation) = curve.correlation {
            text += &format!("\n  In these cohorts, a person's values correlate at {correlation:.2}.");
        }
        text
    }
}

/// A crossover against independent groups. `None` for another design.
fn describe_saving(crossover: &Curve) -> Option<String> {
    let independent = crossover.independent.as_ref()?;
    let last = independent.sizes.last()?;
    let reached = format!("have {:.1}% power with {} people", 100.0 * last.power, last.people);
    let comparison = match (crossover.people_needed, independent.people_needed) {
        (Some(own), Some(other)) if own < other => {
            format!("need {other} people against {own}: the crossover saves about {}", other - own)
        }
        (Some(own), Some(other)) => format!("need {other} people against {own}: the crossover saves nobody"),
        (None, Some(other)) => format!("need {other} people: the crossover saves nobody"),
        (Some(own), None) => format!("{reached}, where the crossover needs {own}"),
        (None, None) => reached,
    };
    Some(format!("\n  Independent groups, with one task for each person, {comparison}."))
}

fn assumptions(simulation: &Simulation) -> String {
    let (tasks, dropout) = (&simulation.study.tasks, 100.0 * simulation.dropout);
    let mut text = if tasks.len() == 1 {
        format!("Simulated maintainers, of whom {dropout:.0}% drop out. Chances:")
    } else {
        let design = match simulation.schedule.groups() {
            orders if simulation.schedule.is_crossover => format!("in one of {orders} orders of conditions"),
            _ => "under one condition".to_owned(),
        };
        format!(
            "Simulated maintainers, who each do {} tasks {design}.\n\
             A person's attempts are alike by --correlation {}, and {dropout:.0}% are not handed in. Chances:",
            tasks.len(),
            simulation.correlation
        )
    };
    let has_faults = tasks.iter().any(|task| !task.faults.is_empty());
    for (name, Chances { miss, slip, forget, correct, .. }) in &simulation.conditions {
        let correct = correct.map(|chance| format!("correct {chance:.2}; ")).unwrap_or_default();
        let miss = if has_faults { format!("miss a fault {miss:.2}, ") } else { String::new() };
        text += &format!("\n  {name}: {correct}{miss}add a fault {slip:.2}, forget a part {forget:.2}");
    }
    let are_alike = simulation.conditions.windows(2).all(|pair| pair[0].1 == pair[1].1);
    if simulation.conditions.len() > 1 && are_alike {
        text += "\nThe conditions do not differ. Set an effect with `--correct CONDITION=P` or `--miss CONDITION=P`.";
    }
    text
}

fn describe_record(record: &Record, attempts: &[&Attempt], folder: &Output) -> String {
    let Record { correct, wrong, missing, misgraded, mislocated, .. } = *record;
    let rate = |part: usize, all: usize, kind: &str| match all {
        0 => format!("0 of 0 {kind}"),
        _ => format!("{part} of {all} {kind} ({:.1}%)", 100.0 * part as f64 / all as f64),
    };
    let errors = attempts.iter().filter_map(|attempt| {
        let finding = &attempt.handin.as_ref()?.finding;
        finding.is_error().then(|| format!("{}: {}", attempt.participant, finding.detail()))
    });
    format!(
        "Wrote {} to {}: {correct} correct, {wrong} wrong, {missing} missing.\n\
         Against the truth, the grader misgraded {misgraded} and mislocated a cell in {mislocated}.{}\n\
         It sent to review {} and {}; see grader.csv.",
        counted(attempts.len(), "simulated participant"),
        folder.folder().display(),
        listed(errors.collect::<Vec<_>>().into_iter(), "grader.csv"),
        rate(record.review_among_correct, correct, "correct"),
        rate(record.review_among_wrong, wrong, "wrong"),
    )
}

/// What the power leaves out.
fn limits(simulation: &Simulation) -> String {
    let (study, mut text) = (simulation.study, String::new());
    if study.hypotheses.is_empty() {
        return "\nThe study has no [[hypothesis]], so there is no power to find.".to_owned();
    }
    for (name, hypothesis) in &study.hypotheses {
        if let Some(column) = simulation.lacking(hypothesis) {
            let holm = if hypothesis.exploratory {
                ""
            } else {
                " In Holm's correction it counts as finding nothing."
            };
            text +=
                &format!("\n\n{name} needs `{column}`, which is not simulated: use `sheetlab power`.{holm}");
        }
    }
    let mut rules = study.exclusions.iter().chain(study.hypotheses.iter().flat_map(|(_, own)| &own.exclude));
    if rules.any(|rule| !simulation.can_apply(rule)) {
        text += "\nExclusions by the participants' table are not simulated: count them into --dropout.";
    }
    text
}
