//! `sheetlab inspect`

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use serde_json::json;
use sheetlab_inspect::{Anchors, Configuration, Rules, inspect_at};
use sheetlab_model::{Finding, Severity};
use sheetlab_workbook::Workbook;

use super::recalc::open_any_format;
use crate::{
    files::output::Output,
    study::{Study, Task, did_you_mean, same_name},
    task::inspection::Inspections,
    terminal::{Summary, counted, one_line},
};

#[derive(Args)]
pub struct Inspect {
    /// An .xlsx or .xlsm workbook; with LibreOffice, also .xls, .ods or .xlsb
    file: PathBuf,
    /// Run these static rules alone: `guardian`, `sif`, `all`, or rule ids with commas between them
    #[arg(long, value_name = "SET", conflicts_with = "study")]
    rules: Option<Rules>,
    /// Run the inspection of one of this study's conditions
    #[arg(long, requires = "condition")]
    study: Option<PathBuf>,
    /// The condition of --study
    #[arg(long, value_name = "NAME", requires = "study")]
    condition: Option<String>,
    /// The task of --study, if it has several
    #[arg(long, value_name = "NAME", requires = "study")]
    task: Option<String>,
    /// Write a copy with the cells coloured and a sheet that lists the findings
    #[arg(long, value_name = "COPY")]
    mark: Option<PathBuf>,
    /// Show the findings on a page that follows each save, and keep a log beside the workbook
    #[arg(long, conflicts_with_all = ["mark", "study"])]
    watch: bool,
}

/// Where the configuration comes from.
#[derive(Clone, Copy, serde::Serialize)]
#[serde(rename_all = "lowercase")]
enum Origin {
    Rules,
    Study,
    Workbook,
    Default,
}

impl Inspect {
    pub fn run(self) -> Result<Summary> {
        let name = || self.file.display().to_string();
        let book = open_any_format(&self.file).with_context(name)?;
        let (configuration, anchors, origin) = self.configuration(&book)?;
        if self.watch {
            return crate::conduct::live::watch(&self.file, configuration);
        }
        let mut findings = inspect_at(&book, &configuration, &anchors);
        findings.retain(|finding| self.rules.is_none() || finding.rule.is_static());
        let mut text =
            format!("{}{}\n{}", by_cell(&findings), tally(&findings), checks(&configuration, origin));
        if let Some(copy) = &self.mark {
            self.require_fit_name(copy, &book)?;
            let folder = Output::new(copy.parent().unwrap_or(copy).to_owned());
            folder.write(
                copy.file_name().unwrap_or_default(),
                &book.marked_copy(&findings).with_context(name)?,
            )?;
            text += &format!("\nWrote {}.", copy.display());
        }
        Ok(Summary {
            text,
            json: json!({ "configuration": origin, "findings": findings, "marked_copy": self.mark }),
            needs_attention: !findings.is_empty(),
        })
    }

    fn configuration(&self, book: &Workbook) -> Result<(Configuration, Anchors, Origin)> {
        let of_rules = Configuration::of_rules;
        if let Some(rules) = &self.rules {
            return Ok((of_rules(rules.clone()), Anchors::planted_in(book), Origin::Rules));
        }
        if let (Some(study), Some(name)) = (&self.study, &self.condition) {
            let (configuration, anchors) =
                of_condition(Study::open(study)?.task_named(self.task.as_deref())?, name, book)?;
            return Ok((configuration, anchors, Origin::Study));
        }
        Ok(match Configuration::carried_by(book).with_context(|| self.file.display().to_string())? {
            Some(carried) => {
                let anchors = carried.anchors_in(book);
                (carried, anchors, Origin::Workbook)
            }
            None => (of_rules("all".parse()?), Anchors::planted_in(book), Origin::Default),
        })
    }

    fn require_fit_name(&self, copy: &Path, book: &Workbook) -> Result<()> {
        let original = fs::canonicalize(&self.file)?;
        ensure!(
            fs::canonicalize(copy).ok() != Some(original),
            "{} is the workbook itself; give --mark another name",
            copy.display()
        );
        ensure!(
            !copy.exists() || Workbook::open(copy).is_ok_and(|earlier| earlier.is_marked_copy()),
            "{} exists, and is no marked copy or has been edited; give --mark another name, or delete that file",
            copy.display()
        );
        // Excel refuses a file whose extension does not tell its type.
        let extension = book.extension();
        ensure!(
            copy.extension().is_some_and(|given| given.eq_ignore_ascii_case(extension)),
            "the marked copy is an .{extension} workbook; call it {}",
            copy.with_extension(extension).display()
        );
        Ok(())
    }
}

/// The scenarios' cells are found as grading finds them, so the workbook needs no hidden names.
fn of_condition(task: &Task, name: &str, book: &Workbook) -> Result<(Configuration, Anchors)> {
    let Some(condition) = task.conditions.iter().find(|condition| same_name(&condition.name, name)) else {
        ensure!(!task.conditions.is_empty(), "the study has no conditions; choose rules with --rules");
        let known = task.conditions.iter().map(|condition| condition.name.as_str());
        bail!("the study has no condition `{name}`; {}", did_you_mean(name, known));
    };
    let inspections = Inspections::of(task, &mut task.problems())?
        .context("the study has no reference to make a handout from; choose rules with --rules")?;
    Ok((inspections.configuration(condition), inspections.locate(book)?))
}

/// Findings come in the order of their cells.
fn by_cell(findings: &[Finding]) -> String {
    let mut text = String::new();
    for group in findings.chunk_by(|a, b| a.cell == b.cell) {
        text += &format!("{}\n", one_line(&group[0].cell.to_string()));
        for Finding { rule, severity, message, .. } in group {
            text += &format!("  {severity}: {} [{rule}]\n", one_line(message));
        }
    }
    if findings.is_empty() { text } else { text + "\n" }
}

fn tally(findings: &[Finding]) -> String {
    if findings.is_empty() {
        return "No findings.".to_owned();
    }
    let count = |severity| findings.iter().filter(|finding| finding.severity == severity).count();
    let kinds =
        [Severity::Error, Severity::Warning, Severity::Note].into_iter().filter(|&kind| count(kind) > 0);
    format!(
        "{} in {}: {}.",
        counted(findings.len(), "finding"),
        counted(findings.chunk_by(|a, b| a.cell == b.cell).count(), "cell"),
        kinds.map(|kind| counted(count(kind), &kind.to_string())).collect::<Vec<_>>().join(", ")
    )
}

fn checks(configuration: &Configuration, origin: Origin) -> String {
    let rules = counted(configuration.rules.ids().count(), "static rule");
    let everything = format!(
        "{rules}, {} and {}",
        counted(configuration.scenarios.len(), "scenario"),
        counted(configuration.validations.len(), "validation rule")
    );
    match origin {
        Origin::Rules => format!("Ran {rules}."),
        Origin::Study => format!("Ran the condition's {everything}."),
        Origin::Workbook => format!("Ran what the workbook carries: {everything}."),
        Origin::Default => {
            format!("The workbook carries no configuration, so the set `all` was run: {rules}.")
        }
    }
}
