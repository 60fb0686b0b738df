//! One file for each command. A command takes its arguments and gives a [`Summary`].

mod analyze;
mod assign;
mod check;
mod completions;
mod demo;
mod diagnose;
mod feedback;
mod freeze;
mod grade;
mod gradebook;
mod help;
mod init;
mod inspect;
mod interview;
mod mutate;
mod package;
mod personal;
mod power;
mod prepare;
mod print;
mod random;
mod recalc;
mod review;
mod run;
mod score;
mod serve;
mod share;
mod simulate;
mod stats;
mod suggest;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, Subcommand};

use self::help::examples;
pub use self::{
    help::{AFTER_HELP, help_template},
    print::print,
};
use crate::{
    files::output::{Output, require_outside},
    study::{Study, Task},
    terminal::Summary,
};

#[derive(Subcommand)]
pub enum Command {
    /// Write the bundled studies, whose participants are simulated, to a folder and run them
    #[command(after_help = examples!(
        "demo",
        "demo my-demo",
    ))]
    Demo(demo::Demo),
    /// Write a commented study file, with cells and scenarios proposed from a solution
    #[command(after_help = examples!(
        "init --from solution.xlsx",
        "init experiment --template maintenance --from solution.xlsx --reference reference.xlsx",
        "init experiment --template crossover --from budget.xlsx --from wages.xlsx",
    ))]
    Init(init::Init),
    /// Find errors and weaknesses in a study
    #[command(after_help = examples!("check study.toml"))]
    Check(StudyArgs),
    /// Rehearse a study with simulated participants: test the grader and find the power
    #[command(after_help = examples!(
        "simulate study.toml",
        "simulate study.toml --correct protected=0.6 --correct unprotected=0.35 --dropout 10%",
    ))]
    Simulate(simulate::Simulate),
    /// Suggest hidden scenarios that reveal slips in the solution and reach its thresholds
    #[command(after_help = examples!(
        "suggest study.toml",
        "suggest study.toml --target 'Order!B5' --max-scenarios 4",
    ))]
    Suggest(suggest::Suggest),
    /// Record the hypotheses and hidden scenarios with a hash, as a text to preregister
    #[command(after_help = examples!(
        "freeze study.toml",
        r#"freeze study.toml --amend "The pilot showed an unclear task""#,
    ))]
    Freeze(freeze::Freeze),
    /// Score the pre-test, and assign tracks and conditions to those who have none
    #[command(after_help = examples!("assign study.toml"))]
    Assign(StudyArgs),
    /// Seed the faults and write each condition's handout and kit
    #[command(after_help = examples!(
        "prepare study.toml",
        "prepare study.toml --each --program sheetlab.exe",
    ))]
    Prepare(prepare::Prepare),
    /// Host the study, so that participants need only a browser
    #[command(after_help = examples!(
        "serve study.toml",
        "serve study.toml --host 0.0.0.0",
        "serve study.toml --port 8400 --public-url https://example.org/study",
    ))]
    Serve(serve::Serve),
    /// Grade the submissions against the hidden scenarios
    #[command(after_help = examples!(
        "grade study.toml",
        "grade study.toml --out results --json",
    ))]
    Grade(StudyArgs),
    /// Settle open cases on a blind page, or grade a sample as the second rater
    #[command(after_help = examples!(
        "review study.toml",
        "review study.toml --participant P07",
        "review study.toml --second-rater 20",
    ))]
    Review(review::Review),
    /// Check, prepare, grade and analyze in one
    #[command(after_help = examples!("run study.toml"))]
    Run(StudyArgs),
    /// Test the hypotheses on the stored grades and write the report
    #[command(after_help = examples!("analyze study.toml"))]
    Analyze(StudyArgs),
    /// Write a page of feedback for each participant
    #[command(after_help = examples!(
        "feedback study.toml",
        "feedback study.toml --with-values",
    ))]
    Feedback(feedback::Feedback),
    /// Write each participant's points to gradebook.csv, and for Moodle or Canvas
    #[command(after_help = examples!("gradebook study.toml"))]
    Gradebook(StudyArgs),
    /// Write a replication package, with other ids and without authors' names
    #[command(after_help = examples!("package study.toml --keep age"))]
    Package(package::Package),
    /// Inspect one workbook with static rules, scenarios and validation rules
    #[command(after_help = examples!(
        "inspect budget.xlsx",
        "inspect budget.xlsx --rules guardian --mark marked.xlsx",
        "inspect budget.xlsx --watch",
    ))]
    Inspect(inspect::Inspect),
    /// Test a workbook by changing its inputs at random, or replay a sequence that failed
    #[command(after_help = examples!(
        "random study.toml",
        "random study.toml submissions/P07.xlsx --sequences 1000",
        "random study.toml --replay failure.toml",
    ))]
    Random(random::Random),
    /// Compare a workbook's calculated values with the ones that it saved
    #[command(after_help = examples!("recalc budget.xlsx"))]
    Recalc(recalc::Recalc),
    /// Find the cells that explain a wrong value, and edits that mend it
    #[command(after_help = examples!(
        "diagnose order.xlsx --expect 'Order!B5=14.4' --right 'Order!B4'",
        "diagnose handout.xlsx --interactive",
    ))]
    Diagnose(diagnose::Diagnose),
    /// Put small slips (mutants) into the solution, and show those that no scenario notices
    #[command(after_help = examples!(
        "mutate study.toml",
        "mutate study.toml --equivalents --compare",
    ))]
    Mutate(mutate::Mutate),
    /// Compare the findings of static rules or other tools with known faults
    #[command(after_help = examples!(
        "score --labels faults.csv --workbooks corpus --rules broken-pattern --rules sif",
        "score --labels faults.csv Excel=green-triangles.csv --out scores",
    ))]
    Score(score::Score),
    /// Run statistical tests on any CSV or .xlsx table
    #[command(subcommand)]
    #[command(after_help = examples!(
        "stats compare people.csv --outcome minutes --by group",
        "stats table people.csv --outcome correct --by group",
    ))]
    Stats(stats::Stats),
    /// Find the group size that a test needs, or its power at a given size
    #[command(after_help = examples!(
        "power t --d 0.5",
        "power fisher --first 14/23 --second 10/28 --n 40",
    ))]
    Power(power::Power),
    /// Print a script with which a shell completes sheetlab's commands and options
    #[command(after_help = examples!(
        "completions bash > sheetlab.bash",
        "completions powershell | Out-String | Invoke-Expression",
    ))]
    Completions(completions::Completions),
}

