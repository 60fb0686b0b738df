//! Which rows of a table count, and whose they are.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use indexmap::IndexSet;
use sheetlab_analysis::Table;

use super::{
    Attempt, Reader,
    keys::{Duplicates, Owner, Source, Unfinished},
};
use crate::study::{file::Text, same_name};

/// The rows of the participants' table, for finding them from another table.
pub struct Roster<'a> {
    rows: &'a [Attempt],
    /// By the folded id.
    exact: HashMap<String, Vec<usize>>,
    /// The folded ids that are each number.
    by_number: HashMap<String, BTreeSet<String>>,
}

impl<'a> Roster<'a> {
    pub fn new(rows: &'a [Attempt]) -> Self {
        let mut roster = Self { rows, exact: HashMap::new(), by_number: HashMap::new() };
        for (row, id) in rows.iter().map(|attempt| attempt.participant.as_str()).enumerate() {
            roster.exact.entry(Table::fold(id)).or_default().push(row);
            if let Some(number) = number(id) {
                roster.by_number.entry(number.to_owned()).or_default().insert(Table::fold(id));
            }
        }
        roster
    }

    /// The rows of the one person with this id.
    fn find(&self, id: &str) -> Option<&[usize]> {
        let only_one = || self.by_number.get(number(id)?).filter(|ids| ids.len() == 1)?.first();
        self.exact.get(&Table::fold(id)).or_else(|| self.exact.get(only_one()?)).map(Vec::as_slice)
    }
}

/// What is left of `007` once a spreadsheet has taken it for a number.
fn number(id: &str) -> Option<&str> {
    let digits = id.strip_suffix(".0").unwrap_or(id);
    digits.bytes().all(|byte| byte.is_ascii_digit()).then(|| digits.trim_start_matches('0'))
}

impl Reader<'_> {
    /// The rows that the rule on unfinished responses leaves.
    pub(super) fn responses(&mut self, table: &Table, keys: &Source) -> Vec<usize> {
        let skips = keys.unfinished == Unfinished::Skip;
        let fate = if skips { "is left out" } else { "counts; `unfinished = \"skip\"` leaves it out" };
        for row in (0..table.height()).filter(|&row| table.is_unfinished(row)) {
            self.note(&keys.file, table.remark(row, format!("this response is unfinished, and {fate}.")));
        }
        (0..table.height()).filter(|&row| !(skips && table.is_unfinished(row))).collect()
    }

    /// For each row of the roster, its rows in `table`. Rows of nobody, and participants without one, are noted.
    pub(super) fn by_participant(
        &mut self,
        (table, rows): (&Table, Vec<usize>),
        Owner { file, id, task, period }: Owner,
        roster: &Roster,
    ) -> Option<Vec<Vec<usize>>> {
        let ids = self.at(id, table.texts(id.get_ref()))?;
        let (tasks, periods) = (self.cells(table, task)?, self.cells(table, period)?);
        let name_of = |attempt: &Attempt| self.tasks[attempt.task.0].name.clone();
        let names = Vec::from_iter(roster.rows.iter().map(name_of));
        let agree = |given: Option<&str>, own: &Option<String>| {
            given.zip(own.as_deref()).is_some_and(|(a, b)| same_name(a, b))
        };
        let mut owned = vec![Vec::new(); roster.rows.len()];
        for row in rows {
            let is_meant = |owner: &&usize| {
                (task.is_none() || agree(tasks[row], &names[**owner]))
                    && (period.is_none() || agree(periods[row], &roster.rows[**owner].period))
            };
            let problem = match ids[row].map(|id| (id, roster.find(id))) {
                None => "the row has no id, so it is left out.".to_owned(),
                Some((id, None)) => {
                    format!("\"{id}\" is no single participant's id, so the row is left out.")
                }
                Some((id, Some(own))) if !own.iter().any(|owner| is_meant(&owner)) => {
                    format!("{id} has no attempt with this task or period, so the row is left out.")
                }
                Some((_, Some(own))) => {
                    own.iter().filter(is_meant).for_each(|&owner| owned[owner].push(row));
                    continue;
                }
            };
            self.note(file, table.remark(row, problem));
        }
        let absent = (0..owned.len()).filter(|&owner| owned[owner].is_empty()).map(|owner| {
            let id = &roster.rows[owner].participant;
            names[owner]
                .as_ref()
                .filter(|_| task.or(period).is_some())
                .map_or(id.to_string(), |name| format!("{id} at {name}"))
        });
        let absent = Vec::from_iter(IndexSet::<_>::from_iter(absent));
        if !absent.is_empty() {
            self.note(file, format!("{file} has no row for {}.", absent.join(", ")));
        }
        Some(owned)
    }

    /// The cells of a column, which are all empty if the study names none.
    pub(super) fn cells<'t>(
        &mut self,
        table: &'t Table,
        column: Option<&Text>,
    ) -> Option<Vec<Option<&'t str>>> {
        column.map_or(Some(vec![None; table.height()]), |key| self.at(key, table.texts(key.get_ref())))
    }

    /// The rows of the table that says who takes part, grouped by id and task in the order of the file.
    pub(super) fn by_id(&mut self, table: &Table, keys: &Source) -> Option<Vec<Vec<usize>>> {
        let ids = self.at(&keys.id, table.texts(keys.id.get_ref()))?;
        let tasks = self.cells(table, keys.task.as_ref())?;
        let (mut firsts, mut groups) = (HashMap::new(), BTreeMap::<_, Vec<_>>::new());
        for row in self.responses(table, keys) {
            let first = ids[row].map_or(row, |id| {
                *firsts.entry((Table::fold(id), tasks[row].map(Table::fold))).or_insert(row)
            });
            groups.entry(first).or_default().push(row);
        }
        Some(groups.into_values().collect())
    }

    /// The one row that counts in each group, if it has any.
    pub(super) fn settle(
        &mut self,
        table: &Table,
        groups: &[Vec<usize>],
        keys: &Source,
    ) -> Option<Vec<Option<usize>>> {
        let ids = table.texts(keys.id.get_ref()).ok()?;
        let (mut chosen, mut is_settled) = (Vec::new(), true);
        for rows in groups {
            let kept = if keys.duplicates == Some(Duplicates::Last) { rows.last() } else { rows.first() };
            let line = kept.and_then(|&row| table.line(row)).unwrap_or_default();
            for &row in rows.iter().filter(|&row| Some(row) != kept) {
                let twice = format!("the id \"{}\" is also on line {line}", ids[row].unwrap_or_default());
                if keys.duplicates.is_some() {
                    self.note(
                        &keys.file,
                        table.remark(row, format!("{twice}, which counts in place of this row.")),
                    );
                } else {
                    let error =
                        table.remark(row, format!("{twice}. Keep one of the rows, or correct the id."));
                    self.problems.error(
                        keys.id.span(),
                        error,
                        if self.tasks.len() > 1 && !keys.owner().is_attempt() {
                            "if it has a row for each attempt, name its column of tasks in `task`"
                        } else {
                            "or add `duplicates = \"first\"` or `\"last\"`"
                        },
                    );
                    is_settled = false;
                }
            }
            chosen.push(kept.copied());
        }
        is_settled.then_some(chosen)
    }
}
