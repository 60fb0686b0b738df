//! The columns on which conditions should be alike.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow, ensure};
use sheetlab_analysis::{Table, Variable, cell};

use crate::study::triage::fold;

const MOST_CATEGORIES: usize = 30;

/// A column of numbers, or one category of another column as 0 and 1.
pub struct Feature {
    pub label: String,
    is_category: bool,
    pub values: Vec<Option<f64>>,
}

impl Feature {
    /// The features of a column among these rows, in an order that does not depend on the table's.
    pub fn of(table: &Table, column: &str, rows: &[usize]) -> Result<Vec<Self>> {
        let variable = table
            .variable(column)
            .map_err(|slip| anyhow!("{slip} `balance` needs numbers or categories."))?;
        if let Variable::Numbers(numbers) = variable {
            let values = rows.iter().map(|&row| numbers[row]).collect();
            return Ok(vec![Self { label: format!("{column}, mean"), is_category: false, values }]);
        }
        let texts = table.texts(column)?;
        let cells: Vec<_> = rows
            .iter()
            .map(|&row| texts[row].filter(|text| !cell::is_missing(text)).unwrap_or("(empty)"))
            .collect();
        let categories: BTreeMap<_, _> = cells.iter().map(|cell| (fold(cell), cell)).collect();
        ensure!(
            categories.len() <= MOST_CATEGORIES,
            "\"{column}\" is no column of numbers and has more than {MOST_CATEGORIES} categories; take it out of `balance`"
        );
        let features = categories.iter().map(|(key, name)| Self {
            label: format!("{column}: {name}"),
            is_category: true,
            values: cells.iter().map(|cell| Some(f64::from(fold(cell) == *key))).collect(),
        });
        Ok(features.collect())
    }

    /// The count or the mean in one condition.
    pub fn summary(&self, drawn: &[usize], condition: usize) -> Option<f64> {
        let own = self.values.iter().zip(drawn).filter(|(_, own)| **own == condition);
        let values: Vec<f64> = own.filter_map(|(value, _)| *value).collect();
        let sum = values.iter().fold(0.0, |sum, value| sum + value);
        if self.is_category { Some(sum) } else { (!values.is_empty()).then(|| sum / values.len() as f64) }
    }
}
