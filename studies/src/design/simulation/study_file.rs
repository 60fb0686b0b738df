//! The study file of a simulated cohort: the researcher's own, less what needs real people's answers.

use anyhow::Result;
use toml::{Table, Value};

use super::{CONDITION, PARTICIPANT, STRATUM, Simulation};
use crate::files::output::Output;

const NEEDS_PEOPLE: [&str; 7] =
    ["submissions", "pretest", "assignment", "figure", "confidence", "published", "scenario_writing"];

/// Writes `study.toml` and copies of the workbooks that it names.
pub fn write(simulation: &Simulation, folder: &Output) -> Result<()> {
    let (study, books) = (simulation.study, &simulation.task.workbooks);
    let mut file: Table = study.file.text().parse()?;
    file.retain(|key, _| !NEEDS_PEOPLE.contains(&key));
    file.insert("simulated".into(), true.into());

    let copy = |name: String, bytes: &[u8]| folder.write(&name, bytes).map(|_| Value::from(name));
    let named = |stem: &str, old: &str| {
        format!("{stem}.{}", if old.to_lowercase().ends_with(".xlsm") { "xlsm" } else { "xlsx" })
    };
    let mut workbooks = Table::new();
    for (key, book) in [("reference", books.reference.as_ref()), ("solution", Some(&books.solution))] {
        if let Some(book) = book {
            workbooks.insert(key.into(), copy(named(key, &book.name), &book.bytes)?);
        }
    }
    let accepted = books.accepted.iter().zip(1..);
    let accepted =
        accepted.map(|(book, nth)| copy(named(&format!("accepted-{nth}"), &book.name), &book.bytes));
    workbooks.insert("accepted".into(), accepted.collect::<Result<Vec<_>>>()?.into());
    file.insert("workbooks".into(), workbooks.into());

    let keys = [("file", "participants.csv"), ("id", PARTICIPANT), ("condition", CONDITION)];
    let keys = keys.into_iter().chain((!simulation.strata.is_empty()).then_some(("stratum", STRATUM)));
    file.insert(
        "participants".into(),
        Table::from_iter(keys.map(|(key, name)| (key.into(), name.into()))).into(),
    );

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
    let text = format!("# Written by `sheetlab simulate`. Every participant is simulated.\n{file}");
    folder.write(crate::study::FILE_NAME, text.as_bytes()).map(drop)
}
