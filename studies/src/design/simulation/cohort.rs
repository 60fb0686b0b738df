//! A folder with a simulated cohort: its study, its files and the truth about them.

use std::{fs, iter, path::Path};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use sheetlab_analysis::to_csv;
use sheetlab_fault_seeds::{Random, Work};
use sheetlab_model::{Address, ParticipantId, Verdict};

use super::{CONDITION, STRATUM, Simulation, record::Finding, schedule::Step, stream, study_file};
use crate::{
    files::output::{Output, require_outside},
    study::{
        Task,
        columns::{self, PARTICIPANT, WRONG_OUTPUTS},
    },
    terminal::progress,
};

/// Tells a folder that may be written again from one with somebody's work in it.
const MARK: &str = "SIMULATED.txt";

/// One simulated participant at one task.
pub struct Attempt {
    pub participant: ParticipantId,
    pub step: Step,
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

/// Writes `size` participants for each group, and grades each file as it is made.
pub fn write(simulation: &Simulation, size: usize, rearrange: f64, folder: &Output) -> Result<Vec<Attempt>> {
    let (tasks, groups) = (&simulation.study.tasks, simulation.schedule.groups());
    claim(tasks, folder)?;
    study_file::write(simulation, folder)?;
    let (people, digits) = (size * groups, (size * groups).to_string().len().max(3));
    let hand_in = |id: &ParticipantId, step: Step, work: Work, random: &mut Random| {
        let file = simulation.maintainers[step.task.0].submit(&work, rearrange, random)?;
        tasks[step.task.0].output(folder).write(format!("submissions/{id}.xlsx"), &file.bytes)?;
        let (grade, wrong_outputs) =
            (simulation.graders[step.task.0].grade(&file.bytes), work.grade.wrong_outputs);
        let finding = Finding::new(&grade, wrong_outputs, &file.cells);
        anyhow::Ok(Handin { wrong_outputs, cells: file.cells, edits: file.edits.join("; "), finding })
    };
    let progress = progress("Simulating", people)?;
    let attempts_of = |index: usize| {
        let participant = ParticipantId::from(format!("S{:0digits$}", index + 1).as_str());
        let random = &mut stream(simulation.seed, &format!("participant {index}"));
        let steps = simulation.schedule.steps(index % groups, index / groups);
        let mut attempts = Vec::new();
        for (step, work) in simulation.works(&steps, random)? {
            let handin = work.map(|work| hand_in(&participant, step, work, random)).transpose()?;
            attempts.push(Attempt { participant: participant.clone(), step, handin });
        }
        progress.inc(1);
        Ok(attempts)
    };
    let attempts = (0..people).into_par_iter().map(attempts_of).collect::<Result<Vec<_>>>()?;
    let attempts = Vec::from_iter(attempts.into_iter().flatten());
    write_participants(simulation, &attempts, folder)?;
    for task in tasks {
        let own = Vec::from_iter(attempts.iter().filter(|attempt| attempt.step.task == task.id));
        write_truth(task, &own, &task.output(folder))?;
    }
    Ok(attempts)
}

/// Marks the folder, and removes the files of an earlier cohort.
fn claim(tasks: &[Task], out: &Output) -> Result<()> {
    let submissions = Vec::from_iter(tasks.iter().map(|task| task.output(out).folder().join("submissions")));
    for (task, simulated) in tasks.iter().flat_map(|task| iter::repeat(task).zip(&submissions)) {
        require_outside(task.submissions.get_ref(), simulated, "the simulated cohort")?;
    }
    let folder = out.folder();
    let is_empty = fs::read_dir(folder).map_or(true, |mut entries| entries.next().is_none());
    ensure!(
        is_empty || folder.join(MARK).is_file(),
        "{} holds files that `simulate` did not write; move them, or choose another --out",
        folder.display()
    );
    out.write(MARK, b"Everything here is simulated, and `sheetlab simulate` writes it anew.\n")?;
    submissions.iter().try_for_each(|folder| clear(folder))
}

fn clear(submissions: &Path) -> Result<()> {
    fs::create_dir_all(submissions)?;
    for entry in fs::read_dir(submissions)? {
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

/// A row for each attempt.
fn write_participants(simulation: &Simulation, attempts: &[Attempt], folder: &Output) -> Result<()> {
    let header = [columns::of_attempt(&simulation.study.tasks), &[CONDITION, STRATUM]].concat();
    let rows = attempts.iter().map(|Attempt { participant, step, .. }| {
        let (condition, stratum) =
            (simulation.conditions[step.condition].0.clone(), simulation.stratum(step));
        [simulation.attempt_cells(participant.to_string(), step), vec![condition, stratum.to_owned()]]
            .concat()
    });
    let header = Vec::from_iter(header.into_iter().map(str::to_owned));
    folder.write("participants.csv", &to_csv(iter::once(header).chain(rows))).map(drop)
}

/// The true grades and cells of one task, and where the grader departs from them.
fn write_truth(task: &Task, attempts: &[&Attempt], folder: &Output) -> Result<()> {
    fn table<const N: usize>(header: [&str; N], rows: impl Iterator<Item = [String; N]>) -> Vec<u8> {
        to_csv(iter::once(header.map(str::to_owned)).chain(rows))
    }
    let grades = attempts.iter().map(|Attempt { participant: id, handin, .. }| match handin {
        Some(own) => {
            [id.to_string(), own.verdict().to_string(), own.wrong_outputs.to_string(), own.edits.clone()]
        }
        None => [id.to_string(), Verdict::Missing.to_string(), String::new(), "dropped out".to_owned()],
    });
    folder.write("truth/grades.csv", &table([PARTICIPANT, "verdict", WRONG_OUTPUTS, "edits"], grades))?;

    let handins = || attempts.iter().filter_map(|it| Some((&it.participant, it.handin.as_ref()?)));
    let cells = handins().flat_map(|(id, own)| {
        task.cells.iter().zip(&own.cells).map(move |(cell, address)| {
            let address = address.as_ref().map(|at| format!("{}!{}", at.sheet, at.position));
            [id.to_string(), cell.get_ref().id.to_string(), address.unwrap_or_default()]
        })
    });
    folder.write("truth/cells.csv", &table([PARTICIPANT, "cell", "address"], cells))?;

    let findings = handins().filter(|(_, own)| !own.finding.kinds().is_empty()).map(|(id, own)| {
        [id.to_string(), own.finding.kinds().join("; "), own.finding.detail(), own.edits.clone()]
    });
    folder.write("grader.csv", &table([PARTICIPANT, "finding", "detail", "edits"], findings)).map(drop)
}
