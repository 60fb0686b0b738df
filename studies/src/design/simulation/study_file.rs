//! The study file of a simulated cohort: the researcher's own, less what needs real people's answers.

use anyhow::Result;
use toml::{Table, Value};

use super::{CONDITION, STRATUM, Simulation};
use crate::{
    files::output::Output,
    study::{
        Document, StudyWorkbook, Task,
        columns::{PARTICIPANT, PERIOD, TASK},
    },
};

const NEEDS_PEOPLE: [&str; 7] =
    ["submissions", "pretest", "assignment", "figure", "confidence", "published", "scenario_writing"];
/// The name of a task's file in its folder.
const TASK_FILE: &str = "task.toml";

/// Writes `study.toml`, the file of each `[[task]]`, and copies of the workbooks that they name.
pub fn write(simulation: &Simulation, folder: &Output) -> Result<()> {
    let study = simulation.study;
    let mut file = without_people(&study.file)?;
    file.insert("simulated".into(), true.into());
    let mut tasks = Vec::new();
    for task in &study.tasks {
        let workbooks = copy_workbooks(task, &task.output(folder))?;
        let Some(name) = &task.name else {
            file.insert("workbooks".into(), workbooks);
            continue;
        };
        let (mut own, path) = (without_people(&task.file)?, task.output_prefix() + TASK_FILE);
        own.insert("workbooks".into(), workbooks);
        save(&own, &path, folder)?;
        tasks.push(table([("name", name.as_str()), ("file", &path)]));
    }

    let mut keys = vec![("file", "participants.csv"), ("id", PARTICIPANT), ("condition", CONDITION)];
    keys.extend((!simulation.strata.is_empty()).then_some(("stratum", STRATUM)));
    if study.has_tasks() {
        keys.extend([("task", TASK), ("period", PERIOD)]);
        file.insert("task".into(), tasks.into());
    }
    file.insert("participants".into(), table(keys));

    let keep_exclusions = |rules: Option<&mut Value>| {
        let column = |rule: &Value| Some(simulation.has_column(rule.get("column")?.as_str()?));
        if let Some(rules) = rules.and_then(Value::as_array_mut) {
            rules.retain(|rule| column(rule) == Some(true));
        }
    };
    keep_exclusions(file.get_mut("exclude"));
    if let Some(tables) = file.get_mut("hypothesis").and_then(Value::as_array_mut) {
        let mut planned = study.hypotheses.iter();
        tables.retain(|_| planned.next().is_some_and(|(_, own)| simulation.lacking(own).is_none()));
        tables.iter_mut().for_each(|table| keep_exclusions(table.get_mut("exclude")));
    }
    save(&file, crate::study::FILE_NAME, folder)
}

fn without_people(file: &Document) -> Result<Table> {
    let mut keys: Table = file.text().parse()?;
    keys.retain(|key, _| !NEEDS_PEOPLE.contains(&key) && !crate::study::HOSTING_KEYS.contains(&key));
    Ok(keys)
}

fn table<'a>(keys: impl IntoIterator<Item = (&'a str, &'a str)>) -> Value {
    Table::from_iter(keys.into_iter().map(|(key, text)| (key.into(), text.into()))).into()
}

fn save(file: &Table, name: &str, folder: &Output) -> Result<()> {
    let text = format!(
        "# Written by `sheetlab simulate`. Every participant is simulated.\n{}",
        crate::files::keys::to_text(file)
    );
    folder.write(name, text.as_bytes()).map(drop)
}

/// Gives the `[workbooks]` table that names the copies.
fn copy_workbooks(task: &Task, folder: &Output) -> Result<Value> {
    let copy = |stem: &str, book: &StudyWorkbook| {
        let name =
            format!("{stem}.{}", if book.name.to_lowercase().ends_with(".xlsm") { "xlsm" } else { "xlsx" });
        folder.write(&name, &book.bytes).map(|_| Value::from(name))
    };
    let (books, mut keys) = (&task.workbooks, Table::new());
    if let Some(reference) = &books.reference {
        keys.insert("reference".into(), copy("reference", reference)?);
    }
    keys.insert("solution".into(), copy("solution", &books.solution)?);
    let accepted = books.accepted.iter().zip(1..).map(|(book, nth)| copy(&format!("accepted-{nth}"), book));
    keys.insert("accepted".into(), accepted.collect::<Result<Vec<_>>>()?.into());
    Ok(keys.into())
}
