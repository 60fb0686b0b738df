//! `outcomes.csv`: the participants' table joined with the grades. The analysis reads nothing else.

use std::collections::BTreeSet;

use anyhow::Result;
use sheetlab_analysis::{Design, Table};
use sheetlab_model::{Role, ScenarioKind};

use super::protection;
use crate::{
    conduct::live::usage,
    grading::{
        authoring,
        grades::{self, Grades},
    },
    study::{Study, same_name},
};

pub const CORRECT: &str = "correct";
const STRICT_CORRECT: &str = "strict_correct";
const ID: &str = grades::COLUMNS[0];

/// The columns that grading adds to the participants' table.
pub fn graded_columns(conditions: &[&str], faults: &[&str], writes_scenarios: bool) -> Vec<String> {
    let written = authoring::OUTCOMES.into_iter().filter(|_| writes_scenarios);
    fixed_columns().chain(written).map(str::to_owned).chain(protection::columns(conditions, faults)).collect()
}

fn fixed_columns<'a>() -> impl Iterator<Item = &'a str> {
    grades::COLUMNS.into_iter().chain([CORRECT, STRICT_CORRECT]).chain(usage::COLUMNS)
}

/// The column that holds the same outcome with no fault forgiven, if there is one.
pub fn strict_form(outcome: &str) -> Option<&'static str> {
    fixed_columns().find(|column| column.strip_prefix("strict_").is_some_and(|rest| same_name(rest, outcome)))
}

/// The lowest and highest value of each column of grades.
fn ranges(study: &Study) -> Vec<(String, [f64; 2])> {
    let checked = |kind: ScenarioKind| {
        let hidden = study.hidden.iter().map(|scenario| scenario.get_ref());
        let of_kind = hidden.filter(|scenario| scenario.kind == kind);
        of_kind.flat_map(|scenario| &scenario.check).collect::<BTreeSet<_>>().len()
    };
    let outputs = study.cells_with(Role::Output).count();
    let most = [
        (CORRECT, 1),
        (STRICT_CORRECT, 1),
        ("wrong_outputs", outputs),
        ("strict_wrong_outputs", outputs),
        ("regression_failures", checked(ScenarioKind::Regression)),
        ("new_failures", checked(ScenarioKind::New)),
    ];
    most.map(|(column, most)| (column.to_owned(), [0.0, most as f64])).into()
}

/// A row for each participant, in the order of the grades.
pub struct Outcomes {
    pub table: Table,
    pub design: Design,
    /// Columns of the participants' table that gave way to one of grading: the old name and the new.
    pub renamed: Vec<(String, String)>,
}

impl Outcomes {
    pub fn new(study: &Study, grades: &Grades) -> Result<Self> {
        let conditions: Vec<_> = study.conditions.iter().map(|condition| condition.name.as_str()).collect();
        let faults: Vec<_> = study.faults.iter().map(|fault| fault.get_ref().id.as_str()).collect();
        let columns = graded_columns(&conditions, &faults, study.writing.is_some());
        let assigned = study
            .participants
            .as_ref()
            .and_then(|people| people.table.texts(people.design.condition.as_ref()?).ok());
        // Every part gives a cell for each of its columns, and the table refuses a row of another length.
        let rows = grades.rows().zip(&grades.participants).enumerate().map(|(index, (row, graded))| {
            let wrong = graded.grade.tally.as_ref().map(|t| [t.wrong_outputs.len(), t.strict_wrong_outputs]);
            let correct = wrong.map(|counts| counts.map(|wrong| u8::from(wrong == 0).to_string()));
            let mut row = Vec::from_iter(row.into_iter().chain(correct.unwrap_or_default()));
            row.extend(grades.basis.logs.row(&graded.participant));
            if study.writing.is_some() {
                row.extend(graded.authorship.as_ref().map(authoring::outcome_row).unwrap_or_default());
            }
            let own = assigned.as_ref().and_then(|assigned| assigned[index]);
            row.extend(protection::row(study, grades, graded.inspected.as_ref(), own));
            row
        });
        let table = Table::from_rows(
            "grades.csv",
            &Vec::from_iter(columns.iter().map(String::as_str)),
            rows.collect(),
        )?;
        let table = crate::grading::points::added_to(table, study, grades)?;
        let mut design = Design::default();
        (design.exclude, design.ranges) = (study.exclusions.clone(), ranges(study));
        let most = crate::grading::points::sum(study.points.worth.values());
        design
            .ranges
            .extend(study.points.is_stated.then(|| (crate::grading::points::COLUMN.to_owned(), [0.0, most])));
        design.ranges.extend(crate::grading::authoring::ranges(study));
        let Some(people) = &study.participants else {
            return Ok(Self { table, design, renamed: Vec::new() });
        };
        // Grades are made from this very list of ids, so every row finds its partner.
        let joined = people.table.join(&people.id_column, &table, ID)?;
        let mut outcomes = Self { table: joined.table, design, renamed: joined.renamed };
        let [condition, stratum] = [&people.design.condition, &people.design.stratum]
            .map(|name| Some(outcomes.given(name.as_ref()?)));
        (outcomes.design.condition, outcomes.design.stratum) = (condition, stratum);
        Ok(outcomes)
    }

    /// In a column of numbers, marks such as `#NV` are left out, since other programs would read it as text.
    pub fn to_csv(&self) -> Result<Vec<u8>> {
        let mut table = self.table.clone();
        let categories = [&self.design.condition, &self.design.stratum];
        for column in self.table.columns().skip(1) {
            let Ok(numbers) = self.table.numbers(column) else { continue };
            let texts = self.table.texts(column)?;
            let has_marks =
                texts.iter().zip(&numbers).any(|(text, number)| text.is_some() && number.is_none());
            // Words alone, such as `yes` and `none`, are categories.
            let is_numeric =
                texts.iter().flatten().any(|text| text.contains(|c: char| c.is_ascii_digit() || c == '#'));
            if has_marks
                && is_numeric
                && !categories.into_iter().flatten().any(|name| same_name(name, column))
            {
                table.set_numbers(column, &numbers)?;
            }
        }
        Ok(table.to_csv())
    }

    /// The name here of a column of the participants' table.
    pub fn given(&self, column: &str) -> String {
        let renamed = self.renamed.iter().find(|(old, _)| same_name(old, column));
        renamed.map_or(column, |(_, new)| new).to_owned()
    }

    /// Each row's category in its first spelling, or `None` for every row without such a column.
    pub fn categories(&self, column: Option<&str>, unnamed: &str) -> Result<Vec<Option<String>>> {
        let mut names = vec![None; self.table.height()];
        for level in column.map(|column| self.table.levels(column)).transpose()?.unwrap_or_default() {
            for row in level.rows {
                names[row] = Some(level.name.as_deref().unwrap_or(unnamed).to_owned());
            }
        }
        Ok(names)
    }
}
