//! Short names, missing-value codes, labels and reversed scales.

use std::collections::HashMap;

use sheetlab_analysis::{Codes, Table, TableError, cell};

use super::{
    Reader,
    keys::{Column, Source},
};

impl Reader<'_> {
    /// These rows of the table as the study wants them, and the name that the column of ids then has.
    pub(super) fn recode(
        &mut self,
        mut table: Table,
        rows: &[usize],
        keys: &Source,
    ) -> Option<(Table, String)> {
        let columns: Vec<_> = keys.columns().collect();
        let names: Vec<_> = columns
            .iter()
            .map(|(name, column)| (column.from.as_deref().unwrap_or(name.get_ref()), name.get_ref().as_str()))
            .collect();
        let absent = columns
            .iter()
            .zip(&names)
            .filter(|((name, _), (from, _))| self.at(name, table.texts(from)).is_none());
        if absent.count() > 0 {
            return None;
        }
        self.at(&keys.file, table.rename(&names))?;
        let same = |a: &str, b: &str| Table::fold(a) == Table::fold(b);
        let id = keys.renamed(&keys.id);

        let codes = |column: &str| {
            if same(column, &id) {
                Codes { stated: Vec::new(), keeps_negative: true }
            } else {
                keys.codes(column)
            }
        };
        let mut table = self.at(&keys.file, table.answers(rows, codes))?;
        table.notes().iter().for_each(|note| self.note(&keys.file, note));
        for (name, column) in &columns {
            if let Some(ends) = &column.reverse
                && !matches!(ends.get_ref()[..], [low, high] if low < high && (high - low).is_finite())
            {
                self.problems.error(
                    ends.span(),
                    "`reverse` needs the lowest and the highest answer",
                    "write `[1, 7]`",
                );
            } else if !column.labels.values().all(|number| number.is_finite()) {
                self.problems.error(
                    name.span(),
                    "a label needs a finite number",
                    "or list it under `missing`",
                );
            } else if column.reverse.is_some() || !column.labels.is_empty() {
                let numbers = numbers(&table, name.get_ref(), column);
                self.at(name, numbers.and_then(|numbers| table.set_numbers(name.get_ref(), &numbers)));
            }
        }
        Some((table, id))
    }
}

fn numbers(table: &Table, name: &str, column: &Column) -> Result<Vec<Option<f64>>, TableError> {
    let labels: HashMap<_, _> = column.labels.iter().map(|(label, n)| (Table::fold(label), *n)).collect();
    // Where labels are numbers themselves, a number that is not among them is no code to pass through.
    let passes = labels.keys().all(|label| cell::number(label).is_none());
    let labelled = |(row, cell): (usize, Option<&str>)| {
        let Some(cell) = cell else { return Ok(None) };
        let coded = || cell::number(cell).filter(|n| passes && labels.values().any(|known| known == n));
        match labels.get(&Table::fold(cell)).copied().or_else(coded) {
            None if !cell::is_missing(cell) => Err(table.remark(
                row,
                format!("\"{cell}\" is no label of \"{name}\". Add it to `labels` or `missing`."),
            )),
            number => Ok(number),
        }
    };
    let numbers = if labels.is_empty() {
        table.numbers(name)?
    } else {
        table.texts(name)?.into_iter().enumerate().map(labelled).collect::<Result<_, _>>()?
    };
    let Some(&[low, high]) = column.reverse.as_ref().map(|ends| &ends.get_ref()[..]) else {
        return Ok(numbers);
    };
    let reversed = |(row, number): (usize, Option<f64>)| match number {
        Some(n) if n < low || n > high => Err(table.remark(
            row,
            format!("{n} is outside the scale of \"{name}\". Correct it, or add it to `missing`."),
        )),
        _ => Ok(number.map(|n| rounded(low + high - n))),
    };
    numbers.into_iter().enumerate().map(reversed).collect()
}

/// The noise of arithmetic must not break a tie.
pub(super) fn rounded(number: f64) -> f64 {
    (number * 1e9).round() / 1e9 + 0.0
}
