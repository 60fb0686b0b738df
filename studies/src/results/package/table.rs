//! The participants' table of a package.

use anyhow::{Result, bail};
use sheetlab_analysis::{Table, to_csv};
use toml::Value;

use super::{aliases::Aliases, key::Key};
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

/// The columns that `file` names and the `more` that were asked for.
pub fn published(study: &Study, file: &Value, more: &[String]) -> Result<Vec<String>> {
    let mut named = more.to_vec();
    named_columns("", file, &mut named);
    let known = || study.participants.iter().flat_map(|people| people.table.columns());
    if let Some(unknown) = more.iter().find(|name| !known().any(|column| same_name(column, name))) {
        bail!("the participants have no column `{unknown}`; {}", did_you_mean(unknown, known()));
    }
    let is_named = |column: &&str| {
        named.iter().any(|name| same_name(name, column) || same_name(name, &format!("{column}_given")))
    };
    // The package scores its pre-test again.
    let is_derived = |column| file.get("pretest").is_some() && ["pretest_score", "track"].contains(&column);
    let columns = known().filter(|&column| !same_name(column, id_column(study)) && !is_derived(column));
    Ok(columns.filter(is_named).map(str::to_owned).collect())
}

/// The table, with the new ids in their own order. Names are replaced in the text of the `more` columns.
pub fn people(
    study: &Study,
    columns: &[String],
    more: &[String],
    key: &Key,
    aliases: &Aliases,
) -> Result<Vec<u8>> {
    let mut rows = Vec::from_iter(key.ids.iter().map(|(_, new)| vec![new.clone()]));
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
    rows.insert(0, [&[id_column(study).to_owned()], columns].concat());
    Ok(to_csv(rows))
}

pub fn id_column(study: &Study) -> &str {
    study.participants.as_ref().map_or(ID, |people| &people.id_column)
}
