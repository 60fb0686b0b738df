//! `sheetlab simulate`

use anyhow::{Context, Result};
use clap::Args;
use serde_json::json;
use sheetlab_fault_seeds::{Chances, Maintainers};
use sheetlab_workbook::LibreOffice;

use super::{StudyArgs, share::share};
use crate::{
    design::simulation::{
        Simulation,
        cohort::{self, Member},
        power::{self, Curve},
        record::Record,
        stream,
    },
    files::output::Output,
    study::{Participants, Study, did_you_mean, same_name, without_spans},
    terminal::{Summary, counted, listed},
};

#[derive(Args)]
pub struct Simulate {
    #[command(flatten)]
    study: StudyArgs,
    #[command(flatten)]
    assumed: Assumed,
}

#[derive(Args)]
struct Assumed {
    /// Participants in each condition of the cohort that is written; 0 writes none
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = clap::value_parser!(u32).range(..=100_000))]
    size: u32,
    /// The chance of a correct workbook, such as 0.6, 60% or 14/23; repeat it for each condition [default: follows from the next three]
    #[arg(long, value_name = "[CONDITION=]SHARE", value_parser = setting)]
    correct: Vec<Setting>,
    /// The chance of missing each seeded fault [default: 0.3]
    #[arg(long, value_name = "[CONDITION=]SHARE", value_parser = setting)]
    miss: Vec<Setting>,
    /// The chance of adding a fault [default: 0.3]
    #[arg(long, value_name = "[CONDITION=]SHARE", value_parser = setting)]
    slip: Vec<Setting>,
    /// The chance of leaving out a part of the task [default: 0.1]
    #[arg(long, value_name = "[CONDITION=]SHARE", value_parser = setting)]
    forget: Vec<Setting>,
    /// The chance of handing in nothing
    #[arg(long, value_name = "SHARE", default_value_t = 0.0, value_parser = share)]
    dropout: f64,
    /// The chance of each kind of edit that changes no result
    #[arg(long, value_name = "SHARE", default_value_t = 0.3, value_parser = share)]
    rearrange: f64,
    /// The power that is wanted
    #[arg(long, value_name = "SHARE", default_value_t = 0.8, value_parser = share)]
    power: f64,
    /// Sizes of a condition to find the power at [default: from 10 up to the wanted power, or 300]
    #[arg(long, value_name = "N,N", value_delimiter = ',', value_parser = clap::value_parser!(u32).range(2..=10_000))]
    power_at: Vec<u32>,
    /// Cohorts of grades for each size; 0 leaves out the power
    #[arg(long, value_name = "N", default_value_t = 500, value_parser = clap::value_parser!(u32).range(..=100_000))]
    cohorts: u32,
    /// The seed [default: the study's]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

/// A chance for one condition, or for all that have none of their own.
#[derive(Clone)]
struct Setting {
    condition: Option<String>,
    chance: f64,
}

fn setting(text: &str) -> Result<Setting, String> {
    let (condition, value) = text.rsplit_once('=').map_or((None, text), |(name, value)| (Some(name), value));
    Ok(Setting { condition: condition.map(str::to_owned), chance: share(value)? })
}

impl Simulate {
    pub fn run(self) -> Result<Summary> {
        self.study.with_study(|study, out| self.assumed.run(study, out))
    }
}

impl Assumed {
    fn run(&self, study: &Study, out: &Output) -> Result<Summary> {
        let conditions = self.conditions(study)?;
        let task = study.task_named(None)?;
        let grader = crate::task::grader(task, LibreOffice::find())?;
        let seed = self.seed.unwrap_or(study.seed);
        let reference = task.workbooks.reference.as_ref().map(|file| &file.book);
        let faults = without_spans(&task.faults);
        let maintainers =
            Maintainers::new(task.for_grading(None), reference, &faults, &mut stream(seed, "slips"))?;
        let simulation = Simulation {
            study,
            task,
            maintainers,
            conditions,
            strata: strata(study),
            dropout: self.dropout,
            seed,
        };
        let mut summary = Summary {
            text: assumptions(&simulation),
            json: json!({ "simulated": true, "seed": seed }),
            needs_attention: false,
        };
        if self.size > 0 {
            let folder = Output::new(out.folder().join("simulation"));
            let members = cohort::write(&simulation, self.size as usize, self.rearrange, &grader, &folder)?;
            let record = Record::of(&members);
            summary.text += &describe_record(&record, &members, &folder);
            summary.needs_attention = record.misgraded + record.mislocated > 0;
            summary.json["folder"] = json!(folder.folder().display().to_string());
            summary.json["grader"] = json!(record);
        }
        if self.cohorts > 0 {
            let mut sizes: Vec<_> = self.power_at.iter().map(|&size| size as usize).collect();
            sizes.sort_unstable();
            sizes.dedup();
            let curves = power::curves(&simulation, &sizes, self.cohorts as usize, self.power)?;
            summary.text.extend(curves.iter().map(|curve| self.describe_curve(curve)));
            summary.text += &limits(&simulation);
            summary.json["hypotheses"] = json!(curves);
        }
        Ok(summary)
    }

