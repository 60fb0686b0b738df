//! The answers of a fault-finding task, as a package has them.

use std::iter;

use anyhow::Result;
use sheetlab_analysis::to_csv;
use toml::Value;

use super::{Packer, folder_of};
use crate::study::{Task, columns, same_name};

const FILE_NAME: &str = "answers.csv";

impl Packer<'_> {
    /// Writes the cells that counted as answers, with the new ids. Other columns may hold anything, and stay behind.
    /// `keys` are those of the task's file, which then name the table.
    pub(super) fn answers(&mut self, task: &Task, keys: &mut Value) -> Result<()> {
        let Some(finding) =
            task.finding.as_ref().filter(|finding| finding.answers.is_some() || task.hosted.is_used)
        else {
            return Ok(());
        };
        if let Some(Value::Table(table)) = keys.get_mut("fault_finding") {
            table.insert("answers".into(), FILE_NAME.into());
        }
        let mut rows = Vec::new();
        for row in finding.read_answers(self.study, task)?.rows {
            let Some((old, new)) = self.key.ids.iter().find(|(old, _)| same_name(old, &row.participant))
            else {
                continue;
            };
            let own = Vec::from_iter(self.aliases.known.person(old));
            for answer in row.answers {
                let [sheet, cells] = [answer.sheet.unwrap_or_default(), answer.cells]
                    .map(|text| self.aliases.text(&text, &own));
                rows.push([new.clone(), sheet, cells]);
            }
        }
        // The table's order would tell the old ids.
        rows.sort_by(|a, b| a[0].cmp(&b[0]));
        let header = [columns::PARTICIPANT, "sheet", "cell"].map(str::to_owned);
        self.text(
            &(folder_of(task) + FILE_NAME),
            &String::from_utf8_lossy(&to_csv(iter::once(header).chain(rows))),
        )
    }
}
