//! `sheetlab demo`

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};
use clap::Args;
use include_dir::Dir;
use sheetlab_workbook::Workbook;

use super::{StudyArgs, prepare, run};
use crate::{
    demo::{
        bundled::{Files, GUARDIAN, TARIFF, files},
        further,
        simulated::{self, CROSSERS, Dice, FINDERS, Person},
    },
    files::output::Output,
    study::Study,
    terminal::Summary,
};

const SEED: u64 = 2017;
const WRITERS: usize = 12;

#[derive(Args)]
pub struct Demo {
    /// The folder to write the studies to
    #[arg(default_value = "sheetlab-demo")]
    folder: PathBuf,
    /// Where output goes [default: `out` beside each study file]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Demo {
    pub fn run(self) -> Result<Summary> {
        let mut dice = Dice::new(SEED);
        let maintainers = Person::maintainers(bundled(&TARIFF, "participants.csv")?.as_bytes())?;
        let writers = Person::writers(WRITERS, &mut dice);
        let mut all = files(&TARIFF);
        all.retain(|(path, _)| path != Path::new("study.toml") && path != Path::new("participants.csv"));
        all.extend(files(&GUARDIAN));
        for (folder, people) in [("", &maintainers), ("e1/", &writers)] {
            let tables =
                simulated::tables(bundled(&GUARDIAN, &format!("{folder}study.toml"))?, people, &mut dice)?;
            all.extend(tables.into_iter().map(|(name, bytes)| (Path::new(folder).join(name), bytes)));
        }
        self.write(all)?;
        self.study("playground").with_study(|study, out| prepare::run(study, out, None))?;

        let (e1, maintenance) = rayon::join(
            || {
                self.study("e1").with_study(|study, out| {
                    self.hand_in_worksheets(study, out, &writers, &mut dice)?;
                    run::run(study, out)
                })
            },
            || StudyArgs { study: self.folder.clone(), out: self.out.clone() }.with_study(run::run),
        );
        let (e1, mut json) = (e1?.json, maintenance?.json);
        let (crossover, finding) = rayon::join(
            || self.run_further("crossover", further::crossover),
            || self.run_further("fault-finding", further::fault_finding),
        );
        let (crossover, finding) = (crossover?.json, finding?.json);
        let [e1_report, crossover_report, finding_report, report] = [&e1, &crossover, &finding, &json]
            .map(|run| run["analyze"]["report"].as_str().unwrap_or_default());
        let text = format!(
            "Wrote the Spreadsheet Guardian experiments and two further studies to {}, and ran them on simulated answers.\n\
             To take E2 and E3 yourself, in a browser: sheetlab serve {}\n\n\
             Open the reports:\n  \
             E1, {} simulated participants write scenarios: {e1_report}\n  \
             E2 and E3, {} simulated participants extend a workbook: {report}\n  \
             A crossover, {CROSSERS} simulated participants extend two workbooks: {crossover_report}\n  \
             Fault finding, {FINDERS} simulated participants check a quote: {finding_report}",
            self.folder.display(),
            self.folder.display(),
            writers.len(),
            maintainers.len(),
        );
        (json["e1"], json["crossover"], json["fault_finding"]) = (e1, crossover, finding);
        // The study has damaged and missing files on purpose, and nobody needs to see to them.
        Ok(Summary { text, json, needs_attention: false })
    }

    fn study(&self, name: &str) -> StudyArgs {
        StudyArgs { study: self.folder.join(name), out: self.out.as_ref().map(|out| out.join(name)) }
    }

    /// Writes a study to a folder of its own, and runs it.
    fn run_further(&self, folder: &str, files: fn(&mut Dice) -> Result<Files>) -> Result<Summary> {
        let files = files(&mut Dice::new(SEED))?.into_iter();
        self.write(files.map(|(path, bytes)| (Path::new(folder).join(path), bytes)).collect())?;
        self.study(folder).with_study(run::run)
    }

    fn hand_in_worksheets(
        &self,
        study: &Study,
        out: &Output,
        writers: &[Person],
        dice: &mut Dice,
    ) -> Result<()> {
        prepare::run(study, out, None)?;
        let handout = Workbook::from_bytes(fs::read(out.folder().join("handouts/writers.xlsx"))?)?;
        let submission = |writer: &Person| {
            Ok((format!("e1/submissions/{}.xlsx", writer.id).into(), simulated::worksheet(&handout, dice)?))
        };
        self.write(writers.iter().map(submission).collect::<Result<_>>()?)
    }

    /// Running the demo again is fine, but no file of the user's is replaced.
    fn write(&self, files: Files) -> Result<()> {
        let (present, absent): (Files, Files) =
            files.into_iter().partition(|(path, _)| self.folder.join(path).exists());
        if let Some((other, _)) =
            present.iter().find(|(path, bytes)| fs::read(self.folder.join(path)).ok().as_ref() != Some(bytes))
        {
            bail!(
                "{} differs from the demo's file and was left alone; name another folder, or use `sheetlab run {}`",
                self.folder.join(other).display(),
                self.folder.display()
            );
        }
        let folder = Output::new(self.folder.clone());
        absent.into_iter().try_for_each(|(path, bytes)| folder.write(path, &bytes).map(drop))
    }
}

fn bundled(folder: &'static Dir, name: &str) -> Result<&'static str> {
    folder
        .get_file(name)
        .and_then(|file| file.contents_utf8())
        .with_context(|| format!("{name} is not bundled"))
}
