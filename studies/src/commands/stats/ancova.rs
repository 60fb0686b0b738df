//! `sheetlab stats ancova`

use anyhow::{Result, anyhow, bail};
use clap::Args;
use serde_json::json;
use sheetlab_analysis::{Ancova, Category, Covariates, Group, Table, ancova};

use super::{
    Direction,
    printout::{Printout, estimate_and_interval, number, p_value},
    rows::{GroupedFile, quoted},
};
use crate::terminal::{Summary, counted};

#[derive(Args)]
pub struct Model {
    #[command(flatten)]
    data: GroupedFile,
    /// The columns to allow for, in the order of the Type I sums; a column of words holds categories
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',', required = true)]
    covariates: Vec<String>,
    /// The covariates whose numbers only name categories
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    categorical: Vec<String>,
    #[command(flatten)]
    direction: Direction,
}

fn same(a: &str, b: &str) -> bool {
    Table::fold(a) == Table::fold(b)
}

impl Model {
    pub fn run(self) -> Result<Summary> {
        let GroupedFile { file, columns, missing } = &self.data;
        if let Some(stray) =
            self.categorical.iter().find(|name| !self.covariates.iter().any(|c| same(c, name)))
        {
            bail!("\"{stray}\" is in --categorical but not in --covariates. Add it there too.");
        }
        let (table, mut out) = (super::read(file, missing)?, Printout::default());
        let mut outcome = table.numbers(&columns.outcome)?;
        let categories = columns.split(file, &table, &mut out)?;
        let mut covariates = Covariates::default();
        for name in &self.covariates {
            let categorical = self.categorical.iter().any(|other| same(other, name));
            table.texts(name)?;
            let advice = |slip| anyhow!("{slip} If the column holds categories, name it in --categorical.");
            if let Some(all) = covariates.add(&table, name, categorical).map_err(advice)? {
                out.note(format!("\"{name}\" counts as categories: {}.", quoted(&all)));
            }
        }
        for (row, cell) in outcome.iter_mut().enumerate() {
            cell.take_if(|_| covariates.lacking(row).is_some());
        }
        let groups: Vec<_> = categories.iter().map(|category| category.group(&outcome)).collect();
        let incomplete = groups.iter().map(|group| group.missing).sum();
        if incomplete > 0 {
            out.note(format!("Left out: {} without the outcome or a covariate.", counted(incomplete, "row")));
        }
        out.sentence(&format!("\"{}\" by \"{}\"", columns.outcome, columns.by));
        out.set("alternative", self.direction.get());
        out.groups(&groups);

        // Durbin-Watson depends on the order, which stays that of the file.
        let group_of = Category::numbered(&categories, table.height());
        let complete = (0..table.height()).filter_map(|row| Some((row, outcome[row]?, group_of[row]?)));
        let (rows, values, numbers): (Vec<_>, Vec<_>, Vec<_>) = complete.collect();
        match ancova(&values, &numbers, &covariates.at(&rows), self.direction.get()) {
            Ok(model) => {
                self.describe(&model, &groups, &mut out);
                Ok(out.finish())
            }
            Err(cause) => Ok(out.untested(&cause.to_string())),
        }
    }

    fn describe(&self, model: &Ancova, groups: &[Group], out: &mut Printout) {
        out.block(&["Term", "df", "Type I SS", "F", "p", "Type III SS", "F", "p"]);
        let mut terms = serde_json::Map::new();
        for (name, term) in
            self.covariates.iter().zip(&model.covariates).chain([(&self.data.columns.by, &model.group)])
        {
            let sums = [(term.ss_type1, term.f_type1, term.p_type1), (term.ss_type3, term.f, term.p)];
            let sums = sums.into_iter().flat_map(|(ss, f, p)| [number(ss), number(f), p_value(p)]);
            out.row(name, [term.df.to_string()].into_iter().chain(sums));
            terms.insert(name.clone(), json!(term));
        }
        out.row("Residuals", [model.residual_df.to_string(), number(model.residual_ss)]);
        out.set("terms", terms);
        out.set("residual_df", model.residual_df);
        out.set("residual_ss", model.residual_ss);

        out.block(&["Fit"]);
        for (key, label, value) in [
            ("r_squared", "R²", model.r_squared),
            ("adjusted_r_squared", "Adjusted R²", model.adjusted_r_squared),
            ("durbin_watson", "Durbin-Watson", model.durbin_watson),
        ] {
            out.set(key, value);
            out.row(label, [number(value)]);
        }

        let names: Vec<_> = groups.iter().filter(|group| group.n > 0).map(|group| &group.name).collect();
        let p = format!("p ({})", self.direction.words(names[0], "the other"));
        out.block(&["At equal covariates", "Difference", "95% interval", &p]);
        let mut differences = Vec::new();
        for (second, test) in names[1..].iter().zip(&model.differences) {
            let cells = estimate_and_interval(test.difference).into_iter().chain([p_value(test.p)]);
            out.row(&format!("{} minus {second}", names[0]), cells);
            let mut value = json!(test);
            (value["first"], value["second"]) = (json!(names[0]), json!(second));
            differences.push(value);
        }
        out.set("differences", differences);
    }
}
