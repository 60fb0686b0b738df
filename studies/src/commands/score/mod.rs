//! `sheetlab score`

mod tables;

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use anyhow::{Result, anyhow, bail, ensure};
use clap::Args;
use indexmap::IndexMap;
use serde_json::json;
use sheetlab_analysis::Table;
use sheetlab_fault_seeds::scoring::{self, Cells, Flagged, Lists, Scores, WorkbookName, sheet_key};
use sheetlab_inspect::{Rules, RulesError};
use walkdir::WalkDir;

use super::recalc::open_any_format;
use crate::{
    files::output::Output,
    study::did_you_mean,
    terminal::{Summary, counted},
};

#[derive(Args)]
pub struct Score {
    /// Tables of other tools' findings, or folders of them. A tool is named after its file, or by NAME=FILE
    #[arg(required_unless_present = "workbooks")]
    findings: Vec<PathBuf>,
    /// A table of the known faults, with the columns `file` and `cell`, or an answer-key.csv; may be repeated
    #[arg(long, value_name = "FILE", required = true)]
    labels: Vec<PathBuf>,
    /// A workbook, or a folder of them, to run static rules on; may be repeated. Only these are then scored
    #[arg(long, value_name = "PATH")]
    workbooks: Vec<PathBuf>,
    /// A set of static rules, or ids with commas between them, to score as one tool; may be repeated
    #[arg(long, value_name = "SET", requires = "workbooks", default_value = "broken-pattern", value_parser = named_rules)]
    rules: Vec<(String, Rules)>,
    /// Leave out workbooks that the labels do not name, instead of taking them for fault-free
    #[arg(long)]
    labelled_only: bool,
    /// Print each workbook's scores too
    #[arg(long)]
    by_workbook: bool,
    /// Write the scores as CSV, and a figure, to this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

/// Each tool's name and findings, under its name in small letters.
type Tools = IndexMap<String, (String, Flagged)>;

impl Score {
    pub fn run(self) -> Result<Summary> {
        let mut faults = Flagged::default();
        for path in &self.labels {
            read(path)?.into_values().for_each(|list| faults.merge(list));
        }
        ensure!(!faults.workbooks.is_empty(), "the labels name no workbook; add a row for each faulty cell");
        let mut tools = self.other_tools()?;
        let mut warnings = Vec::new();
        let key = faults.take_unnamed();

        let mut workbooks = BTreeMap::new();
        if self.workbooks.is_empty() {
            for list in tools.values().map(|(_, list)| list).rev().chain([&faults]) {
                workbooks.extend(list.workbooks.iter().map(|(key, it)| (key.clone(), it.workbook.clone())));
            }
            workbooks.remove("");
            if key.is_some() && workbooks.is_empty() {
                workbooks.insert("handout".into(), "handout".into());
            }
            name_the_only_workbook(&mut tools, &workbooks)?;
            key.iter().for_each(|key| faults.add_to_each(key, &workbooks));
        } else {
            workbooks = self.inspect(&mut faults, key.as_ref(), &mut tools, &mut warnings)?;
            let absent = |list: &Flagged| names(list, |key| !workbooks.contains_key(key));
            warnings.extend(about(
                &absent(&faults),
                "The labels name",
                "that the rules did not run on, left out",
            ));
            for (tool, list) in tools.values() {
                let unknown =
                    names(list, |key| !workbooks.contains_key(key) && !faults.workbooks.contains_key(key));
                warnings.extend(about(
                    &unknown,
                    &format!("{tool} names"),
                    "without labels or a file, left out",
                ));
            }
        }
        let fate =
            if self.labelled_only { "left out" } else { "counted as false alarms (see --labelled-only)" };
        for (tool, list) in tools.values() {
            let unlabelled =
                names(list, |key| workbooks.contains_key(key) && !faults.workbooks.contains_key(key));
            warnings.extend(about(&unlabelled, &format!("{tool} names"), &format!("without labels, {fate}")));
        }
        workbooks.retain(|key, _| !self.labelled_only || faults.workbooks.contains_key(key));
        ensure!(
            workbooks.keys().any(|key| faults.workbooks.contains_key(key)),
            "the labels name none of the workbooks; write each file's name in their column `file`"
        );

        let mut scores: Vec<_> =
            tools.into_values().map(|(tool, list)| Scores::new(tool, &list, &faults, &workbooks)).collect();
        scores.sort_by(|a, b| b.pooled.f.unwrap_or(0.0).total_cmp(&a.pooled.f.unwrap_or(0.0)));
        warnings.iter().for_each(crate::terminal::warn);
        let mut text = format!(
            "Scored on {}.\n\n{}",
            counted(workbooks.len(), "workbook"),
            tables::text(&scores, self.by_workbook)
        );
        if let Some(out) = &self.out {
            let files = tables::write(&scores, &Output::new(out.clone()))?;
            text += &format!("\nWrote {} to {}.", files.join(", "), out.display());
        }
        Ok(Summary {
            text,
            needs_attention: !warnings.is_empty(),
            json: json!({ "workbooks": workbooks.len(), "tools": scores, "warnings": warnings }),
        })
    }

