//! The participants' table of a package.

use anyhow::{Result, bail};
use sheetlab_analysis::{Table, to_csv};
use toml::Value;

use super::key::Key;
use crate::study::{Study, did_you_mean, same_name};

pub const ID: &str = "participant";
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

pub struct People {
    pub csv: Vec<u8>,
    pub columns: Vec<String>,
    /// What the columns of names and e-mail addresses that were left out held.
    pub names: Vec<String>,
}

/// The new ids in their own order, with the columns that `file` names and the `more` that were asked for.
pub fn people(study: &Study, file: &Value, more: &[String], key: &Key) -> Result<People> {
    let mut rows = Vec::from_iter(key.ids.iter().map(|(_, new)| vec![new.clone()]));
    let (mut columns, mut names, mut named) = (Vec::new(), Vec::new(), more.to_vec());
    named_columns("", file, &mut named);
    let known = || study.participants.iter().flat_map(|people| people.table.columns());
    if let Some(unknown) = more.iter().find(|name| !known().any(|column| same_name(column, name))) {
        bail!("the participants have no column `{unknown}`; {}", did_you_mean(unknown, known()));
    }
    if let Some(people) = &study.participants {
        // Written and read again, so that a number's meaning no longer rests on the other columns.
        let table = Table::from_bytes(&people.name, &people.table.to_csv())?;
        for column in table.columns().filter(|column| !same_name(column, &people.id_column)) {
            // The package scores its pre-test again.
            if file.get("pretest").is_some() && ["pretest_score", "track"].contains(&column) {
                continue;
            }
            let texts = table.texts(column)?;
            if named.iter().any(|name| same_name(name, column) || same_name(name, &format!("{column}_given")))
            {
                columns.push(column.to_owned());
                rows.iter_mut()
                    .zip(texts)
                    .for_each(|(row, text)| row.push(text.unwrap_or_default().to_owned()));
            } else if ["name", "mail"].iter().any(|word| column.to_lowercase().contains(word))
                || study.file_rules.names.iter().any(|name| same_name(name.get_ref(), column))
            {
                let everyone = study.triage.table.as_ref().and_then(|table| table.texts(column).ok());
                names.extend(everyone.unwrap_or(texts).into_iter().flatten().map(str::to_owned));
            }
        }
    }
    rows.sort();
    rows.insert(0, [vec![id_column(study).to_owned()], columns.clone()].concat());
    Ok(People { csv: to_csv(rows), columns, names })
}

pub fn id_column(study: &Study) -> &str {
    study.participants.as_ref().map_or(ID, |people| &people.id_column)
}
