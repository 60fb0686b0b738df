//! People who look for faults in the catering quote.

use anyhow::{Context, Result};
use sheetlab_analysis::to_csv;
use sheetlab_fault_seeds::Operator;
use sheetlab_workbook::{CellRef, Colour, Workbook};

use super::Dice;
use crate::{demo::bundled::Files, study::Task};

pub const FINDERS: usize = 40;
/// Who hands in nothing, and who misspells a sheet.
const ABSENT: usize = 14;
const MISSPELLS: usize = 6;
/// What the first condition adds to the chance of finding a fault.
const PLANTED_EFFECT: f64 = 0.25;
/// Of reporting each sound formula.
const FALSE_ALARM: f64 = 0.03;
const RED: Colour = Colour([255, 0, 0]);

/// The participants' table, the table of answers, and the marked workbooks.
pub fn finders(task: &Task, handout: &Workbook, dice: &mut Dice) -> Result<Files> {
    let place = |fault: &sheetlab_fault_seeds::Fault| Some((handout.find(&fault.cell)?, fault.operator));
    let faults: Option<Vec<_>> = task.faults.iter().map(|fault| place(fault.get_ref())).collect();
    let faults = faults.context("the demo's handout lacks a sheet")?;
    let sound =
        handout.formulas().map(|(cell, _)| cell).filter(|cell| faults.iter().all(|(own, _)| own != cell));
    let sound = Vec::from_iter(sound);

    let mut people = vec![["participant", "group", "confidence", "origin"].map(str::to_owned)];
    let mut answers = vec![["participant", "cell", "read_as", "origin"].map(str::to_owned)];
    let mut files = Files::new();
    for number in 0..FINDERS {
        let (id, condition) = (format!("F{:02}", number + 1), number % 2);
        let skill = f64::from(dice.around(0, 50)) / 100.0 + if condition == 0 { PLANTED_EFFECT } else { 0.0 };
        let found = faults.iter().filter(|(_, operator)| dice.chance((skill + ease(*operator)).min(0.97)));
        let mut cells = Vec::from_iter(found.map(|(cell, _)| *cell));
        let confidence = (cells.len() as u32 / 2 + dice.around(0, 3)).clamp(1, 5);
        cells.extend(sound.iter().filter(|_| dice.chance(FALSE_ALARM)));
        people.push(
            [&id, &task.conditions[condition].name, &confidence.to_string(), "simulated"].map(str::to_owned),
        );
        if number == ABSENT {
            continue;
        } else if number < FINDERS / 2 || cells.is_empty() {
            let typed = typed(handout, &cells, number == MISSPELLS).into_iter();
            answers.extend(typed.map(|[cell, meant]| [id.clone(), cell, meant, "simulated".into()]));
        } else {
            let mark = |book: Workbook, cell| anyhow::Ok(book.reopened(book.with_font_colour(cell, RED)?)?);
            let marked = cells.into_iter().try_fold(handout.clone(), mark)?;
            files.push((format!("submissions/{id}.xlsx").into(), marked.bytes().to_vec()));
        }
    }
    files.extend([("participants.csv".into(), to_csv(people)), ("answers.csv".into(), to_csv(answers))]);
    Ok(files)
}

/// What a fault's kind adds to the chance of finding it.
fn ease(operator: Option<Operator>) -> f64 {
    match operator {
        Some(Operator::Crs) => 0.4,
        Some(Operator::Frc) => 0.25,
        Some(Operator::Rfr) => 0.15,
        _ => 0.0,
    }
}

/// Each answer, and what the researcher has to write beside it.
fn typed(handout: &Workbook, cells: &[CellRef], misspells: bool) -> Vec<[String; 2]> {
    let mut answers =
        Vec::from_iter(cells.iter().map(|&cell| [handout.address(cell).to_string(), String::new()]));
    match answers.first_mut() {
        None => answers.push(["none".into(), String::new()]),
        Some([cell, meant]) if misspells => (*meant, *cell) = (cell.clone(), cell.replacen('o', "", 1)),
        Some(_) => {}
    }
    answers
}
