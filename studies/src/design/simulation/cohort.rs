//! A folder with a simulated cohort: its study, its files and the truth about them.

use std::{fs, iter};

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use sheetlab_analysis::to_csv;
use sheetlab_grade::Grader;
use sheetlab_model::{Address, Verdict};

use super::{CONDITION, PARTICIPANT, STRATUM, Simulation, record::Finding, stream, study_file};
use crate::files::output::{Output, require_outside};

/// Tells a folder that may be written again from one with somebody's work in it.
const MARK: &str = "SIMULATED.txt";

/// One simulated participant.
pub struct Member {
    pub id: String,
    condition: usize,
    nth: usize,
    /// `None` without a file.
    pub handin: Option<Handin>,
}

pub struct Handin {
    pub wrong_outputs: usize,
    cells: Vec<Option<Address>>,
    pub edits: String,
    /// What the grader made of it.
    pub finding: Finding,
}

impl Handin {
    pub fn verdict(&self) -> Verdict {
        if self.wrong_outputs == 0 { Verdict::Correct } else { Verdict::Wrong }
    }
}

/// Writes `size` participants for each condition, and grades each file as it is made.
pub fn write(
    simulation: &Simulation,
    size: usize,
    rearrange: f64,
    grader: &Grader,
    folder: &Output,
) -> Result<Vec<Member>> {
    clear(simulation, folder)?;
    study_file::write(simulation, folder)?;
    let conditions = simulation.conditions.len();
    let style = ProgressStyle::with_template("Simulating {bar:40} {pos}/{len}, {eta} left")?;
    let progress = ProgressBar::new((size * conditions) as u64).with_style(style);
    let digits = (size * conditions).to_string().len().max(3);
    let member = |index: usize| {
        let (id, condition) = (format!("S{:0digits$}", index + 1), index % conditions);
        let mut random = stream(simulation.seed, &format!("participant {index}"));
        let handin = simulation.work(condition, &mut random)?.map(|work| {
            let file = simulation.maintainers.submit(&work, rearrange, &mut random)?;
            folder.write(format!("submissions/{id}.xlsx"), &file.bytes)?;
            let wrong_outputs = work.grade.wrong_outputs;
            let finding = Finding::new(&grader.grade(&file.bytes), wrong_outputs, &file.cells);
            anyhow::Ok(Handin { wrong_outputs, cells: file.cells, edits: file.edits.join("; "), finding })
        });
        progress.inc(1);
        Ok(Member { handin: handin.transpose()?, id, condition, nth: index / conditions })
    };
    let members = (0..size * conditions).into_par_iter().map(member).collect::<Result<Vec<_>>>();
    progress.finish_and_clear();
    let members = members?;
    write_tables(simulation, &members, folder)?;
    Ok(members)
}

/// Marks the folder, and removes the files of an earlier cohort.
fn clear(simulation: &Simulation, out: &Output) -> Result<()> {
    let (folder, submissions) = (out.folder(), out.folder().join("submissions"));
    let own = simulation.task.submissions.get_ref();
    require_outside(own, &submissions, "the simulated cohort")?;
    let is_empty = fs::read_dir(folder).map_or(true, |mut entries| entries.next().is_none());
    ensure!(
        is_empty || folder.join(MARK).is_file(),
        "{} holds files that `simulate` did not write; move them, or choose another --out",
        folder.display()
    );
    out.write(MARK, b"Everything here is simulated, and `sheetlab simulate` writes it anew.\n")?;
    fs::create_dir_all(&submissions)?;
    for entry in fs::read_dir(&submissions)? {
        let path = entry?.path();
        let number =
            path.file_name().and_then(|name| name.to_str()?.strip_prefix('S')?.strip_suffix(".xlsx"));
        if number.is_some_and(|number| number.parse::<usize>().is_ok()) {
            fs::remove_file(&path)
                .with_context(|| format!("{} cannot be replaced; close it", path.display()))?;
        }
    }
    Ok(())
}

fn write_tables(simulation: &Simulation, members: &[Member], folder: &Output) -> Result<()> {
    fn table<const N: usize>(header: [&str; N], rows: impl Iterator<Item = [String; N]>) -> Vec<u8> {
        to_csv(iter::once(header.map(str::to_owned)).chain(rows))
    }
    let people = members.iter().map(|Member { id, condition, nth, .. }| {
        [id, &simulation.conditions[*condition].0, simulation.stratum(*nth)].map(str::to_owned)
    });
    folder.write("participants.csv", &table([PARTICIPANT, CONDITION, STRATUM], people))?;

    let grades = members.iter().map(|Member { id, handin, .. }| match handin {
        Some(own) => {
            [id.clone(), own.verdict().to_string(), own.wrong_outputs.to_string(), own.edits.clone()]
        }
        None => [id.clone(), Verdict::Missing.to_string(), String::new(), "dropped out".to_owned()],
    });
    folder.write("truth/grades.csv", &table([PARTICIPANT, "verdict", "wrong_outputs", "edits"], grades))?;

    let handins = || members.iter().filter_map(|member| Some((&member.id, member.handin.as_ref()?)));
    let cells = handins().flat_map(|(id, own)| {
        simulation.task.cells.iter().zip(&own.cells).map(move |(cell, address)| {
            let address = address.as_ref().map(|at| format!("{}!{}", at.sheet, at.position));
            [id.clone(), cell.get_ref().id.to_string(), address.unwrap_or_default()]
        })
    });
    folder.write("truth/cells.csv", &table([PARTICIPANT, "cell", "address"], cells))?;

    let findings = handins().filter(|(_, own)| !own.finding.kinds().is_empty()).map(|(id, own)| {
        [id.clone(), own.finding.kinds().join("; "), own.finding.detail(), own.edits.clone()]
    });
    folder.write("grader.csv", &table([PARTICIPANT, "finding", "detail", "edits"], findings)).map(drop)
}