    fn conditions(&self, study: &Study) -> Result<Vec<(String, Chances)>> {
        let declared = study.conditions.iter().map(|condition| condition.name.clone()).collect();
        let listed = study.participants.as_ref().map(Participants::conditions).unwrap_or_default();
        let names: Vec<String> =
            [declared, listed].into_iter().find(|names| !names.is_empty()).unwrap_or(vec!["all".to_owned()]);
        let settings = [&self.correct, &self.miss, &self.slip, &self.forget].into_iter().flatten();
        for name in settings.filter_map(|setting| setting.condition.as_ref()) {
            names.iter().find(|known| same_name(known, name)).with_context(|| {
                format!(
                    "the study has no condition `{name}`; {}",
                    did_you_mean(name, names.iter().map(|n| &**n))
                )
            })?;
        }
        let chances = |name: String| {
            let of = |settings: &[Setting]| {
                let own =
                    settings.iter().rfind(|set| set.condition.as_ref().is_some_and(|c| same_name(c, &name)));
                own.or(settings.iter().rfind(|set| set.condition.is_none())).map(|set| set.chance)
            };
            let chances = Chances::new(
                of(&self.miss).unwrap_or(0.3),
                of(&self.slip).unwrap_or(0.3),
                of(&self.forget).unwrap_or(0.1),
                of(&self.correct),
            );
            (name, chances)
        };
        Ok(names.into_iter().map(chances).collect())
    }

    fn describe_curve(&self, Curve { name, test, sizes, needed, .. }: &Curve) -> String {
        let test = test.unwrap_or("no cohort allowed a test");
        let mut text = format!("\n\n{name} ({test}; {} simulated cohorts of each size)", self.cohorts);
        text += "\n  In each condition   Power   Monte Carlo error   Without Holm";
        for point in sizes {
            let [power, error, alone] =
                [point.power, point.monte_carlo_error, point.power_uncorrected].map(|share| 100.0 * share);
            text += &format!("\n  {:>17}  {power:>5.1}%  {error:>17.1}%  {alone:>12.1}%", point.size);
        }
        let wanted = (1000.0 * self.power).round() / 10.0;
        text + &match needed {
            Some(size) => {
                format!("\n  Of these sizes, {size} in each condition is the first with {wanted}% power.")
            }
            None => format!("\n  None of these sizes has {wanted}% power."),
        }
    }
}

/// Those of the study's table, if there are several.
fn strata(study: &Study) -> Vec<String> {
    let levels =
        study.participants.as_ref().and_then(|own| own.table.levels(own.design.stratum.as_ref()?).ok());
    let names: Vec<_> = levels.into_iter().flatten().filter_map(|level| level.name).collect();
    if names.len() > 1 { names } else { Vec::new() }
}

fn assumptions(simulation: &Simulation) -> String {
    let mut text =
        format!("Simulated maintainers, of whom {:.0}% drop out. Chances:", 100.0 * simulation.dropout);
    for (name, Chances { miss, slip, forget, correct, .. }) in &simulation.conditions {
        let correct = correct.map(|chance| format!("correct {chance:.2}; ")).unwrap_or_default();
        let has_faults = !simulation.task.faults.is_empty();
        let miss = if has_faults { format!("miss a fault {miss:.2}, ") } else { String::new() };
        text += &format!("\n  {name}: {correct}{miss}add a fault {slip:.2}, forget a part {forget:.2}");
    }
    if matches!(&simulation.conditions[..], [(_, first), rest @ ..] if !rest.is_empty() && rest.iter().all(|own| own.1 == *first))
    {
        text += "\nThe conditions do not differ. Set an effect with `--correct CONDITION=P` or `--miss CONDITION=P`.";
    }
    text
}

fn describe_record(record: &Record, members: &[Member], folder: &Output) -> String {
    let Record { correct, wrong, missing, misgraded, mislocated, .. } = *record;
    let rate = |part: usize, all: usize, kind: &str| match all {
        0 => format!("0 of 0 {kind}"),
        _ => format!("{part} of {all} {kind} ({:.1}%)", 100.0 * part as f64 / all as f64),
    };
    let errors = members.iter().filter_map(|member| {
        let finding = &member.handin.as_ref()?.finding;
        finding.is_error().then(|| format!("{}: {}", member.id, finding.detail()))
    });
    format!(
        "\n\nWrote {} to {}: {correct} correct, {wrong} wrong, {missing} missing.\n\
         Against the truth, the grader misgraded {misgraded} and mislocated a cell in {mislocated}.{}\n\
         It sent to review {} and {}; see grader.csv.",
        counted(members.len(), "simulated participant"),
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
