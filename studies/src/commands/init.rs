//! `sheetlab init`

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use serde_json::json;

use crate::{
    design::init::{self, Given, Started, Template},
    study::FILE_NAME,
    terminal::Summary,
};

#[derive(Args)]
pub struct Init {
    /// The folder to write study.toml to
    #[arg(default_value = ".")]
    folder: PathBuf,
    /// The kind of study
    #[arg(long, value_enum, default_value = "course")]
    template: Template,
    /// The workbook after the tasks, to propose cells from; in a crossover, one for each task [default: solution.xlsx in the folder]
    #[arg(long, value_name = "SOLUTION")]
    from: Vec<PathBuf>,
    /// The workbook before the tasks; in a crossover, one for each --from [default: reference.xlsx in the folder]
    #[arg(long, value_name = "FILE")]
    reference: Vec<PathBuf>,
}

impl Init {
    pub fn run(self) -> Result<Summary> {
        let given = Given { solutions: &self.from, references: &self.reference };
        let (tasks, study) = (init::start(&self.folder, self.template, &given)?, self.folder.join(FILE_NAME));
        let (mut lines, mut json) = (Vec::new(), json!({ "study": study }));
        for Started { name, file, proposal, .. } in &tasks {
            lines.push(format!("Wrote {}. {}", file.display(), proposal.summary));
            match name {
                Some(name) => {
                    json["tasks"][name] = json!({ "file": file, "mutants_killed": proposal.mutants })
                }
                None => json["mutants_killed"] = json!(proposal.mutants),
            }
        }
        let (file, people) = (study.display(), self.folder.join("participants.csv"));
        lines.extend((tasks.len() > 1).then(|| format!("Wrote {file}, which names these tasks.")));
        lines.push(format!("Next:\n  Read it through, and check it: sheetlab check \"{file}\""));
        if self.template.has_materials() {
            lines.push("  Adapt the sheets in the folder `materials`. `sheetlab demo` writes a full set of examples.".into());
        }
        if self.template != Template::Course {
            lines.push(format!("  Let people work in a browser: sheetlab serve \"{file}\""));
            lines.push("Or, if they work in Excel:".into());
        }
        match self.template {
            Template::Course => {}
            Template::FaultFinding => lines.push(format!("  Write the handout: sheetlab prepare \"{file}\"")),
            Template::Crossover => lines.extend([
                format!(
                    "  Keep a code for each person in {}, and draw their orders: sheetlab assign \"{file}\"",
                    people.display()
                ),
                format!("  Write each person's handouts: sheetlab prepare \"{file}\" --each"),
            ]),
            _ => lines.push(format!(
                "  Fill in the commented tables, and write the handouts: sheetlab prepare \"{file}\""
            )),
        }
        let folders =
            Vec::from_iter(tasks.iter().map(|task| task.submissions.display().to_string())).join(" and ");
        lines.push(format!("  Put the submissions in {folders}, and grade them: sheetlab run \"{file}\""));
        Ok(Summary { text: lines.join("\n"), json, needs_attention: false })
    }
}
