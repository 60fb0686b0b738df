//! Work diaries, summed up for each participant and activity.

use sheetlab_analysis::Table;

use super::{Reader, clock, keys::Diary, recode::rounded, rows::Roster};
use crate::study::file::Text;

/// A name, and a value for each participant.
type Sums = (String, Vec<Option<f64>>);

impl Reader<'_> {
    pub(super) fn sum_up(&mut self, table: &Table, keys: &Diary, roster: &Roster) -> Option<Vec<Sums>> {
        let owned = self.by_participant((table, (0..table.height()).collect()), keys.owner(), roster)?;
        let minutes = self.durations(table, keys, &owned.concat())?;
        let sums = |counts: &dyn Fn(&usize) -> bool| -> Vec<_> {
            let sum = |rows: &Vec<usize>| {
                rows.iter().copied().filter(counts).map(|row| minutes[row]).sum::<Option<f64>>()
            };
            owned.iter().map(|rows| sum(rows).filter(|_| !rows.is_empty()).map(rounded)).collect()
        };
        let mut columns = vec![(keys.name().to_owned(), sums(&|_| true))];
        let Some(activity) = &keys.activity else { return Some(columns) };
        // `Hands-on` and `hands on` are one activity.
        let slug = |cell: Option<&str>| {
            let folded = Table::fold(cell.unwrap_or("unnamed"));
            folded
                .split(|c: char| !c.is_alphanumeric())
                .filter(|word| !word.is_empty())
                .collect::<Vec<_>>()
                .join("_")
        };
        let slugs: Vec<_> =
            self.at(activity, table.texts(activity.get_ref()))?.into_iter().map(slug).collect();
        for slug in owned.iter().flatten().map(|&row| &slugs[row]).collect::<indexmap::IndexSet<_>>() {
            columns.push((format!("{}_{slug}", keys.name()), sums(&|&row| slugs[row] == *slug)));
        }
        Some(columns)
    }

    /// The minutes of each row of the table. Only those in `rows` are read.
    fn durations(&mut self, table: &Table, keys: &Diary, rows: &[usize]) -> Option<Vec<Option<f64>>> {
        let mut cells = |key: &Option<Text>| self.cells(table, key.as_ref());
        let (typed, starts, ends) = (cells(&keys.minutes)?, cells(&keys.start)?, cells(&keys.end)?);
        let numbers = keys.minutes.as_ref().and_then(|key| table.numbers(key.get_ref()).ok());
        let mut minutes = vec![None; table.height()];
        for &row in rows {
            let read = match (typed[row], starts[row].zip(ends[row])) {
                (Some(cell), _) => {
                    let number = numbers.as_ref().and_then(|numbers| numbers[row]).filter(|n| *n >= 0.0);
                    let problem =
                        || format!("\"{cell}\" is not a duration. Write minutes, as in 90, or 1:30.");
                    number.or_else(|| clock::duration(cell)).ok_or_else(problem)
                }
                (None, Some((start, end))) => clock::between(start, end),
                (None, None) => {
                    self.note(
                        &keys.file,
                        table.remark(row, "the entry has no duration, so its sums are empty."),
                    );
                    continue;
                }
            };
            minutes[row] = self.at(&keys.file, read.map_err(|problem| table.remark(row, problem)));
        }
        Some(minutes)
    }
}
