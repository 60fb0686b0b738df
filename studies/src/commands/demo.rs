//! `sheetlab demo`

use std::{fs, path::PathBuf};

use anyhow::{Result, bail};
use clap::Args;
use include_dir::{Dir, File, include_dir};

use super::{StudyArgs, run};
use crate::{output::Output, summary::Summary};

static STUDY: Dir = include_dir!("$CARGO_MANIFEST_DIR/tariff");

#[derive(Args)]
pub struct Demo {
    /// The folder to write the study to
    #[arg(default_value = "sheetlab-demo")]
    folder: PathBuf,
    /// Where output goes [default: `out` in that folder]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Demo {
    pub fn run(self) -> Result<Summary> {
        self.write_study()?;
        let heading =
            format!("Wrote the tariff study to {}. Its participants are simulated.", self.folder.display());
        let summary = StudyArgs { study: self.folder, out: self.out }.with_study(run::run)?;
        // The study has damaged and missing files on purpose, and nobody needs to see to them.
        Ok(Summary { text: format!("{heading}\n{}", summary.text), needs_attention: false, ..summary })
    }

    /// Running the demo again is fine, but no file of the user's is replaced.
    fn write_study(&self) -> Result<()> {
        let path = |file: &File| self.folder.join(file.path());
        let (present, absent): (Vec<_>, Vec<_>) =
            files(&STUDY).into_iter().partition(|file| path(file).exists());
        if let Some(other) =
            present.iter().find(|file| fs::read(path(file)).ok().as_deref() != Some(file.contents()))
        {
            bail!(
                "{} differs from the demo's file and was left alone; name another folder, or use `sheetlab run {}`",
                path(other).display(),
                self.folder.display()
            );
        }
        let folder = Output::new(self.folder.clone());
        absent.into_iter().try_for_each(|file| folder.write(file.path(), file.contents()).map(drop))
    }
}

fn files<'a>(folder: &'a Dir<'a>) -> Vec<&'a File<'a>> {
    folder.files().chain(folder.dirs().flat_map(files)).collect()
}