    fn other_tools(&self) -> Result<Tools> {
        let is_table = |path: &Path| {
            path.extension()
                .is_some_and(|end| ["csv", "tsv", "xlsx"].iter().any(|it| end.eq_ignore_ascii_case(it)))
        };
        let mut tools = Tools::new();
        for given in &self.findings {
            let named = given.to_str().and_then(|text| text.split_once('=')).filter(|_| !given.exists());
            let (name, given) = named.map_or((None, &**given), |(name, path)| (Some(name), Path::new(path)));
            for path in files_in(given, "table", is_table)? {
                let stem = path.file_stem().unwrap_or_default().to_string_lossy();
                let mut lists = read(&path)?;
                if lists.is_empty() {
                    lists.insert(None, Flagged::default());
                }
                for (tool, list) in lists {
                    let tool = name.or(tool.as_deref()).unwrap_or(&stem);
                    tools
                        .entry(tool.to_lowercase())
                        .or_insert_with(|| (tool.into(), Flagged::default()))
                        .1
                        .merge(list);
                }
            }
        }
        Ok(tools)
    }

    /// Adds the rules' findings to the tools. Gives the key and name of each workbook that could be read.
    fn inspect(
        &self,
        faults: &mut Flagged,
        key: Option<&Cells>,
        tools: &mut Tools,
        warnings: &mut Vec<String>,
    ) -> Result<BTreeMap<String, String>> {
        let name_of = |path: &Path| WorkbookName::new(&path.to_string_lossy());
        let mut paths = BTreeMap::new();
        for given in &self.workbooks {
            for path in files_in(given, "workbook", |path| name_of(path).has_extension())? {
                if let Some(other) =
                    paths.insert(name_of(&path).key, path.clone()).filter(|other| *other != path)
                {
                    bail!(
                        "labels cannot tell {} from {}; rename one of them",
                        path.display(),
                        other.display()
                    );
                }
            }
        }
        let named = paths.iter().map(|(key, path)| (key.clone(), name_of(path).shown)).collect();
        key.iter().for_each(|key| faults.add_to_each(key, &named));
        name_the_only_workbook(tools, &named)?;
        let mut found: Vec<_> = self.rules.iter().map(|_| Flagged::default()).collect();
        let mut workbooks = BTreeMap::new();
        for path in paths.values() {
            let (name, book) = match open_any_format(path) {
                Ok(book) => (name_of(path), book),
                Err(error) => {
                    warnings.push(format!("{} is left out for every tool: {error:#}", path.display()));
                    continue;
                }
            };
            for ((_, rules), list) in self.rules.iter().zip(&mut found) {
                for finding in rules.check(&book) {
                    list.workbook(&name).add(&finding.cell.sheet, [finding.cell.position]);
                }
            }
            let sheets: BTreeSet<_> = book.sheets().map(|(_, sheet)| sheet_key(&sheet.name)).collect();
            let labelled = faults.workbooks.get(&name.key).into_iter().flat_map(|cells| cells.sheets.keys());
            warnings.extend(labelled.filter(|sheet| !sheets.contains(*sheet)).map(|sheet| {
                format!(
                    "{} has no sheet `{sheet}`, so no rule can find the faults labelled there.",
                    name.shown
                )
            }));
            for (tool, list) in tools.values_mut() {
                let Some(reported) = list.workbooks.get_mut(&name.key) else { continue };
                for (sheet, _) in reported.sheets.extract_if(.., |sheet, _| !sheets.contains(sheet)) {
                    let help = did_you_mean(&sheet, book.sheets().map(|(_, sheet)| sheet.name.as_str()));
                    let file = &name.shown;
                    warnings.push(format!(
                        "{file} has no sheet `{sheet}`, so what {tool} names there is left out; {help}"
                    ));
                }
            }
            workbooks.insert(name.key, name.shown);
        }
        ensure!(!workbooks.is_empty(), "no workbook can be read: {}", warnings.join("; "));
        for ((name, _), list) in self.rules.iter().zip(found) {
            let taken = tools.insert(name.clone(), (name.clone(), list));
            ensure!(
                taken.is_none(),
                "two tools are called `{name}`; drop one, or name a table with NAME=FILE"
            );
        }
        Ok(workbooks)
    }
}

fn read(path: &Path) -> Result<Lists> {
    let table = Table::read(path)?;
    table.notes().iter().for_each(crate::terminal::warn);
    Ok(scoring::read(&path.display().to_string(), &table)?)
}

/// Findings need not name their workbook if there is only one.
fn name_the_only_workbook(tools: &mut Tools, workbooks: &BTreeMap<String, String>) -> Result<()> {
    for (tool, list) in tools.values_mut() {
        let Some(cells) = list.take_unnamed() else { continue };
        ensure!(workbooks.len() == 1, "the findings of {tool} name no workbook; add the column `file`");
        list.add_to_each(&cells, workbooks);
    }
    Ok(())
}

fn named_rules(text: &str) -> Result<(String, Rules), RulesError> {
    Ok((text.trim().to_lowercase(), text.parse()?))
}

/// The file itself, or the wanted files in and below the folder, without hidden files and lock files.
fn files_in(given: &Path, noun: &str, is_wanted: impl Fn(&Path) -> bool) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    let is_shown = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with(['.', '~'])
    };
    for entry in WalkDir::new(given).sort_by_file_name().into_iter().filter_entry(is_shown) {
        let entry = entry.map_err(|cause| anyhow!("{cause}; check the path"))?;
        if !entry.path().is_dir() && (entry.depth() == 0 || is_wanted(entry.path())) {
            files.push(entry.into_path());
        }
    }
    ensure!(!files.is_empty(), "{} holds no {noun}; check the path", given.display());
    Ok(files)
}

fn names(list: &Flagged, is_meant: impl Fn(&String) -> bool) -> Vec<String> {
    list.workbooks.iter().filter(|(key, _)| is_meant(key)).map(|(_, it)| it.workbook.clone()).collect()
}

/// A sentence on some workbooks, unless there are none.
fn about(workbooks: &[String], lead: &str, fate: &str) -> Option<String> {
    const MOST: usize = 3;
    let first = workbooks.get(..workbooks.len().min(MOST)).filter(|first| !first.is_empty())?.join(", ");
    let rest = if workbooks.len() > MOST { " and others" } else { "" };
    Some(format!("{lead} {} {fate}: {first}{rest}.", counted(workbooks.len(), "workbook")))
}
