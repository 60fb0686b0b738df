//! People who extend two workbooks, one with protection and one without.

use anyhow::Result;
use rand::RngExt;
use sheetlab_analysis::to_csv;
use sheetlab_fault_seeds::{Chances, Maintainers, Random};

use super::Dice;
use crate::{
    demo::bundled::Files,
    study::{Study, without_spans},
};

pub const CROSSERS: usize = 16;
/// Who leaves after the first period.
const DROPS_OUT: usize = 9;
/// What the first condition, the second period and the second task each take off the chance of a mistake.
const FEWER_MISTAKES: [f64; 3] = [0.35, 0.1, 0.1];
/// The minutes that each of them saves.
const FEWER_MINUTES: [f64; 3] = [3.0, 5.0, 8.0];
/// Of each kind of edit that changes no result.
const REARRANGE: f64 = 0.1;

/// The table of attempts, and the submissions in each task's folder. The study has two tasks and two conditions.
pub fn crossers(study: &Study, dice: &mut Dice) -> Result<Files> {
    let mut random = Random::new(dice.0.random());
    let mut maintainers = Vec::new();
    for task in &study.tasks {
        let reference = task.workbooks.reference.as_ref().map(|file| &file.book);
        maintainers.push(Maintainers::new(
            task.for_grading(None),
            reference,
            &without_spans(&task.faults),
            &mut random,
        )?);
    }
    let mut rows = vec![["participant", "period", "task", "group", "minutes", "origin"].map(str::to_owned)];
    let mut files = Files::new();
    for number in 0..CROSSERS {
        let id = format!("C{:02}", number + 1);
        let (carelessness, pace) = (f64::from(dice.around(45, 85)) / 100.0, f64::from(dice.around(30, 60)));
        for period in 0..2 {
            // The four orders of conditions and tasks take turns.
            let (condition, task) = ((number + period) % 2, (number / 2 + period) % 2);
            let applies = [condition == 0, period == 1, task == 1];
            let sum = |effects: [f64; 3]| {
                effects.iter().zip(applies).filter(|(_, is)| *is).map(|(size, _)| size).sum::<f64>()
            };
            let name = study.tasks[task].name.as_deref().unwrap_or_default();
            let mut minutes = String::new();
            if (number, period) != (DROPS_OUT, 1) {
                let chance = (carelessness - sum(FEWER_MISTAKES)).max(0.02);
                let work = maintainers[task]
                    .work(Chances::new(chance, chance / 2.0, chance / 5.0, None), &mut random)?;
                let mut file = maintainers[task].submit(&work, REARRANGE, &mut random)?;
                // No two people hand in the same bytes.
                while files.iter().any(|(_, earlier)| *earlier == file.bytes) {
                    file = maintainers[task].submit(&work, REARRANGE, &mut random)?;
                }
                files.push((format!("{name}/submissions/{id}.xlsx").into(), file.bytes));
                minutes = (pace - sum(FEWER_MINUTES) + f64::from(dice.around(0, 12))).to_string();
            }
            let group = &study.conditions[condition].name;
            rows.push(
                [&id, &(period + 1).to_string(), name, group, &minutes, "simulated"].map(str::to_owned),
            );
        }
    }
    files.push(("participants.csv".into(), to_csv(rows)));
    Ok(files)
}
