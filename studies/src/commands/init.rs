//! `sheetlab init`

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use serde_json::json;
use sheetlab_workbook::Workbook;

use crate::{
    demo::bundled,
    design::init::{self, Proposal, quoted},
    files::output::Output,
    study::FILE_NAME,
    terminal::Summary,
};

const SCHEMA_NAME: &str = "study.schema.json";

#[derive(Args)]
pub struct Init {
    /// The folder to write study.toml to
    #[arg(default_value = ".")]
    folder: PathBuf,
    /// The kind of study
    #[arg(long, value_enum, default_value = "course")]
    template: Template,
    /// The workbook after the tasks, to propose cells from [default: solution.xlsx in the folder]
    #[arg(long, value_name = "SOLUTION")]
    from: Option<PathBuf>,
    /// The workbook before the tasks [default: reference.xlsx in the folder]
    #[arg(long, value_name = "FILE")]
    reference: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Template {
    /// Plain grading for a course
    Course,
    /// The Guardian maintenance experiment (E2 and E3)
    Maintenance,
    /// The Guardian scenario-writing experiment (E1)
    ScenarioWriting,
    /// Participants report faulty cells
    FaultFinding,
}

impl Template {
    fn tables(self) -> &'static str {
        match self {
            Self::Course => include_str!("../../templates/init/course.toml"),
            Self::Maintenance => include_str!("../../templates/init/maintenance.toml"),
            Self::FaultFinding => include_str!("../../templates/init/fault-finding.toml"),
            Self::ScenarioWriting => include_str!("../../templates/init/scenario-writing.toml"),
        }
    }
}

impl Init {
    pub fn run(self) -> Result<Summary> {
        let path = self.folder.join(FILE_NAME);
        ensure!(!path.exists(), "{} exists and was left alone; name another folder", path.display());
        let given = |flag: &Option<PathBuf>, name| {
            flag.clone().or_else(|| Some(self.folder.join(name)).filter(|path| path.exists()))
        };
        let reference = given(&self.reference, "reference.xlsx");
        let handout = reference.as_deref().map(open).transpose()?;
        let solution = given(&self.from, "solution.xlsx").or_else(|| reference.clone());
        let Proposal { tables, summary, mutants } = match &solution {
            Some(file) => init::propose(&open(file)?, handout.as_ref()).with_context(|| {
                format!(
                    "{} has no formula that calculates from a typed value; name the solved workbook",
                    file.display()
                )
            })?,
            None => Proposal {
                tables: include_str!("../../templates/init/cells.toml").to_owned(),
                summary: "Put solution.xlsx beside it and name its cells; `init --from` would propose them."
                    .to_owned(),
                mutants: None,
            },
        };
        let solution =
            solution.map(|file| self.entry(&file)).transpose()?.unwrap_or_else(|| quoted("solution.xlsx"));
        let reference = match reference {
            Some(file) => format!("reference = {}", self.entry(&file)?),
            None if self.template == Template::Course => "# reference = \"reference.xlsx\"".to_owned(),
            // Handouts are made from the reference.
            None => format!("reference = {solution}"),
        };
        let head = format!(include_str!("../../templates/init/head.toml"), SCHEMA_NAME, reference, solution);
        let out = Output::new(self.folder.clone());
        if !self.folder.join(SCHEMA_NAME).exists() {
            out.write(SCHEMA_NAME, crate::study::SCHEMA.as_bytes())?;
        }
        out.write(
            FILE_NAME,
            format!("{head}\n{}\n\n{}", tables.trim_end(), self.template.tables()).as_bytes(),
        )?;
        if ![Template::Course, Template::FaultFinding].contains(&self.template) {
            let materials = bundled::GUARDIAN.get_dir("materials").map(bundled::files).unwrap_or_default();
            for (name, bytes) in materials.into_iter().filter(|(name, _)| !self.folder.join(name).exists()) {
                out.write(name, &bytes)?;
            }
        }
        let (file, submissions) = (path.display(), self.folder.join("submissions"));
        let handouts = match self.template {
            Template::Course => String::new(),
            Template::FaultFinding => format!("\n  Write the handout: sheetlab prepare \"{file}\""),
            _ => format!(
                "\n  Adapt the texts in the folder `materials`, which the steps of `sheetlab serve` can show.\
                 \n  Fill in the commented tables, and write the handouts: sheetlab prepare \"{file}\""
            ),
        };
        let text = format!(
            "Wrote {file}. {summary}\nNext:\n  Read it through, and check it: sheetlab check \"{file}\"{handouts}\n  \
             Put the submissions in {}, and grade them: sheetlab run \"{file}\"",
            submissions.display()
        );
        Ok(Summary {
            text,
            json: json!({ "study": path, "mutants_killed": mutants }),
            needs_attention: false,
        })
    }

    /// A workbook's path for the study file: relative, unless it shares no folder with the study.
    fn entry(&self, file: &Path) -> Result<String> {
        let folder = &self.folder;
        fs::create_dir_all(folder).with_context(|| format!("{} cannot be made", folder.display()))?;
        let (folder, resolved) = (fs::canonicalize(folder)?, fs::canonicalize(file)?);
        let mut shared = folder.ancestors().filter(|above| above.parent().is_some()).enumerate();
        let relative = shared.find_map(|(steps, above)| {
            let below = resolved.strip_prefix(above).ok()?.iter().map(|step| step.to_string_lossy());
            Some("../".repeat(steps) + &Vec::from_iter(below).join("/"))
        });
        Ok(quoted(&relative.unwrap_or(std::path::absolute(file)?.to_string_lossy().into_owned())))
    }
}

fn open(path: &Path) -> Result<Workbook> {
    Workbook::open(path).with_context(|| format!("{} cannot be read as an .xlsx workbook", path.display()))
}
