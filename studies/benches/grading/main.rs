//! The time and memory of whole `sheetlab grade` runs, on simulated cohorts whose right grades are known.
//!
//! `cargo bench --bench grading -- [ratio] [submissions] [cells] [--keep FOLDER]`
//!
//! | Part | Measures |
//! |---|---|
//! | `ratio` | A run against a warm LibreOffice that is told where every cell is. |
//! | `submissions` | Runs on 100, 1,000 and 10,000 files. |
//! | `cells` | Runs on workbooks of 2,000, 20,000 and 200,000 cells. |
//!
//! Without a part, all run. `--keep` leaves the cohorts in a new folder, for a profiler.

mod cohort;
mod ledger;
mod memory;
mod office;
mod run;
mod workbook;

use std::{env, fs, path::Path, time::Duration};

use anyhow::{Context, Result, bail};

use crate::{
    cohort::{Cohort, EDITS},
    ledger::{CELLS_PER_ORDER, Ledger, Shape},
    office::Office,
};

type Part = fn(&Path) -> Result<()>;

const PARTS: [(&str, Part); 3] = [("ratio", ratio), ("submissions", submissions), ("cells", cells)];

/// With this many orders, a workbook is about as large as that of the tariff study.
const FEW_ORDERS: usize = 20;

fn main() -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let (mut folder, mut chosen) = (scratch.path().to_owned(), Vec::new());
    let mut arguments = env::args().skip(1).filter(|argument| argument != "--bench");
    while let Some(argument) = arguments.next() {
        match PARTS.iter().find(|(name, _)| *name == argument) {
            Some(part) => chosen.push(*part),
            None if argument == "--keep" => {
                folder = std::path::absolute(arguments.next().context("--keep needs a folder")?)?;
                fs::create_dir(&folder).with_context(|| format!("{} must be new", folder.display()))?;
            }
            None => bail!("`{argument}` is no part; the parts are ratio, submissions and cells"),
        }
    }
    println!("Simulated cohorts, on {} cores.", std::thread::available_parallelism()?);
    let parts = if chosen.is_empty() { &PARTS[..] } else { &chosen };
    parts.iter().try_for_each(|(name, part)| part(&folder.join(name)))
}

fn header(columns: &[&str]) {
    println!("\n| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}

fn milliseconds(time: Duration, files: usize) -> f64 {
    1e3 * time.as_secs_f64() / files as f64
}

fn ratio(folder: &Path) -> Result<()> {
    let office = Office::new(&folder.join("office"))?;
    header(&["Data rows", "Files", "Decided", "sheetlab, ms a file", "LibreOffice, ms a file", "Ratio"]);
    for (orders, files) in [(FEW_ORDERS, 200), (1_000, 60)] {
        let cohort =
            Cohort::write(&folder.join(orders.to_string()), Ledger::new(Shape::Tall, orders), files)?;
        let (mut times, mut decided) = (Vec::new(), 0);
        for round in 0..3 {
            let out = cohort.folder.join(format!("out-{round}"));
            times.push(run::timed("grade", &cohort.study(), &out)?);
            decided = cohort.check(&out)?;
        }
        times.sort();
        // LibreOffice takes one file after the other, so a sample tells its time for each.
        let sample = &cohort.submissions[..2 * EDITS.len()];
        let ours = milliseconds(times[1], files);
        let theirs = milliseconds(office.grade(sample)?, sample.len());
        println!("| {orders} | {files} | {decided} | {ours:.1} | {theirs:.0} | {:.1} |", theirs / ours);
    }
    Ok(())
}

fn submissions(folder: &Path) -> Result<()> {
    header(&["Files", "Decided", "ms a file", "Peak MB", "Seconds after a late file", "report.html, MB"]);
    for files in [100, 1_000, 10_000] {
        let ledger = Ledger::new(Shape::Tall, FEW_ORDERS);
        let mut cohort = Cohort::write(&folder.join(files.to_string()), ledger, files)?;
        let (study, out) = (cohort.study(), cohort.folder.join("out"));
        let (time, megabytes) = run::watched("grade", &study, &out)?;
        let decided = cohort.check(&out)?;
        cohort.hand_in_late()?;
        let again = run::timed("grade", &study, &out)?.as_secs_f64();
        cohort.check(&out)?;
        run::timed("analyze", &study, &out)?;
        let report = fs::metadata(out.join("report.html"))?.len() as f64 / 1e6;
        let each = milliseconds(time, files);
        println!("| {files} | {decided} | {each:.2} | {megabytes} | {again:.2} | {report:.2} |");
    }
    Ok(())
}

fn cells(folder: &Path) -> Result<()> {
    header(&["Shape", "Cells", "Files", "Decided", "Seconds", "µs a cell and file", "Peak MB"]);
    for shape in [Shape::Tall, Shape::Wide, Shape::ManySheets] {
        for cells in [2_000, 20_000, 200_000] {
            let (ledger, files) = (Ledger::new(shape, cells / CELLS_PER_ORDER), EDITS.len());
            let cohort = Cohort::write(&folder.join(format!("{shape:?}-{cells}")), ledger, files)?;
            let out = cohort.folder.join("out");
            let (time, megabytes) = run::watched("grade", &cohort.study(), &out)?;
            let (decided, seconds) = (cohort.check(&out)?, time.as_secs_f64());
            let each = 1e3 * milliseconds(time, files * cells);
            println!(
                "| {shape:?} | {cells} | {files} | {decided} | {seconds:.2} | {each:.1} | {megabytes} |"
            );
        }
    }
    Ok(())
}
