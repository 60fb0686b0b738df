//! Codes such as -99, which stand for a missing answer.

use std::collections::BTreeSet;

use super::{Record, Table, TableError, cell, fold, survey::Survey};

/// The codes that survey tools and codebooks use most.
const USUAL: [f64; 9] = [-9.0, -66.0, -77.0, -88.0, -97.0, -98.0, -99.0, -999.0, -9999.0];
/// The one usual code that a difference of two scores may well equal.
const SMALL_CODE: f64 = -9.0;
/// "Don't know" in SoSci Survey and many codebooks, but also an ordinary number.
const OPT_OUT: f64 = -1.0;
/// Among negative answers, a code is at least this many times as large as any of them, as -99 is on a scale from -3 to 3.
const FAR_OUTSIDE: f64 = 3.0;
const MOST_COLUMNS_NAMED: usize = 10;

/// What stands for a missing answer in one column.
#[derive(Debug, Clone, Default)]
pub struct Codes {
    /// Numbers and words that the user has listed.
    pub stated: Vec<String>,
    /// Whether the user has said that -9, -99 and the like are real numbers, unless they are stated.
    pub keeps_negative: bool,
}

impl Codes {
    fn states(&self, text: &str) -> bool {
        let is_same_number = |code: &str| cell::number(code).is_some_and(|n| cell::number(text) == Some(n));
        self.stated.iter().any(|code| fold(code) == fold(text) || is_same_number(code))
    }
}

/// What the usual codes mean in a column.
enum Meaning {
    Numbers,
    NoAnswer,
    Unclear,
}

fn is_usual(number: f64, survey: Option<Survey>) -> bool {
    USUAL.contains(&number) || (number == OPT_OUT && survey == Some(Survey::SoSci))
}

fn meaning(numbers: &[Option<f64>], survey: Option<Survey>) -> Meaning {
    let (codes, answers): (Vec<f64>, Vec<f64>) =
        numbers.iter().flatten().partition(|&&n| is_usual(n, survey));
    let Some(nearest) = codes.iter().map(|code| code.abs()).reduce(f64::min) else { return Meaning::Numbers };
    let largest = answers.iter().map(|answer| answer.abs()).fold(0.0, f64::max);
    let negative = Vec::from_iter(answers.into_iter().filter(|answer| *answer < 0.0));
    if negative.is_empty() {
        let may_be_a_loss =
            codes.contains(&SMALL_CODE) && largest >= nearest && survey != Some(Survey::SoSci);
        if may_be_a_loss { Meaning::Unclear } else { Meaning::NoAnswer }
    } else if negative.iter().all(|answer| *answer == OPT_OUT) {
        Meaning::Unclear
    } else if nearest >= FAR_OUTSIDE * largest {
        Meaning::NoAnswer
    } else if codes.iter().any(|code| code.abs() >= FAR_OUTSIDE * largest) {
        Meaning::Unclear
    } else {
        Meaning::Numbers
    }
}

impl Table {
    /// The table as if its file had only these rows, and nothing in place of the codes of each column.
    ///
    /// Its notes name the codes that were left out without being stated. A column in which such a code may
    /// also be an answer gives no numbers.
    pub fn answers(&self, rows: &[usize], codes: impl Fn(&str) -> Codes) -> Result<Self, TableError> {
        let rows = Vec::from_iter(rows.iter().copied().filter(|&row| row < self.height()));
        let mut records =
            Vec::from_iter(rows.iter().map(|&row| Record { line: self.lines[row], cells: Vec::new() }));
        let (mut left_out, mut unclear) = (Vec::new(), Vec::new());
        for (at, name) in self.columns().enumerate() {
            let (codes, all) = (codes(name), self.cells(at));
            let mut cells =
                Vec::from_iter(rows.iter().map(|&row| all[row].filter(|text| !codes.states(text))));
            let numbers = Vec::from_iter(cells.iter().map(|text| cell::number((*text)?)));
            let mut coded = numbers.iter().enumerate().filter_map(|(index, number)| {
                Some((index, number.filter(|&number| is_usual(number, self.origin.survey))?))
            });
            match meaning(&numbers, self.origin.survey) {
                _ if codes.keeps_negative => {}
                Meaning::Numbers => {}
                Meaning::NoAnswer => coded.for_each(|(index, code)| {
                    cells[index] = None;
                    left_out.push(LeftOut { row: rows[index], column: name, code });
                }),
                Meaning::Unclear => {
                    unclear.extend(coded.next().map(|(index, code)| (at, self.ask(rows[index], name, code))));
                }
            }
            for (record, text) in records.iter_mut().zip(cells) {
                record.cells.push(text.unwrap_or_default().to_owned());
            }
        }
        let names = self.columns().map(str::to_owned).collect();
        let mut table = Self::from_records(self.file.clone(), self.origin, names, &records);
        for (at, question) in unclear {
            table.columns[at].notation = Err(question);
        }
        table.notes.extend(self.account_for(&left_out));
        Ok(table)
    }

    fn ask(&self, row: usize, column: &str, code: f64) -> TableError {
        let problem = format!(
            "in the column \"{column}\", {code} may be a number or a code for no answer. \
             List the codes under `missing` (--missing), or say `missing = []` (--keep-negative) if there are none."
        );
        self.remark(row, problem)
    }

    /// One note for the whole table, since a survey may have codes in a hundred columns.
    fn account_for(&self, left_out: &[LeftOut]) -> Option<TableError> {
        let first = left_out.iter().map(|cell| cell.row).min()?;
        let codes = Vec::from_iter(BTreeSet::from_iter(left_out.iter().map(|cell| cell.code.to_string())));
        let columns = left_out.chunk_by(|a, b| a.column == b.column);
        let mut counts =
            Vec::from_iter(columns.map(|cells| format!("{} in \"{}\"", cells.len(), cells[0].column)));
        if counts.len() > MOST_COLUMNS_NAMED {
            counts.splice(MOST_COLUMNS_NAMED.., ["and more".to_owned()]);
        }
        let problem = format!(
            "{} is a code for no answer, and is left out: {}. \
             If it is a real number, say `missing = []` (--keep-negative).",
            codes.join(" or "),
            counts.join(", ")
        );
        Some(self.remark(first, problem))
    }
}

struct LeftOut<'a> {
    row: usize,
    column: &'a str,
    code: f64,
}