#[derive(Args)]
pub struct StudyArgs {
    /// The study file, or the folder that holds study.toml
    study: PathBuf,
    /// Where output goes [default: `out` beside the study file]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

/// For a command that works on one task.
#[derive(Args)]
pub struct TaskArgs {
    #[command(flatten)]
    study: StudyArgs,
    /// The task, in a study that has several
    #[arg(long, value_name = "NAME")]
    task: Option<String>,
}

impl Command {
    pub fn run(self, as_json: bool) -> Result<Summary> {
        match self {
            Self::Demo(demo) => demo.run(),
            Self::Init(init) => init.run(),
            Self::Check(args) => args.with_study(|study, _| check::run(study)),
            Self::Simulate(simulate) => simulate.run(),
            Self::Suggest(suggest) => suggest.run(),
            Self::Freeze(freeze) => freeze.run(),
            Self::Assign(args) => args.with_study(|study, _| assign::run(study)),
            Self::Prepare(prepare) => prepare.run(),
            Self::Serve(serve) => serve.run(as_json),
            Self::Grade(args) => args.with_study(grade::run),
            Self::Review(review) => review.run(),
            Self::Run(args) => args.with_study(run::run),
            Self::Analyze(args) => args.with_study(analyze::run),
            Self::Feedback(feedback) => feedback.run(),
            Self::Gradebook(args) => args.with_study(gradebook::run),
            Self::Package(package) => package.run(),
            Self::Inspect(inspect) => inspect.run(),
            Self::Random(random) => random.run(),
            Self::Diagnose(diagnose) => diagnose.run(),
            Self::Recalc(recalc) => recalc.run(),
            Self::Mutate(mutate) => mutate.run(),
            Self::Score(score) => score.run(),
            Self::Stats(stats) => stats.run(),
            Self::Power(power) => power.run(),
            Self::Completions(completions) => completions.run(),
        }
    }
}

impl StudyArgs {
    fn with_study(self, command: impl FnOnce(&Study, &Output) -> Result<Summary>) -> Result<Summary> {
        let study = Study::open(&self.study)?;
        self.with_opened(study, command)
    }

    fn with_opened(
        self,
        study: Study,
        command: impl FnOnce(&Study, &Output) -> Result<Summary>,
    ) -> Result<Summary> {
        command(&study, &self.output(&study)?)
    }

    /// The output folder, ready for use.
    fn output(self, study: &Study) -> Result<Output> {
        let out = Output::new(self.out.unwrap_or_else(|| study.file.folder.join("out")));
        for task in &study.tasks {
            require_outside(task.submissions.get_ref(), out.folder(), "the output folder")?;
        }
        sheetlab_workbook::Scratch::remove_abandoned(out.folder());
        if let Some(key) = crate::results::package::stored_keys::rescue(study, &out)? {
            eprintln!("The key to an earlier package was copied to {}; keep it private.", key.path.display());
        }
        Ok(out)
    }
}

impl TaskArgs {
    fn with_task(self, command: impl FnOnce(&Task, &Output) -> Result<Summary>) -> Result<Summary> {
        let study = Study::open(&self.study.study)?;
        self.with_opened(study, command)
    }

    fn with_opened(
        self,
        study: Study,
        command: impl FnOnce(&Task, &Output) -> Result<Summary>,
    ) -> Result<Summary> {
        self.study.with_opened(study, |study, out| {
            let task = study.task_named(self.task.as_deref())?;
            command(task, &task.output(out))
        })
    }
}

/// Does a command's work for each task. With `[[task]]`, the JSON has each result under `tasks` and the task's name.
fn for_each_task(study: &Study, mut command: impl FnMut(&Task) -> Result<Summary>) -> Result<Summary> {
    let mut steps = Vec::new();
    for task in &study.tasks {
        let summary = command(task)?;
        let Some(name) = &task.name else { return Ok(summary) };
        steps.push((name.as_str(), Summary { text: task.labelled(&summary.text), ..summary }));
    }
    let all = Summary::of_steps(steps);
    Ok(Summary { json: serde_json::json!({ "tasks": all.json }), ..all })
}
