//! The baseline: one running LibreOffice that is told where every cell is. Its start-up is not timed.

use std::{
    env,
    fmt::Write,
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::Duration,
};

use anyhow::{Context, Result, ensure};

use crate::{
    cohort::{Submission, TOLERANCE},
    ledger::Inputs,
};

/// A throw-away profile, whose one macro follows a list of steps.
pub struct Office {
    folder: PathBuf,
}

impl Office {
    pub fn new(folder: &Path) -> Result<Self> {
        let office = Self { folder: folder.to_owned() };
        fs::create_dir_all(folder)?;
        office.run("--terminate_after_init")?;
        let module = format!(
            r#"<?xml version="1.0" encoding="UTF-8"?>
<script:module xmlns:script="http://openoffice.org/2000/script" script:name="Module1" script:language="StarBasic"><![CDATA[{}]]></script:module>"#,
            include_str!("steps.bas")
        );
        fs::write(folder.join("profile/user/basic/Standard/Module1.xba"), module)?;
        Ok(office)
    }

    fn run(&self, argument: &str) -> Result<()> {
        let profile =
            self.folder.join("profile").display().to_string().replace('\\', "/").replace(' ', "%20");
        let status = Command::new(env::var_os("SHEETLAB_SOFFICE").unwrap_or("soffice".into()))
            .arg(format!("-env:UserInstallation=file:///{}", profile.trim_start_matches('/')))
            .args(["--headless", "--norestore", argument])
            .env("BENCH_STEPS", self.folder.join("steps.tsv"))
            .env("BENCH_RESULTS", self.folder.join("results.txt"))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .status()
            .context(
                "this part needs LibreOffice; put soffice on the PATH, or its path in SHEETLAB_SOFFICE",
            )?;
        ensure!(status.success(), "LibreOffice ended with {status}");
        Ok(())
    }

    /// The time to open each file and, for each scenario, set the inputs, recalculate and read the outputs.
    pub fn grade(&self, submissions: &[Submission]) -> Result<Duration> {
        let (mut steps, mut expected) = (String::new(), Vec::new());
        // The first file loads Calc and its filter before the clock starts.
        for (index, Submission { file, cells, outputs, .. }) in
            submissions[..1].iter().chain(submissions).enumerate()
        {
            if index == 1 {
                writeln!(steps, "start")?;
            }
            writeln!(steps, "open\t{}", file.display())?;
            let at = |id: &str| cells.get(id).map(|cell| format!("{}\t{}", cell.sheet, cell.position));
            for (inputs, outputs) in Inputs::scenarios().zip(outputs) {
                for (cell, value) in
                    inputs.by_id().into_iter().filter_map(|(id, value)| Some((at(id)?, value)))
                {
                    writeln!(steps, "set\t{cell}\t{value}")?;
                }
                writeln!(steps, "calculate")?;
                for (id, value) in outputs {
                    writeln!(steps, "get\t{}", at(id).context("an output has no cell")?)?;
                    expected.push(value);
                }
            }
            writeln!(steps, "close")?;
        }
        fs::write(self.folder.join("steps.tsv"), steps)?;
        fs::write(self.folder.join("results.txt"), "")?;
        self.run("macro:///Standard.Module1.Main")?;

        let results = fs::read_to_string(self.folder.join("results.txt"))?;
        let number = |line: &str| line.trim().parse().with_context(|| format!("LibreOffice says: {line}"));
        let mut values: Vec<f64> = results.lines().map(number).collect::<Result<_>>()?;
        let milliseconds = values.pop().context("LibreOffice did not run the macro")?;
        let agree = values
            .iter()
            .zip(&expected)
            .filter(|(value, right)| (*value - **right).abs() <= TOLERANCE)
            .count();
        ensure!(agree == expected.len(), "LibreOffice gets {agree} of {} values", expected.len());
        Ok(Duration::from_secs_f64(milliseconds / 1e3))
    }
}
