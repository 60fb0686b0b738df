//! A formula over the study's ids that must always be true.
//!
//! It is calculated apart from the workbook under test, on copies of the values in a spare column. So it follows
//! the cells wherever they were moved, and cannot disturb them.

use std::ops::RangeInclusive;

use sheetlab_grade::Placed;
use sheetlab_model::{Position, StudyCell, Value};
use sheetlab_workbook::{Calculator, CellRef, Unsupported, Workbook, formula::Formula};

use super::oracle::read;

/// A named condition on inputs and outputs.
#[derive(Debug, Clone)]
pub struct Invariant {
    /// The researcher's name for it.
    pub name: String,
    formula: Formula,
    home: CellRef,
    /// Places in the study's list of cells.
    pub(super) reads: Vec<usize>,
}

/// Why a formula cannot serve as an invariant.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum InvariantError {
    /// A word is neither a function nor an id.
    #[error("`{0}` is not the id of an input or output")]
    UnknownId(String),
    /// It has no syntax tree, or no value that is true or false.
    #[error("the invariant {0}")]
    Unusable(String),
}

fn spare(index: usize) -> Position {
    Position::new(index as u32, Position::LAST.column)
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '_' | '.')
}

/// The longest id or name of a range that `text` starts with, as its length and its cells.
fn leading_id(text: &str, cells: &[StudyCell]) -> Option<(usize, RangeInclusive<usize>)> {
    let leads = |name: &&str| {
        text.split_at_checked(name.len()).is_some_and(|(head, rest)| {
            head.to_lowercase() == name.to_lowercase()
                && !rest.starts_with(|next| is_in_word(next) || matches!(next, '(' | '['))
        })
    };
    fn names(cell: &StudyCell) -> [&str; 2] {
        let id = cell.id.as_str();
        [id, id.rsplit_once('[').map_or(id, |(range, _)| range)]
    }
    let leading = cells.iter().flat_map(names).filter(leads);
    let name = leading.max_by_key(|name| (name.len(), text.starts_with(name)))?;
    let is_named = |cell: &StudyCell| names(cell).contains(&name);
    Some((name.len(), cells.iter().position(is_named)?..=cells.iter().rposition(is_named)?))
}

/// The formula with spare cells in place of ids, and the cells that it reads.
fn translate(formula: &str, cells: &[StudyCell]) -> Result<(String, Vec<usize>), InvariantError> {
    let (mut text, mut reads) = (String::new(), Vec::new());
    let mut rest = formula.trim().trim_start_matches('=');
    while let Some(first) = rest.chars().next() {
        let is_name = first.is_alphabetic() || first == '_';
        if is_name && let Some((length, range)) = leading_id(rest, cells) {
            text += &spare(*range.start()).to_string();
            if range.start() != range.end() {
                text += &format!(":{}", spare(*range.end()));
            }
            reads.extend(range);
            rest = &rest[length..];
            continue;
        }
        let length = match first {
            '"' => rest[1..].find('"').map_or(rest.len(), |end| end + 2),
            _ => rest.find(|letter| !is_in_word(letter)).unwrap_or(rest.len()).max(first.len_utf8()),
        };
        let (token, after) = rest.split_at(length);
        let is_truth = ["TRUE", "FALSE"].iter().any(|truth| token.eq_ignore_ascii_case(truth));
        if is_name && !is_truth && !after.starts_with('(') {
            let index = after.split_inclusive(']').next().filter(|_| after.starts_with('['));
            return Err(InvariantError::UnknownId(format!("{token}{}", index.unwrap_or_default())));
        }
        text += token;
        rest = after;
    }
    reads.sort_unstable();
    reads.dedup();
    Ok((text, reads))
}

impl Invariant {
    /// Reads a formula such as `gross >= net`, and tries it on the solution's own values.
    pub fn new(
        name: &str,
        formula: &str,
        cells: &[StudyCell],
        solution: &Workbook,
    ) -> Result<Self, InvariantError> {
        let unusable = |cause: &str| InvariantError::Unusable(cause.to_owned());
        let (text, reads) = translate(formula, cells)?;
        let first = reads.first().and_then(|&index| solution.find(&cells[index].address));
        let home = CellRef { position: Position::LAST, ..first.ok_or_else(|| unusable("names no cell"))? };
        if Formula::new(&text, home.position).tree().is_err() {
            return Err(unusable("is not a well-formed formula"));
        }
        // SUMPRODUCT makes a comparison with a range one for each of its cells.
        let all = |test: &str| Formula::new(&format!("SUMPRODUCT(1-({test}))=0"), home.position);
        let invariant = |formula| Self { name: name.to_owned(), formula, home, reads: reads.clone() };
        let placed = Placed::at_addresses(solution, solution, cells);
        let readings = read(cells, &placed, &mut Calculator::new(solution), &[].into());
        let values: Vec<_> = reads.iter().filter_map(|&index| readings[index].clone()?.ok()).collect();
        if values.len() == reads.len() && !values.iter().any(|value| matches!(value, Value::Error(_))) {
            match invariant(all(&format!("ISLOGICAL({text})"))).holds(&mut Calculator::new(solution), &values)
            {
                Ok(true) => {}
                Ok(false) => return Err(unusable("gives neither TRUE nor FALSE on the solution's values")),
                Err(cause) => return Err(unusable(&format!("cannot be calculated: {}", cause.reason))),
            }
        }
        Ok(invariant(all(&format!("({text})=TRUE"))))
    }

    /// `values` follows `reads`, and `scratch` is a calculator of the solution.
    pub(super) fn holds(&self, scratch: &mut Calculator, values: &[Value]) -> Result<bool, Unsupported> {
        for (&index, value) in self.reads.iter().zip(values) {
            scratch.set_value(CellRef { position: spare(index), ..self.home }, value.clone());
        }
        scratch.set_formula(self.home, self.formula.clone());
        Ok(scratch.value(self.home)? == Value::Bool(true))
    }
}
