//! The participants' table of a package.

use anyhow::{Result, bail};
use sheetlab_analysis::{Table, to_csv};
use toml::Value;

use super::{aliases::Aliases, key::Key};
use crate::{
    grading::grades::{GradedAttempt, StudyGrades},
    study::{Study, columns, did_you_mean, same_name},
};

/// The keys of the study file whose values name columns.
const NAMING: [&str; 9] =
    ["condition", "stratum", "outcome", "paired_with", "covariates", "column", "columns", "balance", "by"];

fn named_columns(key: &str, value: &Value, named: &mut Vec<String>) {
    match value {
        Value::String(text) if NAMING.contains(&key) => named.push(text.clone()),
        Value::Array(items) => items.iter().for_each(|item| named_columns(key, item, named)),
        Value::Table(table) if key == "columns" => named.extend(table.keys().cloned()),
        Value::Table(table) => table.iter().for_each(|(key, item)| named_columns(key, item, named)),
        _ => {}
    }
}

/// The columns that `file` names and the `more` that were asked for.
pub fn published(study: &Study, file: &Value, more: &[String]) -> Result<Vec<String>> {
    let mut named = more.to_vec();
    named_columns("", file, &mut named);
    let findings = study.tasks.iter().filter_map(|task| task.finding.as_ref());
    named.extend(findings.filter_map(|finding| Some(finding.version_column.as_ref()?.to_string())));
    // A drawn condition has a column that no key names.
    named.extend(
        study
            .participants
            .iter()
            .filter(|_| study.has_tasks())
            .filter_map(|people| people.design.condition.clone()),
    );
    let known = || study.participants.iter().flat_map(|people| people.table.columns());
    if let Some(unknown) = more.iter().find(|name| !known().any(|column| same_name(column, name))) {
        bail!("the participants have no column `{unknown}`; {}", did_you_mean(unknown, known()));
    }
    let is_named = |column: &&str| {
        named.iter().any(|name| same_name(name, column) || same_name(name, &format!("{column}_given")))
    };
    // The package scores its pre-test again.
    let is_derived = |column| file.get("pretest").is_some() && ["pretest_score", "track"].contains(&column);
    let is_key = |column| {
        columns::of_attempt(&study.tasks)[1..]
            .iter()
            .chain([&id_column(study)])
            .any(|key| same_name(key, column))
    };
    let columns = known().filter(|&column| !is_key(column) && !is_derived(column));
    Ok(columns.filter(is_named).map(str::to_owned).collect())
}

/// The table, with the new ids in their own order. Names are replaced in the text of the `more` columns.
pub fn people(
    grades: &StudyGrades,
    columns: &[String],
    more: &[String],
    key: &Key,
    aliases: &Aliases,
) -> Result<Vec<u8>> {
    let study = grades.study;
    let mut header = Vec::from_iter(columns::of_attempt(&study.tasks).iter().map(|&name| name.to_owned()));
    header[0] = id_column(study).to_owned();
    let start = |attempt: GradedAttempt| {
        let [id, task, period] = attempt.key();
        [key.id(&id).unwrap_or_default().to_owned(), task, period][..header.len()].to_vec()
    };
    let mut rows = Vec::from_iter(grades.attempts().into_iter().map(start));
    if let Some(people) = &study.participants {
        // Written and read again, so that a number's meaning no longer rests on the other columns.
        let table = Table::from_bytes(&people.name, &people.table.to_csv())?;
        for column in columns {
            let is_free_text =
                more.iter().any(|name| same_name(name, column)) && table.numbers(column).is_err();
            for (row, text) in rows.iter_mut().zip(table.texts(column)?) {
                let text = text.unwrap_or_default();
                row.push(if is_free_text { aliases.text(text, &[]) } else { text.to_owned() });
            }
        }
    }
    rows.sort();
    rows.insert(0, [&header, columns].concat());
    Ok(to_csv(rows))
}

/// The package's `[participants]`. `file` is the study file.
pub fn keys(study: &Study, file: &Value) -> toml::Table {
    let mut keys = toml::Table::new();
    keys.insert("file".into(), "participants.csv".into());
    keys.insert("id".into(), id_column(study).into());
    if study.participants.as_ref().is_some_and(|people| people.keeps_negative()) {
        keys.insert("missing".into(), Value::Array(Vec::new()));
    }
    for key in ["condition", "stratum"] {
        keys.extend(file.get("participants").and_then(|old| Some((key.to_owned(), old.get(key)?.clone()))));
    }
    keys.extend(columns::of_attempt(&study.tasks)[1..].iter().map(|&name| (name.to_owned(), name.into())));
    keys
}

pub fn id_column(study: &Study) -> &str {
    study.participants.as_ref().map_or(columns::PARTICIPANT, |people| &people.id_column)
}
