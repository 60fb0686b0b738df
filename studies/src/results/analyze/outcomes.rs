//! `outcomes.csv`: the participants' table joined with the grades. The analysis reads nothing else.

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;
use indexmap::IndexMap;
use sheetlab_analysis::{Design, Table};
use sheetlab_model::{Role, ScenarioKind};

use super::{
    history::{self, Histories},
    protection,
};
use crate::{
    grading::{
        authoring, finding,
        grades::{GradedAttempt, Grades, StudyGrades},
        points,
    },
    study::{
        Task,
        columns::{self, CORRECT, STRICT_CORRECT},
        same_name,
    },
};

/// Values by the name of their column. One that is not there is unknown.
pub type Row = HashMap<String, String>;

/// The column that holds the same outcome with no fault forgiven, if there is one.
pub fn strict_form(outcome: &str) -> Option<&'static str> {
    let mut columns = columns::GRADE.into_iter().chain([STRICT_CORRECT]).chain(columns::STRICT_TIMES);
    columns.find(|column| column.strip_prefix("strict_").is_some_and(|rest| same_name(rest, outcome)))
}

/// Whether a column counts a forgiven fault as correct, in a study that forgives one.
pub fn can_forgive(column: &str) -> bool {
    let others = [columns::POINTS, columns::REGRESSION_FAILURES, columns::NEW_FAILURES];
    strict_form(column).is_some() || others.iter().any(|other| same_name(other, column))
}

fn named<const N: usize>(columns: [&str; N], values: [String; N]) -> impl Iterator<Item = (String, String)> {
    columns.into_iter().map(str::to_owned).zip(values)
}

/// What follows from one attempt's grade alone.
fn row(attempt: &GradedAttempt) -> Row {
    let GradedAttempt { grades, graded, .. } = attempt;
    let mut row = protection::row(attempt);
    row.extend(named([columns::PARTICIPANT, columns::TASK, columns::PERIOD], attempt.key()));
    row.extend(named(columns::GRADE, attempt.grade_row()));
    if let Some(tally) = &graded.grade.tally {
        let wrong = [tally.wrong_outputs.len(), tally.strict_wrong_outputs];
        row.extend(named([CORRECT, STRICT_CORRECT], wrong.map(|wrong| u8::from(wrong == 0).to_string())));
    }
    row.extend(graded.grade.detection.iter().flat_map(finding::outcomes));
    row.extend(named(columns::USAGE, grades.basis.logs.row(&graded.participant)));
    row.extend(graded.authorship.iter().flat_map(|own| named(columns::WRITING, authoring::outcome_row(own))));
    row
}

/// What takes further work on a task's files, in the order of its grades.
fn further_rows(task: &Task, grades: &Grades) -> Result<Vec<Row>> {
    let mut rows = vec![Row::new(); grades.participants.len()];
    if task.points.is_stated {
        for (row, score) in rows.iter_mut().zip(points::scores(task, grades)?) {
            row.insert(columns::POINTS.to_owned(), points::text(score.total()));
        }
    }
    Ok(rows)
}

/// The lowest and highest value of each column of grades.
fn ranges(task: &Task) -> Vec<(String, [f64; 2])> {
    let checked = |kind: ScenarioKind| {
        let hidden = task.hidden.iter().map(|scenario| scenario.get_ref());
        let of_kind = hidden.filter(|scenario| scenario.kind == kind);
        of_kind.flat_map(|scenario| &scenario.check).collect::<BTreeSet<_>>().len()
    };
    let outputs = task.cells_with(Role::Output).count();
    let most = [
        (CORRECT, 1),
        (STRICT_CORRECT, 1),
        ("wrong_outputs", outputs),
        ("strict_wrong_outputs", outputs),
        ("regression_failures", checked(ScenarioKind::Regression)),
        ("new_failures", checked(ScenarioKind::New)),
    ];
    let mut ranges = Vec::from(most.map(|(column, most)| (column.to_owned(), [0.0, most as f64])));
    let points = points::sum(task.points.worth.values());
    ranges.extend(task.points.is_stated.then(|| (columns::POINTS.to_owned(), [0.0, points])));
    ranges.extend(authoring::ranges(task));
    ranges.extend(finding::ranges(task));
    ranges
}

/// The ranges that hold for every task.
fn widest_ranges(tasks: &[Task], histories: &Histories) -> Vec<(String, [f64; 2])> {
    let mut widest = IndexMap::new();
    let timed = tasks.iter().flat_map(|task| history::ranges(task, histories.cap(task)));
    for (column, [low, high]) in tasks.iter().flat_map(ranges).chain(timed) {
        let known = widest.entry(column).or_insert([low, high]);
        *known = [low.min(known[0]), high.max(known[1])];
    }
    widest.into_iter().collect()
}

/// A row for each of [`StudyGrades::attempts`].
pub struct Outcomes {
    pub table: Table,
    pub design: Design,
    /// Columns of the participants' table that gave way to one of grading: the old name and the new.
    pub renamed: Vec<(String, String)>,
    pub histories: Histories,
}

impl Outcomes {
    pub fn new(grades: &StudyGrades) -> Result<Self> {
        let (study, attempts) = (grades.study, grades.attempts());
        let (header, key) = (columns::graded(&study.tasks), columns::of_attempt(&study.tasks));
        let further =
            grades.tasks().map(|(task, grades)| further_rows(task, grades)).collect::<Result<Vec<_>>>()?;
        let histories = Histories::new(grades)?;
        let cells = |attempt: &GradedAttempt| {
            let mut row = row(attempt);
            row.extend(further[attempt.task.id.0][attempt.place].clone());
            row.extend(histories.row(attempt));
            header.iter().map(|column| row.remove(column).unwrap_or_default()).collect()
        };
        let names = Vec::from_iter(header.iter().map(String::as_str));
        let table = Table::from_rows("grades.csv", &names, attempts.iter().map(cells).collect())?;
        let mut design = Design::default();
        (design.exclude, design.ranges) = (study.exclusions.clone(), widest_ranges(&study.tasks, &histories));
        if study.has_tasks() {
            let has_periods =
                attempts.iter().any(|attempt| attempt.planned.is_some_and(|own| own.period.is_some()));
            design.participant = Some(columns::PARTICIPANT.to_owned());
            design.task = Some(columns::TASK.to_owned());
            design.period = has_periods.then(|| columns::PERIOD.to_owned());
        }
        let Some(people) = &study.participants else {
            return Ok(Self { table, design, renamed: Vec::new(), histories });
        };
        // Columns that hold the same under the same name are not needed twice.
        let repeated =
            people.attempt_columns.iter().filter(|column| key.iter().any(|name| same_name(name, column)));
        let dropped = Vec::from_iter(repeated.chain([&people.id_column]).map(String::as_str));
        let (table, renamed) = people.table.beside(&table, key.len(), &dropped)?;
        let mut outcomes = Self { table, design, renamed, histories };
        let [condition, stratum] = [&people.design.condition, &people.design.stratum]
            .map(|name| Some(outcomes.given(name.as_ref()?)));
        (outcomes.design.condition, outcomes.design.stratum) = (condition, stratum);
        Ok(outcomes)
    }

    /// In a column of numbers, marks such as `#NV` are left out, since other programs would read it as text.
    pub fn to_csv(&self) -> Result<Vec<u8>> {
        let mut table = self.table.clone();
        let categories = [&self.design.condition, &self.design.stratum];
        for column in self.table.distinct_columns().iter().skip(1) {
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
