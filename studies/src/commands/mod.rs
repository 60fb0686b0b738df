//! One file for each command. A command takes its arguments and gives a [`Summary`].

mod analyze;
mod assign;
mod check;
mod demo;
mod diagnose;
mod feedback;
mod freeze;
mod grade;
mod gradebook;
mod init;
mod inspect;
mod mutate;
mod package;
mod personal;
mod power;
mod prepare;
mod random;
mod recalc;
mod review;
mod run;
mod score;
mod simulate;
mod stats;
mod suggest;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, Subcommand};

use crate::{output::Output, study::Study, submissions::Store, summary::Summary};

#[derive(Subcommand)]
pub enum Command {
    /// Write the bundled study, whose participants are simulated, to a folder and run it
    Demo(demo::Demo),
    /// Write a commented study file, with cells and scenarios proposed from a solution
    Init(init::Init),
    /// Find errors and weaknesses in a study
    Check(StudyArgs),
    /// Rehearse a study with simulated maintainers: test the grader and find the power
    Simulate(simulate::Simulate),
    /// Suggest hidden scenarios that kill mutants and reach thresholds
    Suggest(suggest::Suggest),
    /// Record the hypotheses and hidden scenarios with a hash, as a text to preregister
    Freeze(freeze::Freeze),
    /// Score the pre-test, and assign tracks and conditions to those who have none
    Assign(StudyArgs),
    /// Seed the faults and write each condition's handout and kit
    Prepare(prepare::Prepare),
    /// Grade the submissions against the hidden scenarios
    Grade(StudyArgs),
    /// Settle open cases on a blind page, or grade a sample as the second rater
    Review(review::Review),
    /// Check, prepare, grade and analyze in one
    Run(StudyArgs),
    /// Test the hypotheses on the stored grades and write the report
    Analyze(StudyArgs),
    /// Write a page of feedback for each participant
    Feedback(feedback::Feedback),
    /// Write each participant's points to gradebook.csv
    Gradebook(StudyArgs),
    /// Write a replication package, with other ids and without authors' names
    Package(package::Package),
    /// Inspect one workbook with static rules, scenarios and validation rules
    Inspect(inspect::Inspect),
    /// Change inputs at random until an oracle objects, or replay a sequence that failed
    Random(random::Random),
    /// Compare a workbook's calculated values with the ones that it saved
    Recalc(recalc::Recalc),
    /// Find the cells that explain a wrong value, and edits that mend it
    Diagnose(diagnose::Diagnose),
    /// Run mutants of the solution against the scenarios, and show the survivors
    Mutate(mutate::Mutate),
    /// Compare the findings of static rules or other tools with known faults
    Score(score::Score),
    /// Run statistical tests on any CSV or .xlsx table
    #[command(subcommand)]
    Stats(stats::Stats),
    /// Find the group size that a test needs, or its power at a given size
    Power(power::Power),
}

#[derive(Args)]
pub struct StudyArgs {
    /// The study file, or the folder that holds study.toml
    study: PathBuf,
    /// Where output goes [default: `out` beside the study file]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Command {
    pub fn run(self) -> Result<Summary> {
        match self {
            Self::Demo(demo) => demo.run(),
            Self::Init(init) => init.run(),
            Self::Check(args) => args.with_study(|study, _| check::run(study)),
            Self::Simulate(simulate) => simulate.run(),
            Self::Suggest(suggest) => suggest.run(),
            Self::Freeze(freeze) => freeze.run(),
            Self::Assign(args) => args.with_study(|study, _| assign::run(study)),
            Self::Prepare(prepare) => prepare.run(),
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
        let out = Output::new(self.out.unwrap_or_else(|| study.folder.join("out")));
        Store::require_outside(study.submissions.get_ref(), out.folder(), "the output folder")?;
        command(&study, &out)
    }
}
