//! What the report and the feedback call a task's inputs and outputs.

use std::collections::HashMap;

use sheetlab_model::{Role, StudyCell, Value};
use sheetlab_reports::{Labels, in_words};
use sheetlab_workbook::{Calculator, CellRef};

use crate::study::Task;

/// A longer text beside a cell is an instruction, and no name.
const LONGEST: usize = 70;

/// Each cell's label in the solution, or else its id in words. Cells with the same label gain their ids.
pub fn labels(task: &Task) -> Labels {
    let book = &task.workbooks.solution.book;
    let cells = task.cells.iter().map(|cell| cell.get_ref());
    let (cells, places): (Vec<&StudyCell>, Vec<_>) =
        cells.filter_map(|cell| Some((cell, book.find(&cell.address)?))).unzip();

    // Feedback must not give an answer away, as a caption does that is itself an output.
    let mut calculator = Calculator::new(book);
    let outputs = cells.iter().zip(&places).filter(|(cell, _)| cell.role == Role::Output);
    let answers = Vec::from_iter(outputs.filter_map(|(_, &at)| match calculator.value(at) {
        Ok(Value::Text(text)) if !text.trim().is_empty() => Some((at, text)),
        _ => None,
    }));
    let gives_away = |caption: &str, cell: CellRef| {
        answers.iter().any(|(at, text)| {
            let (own, other) = (cell.position, at.position);
            let is_left = other.row == own.row && other.column < own.column;
            let is_above = other.column == own.column && other.row < own.row;
            at.sheet == cell.sheet && (is_left || is_above) && caption.contains(text.trim())
        })
    };
    let name = |((cell, &at), caption): ((&&StudyCell, &CellRef), Option<String>)| {
        let caption =
            caption.filter(|caption| caption.chars().count() <= LONGEST && !gives_away(caption, at));
        let caption = caption.map(|caption| caption.trim_end_matches([':', '=', ' ']).to_owned());
        caption
            .filter(|caption| caption.contains(char::is_alphabetic))
            .unwrap_or_else(|| in_words(cell.id.as_str()))
    };
    let names =
        Vec::from_iter(cells.iter().zip(&places).zip(sheetlab_inspect::captions(book, &places)).map(name));

    let mut uses = HashMap::<_, usize>::new();
    names.iter().for_each(|name| *uses.entry(name).or_default() += 1);
    let unique = |(cell, name): (&&StudyCell, &String)| {
        (cell.id.clone(), if uses[name] > 1 { format!("{name} ({})", cell.id) } else { name.clone() })
    };
    cells.iter().zip(&names).map(unique).collect()
}
