//! `sheetlab analyze`

use std::fs;

use anyhow::{Context, Result};
use serde_json::json;
use sheetlab_reports::{Report, ReportFile};

use crate::{
    files::output::Output,
    grading::grades::{Grades, StudyGrades},
    results::analyze::{self, Outcomes},
    study::{Study, Task},
    terminal::{Summary, warn},
};

const EVENTS: &str = "events.csv";

pub fn run(study: &Study, out: &Output) -> Result<Summary> {
    let grades = StudyGrades::read(study, out)?;
    let outcomes = Outcomes::new(&grades)?;
    let report = analyze::report(&grades, &outcomes)?;
    if study.has_tasks() {
        for task in &study.tasks {
            write(
                analyze::task_report(&grades, &outcomes, task)?,
                Some((task, grades.at(task))),
                &task.output(out),
            )?;
        }
    }
    let own = grades.tasks().next().filter(|_| !study.has_tasks());
    let report = write(report, own, out)?;
    out.write("outcomes.csv", &outcomes.to_csv()?)?;
    out.write("repeat-tests.R", analyze::r_script(&report, &outcomes)?.as_bytes())?;
    // An earlier one must not keep the events of people who have all withdrawn.
    if study.tasks.iter().any(|task| task.has_history) || out.folder().join(EVENTS).exists() {
        out.write(EVENTS, &outcomes.histories.events(&grades))?;
    }

    let untested = report.hypotheses.iter().filter_map(|tested| tested.result.as_ref().err());
    let uncounted = report.confidence.iter().filter_map(|confidence| confidence.result.as_ref().err());
    let warnings: Vec<_> = report.warnings.iter().chain(untested).chain(uncounted).collect();
    warnings.iter().for_each(warn);
    let findings = report.findings();
    let page = out.folder().join("report.html").display().to_string();
    let heading = if study.simulated { "Findings, from simulated data:" } else { "Findings:" };
    let list: String =
        findings.iter().chain(&report.notes).map(|finding| format!("  - {finding}\n")).collect();
    Ok(Summary {
        text: format!(
            "{heading}\n{list}Wrote {page}, with outcomes.csv, results.xlsx, manuscript.tex, repeat-tests.R, figures and tables."
        ),
        json: json!({
            "simulated": study.simulated,
            "report": page,
            "findings": findings,
            "hypotheses": report.hypotheses,
            "confidence": report.confidence,
            "warnings": warnings,
            "notes": report.notes,
        }),
        needs_attention: !warnings.is_empty() || report.everyone.review > 0,
    })
}

/// Writes a report's files. One that is about a single task gets the likely causes of its wrong grades.
fn write(mut report: Report, task: Option<(&Task, &Grades)>, out: &Output) -> Result<Report> {
    if let Some((task, grades)) = task {
        analyze::add_causes(&mut report, task, grades)?;
    }
    let files = report.render()?;
    remove_outdated(out, &files)?;
    for file in &files {
        out.write(&file.name, &file.bytes)?;
    }
    files.iter().filter_map(|file| file.warning.as_ref()).for_each(warn);
    Ok(report)
}

/// The figure or table of a result that the study no longer has must not end up in a paper.
/// Only files that the last report lists as its own are removed.
fn remove_outdated(out: &Output, current: &[ReportFile]) -> Result<()> {
    let index = fs::read(out.folder().join(ReportFile::INDEX)).unwrap_or_default();
    let index: serde_json::Value = serde_json::from_slice(&index).unwrap_or_default();
    let Some(earlier) = index["files"].as_array() else { return Ok(()) };
    for folder in ["figures", "figures/one-column", "tables"] {
        for entry in fs::read_dir(out.folder().join(folder)).into_iter().flatten().flatten() {
            let name = format!("{folder}/{}", entry.file_name().to_string_lossy());
            if earlier.iter().any(|listed| *listed == name) && current.iter().all(|file| file.name != name) {
                let path = entry.path();
                fs::remove_file(&path)
                    .with_context(|| format!("{} is out of date; delete it", path.display()))?;
            }
        }
    }
    Ok(())
}
