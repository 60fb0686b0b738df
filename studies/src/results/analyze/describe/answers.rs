//! Placing each cell of a column on a figure's scale.

use std::collections::{BTreeSet, HashMap};

use sheetlab_analysis::{
    Table,
    cell::{is_missing, number},
};
use sheetlab_reports::FigureKind;

use crate::study::{Answer, Figure};

const WORD_SEPARATORS: [char; 4] = [';', ',', '|', '\n'];

/// One participant's cell.
pub enum Entry {
    NoAnswer,
    OffScale(String),
    Number(f64),
    /// One category, or several words.
    Categories(BTreeSet<usize>),
}

/// A figure's scale: the one that it states, or else the values that its columns hold.
pub struct Categories<'a> {
    figure: &'a Figure,
    answers: Vec<Answer>,
    by_key: HashMap<String, usize>,
}

impl<'a> Categories<'a> {
    pub fn new(figure: &'a Figure, table: &Table, included: &[bool]) -> Self {
        let found_in_data = figure.scale.is_empty() && figure.bands.is_empty() && !figure.kind.is_numeric();
        let answers = if found_in_data { distinct(figure, table, included) } else { figure.scale.clone() };
        // A survey tool exports either codes or labels. Where they clash, the code wins.
        let labels = answers.iter().map(|answer| key(&answer.label)).zip(0..);
        let by_key = labels.chain(answers.iter().map(|answer| key(&answer.value)).zip(0..)).collect();
        Self { figure, answers, by_key }
    }

    fn are_too_many(&self) -> bool {
        self.figure.kind == FigureKind::Shares && self.answers.len() > Figure::MAX_CATEGORIES
    }

    pub fn labels(&self) -> Vec<String> {
        match &self.figure.bands[..] {
            [] if self.are_too_many() => Vec::new(),
            [] => self.answers.iter().map(|answer| answer.label.clone()).collect(),
            bands @ [first, ..] => {
                let between = bands.windows(2).map(|pair| format!("{} to under {}", pair[0], pair[1]));
                let last = bands.last().map(|last| format!("{last} or more"));
                std::iter::once(format!("under {first}")).chain(between).chain(last).collect()
            }
        }
    }

    /// An entry for each row, or why the column cannot be drawn.
    pub fn entries(&self, table: &Table, column: &str) -> Result<Vec<Entry>, String> {
        if self.are_too_many() {
            return Err(format!(
                "\"{column}\" would need {} categories, and a bar holds {}. Give the figure `bands` or a `scale`.",
                self.answers.len(),
                Figure::MAX_CATEGORIES
            ));
        }
        if self.figure.kind.is_numeric() || !self.figure.bands.is_empty() {
            let numbers = table.numbers(column).map_err(|error| error.to_string())?;
            return Ok(numbers
                .into_iter()
                .map(|n| n.map_or(Entry::NoAnswer, |n| self.measured(n)))
                .collect());
        }
        let texts = table.texts(column).map_err(|error| error.to_string())?;
        // Yes and no are on a scale of 1 and 0, and `1.000,0` is 1000, if the whole column reads as numbers.
        let numbers = table.numbers(column).unwrap_or_else(|_| vec![None; texts.len()]);
        Ok(texts.into_iter().zip(numbers).map(|(text, number)| self.chosen(text, number)).collect())
    }

    fn measured(&self, number: f64) -> Entry {
        match (self.figure.range, &self.figure.bands[..]) {
            (Some([low, high]), _) if !(low..=high).contains(&number) => Entry::OffScale(number.to_string()),
            (_, []) => Entry::Number(number),
            (_, bands) => Entry::Categories([bands.partition_point(|start| *start <= number)].into()),
        }
    }

    fn chosen(&self, cell: Option<&str>, number: Option<f64>) -> Entry {
        let mut chosen = BTreeSet::new();
        for part in parts(self.figure.kind, cell) {
            match self.by_key.get(&key(part)).or_else(|| self.by_key.get(&number?.to_string())) {
                Some(&at) => _ = chosen.insert(at),
                None if is_missing(part) => {}
                None => return Entry::OffScale(part.to_owned()),
            }
        }
        if chosen.is_empty() { Entry::NoAnswer } else { Entry::Categories(chosen) }
    }
}

fn parts(kind: FigureKind, cell: Option<&str>) -> impl Iterator<Item = &str> {
    let separators = if kind == FigureKind::Words { &WORD_SEPARATORS[..] } else { &[] };
    cell.unwrap_or_default().split(separators).map(str::trim).filter(|part| !part.is_empty())
}

/// What answers are compared by: `Agree ` is `agree`, and `5,0` is `5`.
fn key(text: &str) -> String {
    number(text).map_or_else(|| Table::fold(text), |n| n.to_string())
}

/// The values in their first spelling, by their leading number, as in `5 to 10 years`, and then by the alphabet.
fn distinct(figure: &Figure, table: &Table, included: &[bool]) -> Vec<Answer> {
    let columns = figure.columns.iter().flat_map(|(column, _)| table.texts(column));
    let cells = columns.flat_map(|cells| cells.into_iter().zip(included)).filter(|(_, included)| **included);
    let mut seen = BTreeSet::new();
    let mut values: Vec<_> = cells
        .flat_map(|(cell, _)| parts(figure.kind, cell))
        .filter(|part| !is_missing(part) && seen.insert(key(part)))
        .collect();
    let leading = |text: &str| {
        number(text)
            .or_else(|| number(text.split(|c: char| !c.is_ascii_digit()).next()?))
            .unwrap_or(f64::INFINITY)
    };
    values.sort_by(|a, b| leading(a).total_cmp(&leading(b)).then_with(|| key(a).cmp(&key(b))));
    values.into_iter().map(|value| Answer { value: value.to_owned(), label: value.to_owned() }).collect()
}
