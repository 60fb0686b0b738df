//! Which rows of a table count, and whose they are.

use std::collections::{BTreeMap, HashMap};

use sheetlab_analysis::Table;

use super::{
    Reader,
    keys::{Duplicates, Source, Unfinished},
};
use crate::study::file::Text;

/// The participants' ids, for finding them in another table.
pub struct Roster<'a> {
    pub ids: &'a [String],
    exact: HashMap<String, usize>,
    /// `None` where two ids are the same number.
    by_number: HashMap<String, Option<usize>>,
}

impl<'a> Roster<'a> {
    pub fn new(ids: &'a [String]) -> Self {
        let mut by_number = HashMap::new();
        for (at, number) in ids.iter().enumerate().filter_map(|(at, id)| Some((at, number(id)?))) {
            by_number.entry(number.to_owned()).and_modify(|one| *one = None).or_insert(Some(at));
        }
        Self { ids, exact: ids.iter().map(|id| Table::fold(id)).zip(0..).collect(), by_number }
    }

    fn find(&self, id: &str) -> Option<usize> {
        self.exact.get(&Table::fold(id)).copied().or_else(|| *self.by_number.get(number(id)?)?)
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

    /// Each participant's rows. Rows of nobody, and participants without one, are noted.
    pub(super) fn by_participant(
        &mut self,
        (table, rows): (&Table, Vec<usize>),
        (file, id): (&Text, &Text),
        roster: &Roster,
    ) -> Option<Vec<Vec<usize>>> {
        let ids = self.at(id, table.texts(id.get_ref()))?;
        let mut owned = vec![Vec::new(); roster.ids.len()];
        for row in rows {
            match ids[row].map(|id| roster.find(id).ok_or(id)) {
                Some(Ok(owner)) => owned[owner].push(row),
                Some(Err(id)) => {
                    let problem = format!("\"{id}\" is no single participant's id, so the row is left out.");
                    self.note(file, table.remark(row, problem));
                }
                None => self.note(file, table.remark(row, "the row has no id, so it is left out.")),
            }
        }
        let absent = roster.ids.iter().zip(&owned).filter(|(_, rows)| rows.is_empty());
        let absent: Vec<_> = absent.map(|(id, _)| id.as_str()).collect();
        if !absent.is_empty() {
            self.note(file, format!("{file} has no row for {}.", absent.join(", ")));
        }
        Some(owned)
    }

    /// The rows of the table that says who takes part, grouped by id in the order of the file.
    pub(super) fn by_id(&mut self, table: &Table, keys: &Source) -> Option<Vec<Vec<usize>>> {
        let ids = self.at(&keys.id, table.texts(keys.id.get_ref()))?;
        let (mut firsts, mut groups) = (HashMap::new(), BTreeMap::<_, Vec<_>>::new());
        for row in self.responses(table, keys) {
            let first = ids[row].map_or(row, |id| *firsts.entry(Table::fold(id)).or_insert(row));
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
                        "or add `duplicates = \"first\"` or `\"last\"`",
                    );
                    is_settled = false;
                }
            }
            chosen.push(kept.copied());
        }
        is_settled.then_some(chosen)
    }
}
