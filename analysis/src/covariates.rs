//! Columns that a comparison adjusts for.

use crate::{Category, Covariate, Table, TableError, Variable};

/// Named columns, before the rows that lack one of them are left out.
#[derive(Debug, Clone, Default)]
pub struct Covariates(Vec<(String, Column)>);

#[derive(Debug, Clone)]
enum Column {
    Numbers(Vec<Option<f64>>),
    Categories(Vec<Option<usize>>),
}

impl Covariates {
    /// Adds a column, and returns its categories if it holds words or is said to be `categorical`.
    pub fn add(
        &mut self,
        table: &Table,
        name: &str,
        categorical: bool,
    ) -> Result<Option<Vec<Category>>, TableError> {
        if !categorical && let Variable::Numbers(numbers) = table.variable(name)? {
            self.0.push((name.to_owned(), Column::Numbers(numbers)));
            return Ok(None);
        }
        let (categories, _) = table.categories(name)?;
        self.0.push((name.to_owned(), Column::Categories(Category::numbered(&categories, table.height()))));
        Ok(Some(categories))
    }

    /// The first column in which a row has no value.
    pub fn lacking(&self, row: usize) -> Option<&str> {
        let lacks = |column: &Column| match column {
            Column::Numbers(cells) => cells[row].is_none(),
            Column::Categories(cells) => cells[row].is_none(),
        };
        self.0.iter().find(|(_, column)| lacks(column)).map(|(name, _)| name.as_str())
    }

    /// Each column's name and its values in these rows, which lack none.
    pub fn at(&self, rows: &[usize]) -> Vec<(&str, Covariate)> {
        let values = |column: &Column| match column {
            Column::Numbers(cells) => Covariate::Numbers(rows.iter().filter_map(|&row| cells[row]).collect()),
            Column::Categories(cells) => {
                Covariate::Categories(rows.iter().filter_map(|&row| cells[row]).collect())
            }
        };
        self.0.iter().map(|(name, column)| (name.as_str(), values(column))).collect()
    }
}
