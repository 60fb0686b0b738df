//! How long simulated participants of a hosted study wait for their findings, and the memory that the server takes.
//!
//! `cargo bench --bench hosting -- [PARTICIPANTS [SECONDS]]`
//!
//! Each edits the tariff workbook every two seconds, under the Guardian study's `protected` condition, and then asks
//! for the findings, as the task page does. The participants run on the same machine as the server.

#[path = "grading/memory.rs"]
mod memory;
#[expect(dead_code, reason = "the tests use more of it")]
#[path = "../tests/cli/served.rs"]
mod served;

use std::{
    env, fs,
    path::Path,
    sync::Barrier,
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use serde_json::json;

use crate::served::{Grid, Served};

const PAUSE: Duration = Duration::from_secs(2);
const SAMPLING: Duration = Duration::from_millis(250);

fn main() -> Result<()> {
    let numbers = env::args().skip(1).filter(|argument| argument != "--bench").map(|number| number.parse());
    let numbers: Vec<u32> =
        numbers.collect::<Result<_, _>>().context("give the participants and the seconds")?;
    let (participants, seconds) =
        (numbers.first().map_or(100, |&count| count.max(1)), numbers.get(1).copied().unwrap_or(60));
    let edits = (seconds / PAUSE.as_secs() as u32).max(1);

    // The system's folder for temporary files may be in memory, where storing an edit takes no time.
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
    write_study(folder.path())?;
    let served = Served::start(folder.path());
    let visitors = Vec::from_iter((0..participants).map(|_| served.join("")));
    let grids = Vec::from_iter(visitors.iter().map(|visitor| visitor.open_grid()));
    let all_ready = Barrier::new(grids.len());
    let (mut waits, megabytes) = thread::scope(|scope| {
        let start = |(grid, place)| {
            let all_ready = &all_ready;
            scope.spawn(move || {
                all_ready.wait();
                work(grid, Instant::now() + PAUSE * place / participants, edits)
            })
        };
        let threads = Vec::from_iter(grids.into_iter().zip(0..).map(start));
        let megabytes = memory::peak_megabytes(served.process.id(), SAMPLING, || {
            threads.iter().all(|one| one.is_finished())
        });
        (
            Vec::from_iter(threads.into_iter().flat_map(|one| one.join().expect("every call succeeds"))),
            megabytes,
        )
    });

    waits.sort();
    let percentile = |percent: usize| waits[(waits.len() * percent).div_ceil(100) - 1].as_millis();
    println!(
        "{participants} simulated participants, {} edits, on {} cores.",
        waits.len(),
        thread::available_parallelism()?
    );
    println!(
        "From an edit to its findings: median {} ms, 95th percentile {} ms, longest {} ms.",
        percentile(50),
        percentile(95),
        percentile(100)
    );
    println!("Peak memory of the server and its workers: {megabytes} MB.");
    Ok(())
}

/// The Guardian study's task, with nothing before it and with the protected condition alone.
fn write_study(folder: &Path) -> Result<()> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut keys: toml::Table = fs::read_to_string(source.join("guardian/study.toml"))?.parse()?;
    let of_task = ["tolerance", "workbooks", "inputs", "outputs", "fault", "condition", "scenario", "hidden"];
    keys.retain(|key, _| of_task.contains(&key));
    keys["condition"].as_array_mut().context("the study has conditions")?.truncate(1);
    fs::write(folder.join("study.toml"), keys.to_string())?;
    for workbook in ["reference.xlsx", "solution.xlsx", "accepted.xlsx"] {
        fs::copy(source.join("tariff").join(workbook), folder.join(workbook))?;
    }
    Ok(())
}

/// A wait counts from when the edit was due, so a server that falls behind is not let off by the edits that it delays.
fn work(mut grid: Grid, start: Instant, edits: u32) -> Vec<Duration> {
    let mut edit = |number: u32| {
        let due = start + PAUSE * number;
        thread::sleep(due.saturating_duration_since(Instant::now()));
        // An input, or a formula that gives a new finding.
        let (cell, content) = match number % 2 {
            0 => ("C5".to_owned(), json!({ "value": number })),
            _ => (format!("F{}", 5 + number % 10), json!({ "formula": format!("C5*{number}.5") })),
        };
        grid.edit(&cell, &content).json();
        let findings = grid.call("findings", &json!({}));
        let wait = due.elapsed();
        assert!(findings.status == 200 && findings.text.contains("commuter"), "{}", findings.text);
        wait
    };
    (0..edits).map(&mut edit).collect()
}
